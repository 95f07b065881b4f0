package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

func (a *app) solveCommand() *cobra.Command {
	request := &parlorv1.SolveConnectFourRequest{PerColumn: true}
	cmd := &cobra.Command{
		Use:   "solve [MOVES]",
		Short: "Score a position of Connect Four",
		Long: `Score a position of Connect Four, given as the columns played so far.

A score is for the side to move: 0 is a draw, above 0 a win and below 0 a loss,
the sooner the further from 0.`,
		Example: "  parlor solve 4453\n  parlor solve 4 4 5 3 --timeout 10s --json",
		RunE: a.online(func(ctx context.Context, args []string) error {
			request.Moves = strings.Join(splitAtCommas(words(strings.Join(args, " "))), "")
			solved, err := a.client.SolveConnectFour(ctx, request)
			if err != nil {
				return err
			}
			return report(a, solved, func(solved *parlorv1.SolveConnectFourResponse) string {
				return drawSolution(len(request.GetMoves())%2+1, solved)
			})
		}),
	}
	addSettings(cmd, request, [][2]string{
		{"per_column", "score each open column too (default yes)"},
		{"timeout", "the `time` to search for (default 1s)"},
	})
	return cmd
}

func drawSolution(seat int, solved *parlorv1.SolveConnectFourResponse) string {
	head := bold.Render(fmt.Sprintf("Seat %d to move: %s", seat, scoreText(solved.GetScore())))
	if !solved.GetExact() {
		head = stack(head+" (by estimate)", "Time ran out; a longer --timeout may settle it.")
	}
	var rows [][]string
	for _, column := range solved.GetColumns() {
		row := []string{fmt.Sprintf("column %d", column.GetColumn()), scoreText(column.GetScore())}
		switch {
		case !column.GetExact():
			row = append(row, faint.Render("estimate"))
		case column.GetScore() == solved.GetScore():
			row = append(row, bold.Render("best"))
		}
		rows = append(rows, row)
	}
	if len(rows) > 0 {
		head = stack(head, indent(align(rows)))
	}
	return stack(head, faint.Render("Searched "+count(solved.GetNodes(), "position")+"."))
}

func scoreText(score int32) string {
	switch {
	case score > 0:
		return green.Render(fmt.Sprintf("win %+d", score))
	case score < 0:
		return red.Render(fmt.Sprintf("loss %+d", score))
	}
	return "draw"
}
