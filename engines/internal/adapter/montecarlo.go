package adapter

import (
	"fmt"
	"hash/maphash"
	"math"
	"math/rand/v2"
	"slices"
)

const (
	// A playout is cut off after horizon moves, or a multiple of that if no score has changed
	// yet. It is about one deal of a card game. With perfect information no luck blurs a longer look.
	horizon     = 60
	openHorizon = 200
	// maxMovesAhead is as far as any search follows one line of play.
	maxMovesAhead = 1000

	// exploration weighs trying a move again against its value, on a scale from 0 to 1.
	exploration = 0.7
	// ripe is how often a move is tried, in a game with secrets, before the tree chooses the reply.
	// What the tree could learn from fewer guesses is noise.
	ripe = 30
	// keysPerWork is how many moves the tree weighs in a unit of work.
	keysPerWork = 16
)

// try plays one game from the start: the given option, then the tree's moves, and then a playout.
// It records the result in the tree, and returns its value to the searching seat.
func (s *search) try(seed uint64, first int) float64 {
	if s.err != nil {
		return 0
	}
	s.alive()
	s.playouts++
	s.tree.restart(seed)
	end := s.playOut(s.descend(seed, first))
	if s.err != nil {
		return 0
	}
	values := make([]float64, len(end.Scores))
	for i := range values {
		values[i] = s.judge.value(end, i+1)
	}
	s.tree.learn(values)
	s.work += 1 + len(s.tree.path)/2
	return values[s.seat-1]
}

// descend plays the given option, and then follows the tree. It returns the number of moves.
func (s *search) descend(seed uint64, first int) (moves int) {
	now, err := s.sim.Restart(seed)
	// With secrets, seats that act at once do not see each other's moves. That includes the last of them.
	together := false
	take := func(seat, index int, key uint64, waits bool) (visits float64) {
		if waits {
			return s.tree.follow(seat, key, false)
		}
		hidden := !s.open && (together || len(now.ToAct) > 1)
		together, moves = len(now.ToAct) > 1, moves+1
		now, err = s.sim.Play(seat, index)
		return s.tree.follow(seat, key, !hidden)
	}
	if s.failed(err) {
		return 0
	}
	needed := float64(ripe)
	if s.open {
		needed = 1
	}

	visits := take(s.seat, first, uint64(first), first == s.actions)
	for err == nil && len(now.ToAct) > 0 && visits >= needed && moves < horizon {
		if err = now.check(len(s.start.Scores)); err != nil {
			err = fmt.Errorf("%d moves ahead, %w", moves, err)
			break
		}
		for i, choices := range now.Choices {
			seat, mayWait := now.asked(i)
			if seat == s.seat && moves == 0 {
				continue // it has chosen to wait
			}
			keys := s.keysOf(seat, choices, mayWait)
			if s.err != nil {
				return moves
			}
			index := s.tree.pick(seat, keys)
			if visits = take(seat, index, keys[index], index == choices); index < choices {
				break
			}
		}
	}
	s.failed(err)
	return moves
}

// keysOf identifies the options of a seat. With secrets the list differs from one guess to the next, so
// only a name does.
func (s *search) keysOf(seat, choices int, mayWait bool) []uint64 {
	var names []string
	if !s.open {
		var err error
		names, err = s.sim.Names(seat)
		s.failed(err)
	}
	keys := s.tree.keys(names, choices)
	if mayWait {
		keys = append(keys, math.MaxUint64)
	}
	s.work += len(keys) / keysPerWork
	return keys
}

// playOut finishes a line of play that has had some moves, and returns how it stands at the horizon.
func (s *search) playOut(moves int) (end Status) {
	stride := horizon
	if s.open {
		stride = openHorizon
	}
	for until := stride; s.err == nil; until += stride {
		var err error
		if end, err = s.sim.PlayOut(until - moves); s.failed(err) || s.failed(checkStatus(end, len(s.start.Scores))) {
			break
		}
		if moves = until; len(end.ToAct) == 0 || moves >= maxMovesAhead || !slices.Equal(end.Scores, s.start.Scores) {
			break
		}
	}
	return end
}

// tree is what a search has learnt of each seat's moves. A move is filed under a hash of all the moves
// that its seat has seen before it, so a seat cannot answer a move that was hidden from it.
type tree struct {
	records map[uint64]record
	// low and high bound all values so far.
	low, high float64
	hashSeed  maphash.Seed

	// The rest is about the current line of play. seen has each seat's hash.
	seen   []uint64
	path   []visit
	random *rand.PCG
}

type record struct{ visits, total float64 }

type visit struct {
	seat int
	hash uint64
}

func newTree(seats int) tree {
	return tree{
		records: map[uint64]record{}, low: math.Inf(1), high: math.Inf(-1), hashSeed: maphash.MakeSeed(),
		seen: make([]uint64, seats), random: new(rand.PCG),
	}
}

func (t *tree) restart(seed uint64) {
	clear(t.seen)
	t.path = t.path[:0]
	t.random.Seed(seed, seed)
}

// keys identifies n options by their names or, without names, by their indexes.
func (t *tree) keys(names []string, n int) []uint64 {
	keys := make([]uint64, n, n+1)
	for i := range keys {
		if keys[i] = uint64(i); names != nil {
			keys[i] = maphash.String(t.hashSeed, names[i])
		}
	}
	return keys
}

// step returns the hash of what a viewer has seen, once it sees a move of a seat.
func (t *tree) step(viewer, seat int, key uint64) uint64 {
	return maphash.Comparable(t.hashSeed, [...]uint64{t.seen[viewer-1], uint64(viewer<<8 | seat), key})
}

// pick returns the index of the option to follow: one that is new while there are any, and then the
// one with the highest upper confidence bound.
func (t *tree) pick(seat int, keys []uint64) int {
	records := make([]record, len(keys))
	offset, visits := int(t.random.Uint64()%uint64(len(keys))), 0.0
	for n := range keys {
		i := (offset + n) % len(keys)
		if records[i] = t.records[t.step(seat, seat, keys[i])]; records[i].visits == 0 {
			return i
		}
		visits += records[i].visits
	}
	// While all values are equal, any spread above 0 shares the visits evenly.
	reach := exploration * max(t.high-t.low, 1e-9) * math.Sqrt(math.Log(visits))
	best, highest := 0, math.Inf(-1)
	for i, r := range records {
		if bound := r.total/r.visits + reach/math.Sqrt(r.visits); bound > highest {
			best, highest = i, bound
		}
	}
	return best
}

// follow adds a seat's option to the line of play, and returns how often it has been tried before.
func (t *tree) follow(seat int, key uint64, public bool) (visits float64) {
	for i := range t.seen {
		if public || i+1 == seat {
			t.seen[i] = t.step(i+1, seat, key)
		}
	}
	t.path = append(t.path, visit{seat, t.seen[seat-1]})
	return t.records[t.seen[seat-1]].visits
}

// learn records what the line of play was worth to each seat.
func (t *tree) learn(values []float64) {
	for _, v := range t.path {
		r := t.records[v.hash]
		t.records[v.hash] = record{r.visits + 1, r.total + values[v.seat-1]}
	}
	first := values[t.path[0].seat-1]
	t.low, t.high = min(t.low, first), max(t.high, first)
}
