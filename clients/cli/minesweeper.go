package cli

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"strings"

	"charm.land/lipgloss/v2"
	"github.com/spf13/cobra"

	minesweeperv1 "github.com/parlor-games/parlor/proto/parlor/minesweeper/v1"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

type minesweeper struct{}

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

func (minesweeper) tell(s *scene, seat int32, event *parlorv1.Event) string {
	you := s.name(seat)
	switch kind := event.GetMinesweeper().GetKind().(type) {
	case *minesweeperv1.Event_Selected:
		if kind.Selected.GetCell() == "" {
			return "No cell is selected: only a covered cell of the board can be."
		}
		return you + " selected " + kind.Selected.GetCell() + "."
	case *minesweeperv1.Event_Marked:
		switch cell := kind.Marked.GetCell(); kind.Marked.GetMarker() {
		case minesweeperv1.Mark_DETECTED:
			return you + " flagged " + cell + "."
		case minesweeperv1.Mark_SUSPECTED:
			return you + " suspected " + cell + "."
		default:
			return you + " cleared the mark on " + cell + "."
		}
	case *minesweeperv1.Event_Uncovered:
		cells := kind.Uncovered.GetCells()
		if len(cells) > 1 {
			return fmt.Sprintf("%s uncovered %s and %s.", you, cells[0], count(len(cells)-1, "more cell"))
		}
		return fmt.Sprintf("%s uncovered %s: %d.", you, at(cells, 1), at(kind.Uncovered.GetNumbers(), 1))
	case *minesweeperv1.Event_Exploded:
		return red.Render("A mine blew up at " + list(kind.Exploded.GetCells(), "and") + ".")
	case *minesweeperv1.Event_Cleared:
		return you + " cleared the board."
	}
	return ""
}

func (minesweeper) parse(_ *scene, said []string) ([]*parlorv1.Action, error) {
	if len(said) == 0 {
		return nil, nil
	}
	// A whole line that is a cell comes first: "f 7" is F7, and "f f7" flags it.
	verb, cell := said[0], ""
	if whole, ok := parseAddress(said); ok {
		verb, cell = "uncover", whole.String()
	} else if rest, ok := parseAddress(said[1:]); ok {
		cell = rest.String()
	} else if front, ok := parseAddress(said[:len(said)-1]); ok {
		verb, cell = said[len(said)-1], front.String()
	} else if len(said) > 1 {
		verb = ""
	}

	action := &minesweeperv1.Action{}
	mark := func(marker minesweeperv1.Mark_Marker) {
		action.Kind = &minesweeperv1.Action_Mark{Mark: &minesweeperv1.Mark{Cell: cell, Marker: marker}}
	}
	switch verb {
	case "u", "uncover", "o", "open", "dig", "reveal":
		action.Kind = &minesweeperv1.Action_Uncover{Uncover: &minesweeperv1.Uncover{Cell: cell}}
	case "s", "select":
		action.Kind = &minesweeperv1.Action_Select{Select: &minesweeperv1.Select{Cell: cell}}
	case "c", "chord":
		action.Kind = &minesweeperv1.Action_Chord{Chord: &minesweeperv1.Chord{Cell: cell}}
	case "f", "flag", "m", "mark", "detect", "detected":
		mark(minesweeperv1.Mark_DETECTED)
	case "?", "suspect", "suspected":
		mark(minesweeperv1.Mark_SUSPECTED)
	case "clear", "unflag", "unmark":
		mark(minesweeperv1.Mark_NONE)
	default:
		return nil, notUnderstood("a cell such as b7, flag b7")
	}
	return []*parlorv1.Action{{Game: &parlorv1.Action_Minesweeper{Minesweeper: action}}}, nil
}

func (minesweeper) spell(action *parlorv1.Action) string {
	switch kind := action.GetMinesweeper().GetKind().(type) {
	case *minesweeperv1.Action_Uncover:
		return cmp.Or(kind.Uncover.GetCell(), "uncover")
	case *minesweeperv1.Action_Select:
		return strings.TrimSpace("select " + kind.Select.GetCell())
	case *minesweeperv1.Action_Chord:
		return strings.TrimSpace("chord " + kind.Chord.GetCell())
	case *minesweeperv1.Action_Mark:
		return strings.TrimSpace(at([]string{"clear", "flag", "suspect"}, int32(kind.Mark.GetMarker())) + " " + kind.Mark.GetCell())
	}
	return ""
}

func (minesweeper) worth(_ *scene, value float64) string { return percent(value) + " safe" }
