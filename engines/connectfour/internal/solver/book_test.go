package solver

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// The scores of the seven first moves are long known.
func TestFirstPlayerWinsOnlyInTheCentre(t *testing.T) {
	analysis := ScoreColumns(t.Context(), Position{})
	var scores []int
	for _, o := range analysis.Options {
		scores = append(scores, o.Score())
	}
	if want := []int{-2, -1, 0, 1, 0, -1, -2}; !slices.Equal(scores, want) || analysis.Nodes != 0 {
		t.Errorf("got %v in %d nodes, want %v from the book", scores, analysis.Nodes, want)
	}
}

func TestBookHasEveryEarlyPosition(t *testing.T) {
	for lines := []line{{}}; lines[0].discs() <= completeDiscs; lines = successors(lines) {
		for _, l := range lines {
			if !openings().verdict(l.Position).Exact() {
				t.Fatalf("%q is missing", l.moves)
			}
		}
	}
}

func TestBookAgreesWithItself(t *testing.T) {
	for p, v := range openings() {
		for _, o := range openings().options(p) {
			if o.Low > v.Score() || o.Column == v.column && o.High < v.Score() {
				t.Fatalf("%#v has %+v, but the option %+v", p, v, o)
			}
		}
	}
}

// Positions that are won quickly are cheap to solve again.
func TestBookAgreesWithTheSearch(t *testing.T) {
	random, sample := rand.New(rand.NewPCG(7, 7)), book{}
	for len(sample) < samples(10) {
		p := randomPosition(random, completeDiscs)
		if v := openings().verdict(p); 10 <= v.Score() && v.Score() < winScore(completeDiscs) {
			sample[p] = v
		}
	}
	demandTrue(t, sample)
}
