package memory_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"google.golang.org/protobuf/proto"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/engines/memory"
	memoryv1 "github.com/parlor-games/parlor/proto/parlor/memory/v1"
)

func (tb *table) hint() engines.Hint[proto.Message] {
	tb.t.Helper()
	hint, err := tb.Hint(tb.t.Context(), tb.seat(), tb.events)
	if err != nil {
		tb.t.Fatal(err)
	}
	return hint
}

func TestBestPassesOnceInAPosition(t *testing.T) {
	// With five pairs and four singles, whoever turns a new card loses by it.
	const config = `{"pairs": 5}`
	for name, opening := range map[string][]int32{
		"after two new cards":              {1, 3, 5, 7},
		"after a new card and a known one": {1, 3, 5, 1, 7, 1},
	} {
		t.Run(name, func(t *testing.T) {
			tb := newTable(t, 2, config).turn(opening...)
			for _, step := range []struct {
				what string
				want []int32
			}{
				{"one seat starts to pass", []int32{1, 3, 5, 7}},
				{"it passes", []int32{3, 5, 7}},
				{"the other starts to pass", []int32{1, 3, 5, 7}},
				{"the other passes", []int32{3, 5, 7}},
				{"the first plays on", []int32{2, 4, 6, 8, 9, 10}},
			} {
				if got := tb.choices(config, "best"); !slices.Equal(got, step.want) {
					t.Fatalf("%s with one of %v, want %v", step.what, got, step.want)
				}
				if hinted := tb.hint().Options[0].Action.(*memoryv1.Action).Card; hinted != step.want[0] {
					t.Fatalf("%s, and the hint is card %d", step.what, hinted)
				}
				tb.turn(step.want[0])
			}
		})
	}
}

func TestBestFollowsANewCardWithAKnownOneWhereThatPays(t *testing.T) {
	const config = `{"pairs": 4}`
	if got, want := newTable(t, 2, config).turn(1, 3, 5).choices(config, "best"), []int32{1, 3}; !slices.Equal(got, want) {
		t.Errorf("at two seats it turns one of %v, want %v", got, want)
	}
	if got, want := newTable(t, 1, config).turn(1, 3, 5).choices(config, "best"), []int32{2, 4, 6, 7, 8}; !slices.Equal(got, want) {
		t.Errorf("alone it turns one of %v, want %v", got, want)
	}
}

// At two seats the hint counts a position in which both would pass as even, while
// the bots play it out, so that size is left to the test below.
func TestBestAveragesWhatTheFirstHintPromises(t *testing.T) {
	const games, pairs = 2000, 6
	config := fmt.Sprintf(`{"pairs": %d}`, pairs)
	filled := configure(t, config)
	for _, seats := range []int{1, 3} {
		var sum, squares float64
		for game := range games {
			view := playOut(t, filled, game, nil, slices.Repeat([]string{"best"}, seats)...).View(1).(*memoryv1.View)
			value := -float64(view.Turns)
			if seats > 1 {
				value = float64(view.Pairs[0]) - float64(pairs-view.Pairs[0])/float64(seats-1)
			}
			sum, squares = sum+value, squares+value*value
		}
		mean := sum / games
		standardError := math.Sqrt((squares/games - mean*mean) / games)
		hint := newTable(t, seats, config).hint()
		if want := hint.Options[0].Value; math.Abs(mean-want) > 4*standardError {
			t.Errorf("%d seats: best averages %.3f ± %.3f, and the hint says %.3f", seats, mean, standardError, want)
		}
		if hint.Exact != (seats == 1) {
			t.Errorf("%d seats: exact is %v", seats, hint.Exact)
		}
	}
}

// By induction from the end of the game, this makes every value the true one.
func TestEveryCardIsWorthTheMeanOfWhatItCanLeadTo(t *testing.T) {
	for seats := 1; seats <= 2; seats++ {
		setup := engines.Setup{Config: configure(t, `{"pairs": 5}`), Seats: seats}
		for game := range 8 {
			var seen []int32
			playOut(t, setup.Config, game, func(move engines.Move) {
				if seen = append(seen, move.Action.(*memoryv1.Action).Card); !move.After.Over() {
					checkValues(t, setup, stateOf(t, move.After), seen)
				}
			}, slices.Repeat([]string{[]string{"random", "forgetful"}[game%2]}, seats)...)
		}
	}
}

func checkValues(t *testing.T, setup engines.Setup, state *memoryv1.State, seen []int32) {
	t.Helper()
	now := tableAt(t, setup, state, seen)
	options := now.hint().Options
	if legal := now.Actions(now.seat()); len(options) != len(legal) {
		t.Fatalf("%d of %d legal cards have a value", len(options), len(legal))
	}
	for _, option := range options {
		card := option.Action.(*memoryv1.Action).Card
		var sum, deals float64
		for other := int32(1); int(other) <= len(state.Faces); other++ {
			// An unseen card is as likely to have the face of any other.
			if other != card && (slices.Contains(seen, card) || slices.Contains(seen, other)) {
				continue
			}
			deal := proto.CloneOf(state)
			deal.Faces[card-1], deal.Faces[other-1] = deal.Faces[other-1], deal.Faces[card-1]
			after := stateOf(t, tableAt(t, setup, deal, seen).turn(card).Match)
			sum += valueFor(now.seat(), tableAt(t, setup, after, append(slices.Clip(seen), card)))
			if setup.Seats == 1 {
				sum -= float64(after.Turns - state.Turns)
			}
			deals++
		}
		if math.Abs(option.Value-sum/deals) > 1e-8 {
			t.Fatalf("in {%v}, having seen %v, card %d is worth %v, and leads to %v", state, seen, card, option.Value, sum/deals)
		}
	}
}

// valueFor is what a table of one or two is worth to seat.
func valueFor(seat engines.Seat, tb *table) float64 {
	switch pairs := tb.view().Pairs; {
	case tb.Over():
		return float64(pairs[seat-1] - pairs[len(pairs)-int(seat)])
	case tb.seat() == seat:
		return tb.hint().Options[0].Value
	default:
		return -tb.hint().Options[0].Value
	}
}

// tableAt gives a state a history in which each seen card was turned once, and
// so nobody has passed.
func tableAt(t *testing.T, setup engines.Setup, state *memoryv1.State, seen []int32) *table {
	t.Helper()
	tb := resume(t, setup, state)
	for _, card := range slices.Compact(slices.Sorted(slices.Values(seen))) {
		turned := &memoryv1.Turned{Card: card, Face: int32(state.Faces[card-1])}
		tb.events = append(tb.events, engines.Event[proto.Message]{Payload: &memoryv1.Event{Kind: &memoryv1.Event_Turned{Turned: turned}}})
	}
	return tb
}

func resume(t *testing.T, setup engines.Setup, state *memoryv1.State) *table {
	t.Helper()
	stored, err := proto.Marshal(state)
	if err != nil {
		t.Fatal(err)
	}
	match, err := memory.Game.Resume(setup, engines.Snapshot{State: stored})
	if err != nil {
		t.Fatal(err)
	}
	return &table{Match: match, t: t}
}

func stateOf(t *testing.T, match engines.Match) *memoryv1.State {
	t.Helper()
	state := &memoryv1.State{}
	stored, err := match.Snapshot()
	if err == nil {
		err = proto.Unmarshal(stored.State, state)
	}
	if err != nil {
		t.Fatal(err)
	}
	return state
}
