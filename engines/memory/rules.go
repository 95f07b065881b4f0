// Package memory is the game of Memory, for one to six seats.
//
// Pairs of cards lie face down, and a turn is two cards. Whoever turns a pair
// takes it and goes again; otherwise both cards close and the next seat plays.
// The most pairs win. Alone, the aim is to clear the table in few turns.
package memory

import (
	"bytes"
	"slices"
	"time"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/engines/memory/internal/strategy"
	memoryv1 "github.com/parlor-games/parlor/proto/parlor/memory/v1"
)

// Game is Memory.
var Game = engines.Define[*memoryv1.Config, *memoryv1.State, *memoryv1.Action, *memoryv1.View, *memoryv1.Event](rules{})

type rules struct{}

type effect = engines.Effect[*memoryv1.Event]

// nobody is the owner of a card that is still in play.
const nobody = 0

func (rules) Info() engines.Info {
	return engines.Info{
		ID:    "memory",
		Title: "Memory",
		Summary: "Pairs of cards lie face down, and a turn is two cards. Turn a pair and you take it and go again; " +
			"otherwise both close and the next seat plays. The most pairs win. Alone, clear the table in as few turns as you can.",
		RulesVersion: 1,
		MinSeats:     1,
		MaxSeats:     strategy.MaxSeats,
		DefaultSeats: 2,
		DefaultBot:   averageBot,
	}
}

func (rules) Start(config *memoryv1.Config, seats int, chance engines.Chance) *memoryv1.State {
	var faces []byte
	for face := byte(1); face <= byte(config.GetPairs()); face++ {
		faces = append(faces, face, face)
	}
	chance.Stream("deck").Shuffle(len(faces), func(i, j int) { faces[i], faces[j] = faces[j], faces[i] })
	return &memoryv1.State{Faces: faces, TakenBy: make([]byte, len(faces)), Seats: int32(seats), Seat: 1}
}

func (rules) Apply(_ *memoryv1.Config, state *memoryv1.State, _ engines.Seat, action *memoryv1.Action, _ engines.Chance) (effect, error) {
	var did effect
	card := action.GetCard()
	if err := checkCard(state, card); err != nil {
		return did, err
	}
	did.Tell(&memoryv1.Event{Kind: &memoryv1.Event_Turned{
		Turned: &memoryv1.Turned{Seat: state.Seat, Card: card, Face: faceOf(state, card)},
	}})
	if state.UpCard == 0 {
		state.UpCard = card
	} else {
		did.Tell(settle(state, state.UpCard, card))
	}
	return did, nil
}

func checkCard(state *memoryv1.State, card int32) error {
	switch cards := int32(len(state.Faces)); {
	case card == 0:
		return engines.InvalidAction("card", "name a card from 1 to %d", cards)
	case card < 0 || card > cards:
		return engines.InvalidAction("card", "there is no card %d; name one from 1 to %d", card, cards)
	case state.TakenBy[card-1] != nobody:
		return engines.Refuse(memoryv1.Refusal_CARD_TAKEN, "card %d is already taken; turn one that lies closed", card).
			With("card", card).With("seat", state.TakenBy[card-1])
	case card == state.UpCard:
		return engines.Refuse(memoryv1.Refusal_CARD_ALREADY_UP, "card %d is already up; turn another as your second card", card).With("card", card)
	}
	return nil
}

// settle ends the turn in which first and second were turned.
func settle(state *memoryv1.State, first, second int32) *memoryv1.Event {
	seat, cards := state.Seat, openCards(state, first, second)
	state.UpCard, state.LastFirst, state.LastSecond = 0, first, second
	state.Turns++

	if faceOf(state, first) == faceOf(state, second) {
		state.TakenBy[first-1], state.TakenBy[second-1] = byte(seat), byte(seat)
		return &memoryv1.Event{Kind: &memoryv1.Event_Matched{
			Matched: &memoryv1.Matched{Seat: seat, Cards: cards, Pairs: pairsTaken(state)[seat-1]},
		}}
	}
	state.Seat = seat%state.Seats + 1
	return &memoryv1.Event{Kind: &memoryv1.Event_Missed{
		Missed: &memoryv1.Missed{Seat: seat, Cards: cards, NextSeat: state.Seat},
	}}
}

func (rules) ToAct(_ *memoryv1.Config, state *memoryv1.State) []engines.Seat {
	if cleared(state) {
		return nil
	}
	return []engines.Seat{engines.Seat(state.Seat)}
}

func (rules) Actions(_ *memoryv1.Config, view *memoryv1.View, _ engines.Seat) []*memoryv1.Action {
	var actions []*memoryv1.Action
	for _, card := range closedCards(view) {
		actions = append(actions, &memoryv1.Action{Card: card})
	}
	return actions
}

func (rules) Standings(_ *memoryv1.Config, state *memoryv1.State) []engines.Standing {
	pairs := pairsTaken(state)
	most := slices.Max(pairs)
	shared := slices.Contains(pairs[slices.Index(pairs, most)+1:], most)

	standings := make([]engines.Standing, len(pairs))
	for i, score := range pairs {
		result := engines.Win
		switch {
		case score < most, state.Seats == 1 && !cleared(state):
			result = engines.Loss
		case shared:
			result = engines.Draw
		}
		standings[i] = engines.Standing{Result: result, Score: int(score)}
	}
	return standings
}

func (rules) Pause(config *memoryv1.Config, view *memoryv1.View) time.Duration {
	switch {
	case view.UpCard != 0:
		return config.Delays.SecondCard.AsDuration()
	case view.LastTurn != nil:
		return config.Delays.Reveal.AsDuration()
	default:
		return 0
	}
}

func faceOf(state *memoryv1.State, card int32) int32 { return int32(state.Faces[card-1]) }

func openCards(state *memoryv1.State, first, second int32) []*memoryv1.OpenCard {
	return []*memoryv1.OpenCard{{Card: first, Face: faceOf(state, first)}, {Card: second, Face: faceOf(state, second)}}
}

func cleared(state *memoryv1.State) bool { return !slices.Contains(state.TakenBy, nobody) }

// pairsTaken counts the pairs of each seat, in seat order.
func pairsTaken(state *memoryv1.State) []int32 {
	pairs := make([]int32, state.Seats)
	for i := range pairs {
		pairs[i] = int32(bytes.Count(state.TakenBy, []byte{byte(i + 1)}) / 2)
	}
	return pairs
}
