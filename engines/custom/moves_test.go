package custom_test

import (
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/engines/custom"
	"github.com/parlor-games/parlor/tests/kit/testgames"
)

type lookalikes struct{ bare }

func (*lookalikes) Actions() []string {
	return []string{"Bxc4", "bxc4", "8/5*", "8/5", "<", ">", "O-O", "Bar/20*", "Bar/20", "1"}
}

func TestExactNameWinsAndALooseOneMustFitOneMove(t *testing.T) {
	match := matchOf(&lookalikes{})
	text, _ := match.Game().Text(object("{}"))
	play := func(typed string) (string, error) {
		_, effect, err := match.Act(1, must(text.Parse(typed)))
		return nameOf(effect.Action), err
	}
	want := map[string]string{"o o": "O-O", "**o-o**.": "O-O", "BAR / 20*": "Bar/20*", " < ": "<"}
	for _, name := range new(lookalikes).Actions() {
		want[name] = name
	}
	for typed, name := range want {
		if got, err := play(typed); got != name {
			t.Errorf("%q plays %q, %v; want %q", typed, got, err, name)
		}
	}
	for typed, want := range map[string]string{"BXC4": "exactly: Bxc4, bxc4", "[8/5]": "exactly: 8/5*, 8/5", "*": "not a legal move", "-1": "not a legal move"} {
		_, err := play(typed)
		wantError(t, err, true, want)
	}
}

func TestActionIsGivenByNameOrByData(t *testing.T) {
	match := begin(testgames.Heaps, "{}", "")
	const listed = `{"move": "Take 2 (A)*", "data": {"Count": 2, "Heap": 0}}`
	event := object(`{"text": "Seat 1 plays Take 2 (A)*.", "data": {"seat": 1, "move": "Take 2 (A)*", "action": {"Count": 2, "Heap": 0}}}`)
	text, _ := match.Game().Text(object("{}"))
	for _, action := range []string{listed, `{"move": "take 2 a"}`, `{"data": {"Heap": 0, "Count": 2}}`} {
		_, effect, err := match.Act(1, object(action))
		if err != nil {
			t.Fatalf("%s: %v", action, err)
		}
		var got []any
		for _, message := range []any{match.Actions(1)[1], effect.Action, effect.Events[0].Payload} {
			got = append(got, message.(*structpb.Struct).AsMap())
		}
		if diff := cmp.Diff([]any{object(listed).AsMap(), object(listed).AsMap(), event.AsMap()}, got); diff != "" {
			t.Errorf("%s: %s", action, diff)
		}
		if !text.SameMove(object(action), effect.Action) || text.SameMove(object(action), match.Actions(1)[0]) {
			t.Errorf("a retry of %s is not told from another move", action)
		}
	}
	for action, want := range map[string]string{
		`{"data": {"Count": 9, "Heap": 0}}`:                     "is not a legal move",
		`{"move": "take 1 a", "data": {"Count": 2, "Heap": 0}}`: "the data is not that of the move",
	} {
		_, _, err := match.Act(1, object(action))
		wantError(t, err, true, want)
	}
}

func TestEventCarriesItsData(t *testing.T) {
	match := heartsAfter(4)
	seat := match.ToAct()[0]
	_, effect, err := match.Act(seat, move("2c"))
	if want := fmt.Sprintf("map[data:map[Card:0 Seat:%d] text:{seat:%[1]d} played 2c.]", seat); err != nil || fmt.Sprint(effect.Events[0].Payload.(*structpb.Struct).AsMap()) != want {
		t.Errorf("got %v, %v; want %s", effect, err, want)
	}
}

type trained struct{ nim }

func (t *trained) AllActions() []take { return t.Actions() }
func (t *trained) Observe(seat int) []byte {
	return []byte{byte(seat), byte(t.Heaps[0]), byte(t.Heaps[1])}
}

func TestObserveAndAllActionsMakeAnEncoding(t *testing.T) {
	game := custom.Define(custom.Info{ID: "a", Rules: "None."}, func(struct{}, int) *trained { return &trained{nim{[]int{1, 2}, 1}} })
	encoding, ok := game.Encoding(must(game.Configure(nil, engines.Table{})), game.Info().DefaultSeats)
	if _, has := stones.Encoding(object("{}"), 2); !ok || has {
		t.Fatalf("with the methods: %v; without: %v", ok, has)
	}
	match, _, _ := begin(game, "{}", "").Act(1, encoding.Actions[1])
	observation, mask := make([]byte, len(encoding.High)), make([]byte, len(encoding.Actions))
	encoding.Observe(2, match.View(2), observation, mask)
	encoding.Mask(2, match.View(2), mask)
	if got := fmt.Sprintf("%d %d", observation, mask); got != "[2 1 1] [1 1 0]" {
		t.Errorf("got %s", got)
	}
}
