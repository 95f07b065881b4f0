package memory_test

import (
	"math"
	"slices"
	"testing"

	"google.golang.org/protobuf/proto"

	"github.com/parlor-games/parlor/engines"
	memoryv1 "github.com/parlor-games/parlor/proto/parlor/memory/v1"
)

func (tb *table) grade(card int32) engines.Grade[proto.Message] {
	tb.t.Helper()
	var history engines.History
	history.Add(tb.events...)
	g, err := tb.Grade(tb.t.Context(), tb.seat(), &memoryv1.Action{Card: card}, &history)
	if err != nil {
		tb.t.Fatal(err)
	}
	return g
}

// knowledge is a game of four pairs, card by card, as one who forgets nothing knows it.
type knowledge struct {
	faces [8]int // 0 if unseen, and -1 once taken
	up    int    // the open card, from 1
	// fresh says that this turn has shown a new card, and passed that the last one did not.
	fresh, passed bool
}

// bruteForce tries every card and every face that it may have. Alone it counts
// minus the turns; at two seats the lead, with two passes in a row ending the game.
type bruteForce struct {
	alone bool
	known map[knowledge]float64
}

func (b bruteForce) best(k knowledge) float64 {
	value, ok := b.known[k]
	if ok || slices.Max(k.faces[:]) < 0 {
		return value
	}
	value = math.Inf(-1)
	for i, face := range k.faces {
		if face >= 0 && i+1 != k.up {
			value = max(value, b.turn(k, i+1))
		}
	}
	b.known[k] = value
	return value
}

func (b bruteForce) turn(k knowledge, card int) float64 {
	if k.faces[card-1] == 0 {
		copies := map[int]int{}
		for _, face := range k.faces {
			copies[face]++
		}
		// Faces are numbered as they appear, so the lowest free number stands for all new ones.
		mean, newCards, newFace := 0.0, copies[0], 0
		for face := 4; face >= 1; face-- {
			switch copies[face] {
			case 0:
				newFace = face
			case 1:
				mean += b.turn(k.showing(card, face), card)
				newCards--
			}
		}
		if newCards > 0 {
			mean += float64(newCards) * b.turn(k.showing(card, newFace), card)
		}
		return mean / float64(copies[0])
	}
	if k.up == 0 {
		k.up = card
		return b.best(k)
	}

	next := knowledge{faces: k.faces}
	matched := k.faces[card-1] == k.faces[k.up-1]
	if matched {
		next.faces[card-1], next.faces[k.up-1] = -1, -1
	}
	slices.Sort(next.faces[:]) // where the cards lie makes no difference between turns
	next.passed = !matched && !k.fresh
	switch {
	case b.alone && next.passed && k.passed:
		return math.Inf(-1)
	case b.alone:
		return b.best(next) - 1
	case matched:
		return b.best(next) + 1
	case next.passed && k.passed:
		return 0
	default:
		return -b.best(next)
	}
}

func (k knowledge) showing(card, face int) knowledge {
	k.faces[card-1], k.fresh = face, true
	return k
}

func TestGradeOfEveryCardAgreesWithBruteForce(t *testing.T) {
	random := engines.NewChance("grades").Stream("cards")
	for seats := 1; seats <= 2; seats++ {
		search := bruteForce{alone: seats == 1, known: map[knowledge]float64{}}
		for range 10 {
			tb, seen := newTable(t, seats, `{"pairs": 4}`), map[int32]bool{}
			for fresh := false; !tb.Over(); {
				view := tb.view()
				k := knowledge{up: int(view.UpCard), fresh: fresh && view.UpCard != 0}
				for i, card := range view.Cards {
					if card.TakenBy != 0 {
						k.faces[i] = -1
					} else if seen[int32(i+1)] {
						k.faces[i] = i/2 + 1
					}
				}
				lead := float64(view.Pairs[tb.seat()-1] - view.Pairs[seats-int(tb.seat())])
				actions := tb.Actions(tb.seat())
				for _, action := range actions {
					card := action.(*memoryv1.Action).Card
					if g, want := tb.grade(card), lead+search.turn(k, int(card)); math.Abs(g.Value-want) > 1e-8 || !g.Exact {
						t.Fatalf("%d seats, %+v: card %d has the grade %+v, and is worth %v", seats, k, card, g, want)
					}
				}
				card := actions[random.IntN(len(actions))].(*memoryv1.Action).Card
				fresh, seen[card] = !seen[card], true
				tb.turn(card)
			}
		}
	}
}

func TestForgettingAMateIsGradedAloneAndInCompany(t *testing.T) {
	for _, c := range []struct {
		seats   int
		unit    string
		verdict engines.Verdict
		exact   bool
	}{{1, "turns", engines.Mistake, true}, {2, "pairs", engines.Blunder, true}, {3, "pairs", engines.Blunder, false}} {
		tb := newTable(t, c.seats, `{"pairs": 2}`).turn(1, 3, 2)
		g := tb.grade(3)
		if g.Verdict != c.verdict || g.Exact != c.exact || g.BestAction.(*memoryv1.Action).Card != 1 || tb.GradeUnit() != c.unit {
			t.Errorf("got %+v in %s, want %+v", g, tb.GradeUnit(), c)
		}
	}
}
