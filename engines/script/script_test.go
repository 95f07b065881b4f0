package script

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"google.golang.org/protobuf/proto"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/engines/enginetest"
	customv1 "github.com/parlor-games/parlor/proto/parlor/custom/v1"
)

func TestScriptsPassTheSuite(t *testing.T) {
	for _, path := range []string{"testdata/nim.js", "testdata/snap.js", heartsFile} {
		t.Run(path, func(t *testing.T) {
			if testing.Short() && path != "testdata/nim.js" {
				t.Skip("its bots think for seconds")
			}
			pool, code := newPool(t), build(t, path)
			check(t, pool.CheckIsolation(t.Context(), code))
			enginetest.Check(t, load(t, pool, code))
		})
	}
}

// testdata/stored.bundle is what Build made of testdata/stored.ts in the first release with scripts.
// Neither it nor these results may ever change, since sessions replay by them.
func TestStoredBundlePlaysAsItDid(t *testing.T) {
	code, err := os.ReadFile("testdata/stored.bundle")
	check(t, err)
	match, err := act(start(t, load(t, newPool(t), code), "seed"), "draw")
	check(t, err)
	want := map[string]any{"dealt": "decbaf", "die": 4.0, "large": 9275258.0, "float": 0.8418283678775392, "picked": "w"}
	if diff := cmp.Diff(want, viewOf(match, 1)); diff != "" {
		t.Error(diff)
	}
	_, err = act(match, "fail")
	wantError(t, err, "stored.ts:15: as asked")
}

func TestShuffleGivesEveryOrderAlike(t *testing.T) {
	const shuffles = 6000
	game := load(t, newPool(t), buildSource(t, counting("", fmt.Sprintf(`view: (state) => state.counts, start({ random }) {
		const counts = {};
		for (let i = 0; i < %d; i++) { const order = random.shuffle([1, 2, 3]).join(""); counts[order] = (counts[order] ?? 0) + 1 }
		return { n: 0, counts };
	}`, shuffles))))
	counts := viewOf(start(t, game, "seed"), 1)
	for _, order := range []string{"123", "132", "213", "231", "312", "321"} {
		// The standard deviation is 29, and the usual mistake in a shuffle is off by 111.
		if count, _ := counts[order].(float64); count < 910 || count > 1090 {
			t.Errorf("the order %s came %v times in %d", order, count, shuffles)
		}
	}
}

func TestDatesAreInUTC(t *testing.T) {
	game := load(t, newPool(t), buildSource(t, counting("", `view: () => ({ same: new Date(0).getHours === new Date(0).getUTCHours, day: new Date(Date.UTC(2000, 1, 3)).getDate() })`)))
	if view := viewOf(start(t, game, "seed"), 1); view["same"] != true || view["day"] != 3.0 {
		t.Errorf("got %v", view)
	}
}

func TestConfigureAndParseRefuseByThrowing(t *testing.T) {
	game := load(t, newPool(t), buildSource(t, counting("", `
		configure(given) { if (given.size) throw new Error("it has\nno size"); if (given.bug) bug(); return {} },
		parse(view, text) { if (text === "Twice") return 2; throw new RangeError("say Twice") },
		apply(state, seat, action) { state.n += action }`)))
	refusalOf := func(err error) string {
		if refusal, ok := errors.AsType[*engines.Refusal](err); ok {
			return refusal.Reason + ": " + refusal.Message
		}
		return "none"
	}
	_, sizeErr := game.Configure(object(map[string]any{"size": 1}), engines.Table{})
	_, bugErr := game.Configure(object(map[string]any{"bug": 1}), engines.Table{})
	_, textErr := act(start(t, game, "seed"), "thrice")
	got := []string{refusalOf(sizeErr), refusalOf(bugErr), refusalOf(textErr)}
	if want := []string{"INVALID_CONFIG: it has no size", "none", "INVALID_ACTION: say Twice"}; !slices.Equal(got, want) {
		t.Errorf("got the refusals %q, want %q", got, want)
	}
	wantError(t, bugErr, "game.ts:7: ReferenceError")

	match, err := act(start(t, game, "seed"), "Twice")
	check(t, err)
	if n := viewOf(match, 1)["n"]; n != 2.0 {
		t.Errorf("the parsed move counted %v, want 2", n)
	}
}

func TestGameWithoutConfigureRefusesSettings(t *testing.T) {
	_, err := load(t, newPool(t), buildSource(t, counting("", ""))).Configure(object(map[string]any{"size": 1}), engines.Table{})
	wantError(t, err, "this game has no settings")
}

func TestRandomGameInsideTheVMIsTheGameOfRandomBots(t *testing.T) {
	for _, path := range []string{"testdata/snap.js", heartsFile} {
		first := start(t, load(t, newPool(t), build(t, path)), "seed")
		inside, err := first.PlayRandomly(t.Context(), func(engines.Seat) {})
		check(t, err)
		outside, err := first.PlayOut(t.Context(), slices.Repeat([]string{engines.RandomBot}, 4), func(engines.Move) {})
		check(t, err)
		if !inside.Over() || !proto.Equal(inside.View(1), outside.View(1)) {
			t.Errorf("%s ends in\n%v\nand not in\n%v", path, inside.View(1), outside.View(1))
		}
	}
}

func TestViewsThatShareFieldsStayApart(t *testing.T) {
	game := load(t, newPool(t), buildSource(t, counting("", `minSeats: 2, scores: () => [0, 0],
		start: () => ({ n: 0, open: [7], hands: [[], ["one"], ["two"]] }),
		view: ({ open, hands }, seat, over) => ({ open, own: hands[seat], ["__proto__"]: seat, all: over ? hands : undefined })`)))
	snapshot, err := start(t, game, "seed").Snapshot()
	check(t, err)
	var stored customv1.State
	check(t, proto.Unmarshal(snapshot.State, &stored))
	var got, want []string
	for i, view := range stored.Views {
		own, all := []string{`[]`, `["one"]`, `["two"]`}[i%3], []string{"", `,"all":[[],["one"],["two"]]`}[i/3]
		got, want = append(got, string(view)), append(want, fmt.Sprintf(`{"open":[7],"own":%s,"__proto__":%d%s}`, own, i%3, all))
	}
	if len(got) != 6 || !slices.Equal(got, want) {
		t.Errorf("the views are %q, want %q", got, want)
	}
}
