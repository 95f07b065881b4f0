package connectfour

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/engines/connectfour/internal/lookahead"
	"github.com/parlor-games/parlor/engines/connectfour/internal/solver"
	pb "github.com/parlor-games/parlor/proto/parlor/connectfour/v1"
)

var hintEffort = lookahead.Effort{Depth: maxSide * maxSide, Nodes: 5_000_000}

// advice is one column of a hint.
type advice struct {
	column, score int
	exact         bool
	// appeal ranks columns of equal score.
	appeal int
	// faulted says that Grade prefers another column, so this one must not come first.
	faulted bool
}

func (rules) Hint(ctx context.Context, t turn) (engines.Hint[*pb.Action], error) {
	var columns []advice
	if isClassic(t.Config) {
		for _, o := range solver.ScoreColumns(ctx, solver.FromRows(t.View.GetRows())).Options {
			columns = append(columns, advice{column: o.Column, score: o.Score(), exact: o.Exact(), appeal: o.Low})
		}
	} else {
		columns = adviseByLookahead(ctx, t)
	}
	if err := cancellation(ctx); err != nil {
		return engines.Hint[*pb.Action]{}, err
	}

	offCentre := func(a advice) int {
		twice := 2*a.column + 1 - int(t.Config.GetColumns())
		return max(twice, -twice)
	}
	slices.SortStableFunc(columns, func(a, b advice) int {
		return cmp.Or(b.score-a.score, b.appeal-a.appeal, offCentre(a)-offCentre(b))
	})
	first := slices.IndexFunc(columns, func(a advice) bool { return !a.faulted })
	hint := engines.Hint[*pb.Action]{Exact: true}
	for _, a := range slices.Concat(columns[first:first+1], columns[:first], columns[first+1:]) {
		hint.Options = append(hint.Options, engines.Option[*pb.Action]{Action: dropIn(a.column), Value: float64(a.score)})
		hint.Exact = hint.Exact && a.exact
	}
	return hint, nil
}

// adviseByLookahead makes the grader's short search even if time is up, and then a long one.
func adviseByLookahead(ctx context.Context, t turn) (columns []advice) {
	graded := lookaheadBoard(t).Rate(context.WithoutCancel(ctx), gradeEffort)
	best := bestRated(graded)
	for i, o := range lookaheadBoard(t).Rate(ctx, hintEffort) {
		columns = append(columns, advice{
			column: o.Column, score: o.Score(), exact: o.Exact, appeal: o.Rating, faulted: graded[i].Score() < best.Score(),
		})
	}
	return columns
}

// cancellation returns the error of a context that was cancelled. A passed deadline is no
// error, since the caller still gets an answer.
func cancellation(ctx context.Context) error {
	if err := ctx.Err(); errors.Is(err, context.Canceled) {
		return err
	}
	return nil
}

// HintNeedsEarlier asks for no event, since the view has all that the seat knows.
func (rules) HintNeedsEarlier(*pb.Config, []*pb.Event) bool { return false }
