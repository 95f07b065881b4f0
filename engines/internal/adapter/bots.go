package adapter

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/parlor-games/parlor/engines"
)

type (
	turn = engines.Turn[object, object, object]
	bot  = engines.Bot[object, object, object, object]
)

// searchable reports whether a state can be had from a view.
func (r *rules) searchable() bool { return r.has.PerfectInformation || r.has.Guess }

func (r *rules) Bots(object) []bot {
	levels := []level{easy, medium, best}
	switch {
	case r.has.PerfectInformation:
		levels[2].description = "Plays perfectly where it can search to the end, and elsewhere by Monte Carlo tree search."
	case r.has.Guess:
	case r.has.Rate:
		levels = []level{{name: best.name, description: "Plays the move that the game rates highest."}}
	default:
		levels = []level{{name: best.name, description: "Plays at random, since the game has no strategy of its own."}}
	}
	bots := []bot{{Name: engines.RandomBot, Description: "Plays any legal move.", Move: r.moveAtRandom}}
	for _, l := range levels {
		bots = append(bots, bot{Name: l.name, Description: l.description, Move: func(ctx context.Context, t turn) (object, []byte, error) {
			a, err := r.analyze(ctx, t, question{level: l, seed: t.Rand.Uint64(), onlyMove: true})
			if err := cmp.Or(err, ctx.Err()); err != nil {
				return nil, nil, err
			}
			return actionAt(a.listed, a.options[0].index), nil, nil
		}})
	}
	return bots
}

// question is what an analysis is for.
type question struct {
	level level
	// seed is 0 for hints and grades alike, so that following a hint is never faulted.
	seed uint64
	// onlyMove says that values are not needed, so a forced move takes no thought.
	onlyMove bool
	// played, unless empty, is an action to compare with the best.
	played Action
}

// analysis is what the options of a seat are worth.
type analysis struct {
	listed []Action
	// options has the one to play first.
	options []option
	exact   bool

	// played is the index of the question's action, or -1 if that is not listed. It is worse than
	// the first option by regret, give or take doubt.
	played        int
	regret, doubt float64
	// scored says that values are scores.
	scored bool
}

// analyze is given only a view, so nothing that it returns can depend on a secret.
func (r *rules) analyze(ctx context.Context, t turn, q question) (analysis, error) {
	view, seat := fromObject(t.View), int(t.Seat)
	in := input{method: q.level.name, seat: seat, move: q.played.Name, data: string(view), seed: q.seed}
	a, err := guarded(r.searches, in, func(alive func()) (a analysis, err error) {
		if a.listed, err = r.list(view, seat); err != nil {
			return a, err
		}
		s := &search{
			ctx: ctx, alive: alive, random: rand.New(rand.NewPCG(q.seed, 1)), level: q.level, open: r.has.PerfectInformation,
			seat: seat, actions: len(a.listed), mayWait: t.MayWait,
		}
		if a.options, err = r.rate(view, s); err != nil || !r.searchable() || q.onlyMove && len(a.options) == 1 {
			return a, err
		}
		if r.has.Guess {
			if err := r.checkGuess(view, s); err != nil {
				return a, err
			}
		}
		if s.sim, err = r.front.Simulate(Origin{View: view, Seat: seat}); err != nil {
			return a, err
		}
		defer s.sim.Close()
		a.played = -1
		if fits := r.fitting(a.listed, q.played); len(fits) == 1 {
			a.played = slices.IndexFunc(a.listed, func(action Action) bool { return action.Name == fits[0].Name })
		}
		s.answer(view, &a)
		return a, s.err
	})
	return a, r.blame(err)
}

// rate orders the options by the game's Rate. Waiting is worth 0, and so is every action of a game
// without Rate. Luck breaks ties.
func (r *rules) rate(view []byte, s *search) (options []option, err error) {
	rates := make([]float64, s.actions)
	if r.has.Rate {
		if rates, err = r.front.Rate(view, s.seat); err != nil {
			return nil, err
		}
	}
	rates = append(rates, 0)
	for _, i := range s.random.Perm(s.choices()) {
		if math.IsNaN(rates[i]) || math.IsInf(rates[i], 0) {
			return nil, fmt.Errorf("the method Rate returned %v", rates[i])
		}
		options = append(options, option{i, rates[i]})
	}
	slices.SortStableFunc(options, func(a, b option) int { return cmp.Compare(b.value, a.value) })
	return options, nil
}

