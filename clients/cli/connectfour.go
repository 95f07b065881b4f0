package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	connectfourv1 "github.com/parlor-games/parlor/proto/parlor/connectfour/v1"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

type connectFour struct{ verbatim }

func (connectFour) about() about {
	return about{
		id: "connect_four", title: "Connect Four", nicknames: []string{"connect4", "c4"},
		examples: []string{"--bot best", "--bot hard --name Ann", "--name Ann --name Bob", "--open --turn-limit 30s"},
		moves:    [][]string{{"4", "drop a disc into column 4"}, {"undo", "against a bot, take your last move back"}},
	}
}

func (connectFour) settings(cmd *cobra.Command) *parlorv1.Config {
	config := &connectfourv1.Config{}
	addSettings(cmd, config, [][2]string{
		{"columns", "the `number` of columns (default 7)"},
		{"rows", "the `number` of rows (default 6)"},
		{"connect", "the `number` of discs that make a line (default 4)"},
		{"opening", "start after these `moves`, such as 4453"},
	})
	return &parlorv1.Config{Game: &parlorv1.Config_ConnectFour{ConnectFour: config}}
}

func (connectFour) draw(s *scene) string {
	view := s.GetView().GetConnectFour()
	disc := func(seat int32) string {
		if seat == 2 && !s.colour {
			return "○"
		}
		return hue(seat).Render("●")
	}
	columns := len(at(view.GetRows(), 1))
	var board strings.Builder
	for column := range columns {
		fmt.Fprintf(&board, "%3d", column+1)
	}
	for r, row := range view.GetRows() {
		board.WriteString("\n" + blue.Render("│"))
		for c, content := range []byte(row) {
			here := func(cell *connectfourv1.Cell) bool { return int(cell.GetColumn()) == c+1 && int(cell.GetRow()) == r+1 }
			switch seat := int32(content - '0'); {
			case content == '.':
				board.WriteString(faint.Render(" · "))
			case slices.ContainsFunc(view.GetWinningLine(), here):
				board.WriteString(green.Bold(true).Render("[") + disc(seat) + green.Bold(true).Render("]"))
			case here(view.GetLastMove()):
				board.WriteString("(" + disc(seat) + ")")
			default:
				board.WriteString(" " + disc(seat) + " ")
			}
		}
		board.WriteString(blue.Render("│"))
	}
	board.WriteString("\n" + blue.Render("╰"+strings.Repeat("─", 3*columns)+"╯"))
	return beside(board.String(), "\n"+stack(disc(1)+" "+s.name(1), disc(2)+" "+s.name(2)))
}

func (connectFour) ask(*scene) string { return "Which column?" }

func (connectFour) worth(_ *scene, value float64) string {
	if value != float64(int32(value)) {
		return fmt.Sprintf("%+.2f", value)
	}
	return scoreText(int32(value))
}
