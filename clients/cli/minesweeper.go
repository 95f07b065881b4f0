package cli

import (
	"bufio"
	"context"
	"fmt"
	"io"

	"charm.land/lipgloss/v2"
	"github.com/spf13/cobra"

	minesweeperv1 "github.com/parlor-games/parlor/proto/parlor/minesweeper/v1"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

type minesweeper struct{ verbatim }

func (minesweeper) about() about {
	return about{
		id: "minesweeper", title: "Minesweeper", nicknames: []string{"mines"},
		examples:  []string{"--mode expert --no-guess", "--columns 20 --rows 10 --mines 30", "--mode custom"},
		typeAhead: func(*scene) bool { return true },
		moves: [][]string{
			{"b7, uncover b7", "uncover a cell"},
			{"flag b7, ? b7", "mark it as a mine, or as suspect; clear b7 undoes that"},
			{"select b7", "pick the cell for a plain uncover, flag, suspect or clear"},
			{"chord b7", "uncover all around a number whose mines are flagged"},
		},
	}
}

func (minesweeper) settings(cmd *cobra.Command) *parlorv1.Config {
	config := &minesweeperv1.Config{}
	addSettings(cmd, config, [][2]string{
		{"mode", "the `board`: beginner (default), intermediate, expert, or custom, which asks for its size"},
		{"columns", "the `number` of columns of a custom board"},
		{"rows", "the `number` of rows of a custom board"},
		{"mines", "the `number` of mines of a custom board"},
		{"no_guess", "lay a board that logic alone can finish"},
		{"opening", "start with this `cell` uncovered, such as C3, so that one seed is one board"},
	})
	return &parlorv1.Config{Game: &parlorv1.Config_Minesweeper{Minesweeper: config}}
}

// askCustomBoard asks a person for the numbers that a custom board still lacks.
// A script is not asked; the server tells it what is missing.
func (a *app) askCustomBoard(ctx context.Context, config *minesweeperv1.Config) error {
	if _, typed := terminal(a.Stdin); !typed || config.GetMode() != minesweeperv1.Config_CUSTOM {
		return nil
	}
	answered := make(chan error, 1)
	go func() { answered <- askNumbers(a.Stdin, a.Stderr, config) }() // a read cannot be interrupted
	select {
	case err := <-answered:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

func askNumbers(in io.Reader, out io.Writer, config *minesweeperv1.Config) error {
	answers := bufio.NewScanner(in)
	for i, field := range []**int32{&config.Columns, &config.Rows, &config.Mines} {
		name := []string{"columns", "rows", "mines"}[i]
		for *field == nil {
			fmt.Fprintf(out, "How many %s? ", name)
			if !answers.Scan() {
				return fmt.Errorf("a custom board needs --%s", name)
			}
			if n, ok := parseNumber(answers.Text()); ok {
				*field = &n
			}
		}
	}
	return nil
}

func (minesweeper) draw(s *scene) string {
	view := s.GetView().GetMinesweeper()
	looks := map[byte]string{
		'#': faint.Render("■"), '0': faint.Render("·"), 'F': red.Bold(true).Render("F"), '?': yellow.Bold(true).Render("?"),
		'*': bold.Render("*"), 'X': red.Reverse(true).Bold(true).Render("X"), '!': yellow.Reverse(true).Render("!"),
	}
	for i, style := range []lipgloss.Style{blue, green, red, magenta, yellow, cyan, bold, bold} {
		looks[byte('1'+i)] = style.Render(string(rune('1' + i)))
	}
	board := drawGrid(view.GetRows(), view.GetSelected(), func(_ address, content byte) string { return looks[content] })

	facts := []string{
		bold.Render(fmt.Sprintf("%d of %s left", view.GetMinesLeft(), count(view.GetMines(), "mine"))),
		fmt.Sprintf("%d suspected", view.GetSuspected()),
		count(view.GetUncoverActions(), "uncover action"),
	}
	if view.ThreeBv != nil {
		facts = append(facts, fmt.Sprintf("3BV %d", view.GetThreeBv()))
	}
	if lipgloss.Width(board) > pageWidth-30 {
		return stack(board, dotted(facts...))
	}
	return beside(board, "\n"+stack(facts...))
}

func (minesweeper) ask(s *scene) string {
	if cell := s.GetView().GetMinesweeper().GetSelected(); cell != "" {
		return cell + " is selected: uncover, flag, suspect or clear?"
	}
	return "Which cell? Type b7 to uncover it, flag b7 to mark it."
}

func (minesweeper) worth(_ *scene, value float64) string { return percent(value) + " safe" }
