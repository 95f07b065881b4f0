package memory

import (
	"bytes"
	"slices"

	"github.com/parlor-games/parlor/engines"
	memoryv1 "github.com/parlor-games/parlor/proto/parlor/memory/v1"
)

// Where an observation says that a card is, unless it lies closed.
const (
	observedUp = iota + 1
	observedOwn
	observedLost
)

// Encoding has an action to turn each card.
func (rules) Encoding(config *memoryv1.Config, _ int) engines.Encoding[*memoryv1.Action, *memoryv1.View, *memoryv1.Event] {
	cards := 2 * int(config.GetPairs())
	actions := make([]*memoryv1.Action, cards)
	for i := range actions {
		actions[i] = &memoryv1.Action{Card: int32(i + 1)}
	}
	return engines.Encoding[*memoryv1.Action, *memoryv1.View, *memoryv1.Event]{
		Actions: actions,
		Shape:   []int{2, cards},
		High:    slices.Concat(bytes.Repeat([]byte{byte(config.GetPairs())}, cards), bytes.Repeat([]byte{observedLost}, cards)),
		Meaning: "Two rows with an entry for each card. The first has its face, from 1, or 0 if it has never been turned. " +
			"The second has 0 if it lies closed, 1 if it is up, 2 if you took it, and 3 if your opponent did.",
		Remember: rememberFace,
		Observe:  observe,
	}
}

func rememberFace(_ engines.Seat, move []*memoryv1.Event, observation []byte) {
	turned := move[0].GetTurned()
	observation[turned.Card-1] = byte(turned.Face)
}

func observe(seat engines.Seat, view *memoryv1.View, observation, mask []byte) {
	places := observation[len(view.Cards):]
	for i, card := range view.Cards {
		switch {
		case card.TakenBy == int32(seat):
			places[i] = observedOwn
		case card.TakenBy != nobody:
			places[i] = observedLost
		case view.UpCard == int32(i+1):
			places[i] = observedUp
		default:
			mask[i] = 1
		}
	}
}
