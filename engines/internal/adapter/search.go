package adapter

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"
)

// level is how hard a bot thinks. It stops at whichever bound it reaches first, so the weaker levels
// are about as strong on a slow front end as on a fast one.
type level struct {
	name, description string
	playouts, work    int
}

const (
	// second is the work of about a second. See [Simulation].
	second = 1_000_000
	// minWork is done even once time is up, so that a late hint is better than a guess.
	minWork = second / 200
	// pilots is the number of playouts that measure a game before it is searched.
	pilots = 8
)

var (
	easy   = level{"easy", "Tries a few ways that the game may go.", 40, second / 20}
	medium = level{"medium", "Tries some hundreds of ways that the game may go.", 400, second / 4}
	best   = level{"best", "Searches for about a second.", math.MaxInt32, second}
)

// search values the options of one seat by Monte Carlo tree search. With secrets, each playout
// starts from a new guess, which makes it a search of information sets.
//
// It keeps its first error, and does no more work after that.
type search struct {
	ctx    context.Context
	alive  func()
	random *rand.Rand
	sim    Simulation
	level  level
	// open says that the game has perfect information.
	open bool

	// seat has a number of listed actions. If it may wait, that number is the index of waiting.
	seat, actions int
	mayWait       bool
	start         Status
	judge         judge
	tree          tree

	// playouts and work count what has been done, apart from the simulation's own work.
	playouts, work int
	// cost is the work of one playout.
	cost int
	err  error
}

// option is a listed action, or waiting, with its value.
type option struct {
	index int
	value float64
}

func (s *search) failed(err error) bool {
	s.err = cmp.Or(s.err, err)
	return s.err != nil
}

// progress goes from 0 to 1 as the search uses up its level. It is infinite if the search must stop.
func (s *search) progress() float64 {
	work := s.work + s.sim.Work()
	if s.err != nil || work >= minWork && s.ctx.Err() != nil {
		return math.Inf(1)
	}
	return max(float64(work)/float64(s.level.work), float64(s.playouts)/float64(s.level.playouts))
}

// begin finds the status at the start.
func (s *search) begin() {
	if _, err := s.sim.Restart(s.random.Uint64()); s.failed(err) {
		return
	}
	start, err := s.sim.PlayOut(0)
	s.start = start
	s.failed(err)
}

// measure plays a few playouts, to learn what they cost and how far they move the scores.
func (s *search) measure() {
	before, swings := s.sim.Work(), 0.0
	for range pilots {
		s.alive()
		if _, err := s.sim.Restart(s.random.Uint64()); s.failed(err) {
			return
		}
		end := s.playOut(0)
		if s.err != nil {
			return
		}
		for i, score := range end.Scores {
			swings += math.Pow(float64(score-s.start.Scores[i]), 2)
		}
	}
	s.cost = 1 + (s.sim.Work()-before)/pilots
	// A lead is safe only if it would outlast several playouts.
	const outlast = 3
	s.judge.scale = max(1, outlast*math.Sqrt(swings/float64(pilots*len(s.start.Scores))))
	if !s.open {
		s.judge.margin = marginWeight
	}
}

// choices is the number of options.
func (s *search) choices() int {
	if s.mayWait {
		return s.actions + 1
	}
	return s.actions
}

// deepen searches a game with perfect information. It treats the first move like any other, and
// returns the options that it tried, the most tried first.
func (s *search) deepen() (options []option) {
	keys := s.tree.keys(nil, s.choices())
	for first := true; first || s.progress() < 1; first = false {
		s.tree.restart(s.random.Uint64())
		s.work += len(keys) / keysPerWork
		s.try(s.random.Uint64(), s.tree.pick(s.seat, keys))
	}
	s.tree.restart(0)
	tried := func(o option) record { return s.tree.records[s.tree.step(s.seat, s.seat, uint64(o.index))] }
	for index := range keys {
		if r := tried(option{index: index}); r.visits > 0 {
			options = append(options, option{index, r.total / r.visits})
		}
	}
	slices.SortStableFunc(options, func(a, b option) int {
		return cmp.Or(cmp.Compare(tried(b).visits, tried(a).visits), cmp.Compare(b.value, a.value))
	})
	return options
}

// contender is an option with its value in each guess so far.
type contender struct {
	index  int
	values []float64
	total  float64
}

// race tries all contenders in one new guess after another, until the search has made this much
// progress. All get the same cards and the same luck, so few guesses are enough to tell them apart.
func (s *search) race(field []*contender, until float64) {
	for first := true; first || s.progress() < until; first = false {
		seed := s.random.Uint64()
		for _, c := range field {
			value := s.try(seed, c.index)
			c.values, c.total = append(c.values, value), c.total+value
		}
	}
}

// halve searches a game with secrets, by sequential halving: it races the options, drops the
// worse half, and races the rest. If there are too many to try, it takes the first of candidates.
// It returns the options that it tried, the best first.
func (s *search) halve(candidates []option) (options []option) {
	rounds := func(n int) int { return max(1, int(math.Ceil(math.Log2(float64(n))))) }
	// Halving n options takes at least 2n playouts.
	affordable := min(s.level.playouts, s.level.work/s.cost)
	all := make([]*contender, min(len(candidates), max(2, affordable/2)))
	for i := range all {
		all[i] = &contender{index: candidates[i].index}
	}
	for field := all; ; {
		done := min(1, s.progress())
		s.race(field, done+(1-done)/float64(rounds(len(field))))
		slices.SortStableFunc(field, func(a, b *contender) int { return cmp.Compare(b.total, a.total) })
		if field = field[:(len(field)+1)/2]; len(field) == 1 || s.progress() >= 1 {
			break
		}
	}

	// Those that dropped out saw fewer guesses, so each is valued by how far it was behind the winner in them.
	winner := all[0]
	for _, c := range all {
		behind, _ := lead(winner, c)
		options = append(options, option{c.index, winner.total/float64(len(winner.values)) - max(0, behind)})
	}
	slices.SortStableFunc(options, func(a, b option) int { return cmp.Compare(b.value, a.value) })
	return options
}

// lead returns by how much a is ahead in the guesses that b has seen, and the standard error of that.
func lead(a, b *contender) (mean, standardError float64) {
	var sum, squares float64
	for i, value := range b.values {
		gap := a.values[i] - value
		sum, squares = sum+gap, squares+gap*gap
	}
	n := float64(len(b.values))
	return sum / n, math.Sqrt(max(0, squares-sum*sum/n) / max(1, n-1) / n)
}

// compare races two options afresh, since the search that chose one of them is biased towards it. It
// returns by how much the first is better, and how far that may be off.
func (s *search) compare(first, other int) (regret, doubt float64) {
	const (
		standardErrors = 3
		// minGuesses are too few for the standard error to mean much.
		minGuesses = 20
	)
	a, b := &contender{index: first}, &contender{index: other}
	s.tree = newTree(len(s.start.Scores))
	s.race([]*contender{a, b}, s.progress()+0.5)
	regret, standardError := lead(a, b)
	if len(b.values) < minGuesses {
		return regret, math.Inf(1)
	}
	return regret, standardErrors * standardError
}
