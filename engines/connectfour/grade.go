package connectfour

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/engines/connectfour/internal/lookahead"
	"github.com/parlor-games/parlor/engines/connectfour/internal/solver"
	pb "github.com/parlor-games/parlor/proto/parlor/connectfour/v1"
)

type grade = engines.Grade[*pb.Action]

var gradeEffort = lookahead.Effort{Depth: maxSide * maxSide, Nodes: 50_000}

// A move that keeps the result is a mistake if it costs at least mistakeRegret and
// overlooks a win that takes either side at most quickWin discs. Differences between
// distant endings are too hard to see to count as mistakes.
const (
	mistakeRegret = 3
	quickWin      = 4
)

func (rules) GradeUnit(*pb.Config, int) string { return "score" }

func (rules) Grade(ctx context.Context, t turn, action *pb.Action) (grade, []byte, error) {
	compare := compareByLookahead
	if isClassic(t.Config) {
		compare = compareBySolver
	}
	g, err := compare(ctx, t, int(action.GetColumn())-1)
	g.Verdict = verdictOf(g, t)
	return g, nil, err
}

func compareBySolver(ctx context.Context, t turn, column int) (grade, error) {
	played, best, err := solver.Compare(ctx, solver.FromRows(t.View.GetRows()), column)
	return grade{Value: float64(played.Score()), BestAction: dropIn(best.Column), BestValue: float64(best.Score()), Exact: true}, err
}

func compareByLookahead(ctx context.Context, t turn, column int) (grade, error) {
	options := lookaheadBoard(t).Rate(ctx, gradeEffort)
	played := options[slices.IndexFunc(options, func(o lookahead.Option) bool { return o.Column == column })]
	best := bestRated(options)
	if played.Score() == best.Score() {
		best = played
	}
	exact := !slices.ContainsFunc(options, func(o lookahead.Option) bool { return !o.Exact })
	return grade{Value: float64(played.Score()), BestAction: dropIn(best.Column), BestValue: float64(best.Score()), Exact: exact}, ctx.Err()
}

func bestRated(options []lookahead.Option) lookahead.Option {
	return slices.MaxFunc(options, func(a, b lookahead.Option) int { return cmp.Compare(a.Rating, b.Rating) })
}

func verdictOf(g grade, t turn) engines.Verdict {
	// An estimate of 0 leaves the winner open, so it does not show that a win is gone.
	mayStillWin := !g.Exact && g.Value == 0
	cells := strings.Join(t.View.GetRows(), "")
	discs := len(cells) - strings.Count(cells, string(empty))
	quickScore := func(discsHeld int) float64 { return float64((len(cells)+1)/2 + 1 - discsHeld - quickWin) }
	missesQuickWin := g.BestValue > 0 && g.BestValue >= quickScore(discs/2)
	allowsQuickLoss := g.Value < 0 && -g.Value >= quickScore((discs+1)/2)

	switch {
	case g.Regret() == 0:
		return engines.Best
	case cmp.Compare(g.Value, 0) < cmp.Compare(g.BestValue, 0) && !mayStillWin:
		return engines.Blunder
	case g.Regret() >= mistakeRegret && (missesQuickWin || allowsQuickLoss):
		return engines.Mistake
	default:
		return engines.Inaccuracy
	}
}
