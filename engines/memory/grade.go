package memory

import (
	"context"
	"slices"

	"google.golang.org/protobuf/proto"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/engines/memory/internal/strategy"
	memoryv1 "github.com/parlor-games/parlor/proto/parlor/memory/v1"
)

type grade = engines.Grade[*memoryv1.Action]

// The least regret of each verdict. Leaving a known pair to an opponent costs about 2.
const (
	mistake = 0.5
	blunder = 1.5
)

func (rules) GradeUnit(_ *memoryv1.Config, seats int) string {
	if seats == 1 {
		return "turns"
	}
	return "pairs"
}

// Grade assumes that the seat remembers every face shown. Like a hint, it costs microseconds.
func (rules) Grade(_ context.Context, t turn, action *memoryv1.Action) (grade, []byte, error) {
	notes, err := readNotes(t)
	if err != nil {
		return grade{}, nil, err
	}
	noteFaces(notes, t)
	now, cards := situation(t.View, notes)
	plan, lead := strategy.For(len(t.View.Pairs)), leadSoFar(t.View, t.Seat)

	kind := strategy.Kind(slices.IndexFunc(cards[:], func(alike []int32) bool { return slices.Contains(alike, action.Card) }))
	value, best := plan.Value(now, kind), plan.Options(now)[0]
	g := grade{Value: lead + value, BestAction: action, BestValue: lead + best.Value, Exact: len(t.View.Pairs) <= 2}
	if value != best.Value {
		g.BestAction = &memoryv1.Action{Card: cards[best.Kind][0]}
	}
	written, err := proto.Marshal(notes)
	return g.Judged(mistake, blunder), written, err
}
