package custom

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/parlor-games/parlor/engines"
)

const bestBot = "best"

type (
	turn = engines.Turn[object, object, object]
	bot  = engines.Bot[object, object, object, object]
)

// ratings are what the actions of a seat are worth.
type ratings struct {
	// options has the action to play first.
	options []rating
	exact   bool
	// alone says that the game has one seat, so that values are scores.
	alone bool
}

type rating struct {
	move  string
	value float64
}

func (r *rules[C, S, A, V]) Bots(object) []bot {
	_, rates := optional[rater[A]](new(V))
	description := "Plays at random, since the game has no strategy of its own."
	if r.info.PerfectInformation {
		description = "Plays perfectly where it can search to the end, and elsewhere by Monte Carlo tree search."
	} else if rates {
		description = "Plays the move that the game rates highest."
	}
	return []bot{
		{Name: engines.RandomBot, Description: "Plays any legal move.", Move: r.moveAtRandom},
		{Name: bestBot, Description: description, Move: r.moveBest},
	}
}

func (r *rules[C, S, A, V]) moveAtRandom(_ context.Context, t turn) (object, []byte, error) {
	actions, err := r.actions(t.View)
	if err != nil {
		return nil, nil, err
	}
	return actions[t.Rand.IntN(len(actions))], nil, nil
}

func (r *rules[C, S, A, V]) moveBest(ctx context.Context, t turn) (object, []byte, error) {
	rated, err := r.think(ctx, t)
	if err := cmp.Or(err, ctx.Err()); err != nil {
		return nil, nil, err
	}
	return textObject(moveField, rated.options[0].move), nil, nil
}

func (r *rules[C, S, A, V]) think(ctx context.Context, t turn) (ratings, error) {
	view := fromObject(t.View)
	rated, err := guarded(r.searches, fmt.Sprintf("%d %s", t.Rand.Uint64(), view), func(alive func()) (ratings, error) {
		return r.rate(ctx, view, t.Rand, alive), nil
	})
	return rated, r.blame(err)
}

func (r *rules[C, S, A, V]) Hint(ctx context.Context, t turn) (engines.Hint[object], error) {
	rated, err := r.think(ctx, t)
	hint := engines.Hint[object]{Exact: rated.exact}
	for _, option := range rated.options {
		hint.Options = append(hint.Options, engines.Option[object]{Action: textObject(moveField, option.move), Value: option.value})
	}
	return hint, err
}

// rateByView asks the view's Rate, and without one values every action at 0. Luck breaks ties.
func rateByView[V View[A], A any](_ context.Context, data []byte, random *rand.Rand, _ func()) (rated ratings) {
	view := decode[V](data)
	actions := view.Actions()
	names := namesOf(actions)
	rater, rates := optional[rater[A]](&view)
	for _, i := range random.Perm(len(actions)) {
		option := rating{move: names[i]}
		if rates {
			option.value = rater.Rate(actions[i])
		}
		if math.IsNaN(option.value) || math.IsInf(option.value, 0) {
			panic(fmt.Sprintf("Rate returned %v", option.value))
		}
		rated.options = append(rated.options, option)
	}
	slices.SortStableFunc(rated.options, func(a, b rating) int { return cmp.Compare(b.value, a.value) })
	return rated
}

func (r *rules[C, S, A, V]) GradeUnit(_ object, seats int) string {
	switch {
	case !r.info.PerfectInformation:
		return ""
	case seats == 1:
		return "score"
	default:
		return "result"
	}
}

func (r *rules[C, S, A, V]) Grade(ctx context.Context, t turn, action object) (grade engines.Grade[object], notes []byte, err error) {
	if !r.info.PerfectInformation {
		return grade, nil, nil
	}
	rated, err := r.think(ctx, t)
	if err := cmp.Or(err, ctx.Err()); err != nil {
		return grade, nil, err
	}
	move := unspaced(r.Format(t.Config, action))
	i := slices.IndexFunc(rated.options, func(option rating) bool { return unspaced(option.move) == move })
	if i < 0 {
		return grade, nil, nil // the search did not try it
	}
	played, best := rated.options[i], rated.options[0]
	if played.value >= best.value {
		best = played
	}
	// A blunder loses half of what is at stake. The stake is the distance from a win to a loss
	// or, in a solo game, the best score.
	stake := 2.0
	if rated.alone {
		stake = max(1, math.Abs(best.value))
	}
	grade = engines.Grade[object]{Value: played.value, BestAction: textObject(moveField, best.move), BestValue: best.value, Exact: rated.exact}
	return grade.Judged(stake/5, stake/2), nil, nil
}
