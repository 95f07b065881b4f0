package memory_test

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/testing/protocmp"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/engines/enginetest"
	"github.com/parlor-games/parlor/engines/memory"
	memoryv1 "github.com/parlor-games/parlor/proto/parlor/memory/v1"
)

type (
	scene = enginetest.Scene[*memoryv1.Config, *memoryv1.State, *memoryv1.Action]
	twin  = enginetest.Twin[*memoryv1.State, *memoryv1.Action]
)

func TestSuite(t *testing.T) {
	enginetest.Suite[*memoryv1.Config, *memoryv1.State, *memoryv1.Action]{
		Game: memory.Game,
		Cases: []enginetest.Case[*memoryv1.Config]{
			{Name: "two seats", Config: parse(t, `{"pairs": 4}`)},
			{Name: "alone", Config: parse(t, `{"pairs": 5}`), Seats: 1},
			{Name: "six seats", Config: parse(t, `{"pairs": 4, "minds": {"goldfish": {"add": {}}}}`), Seats: 6},
		},
		Arbitrary: func(config *memoryv1.Config, random *rand.Rand) *memoryv1.Action {
			return &memoryv1.Action{Card: random.Int32N(2*config.GetPairs()+3) - 1}
		},
		Disguise:  shuffleClosedCards,
		Invariant: checkCards,
	}.Run(t)
}

// shuffleClosedCards moves the faces of all cards that show neither before nor
// after the move, even those that were seen earlier.
func shuffleClosedCards(s scene, random *rand.Rand) twin {
	showing := []int32{s.Action.Card, s.Before.UpCard, s.Before.LastFirst, s.Before.LastSecond}
	var closed []int
	for i, seat := range s.Before.TakenBy {
		if seat == 0 && !slices.Contains(showing, int32(i+1)) {
			closed = append(closed, i)
		}
	}
	faces := s.Before.Faces
	random.Shuffle(len(closed), func(i, j int) { faces[closed[i]], faces[closed[j]] = faces[closed[j]], faces[closed[i]] })
	return twin{Before: s.Before, Action: s.Action}
}

func checkCards(config *memoryv1.Config, state *memoryv1.State) error {
	if len(state.Faces) != 2*int(config.GetPairs()) {
		return fmt.Errorf("%d cards for %d pairs", len(state.Faces), config.GetPairs())
	}
	for face := byte(1); face <= byte(config.GetPairs()); face++ {
		if bytes.Count(state.Faces, []byte{face}) != 2 {
			return fmt.Errorf("face %d is not on two cards of %v", face, state.Faces)
		}
		if state.TakenBy[bytes.IndexByte(state.Faces, face)] != state.TakenBy[bytes.LastIndexByte(state.Faces, face)] {
			return fmt.Errorf("the pair %d is split", face)
		}
	}
	return nil
}

func parse(t testing.TB, json string) *memoryv1.Config {
	t.Helper()
	config := &memoryv1.Config{}
	if err := protojson.Unmarshal([]byte(json), config); err != nil {
		t.Fatal(err)
	}
	return config
}

func configure(t testing.TB, json string) proto.Message {
	t.Helper()
	config, err := memory.Game.Configure(parse(t, json), engines.Table{})
	if err != nil {
		t.Fatal(err)
	}
	return config
}

// table is a match whose cards lie in order: 1 and 2 are a pair, 3 and 4, and so on.
type table struct {
	engines.Match
	t      *testing.T
	events []engines.Event[proto.Message]
}

func newTable(t *testing.T, seats int, config string) *table {
	t.Helper()
	setup := engines.Setup{Config: configure(t, config), Seats: seats}
	state := &memoryv1.State{Seats: int32(seats), Seat: 1}
	for face := range byte(setup.Config.(*memoryv1.Config).GetPairs()) {
		state.Faces = append(state.Faces, face+1, face+1)
		state.TakenBy = append(state.TakenBy, 0, 0)
	}
	return resume(t, setup, state)
}

// turn turns cards, each for the seat that is to act.
func (tb *table) turn(cards ...int32) *table {
	tb.t.Helper()
	for _, card := range cards {
		next, effect, err := tb.Act(tb.seat(), &memoryv1.Action{Card: card})
		if err != nil {
			tb.t.Fatalf("card %d: %v", card, err)
		}
		tb.Match, tb.events = next, append(tb.events, effect.Events...)
	}
	return tb
}

func (tb *table) seat() engines.Seat { return tb.ToAct()[0] }

func (tb *table) view() *memoryv1.View { return tb.View(engines.Spectator).(*memoryv1.View) }

