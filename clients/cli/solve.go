package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/parlor-games/parlor/clients/cli/internal/draw"
	"github.com/parlor-games/parlor/clients/cli/internal/parse"
	"github.com/parlor-games/parlor/clients/cli/internal/settings"
	"github.com/parlor-games/parlor/clients/cli/internal/style"
	"github.com/parlor-games/parlor/clients/cli/internal/terminal"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

func solveCommand(a *app) *cobra.Command {
	request := &parlorv1.SolveConnectFourRequest{PerColumn: true}
	cmd := &cobra.Command{
		Use:   "solve [MOVES]",
		Short: "Score a position of Connect Four",
		Long: `Score a position of Connect Four, given as the columns played so far.

A score is for the side to move: 0 is a draw, above 0 a win and below 0 a loss,
the sooner the further from 0.`,
		Example: "  parlor solve 4453\n  parlor solve 4 4 5 3 --timeout 10s --json",
		RunE: a.online(func(ctx context.Context, args []string) error {
			request.Moves = strings.Join(parse.Words(strings.Join(args, " ")), "")
			solved, err := a.server.SolveConnectFour(ctx, request)
			if err != nil {
				return err
			}
			return terminal.Report(a.term, solved, func(solved *parlorv1.SolveConnectFourResponse) string {
				return drawSolution(len(request.GetMoves())%2+1, solved)
			})
		}),
	}
	settings.Add(cmd, request, [][2]string{
		{"per_column", "score each open column too (default yes)"},
		{"timeout", "the `time` to search for (default 1s)"},
	})
	return cmd
}

func drawSolution(seat int, solved *parlorv1.SolveConnectFourResponse) string {
	head := style.Bold.Render(fmt.Sprintf("Seat %d to move: %s", seat, draw.Score(solved.GetScore())))
	if !solved.GetExact() {
		head = style.Stack(head+" (by estimate)", "Time ran out; a longer --timeout may settle it.")
	}
	var rows [][]string
	for _, column := range solved.GetColumns() {
		row := []string{fmt.Sprintf("column %d", column.GetColumn()), draw.Score(column.GetScore())}
		switch {
		case !column.GetExact():
			row = append(row, style.Faint.Render("estimate"))
		case column.GetScore() == solved.GetScore():
			row = append(row, style.Bold.Render("best"))
		}
		rows = append(rows, row)
	}
	if len(rows) > 0 {
		head = style.Stack(head, style.Indent(style.Align(rows)))
	}
	return style.Stack(head, style.Faint.Render("Searched "+style.Count(solved.GetNodes(), "position")+"."))
}
