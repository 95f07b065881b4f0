package engines

import (
	"math/rand/v2"

	"google.golang.org/protobuf/proto"
)

// Guesser is a game that can imagine what a seat does not see. [Rules] may implement it.
type Guesser[C, S proto.Message] interface {
	// Guess returns a state that the seat cannot tell from the given one, made from its view
	// alone. It returns nil if the game cannot guess.
	Guess(config C, state S, seat Seat, random *rand.Rand) (S, error)
}

// Guess returns a running match that seat cannot tell from this one. It reports false if the
// game cannot guess.
func (m Match) Guess(seat Seat, random *rand.Rand) (twin Match, ok bool, err error) {
	state, err := m.game.rules.guess(m.config, m.state, seat, random)
	if err != nil || state == nil {
		return m, err != nil, m.locate(err)
	}
	m.state, m.toAct = state, m.game.rules.ToAct(m.config, state)
	return m, true, nil
}

func (e erased[C, S, A, V, E]) guess(config, state message, seat Seat, random *rand.Rand) (message, error) {
	guesser, ok := e.rules.(Guesser[C, S])
	if !ok {
		return nil, nil
	}
	guessed, err := guesser.Guess(config.(C), state.(S), seat, random)
	if !guessed.ProtoReflect().IsValid() {
		return nil, err
	}
	return guessed, err
}
