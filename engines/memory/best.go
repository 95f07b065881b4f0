package memory

import (
	"context"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/engines/memory/internal/strategy"
	memoryv1 "github.com/parlor-games/parlor/proto/parlor/memory/v1"
)

func chooseBest(t turn, notes *memoryv1.Notes) int32 {
	noteFaces(notes, t)
	options, cards := weigh(t.View, notes)
	return pick(t.Rand, cards[options[0].Kind])
}

// Hint costs microseconds, so it has no use for a deadline.
func (rules) Hint(_ context.Context, t turn) (engines.Hint[*memoryv1.Action], error) {
	notes := &memoryv1.Notes{}
	noteFaces(notes, t)
	options, cards := weigh(t.View, notes)

	hint := engines.Hint[*memoryv1.Action]{Exact: len(t.View.Pairs) <= 2}
	lead := leadSoFar(t.View, t.Seat)
	for _, option := range options {
		for _, card := range cards[option.Kind] {
			hint.Options = append(hint.Options, engines.Option[*memoryv1.Action]{
				Action: &memoryv1.Action{Card: card},
				Value:  lead + option.Value,
			})
		}
	}
	return hint, nil
}

// weigh values each kind of card for someone who forgets nothing, best first,
// and lists the cards of each kind.
func weigh(view *memoryv1.View, notes *memoryv1.Notes) ([]strategy.Option, [strategy.Kinds][]int32) {
	now, cards := situation(view, notes)
	return strategy.For(len(view.Pairs)).Options(now), cards
}

// situation returns what bears on the choice of a card, and the cards of each kind.
func situation(view *memoryv1.View, notes *memoryv1.Notes) (strategy.Turn, [strategy.Kinds][]int32) {
	cards := sortCards(view, func(card int32) byte { return notes.Faces[card-1] })
	byKind := [...][]int32{strategy.Sure: cards.sure, strategy.Unseen: cards.unknown, strategy.Spare: cards.spare}

	now, quiet := strategy.Turn{Position: positionOf(view, notes)}, int(notes.QuietCards)
	if view.UpCard != 0 {
		now.Open, now.OpenIsNew = strategy.Single, quiet == 0
		quiet-- // the open card may begin a pass, but is no part of an earlier one
		if len(cards.sure) > 0 {
			now.Open = strategy.Paired
		}
	}
	// A pass is two quiet cards, so after a quiet round every seat has passed.
	now.HasPassed = quiet >= 2*len(view.Pairs)
	return now, byKind
}

// positionOf counts the pairs in play by how many of their cards have been seen.
func positionOf(view *memoryv1.View, notes *memoryv1.Notes) strategy.Position {
	var seen [maxPairs + 1]int
	var position strategy.Position
	for i, card := range view.Cards {
		if card.TakenBy == nobody {
			seen[notes.Faces[i]]++
		}
	}
	for _, copies := range seen[1:] {
		switch copies {
		case 1:
			position.Singles++
		case 2:
			position.Known++
		}
	}
	position.Unseen = (seen[0] - position.Singles) / 2
	return position
}

// leadSoFar is how many pairs seat has more than the mean of the other seats.
func leadSoFar(view *memoryv1.View, seat engines.Seat) float64 {
	if len(view.Pairs) == 1 {
		return 0
	}
	var lead int32
	for _, pairs := range view.Pairs {
		lead += view.Pairs[seat-1] - pairs
	}
	return float64(lead) / float64(len(view.Pairs)-1)
}