// checkGuess checks one guess before a search relies on thousands.
func (r *rules) checkGuess(view []byte, s *search) error {
	guessed, err := r.guess(view, s.seat, s.random)
	if err != nil {
		return err
	}
	if s.mayWait && !slices.Contains(guessed.MayAct, s.seat) || !s.mayWait && !slices.Contains(guessed.ToAct, s.seat) {
		return fmt.Errorf("the method Guess contradicts the view of seat %d: in the guessed state %v must act and %v may", s.seat, guessed.ToAct, guessed.MayAct)
	}
	return nil
}

// answer replaces the rated options of an analysis with searched ones, and compares the action played.
func (s *search) answer(view []byte, a *analysis) {
	if s.begin(); s.err != nil {
		return
	}
	seats := len(s.start.Scores)
	a.scored = seats == 1 && s.start.Places == nil
	if s.open && s.level.name == best.name {
		if solved, ok := s.solve(view); ok {
			// With more than two seats, a value depends on how the others choose among moves that are
			// equal for them.
			a.options, a.exact = solved, seats <= 2
			if i := slices.IndexFunc(solved, func(o option) bool { return o.index == a.played }); i >= 0 {
				a.regret = solved[0].value - solved[i].value
			}
			return
		}
	}

	if s.measure(); s.err != nil {
		return
	}
	if s.tree = newTree(seats); len(a.options) == 1 {
		s.level = medium // a forced move needs only a rough value
	}
	if s.open {
		a.options = s.deepen()
	} else {
		a.options = s.halve(a.options)
	}
	if s.err == nil && a.played >= 0 && a.played != a.options[0].index {
		a.regret, a.doubt = s.compare(a.options[0].index, a.played)
	}
}

// Hint has no way to say that waiting is best, so it values only the moves.
func (r *rules) Hint(ctx context.Context, t turn) (engines.Hint[object], error) {
	a, err := r.analyze(ctx, t, question{level: best})
	if err != nil {
		return engines.Hint[object]{}, err
	}
	hint := engines.Hint[object]{Exact: a.exact}
	for _, o := range a.options {
		if action := actionAt(a.listed, o.index); action != nil {
			hint.Options = append(hint.Options, engines.Option[object]{Action: action, Value: o.value})
		}
	}
	return hint, nil
}

func (r *rules) GradeUnit(_ object, seats int) string {
	switch {
	case !r.searchable():
		return ""
	case seats == 1 && !r.has.Places:
		return "score"
	default:
		return "result"
	}
}

func (r *rules) Grade(ctx context.Context, t turn, action object) (grade engines.Grade[object], notes []byte, err error) {
	played, err := readAction(action)
	if err != nil || !r.searchable() {
		return grade, nil, err
	}
	a, err := r.analyze(ctx, t, question{level: best, played: played})
	if err := cmp.Or(err, ctx.Err()); err != nil || a.played < 0 {
		return grade, nil, err
	}
	first := a.options[0]
	if a.regret <= a.doubt {
		first.index, a.regret, a.doubt = a.played, 0, 0 // as far as the search can tell, nothing is better
	}
	if first.index == len(a.listed) {
		return grade, nil, nil // waiting was better, which a grade has no way to say
	}
	// A blunder loses half of what is at stake. The stake is the distance from a win to a loss
	// or, in a solo game, the best score.
	stake := 2.0
	if a.scored {
		stake = max(1, math.Abs(first.value))
	}
	grade = engines.Grade[object]{Value: first.value - a.regret, BestAction: toAction(a.listed[first.index]), BestValue: first.value, Exact: a.exact}
	return grade.Judged(stake/5+a.doubt, stake/2+a.doubt), nil, nil
}
