package memory

import (
	"cmp"
	"context"
	"math/rand/v2"

	"github.com/parlor-games/parlor/engines"
	memoryv1 "github.com/parlor-games/parlor/proto/parlor/memory/v1"
)

const (
	defaultDiagramCards = 10_000
	maxDiagramCards     = 1_000_000
	diagramTurns        = 200
	// diagramBatch is how many cards are simulated together, so that the CPU can overlap their divisions.
	diagramBatch = 1024
)

// Retention is how long a mind remembers a card that it has seen once. Its
// shares add up to 1.
type Retention struct {
	// NeverRemembered is the share of cards not known even in the turn they were seen.
	NeverRemembered float64
	// Shares[t-1] is the share known until turn t and not on the next, counting
	// the turn they were seen as 1. It ends with the last share above 0.
	Shares []float64
	// NeverForgotten is the share still known after 200 turns.
	NeverForgotten float64
}

// Diagram measures a mind by showing it a number of cards, each once: 10,000 if
// cards is 0, and at most 1,000,000. Ranges that the mind lacks are those of
// "average". The same seed gives the same diagram.
//
// Its error is an [engines.Refusal] of the field "cards" or of one below "mind",
// or else that of ctx.
func Diagram(ctx context.Context, mind *memoryv1.Mind, cards int, seed string) (Retention, error) {
	mind, err := completeMind(mind, "mind")
	if err != nil {
		return Retention{}, err
	}
	cards = cmp.Or(cards, defaultDiagramCards)
	if cards < 1 || cards > maxDiagramCards {
		return Retention{}, engines.InvalidConfig("cards", "must be from 1 to %d, not %d", maxDiagramCards, cards)
	}

	// Nothing here is secret, so the quicker generator will do.
	stream := engines.NewChance(seed).Stream("diagram")
	random := rand.NewPCG(stream.Uint64(), stream.Uint64())

	var counts tally
	for left := cards; left > 0; left -= diagramBatch {
		if err := ctx.Err(); err != nil {
			return Retention{}, err
		}
		counts.simulate(mind, min(left, diagramBatch), random)
	}

	share := func(turns int) float64 { return float64(counts[turns]) / float64(cards) }
	retention := Retention{NeverRemembered: share(0), NeverForgotten: share(diagramTurns + 1)}
	last := diagramTurns
	for last > 0 && counts[last] == 0 {
		last--
	}
	for turns := 1; turns <= last; turns++ {
		retention.Shares = append(retention.Shares, share(turns))
	}
	return retention, nil
}

// tally counts cards by the turns that passed before they were first not known.
// Its last entry is for those that outlast the diagram.
type tally [diagramTurns + 2]int

// simulate shows mind some cards, and follows them until they are forgotten.
func (t *tally) simulate(mind *memoryv1.Mind, cards int, random *rand.PCG) {
	values := make([]float64, cards)
	for i := range values {
		values[i] = impress(mind, 0, random.Uint64())
	}
	for turns := 0; turns <= diagramTurns; turns++ {
		remaining := values[:0]
		for _, v := range values {
			if known(v) {
				remaining = append(remaining, fade(mind, v, random.Uint64()))
			}
		}
		t[turns] += len(values) - len(remaining)
		values = remaining
	}
	t[diagramTurns+1] += len(values)
}
