package games

import (
	"bufio"
	"context"
	"fmt"
	"io"

	"github.com/parlor-games/parlor/clients/cli/internal/draw"
	"github.com/parlor-games/parlor/clients/cli/internal/parse"
	"github.com/parlor-games/parlor/clients/cli/internal/style"
	"github.com/parlor-games/parlor/clients/cli/internal/terminal"
	minesweeperv1 "github.com/parlor-games/parlor/proto/parlor/minesweeper/v1"
)

func minesweeper() Game {
	return Game{
		ID: "minesweeper", Title: "Minesweeper", Nicknames: []string{"mines"},
		Examples:  []string{"--mode expert --no-guess", "--columns 20 --rows 10 --mines 30", "--mode custom"},
		TypeAhead: func(*draw.Scene) bool { return true },
		Moves: [][]string{
			{"b7, uncover b7", "uncover a cell"},
			{"flag b7, ? b7", "mark it as a mine, or as suspect; clear b7 undoes that"},
			{"select b7", "pick the cell for a plain uncover, flag, suspect or clear"},
			{"chord b7", "uncover all around a number whose mines are flagged"},
		},
		Settings: [][2]string{
			{"mode", "the `board`: beginner (default), intermediate, expert, or custom, which asks for its size"},
			{"columns", "the `number` of columns of a custom board"},
			{"rows", "the `number` of rows of a custom board"},
			{"mines", "the `number` of mines of a custom board"},
			{"no_guess", "lay a board that logic alone can finish"},
			{"opening", "start with this `cell` uncovered, such as C3, so that one seed is one board"},
		},
		Worth: func(_ *draw.Scene, value float64) string { return style.Percent(value) + " safe" },
	}
}

// AskCustomBoard asks a person for the numbers that a custom board still lacks.
// A script is not asked; the server tells it what is missing.
func AskCustomBoard(ctx context.Context, term *terminal.Terminal, config *minesweeperv1.Config) error {
	if _, typed := terminal.File(term.Stdin); !typed || config.GetMode() != minesweeperv1.Config_CUSTOM {
		return nil
	}
	answered := make(chan error, 1)
	go func() { answered <- askNumbers(term.Stdin, term.Stderr, config) }() // a read cannot be interrupted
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
			if n, ok := parse.Number(answers.Text()); ok {
				*field = &n
			}
		}
	}
	return nil
}