func demandJSON(t *testing.T, got proto.Message, json string) {
	t.Helper()
	want := got.ProtoReflect().New().Interface()
	if err := protojson.Unmarshal([]byte(json), want); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(want, got, protocmp.Transform()); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func demandRefusal(t *testing.T, err error, reason, field, text string) {
	t.Helper()
	refusal, ok := errors.AsType[*engines.Refusal](err)
	if !ok || refusal.Reason != reason || refusal.Field != field || !strings.Contains(refusal.Message, text) {
		t.Errorf("got %#v, want %s of the field %q, saying %q", err, reason, field, text)
	}
}

func TestPairIsTakenAndItsFinderGoesAgain(t *testing.T) {
	tb := newTable(t, 2, `{"pairs": 2}`).turn(4, 3)
	if tb.seat() != 1 {
		t.Errorf("seat %d is to act, want 1", tb.seat())
	}
	demandJSON(t, tb.events[1].Payload, `{"turned": {"seat": 1, "card": 3, "face": 2}}`)
	demandJSON(t, tb.events[2].Payload, `{"matched": {"seat": 1, "pairs": 1, "cards": [{"card": 4, "face": 2}, {"card": 3, "face": 2}]}}`)
	demandJSON(t, tb.view(), `{
		"cards": [{}, {}, {"face": 2, "takenBy": 1}, {"face": 2, "takenBy": 1}], "columns": 2, "pairs": [1, 0], "turns": 1,
		"lastTurn": {"seat": 1, "matched": true, "cards": [{"card": 4, "face": 2}, {"card": 3, "face": 2}]}}`)
}

func TestMissedCardsCloseButShowAsTheLastTurnUntilTheNextIsSettled(t *testing.T) {
	tb := newTable(t, 2, `{"pairs": 2}`).turn(1, 3, 2)
	demandJSON(t, tb.events[2].Payload, `{"missed": {"seat": 1, "nextSeat": 2, "cards": [{"card": 1, "face": 1}, {"card": 3, "face": 2}]}}`)
	demandJSON(t, tb.view(), `{
		"cards": [{}, {"face": 1}, {}, {}], "columns": 2, "pairs": [0, 0], "turns": 1, "upCard": 2,
		"lastTurn": {"seat": 1, "cards": [{"card": 1, "face": 1}, {"card": 3, "face": 2}]}}`)
}

func TestMissesPassTheTurnRoundTheTable(t *testing.T) {
	for seats := 1; seats <= 6; seats++ {
		tb := newTable(t, seats, `{}`)
		for turn := range 2 * seats {
			want := turn%seats + 1
			toAct := tb.seat()
			if played := tb.turn(1, 3).view().LastTurn.Seat; int(toAct) != want || int(played) != want {
				t.Fatalf("%d seats, turn %d: seat %d was to act and seat %d played, want %d", seats, turn+1, toAct, played, want)
			}
		}
	}
}

func TestMostPairsWinAndThoseTiedForMostDraw(t *testing.T) {
	for _, c := range []struct {
		seats int
		cards []int32
		want  string
	}{
		{1, []int32{1, 2, 3, 4, 5, 6, 7, 8}, "[{WIN 4}]"},
		{1, []int32{1, 2}, "[{LOSS 1}]"},
		{2, []int32{1, 2, 3, 5, 3, 4, 5, 6, 7, 8}, "[{LOSS 1} {WIN 3}]"},
		{2, []int32{1, 2, 3, 4, 5, 7, 5, 6, 7, 8}, "[{DRAW 2} {DRAW 2}]"},
		{3, []int32{1, 2, 3, 4, 5, 7, 5, 7, 5, 6, 7, 8}, "[{DRAW 2} {LOSS 0} {DRAW 2}]"},
		{3, []int32{1, 2, 3, 5, 3, 4, 5, 7, 5, 6, 7, 8}, "[{LOSS 1} {LOSS 1} {WIN 2}]"},
	} {
		if got := fmt.Sprint(newTable(t, c.seats, `{"pairs": 4}`).turn(c.cards...).Standings()); got != c.want {
			t.Errorf("%d seats turn %v: got %s, want %s", c.seats, c.cards, got, c.want)
		}
	}
}

func TestEachIllegalCardHasItsOwnReason(t *testing.T) {
	tb := newTable(t, 2, `{"pairs": 3}`).turn(1, 2, 3)
	for _, c := range []struct {
		card                int32
		reason, field, text string
	}{
		{0, engines.ReasonInvalidAction, "card", "from 1 to 6"},
		{-1, engines.ReasonInvalidAction, "card", "from 1 to 6"},
		{7, engines.ReasonInvalidAction, "card", "from 1 to 6"},
		{2, "CARD_TAKEN", "", "card 2 is already taken"},
		{3, "CARD_ALREADY_UP", "", "card 3 is already up"},
	} {
		_, _, err := tb.Act(1, &memoryv1.Action{Card: c.card})
		demandRefusal(t, err, c.reason, c.field, c.text)
	}
}

func TestResigningRevealsEveryFace(t *testing.T) {
	view := newTable(t, 2, `{"pairs": 2}`).Resign(1).View(engines.Spectator)
	demandJSON(t, view, `{"cards": [{"face": 1}, {"face": 1}, {"face": 2}, {"face": 2}], "columns": 2, "pairs": [0, 0]}`)
}

func TestCardsAreLaidOutNearlySquare(t *testing.T) {
	for pairs, want := range map[int]int32{2: 2, 3: 3, 4: 4, 7: 4, 8: 4, 12: 6, 18: 6, 20: 8, 32: 8, 64: 12} {
		if got := newTable(t, 1, fmt.Sprintf(`{"pairs": %d}`, pairs)).view().Columns; got != want {
			t.Errorf("%d pairs lie in %d columns, want %d", pairs, got, want)
		}
	}
}

func TestBotsPauseForTheSecondCardAndTheReveal(t *testing.T) {
	for config, want := range map[string][]time.Duration{
		`{}`: {0, 600 * time.Millisecond, 1200 * time.Millisecond, 600 * time.Millisecond, 1200 * time.Millisecond},
		`{"delays": {"secondCard": "0s", "reveal": "10s"}}`: {0, 0, 10 * time.Second, 0, 10 * time.Second},
	} {
		tb := newTable(t, 2, config)
		var got []time.Duration
		for _, card := range []int32{1, 3, 1, 2, 5} {
			got = append(got, tb.Pause(tb.seat()))
			tb.turn(card)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: pauses are %v, want %v", config, got, want)
		}
	}
}
