package memory

import (
	"context"
	"maps"
	"math/rand/v2"
	"slices"

	"google.golang.org/protobuf/proto"

	"github.com/parlor-games/parlor/engines"
	memoryv1 "github.com/parlor-games/parlor/proto/parlor/memory/v1"
)

type (
	bot  = engines.Bot[*memoryv1.Config, *memoryv1.Action, *memoryv1.View, *memoryv1.Event]
	turn = engines.Turn[*memoryv1.Config, *memoryv1.View, *memoryv1.Event]
)

const (
	forgetfulBot = "forgetful"
	averageBot   = "average"
	sharpBot     = "sharp"
)

var builtInBots = []bot{
	{Name: engines.RandomBot, Description: "Turns any closed card, and remembers nothing.", Move: moveAtRandom},
	withMind(forgetfulBot, "Remembers a card for about 2 turns.", BuiltInMinds()[forgetfulBot]),
	withMind(averageBot, "Remembers a card for about 6 turns.", BuiltInMinds()[averageBot]),
	withMind(sharpBot, "Remembers a card for about 25 turns.", BuiltInMinds()[sharpBot]),
	withNotes("best", "Forgets nothing, and plays the optimal strategy alone and against one opponent.", chooseBest),
}

func (rules) Bots(config *memoryv1.Config) []bot {
	bots := slices.Clone(builtInBots)
	for _, name := range slices.Sorted(maps.Keys(config.Minds)) {
		bots = append(bots, withMind(name, "A forgetful bot with a mind from the config.", config.Minds[name]))
	}
	return bots
}

func moveAtRandom(_ context.Context, t turn) (*memoryv1.Action, []byte, error) {
	return &memoryv1.Action{Card: pick(t.Rand, closedCards(t.View))}, nil, nil
}

// withNotes makes a bot of a function that brings its notes up to date and
// chooses a card.
func withNotes(name, description string, choose func(turn, *memoryv1.Notes) int32) bot {
	move := func(_ context.Context, t turn) (*memoryv1.Action, []byte, error) {
		notes, err := readNotes(t)
		if err != nil {
			return nil, nil, err
		}
		card := choose(t, notes)
		written, err := proto.Marshal(notes)
		return &memoryv1.Action{Card: card}, written, err
	}
	return bot{Name: name, Description: description, Move: move}
}

// withMind makes a forgetful bot. Whatever its mind, the mate of its first card is always
// a candidate for its second, so it ends a game no slower than "random".
func withMind(name, description string, mind *memoryv1.Mind) bot {
	return withNotes(name, description, func(t turn, notes *memoryv1.Notes) int32 {
		noteFaces(notes, t)
		noteValues(notes, t, mind)
		cards := sortCards(t.View, func(card int32) byte {
			if known(notes.Values[card-1]) {
				return notes.Faces[card-1]
			}
			return 0
		})
		if len(cards.sure) > 0 {
			return pick(t.Rand, cards.sure)
		}
		return pick(t.Rand, cards.unknown)
	})
}

func pick(random *rand.Rand, cards []int32) int32 { return cards[random.IntN(len(cards))] }
