package training

import (
	"slices"

	"google.golang.org/protobuf/proto"

	"github.com/parlor-games/parlor/engines"
)

// Follower shows a match that is played elsewhere, such as a session, as one seat's environment would.
type Follower struct {
	spec        *Spec
	seat        engines.Seat
	observation []byte
	moves       []byte
	// hasPosition holds while the game has no secrets and each of its moves has a number.
	hasPosition bool
}

// Follow returns what a seat has seen of a match before its first move.
func (s *Spec) Follow(seat engines.Seat) *Follower {
	return &Follower{spec: s, seat: seat, observation: make([]byte, len(s.High)), hasPosition: s.game.Info().PerfectInformation}
}

// NeedsMoves reports whether earlier moves matter, so that Add must be called for each.
func (f *Follower) NeedsMoves() bool { return f.hasPosition || f.spec.Remember != nil }

// Add takes note of a move, and of those of its events that the seat may know.
func (f *Follower) Add(seat engines.Seat, action proto.Message, events []engines.Event[proto.Message]) {
	if f.spec.Remember != nil {
		f.spec.remember(f.seat, events, f.observation)
	}
	number, numbered := f.spec.numbers[wireFormat(action)]
	if f.hasPosition = f.hasPosition && numbered; f.hasPosition {
		f.moves = f.spec.appendMove(f.moves, move{seat: seat, action: number})
	}
}

// Position returns the position after the moves; nil in a game with secrets.
func (f *Follower) Position() []byte {
	if !f.hasPosition {
		return nil
	}
	return f.spec.encode(position{moves: f.moves})
}

// Observe returns the seat's observation and mask in the match that the moves led to, and
// whether the seat is to play the prelude. It reads only the seat's view and legal actions.
func (f *Follower) Observe(match engines.Match) (observation, mask []byte, prelude bool) {
	s, view := f.spec, match.View(f.seat)
	observation, mask = slices.Clone(f.observation), make([]byte, len(s.Actions))
	s.Observe(f.seat, view, observation, mask)
	if s.Prelude != nil && slices.Contains(match.ToAct(), f.seat) {
		prelude = !slices.ContainsFunc(match.Actions(f.seat), func(action proto.Message) bool {
			_, numbered := s.numbers[wireFormat(action)]
			return numbered
		})
	}
	if prelude || match.CheckTurn(f.seat) != nil {
		clear(mask)
	} else if s.Mask != nil {
		s.Mask(f.seat, view, mask)
	}
	if s.OutOfTurn && slices.Contains(match.MayAct(), f.seat) {
		mask[s.waiting()] = 1
	}
	return observation, mask, prelude
}
