package testgames

import (
	"fmt"
	"slices"

	"github.com/parlor-games/parlor/engines/custom"
)

// Heaps is Nim, with capitals and punctuation in the names of its moves. Stored sessions depend on its rules.
var Heaps = custom.Define(custom.Info{ID: "heaps", Rules: "Whoever takes the last stone wins."},
	func(struct{}, int) *heaps { return &heaps{Stones: []int{2, 3}, Turn: 1} })

type heaps struct {
	Stones []int
	Turn   int
}

type taking struct{ Count, Heap int }

func (t taking) String() string { return fmt.Sprintf("Take %d (%c)*", t.Count, 'A'+t.Heap) }

func (h *heaps) ToAct() int {
	if slices.Max(h.Stones) == 0 {
		return 0
	}
	return h.Turn
}

func (h *heaps) Actions() (takings []taking) {
	for heap, size := range h.Stones {
		for count := range size {
			takings = append(takings, taking{count + 1, heap})
		}
	}
	return takings
}

func (h *heaps) Apply(t taking) { h.Stones[t.Heap], h.Turn = h.Stones[t.Heap]-t.Count, 3-h.Turn }

func (h *heaps) Scores() []int {
	scores := make([]int, 2)
	if h.ToAct() == 0 {
		scores[2-h.Turn] = 1
	}
	return scores
}
