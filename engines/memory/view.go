package memory

import (
	"math"

	"github.com/parlor-games/parlor/engines"
	memoryv1 "github.com/parlor-games/parlor/proto/parlor/memory/v1"
)

func (rules) View(_ *memoryv1.Config, state *memoryv1.State, viewer engines.Viewer) *memoryv1.View {
	view := &memoryv1.View{
		Cards:    make([]*memoryv1.Card, len(state.Faces)),
		Columns:  int32(columnsFor(len(state.Faces))),
		Pairs:    pairsTaken(state),
		Turns:    state.Turns,
		LastTurn: lastTurn(state),
		UpCard:   state.UpCard,
	}
	cards := make([]memoryv1.Card, len(state.Faces)) // one allocation rather than one a card
	for i := range cards {
		card, takenBy := int32(i+1), state.TakenBy[i]
		cards[i].TakenBy = int32(takenBy)
		if takenBy != nobody || card == state.UpCard || viewer.Over {
			cards[i].Face = faceOf(state, card)
		}
		view.Cards[i] = &cards[i]
	}
	return view
}

func lastTurn(state *memoryv1.State) *memoryv1.Turn {
	if state.Turns == 0 {
		return nil
	}
	last := &memoryv1.Turn{
		Seat:    state.Seat,
		Cards:   openCards(state, state.LastFirst, state.LastSecond),
		Matched: faceOf(state, state.LastFirst) == faceOf(state, state.LastSecond),
	}
	if !last.Matched { // play has moved on by one seat since
		last.Seat = (state.Seat+state.Seats-2)%state.Seats + 1
	}
	return last
}

// columnsFor lays cards out in full rows if they can be nearly square and fit a
// phone, and otherwise in a square with a short last row.
func columnsFor(cards int) int {
	const widest = 12
	side := math.Sqrt(float64(cards))
	square := int(math.Ceil(side))
	for columns := square; columns <= min(widest, int(1.5*side)); columns++ {
		if cards%columns == 0 {
			return columns
		}
	}
	return square
}

// closedCards lists the cards that may be turned.
func closedCards(view *memoryv1.View) []int32 {
	closed := make([]int32, 0, len(view.Cards))
	for i, card := range view.Cards {
		if card.Face == 0 {
			closed = append(closed, int32(i+1))
		}
	}
	return closed
}
