package custom_test

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"strings"
	"sync"
	"testing"
	"testing/synctest"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/engines/custom"
	"github.com/parlor-games/parlor/engines/enginetest"
	"github.com/parlor-games/parlor/tests/kit/testgames"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func object(json string) *structpb.Struct {
	o := new(structpb.Struct)
	return must(o, protojson.Unmarshal([]byte(json), o))
}

func begin(game *engines.Game, config, seed string) engines.Match {
	filled := must(game.Configure(object(config), engines.Table{}))
	return must(game.Start(engines.Setup{Config: filled, Seats: game.Info().DefaultSeats, Seed: seed}))
}

func move(text string) *structpb.Struct { return object(fmt.Sprintf(`{"move": %q}`, text)) }

func nameOf(action proto.Message) string {
	listed, _ := action.(*structpb.Struct)
	return listed.GetFields()["move"].GetStringValue()
}

func try(match engines.Match, text string) (engines.Match, error) {
	next, _, err := match.Act(match.ToAct()[0], move(text))
	return next, err
}

func panicOf(f func()) (cause string) {
	defer func() { cause = fmt.Sprint(recover()) }()
	f()
	return ""
}

func wantError(t *testing.T, err error, refusal bool, want string) {
	t.Helper()
	refused, ok := errors.AsType[*engines.Refusal](err)
	if got := fmt.Sprint(cmp.Or(refused, &engines.Refusal{}).Field, ": ", err); ok != refusal || !strings.Contains(got, want) {
		t.Errorf("got %.300q (a refusal: %v), want %q", got, ok, want)
	}
}

func TestSuite(t *testing.T) {
	enginetest.CustomWithSecrets(t, testgames.Auction, (*testgames.AuctionState).Disguise, testgames.AuctionConfig{Rounds: 6})
}

func TestSuiteWithABoard(t *testing.T) {
	enginetest.CustomWithSecrets(t, testgames.Cards(), (*testgames.CardsState).Disguise)
}

func TestBadConfigIsRefusedByName(t *testing.T) {
	for config, want := range map[string]string{
		`{"round": 2}`:                               `unknown field "round"; the settings are {"rounds":0}`,
		`{"rounds": "2"}`:                            "rounds must be a whole number",
		`{"rounds": 1.5}`:                            "rounds must be a whole number",
		`{"rounds": 10}`:                             "from 1 to 9",
		`{"rounds": 9007199254740993}`:               "rounds must be a number smaller than 2^53",
		`{"a": "` + strings.Repeat("x", 5000) + `"}`: "at most 4096 bytes",
		`{"a": ` + strings.Repeat("[", 40) + strings.Repeat("]", 40) + `}`: "nested more than 32 deep",
	} {
		_, err := testgames.Auction.Configure(object(config), engines.Table{})
		wantError(t, err, true, want)
	}
	nan := &structpb.Struct{Fields: map[string]*structpb.Value{"rounds": structpb.NewNumberValue(math.NaN())}}
	_, err := testgames.Auction.Configure(nan, engines.Table{})
	wantError(t, err, true, "rounds must be a number")
}

func TestBadActionIsRefusedWithWhatToDo(t *testing.T) {
	match := begin(stones, `{"heaps": [2, 30]}`, "")
	for action, want := range map[string]string{
		`{}`:                              `an action is {"move": "..."}`,
		`{"move": 1}`:                     `an action is {"move": "..."}`,
		`{"move": "1 from a", "also": 1}`: "and nothing else",
		`{"move": "3 from a"}`:            `"3 from a" is not a legal move; those are 1 from A, 2 from A, 1 from B, `,
		`{"move": "1 2 from b"}`:          "17 from B, and 13 more",
		`{"move": "` + strings.Repeat("x", 300) + `"}`: "at most 256 bytes",
	} {
		_, _, err := match.Act(1, object(action))
		wantError(t, err, true, want)
	}
	for _, text := range []string{"12 from b", " **12FROM  B**.\n"} {
		_, effect, err := match.Act(1, move(text))
		if err != nil || effect.Events[0].Payload.(*structpb.Struct).AsMap()["text"] != "Seat 1 plays 12 from B." {
			t.Errorf("%q gives %v, %v", text, effect, err)
		}
	}
	_, err := try(begin(testgames.Trap(nil), "{}", ""), "Nothing")
	wantError(t, err, true, "nothing is no move")
}

func TestFaultFailsTheMoveAndNamesItself(t *testing.T) {
	match := begin(testgames.Trap(nil), "{}", "")
	for fault, want := range map[string]string{
		"panic in apply":  "the rules of Trap are at fault: panic: the trap is sprung",
		"panic in toact":  "the trap is sprung",
		"panic in scores": "the trap is sprung",
		"exit":            "ended the goroutine",
		"large":           "in a view, Whole must be a number smaller than 2^53",
		"nan":             "unsupported value: NaN",
		"grow":            "over the limit of 262144",
		"stranger":        "ToAct returned seat 3",
	} {
		_, err := try(match, fault)
		wantError(t, err, false, want)
	}
}

func TestRetriesOfAHangingMoveLeaveOneGoroutine(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		release := make(chan struct{})
		defer close(release)
		match := begin(testgames.Trap(release), "{}", "")
		hangMany := func(text func(i int) string) (left int) {
			before := hanging()
			var callers sync.WaitGroup
			for i := range 100 {
				callers.Go(func() {
					_, err := try(match, text(i))
					wantError(t, err, false, "not returned")
				})
			}
			callers.Wait()
			return hanging() - before
		}

		if left := hangMany(func(int) string { return "hang in apply" }); left != 1 {
			t.Errorf("one move left %d goroutines", left)
		}
		if _, err := try(match, "pass"); err != nil {
			t.Errorf("another move: %v", err)
		}
		if left := hangMany(func(i int) string { return fmt.Sprint("hang in apply ", i) }); left != 31 {
			t.Errorf("different moves left %d more goroutines, want 31", left)
		}
		// Readers need no goroutine.
		if match.Over() || match.View(1) == nil || len(match.Standings()) != 2 {
			t.Error("the match cannot be read")
		}
	})
}

// hanging counts the goroutines in a trap. It passes over those outside the bubble, since an
// earlier test's may still be ending.
func hanging() (count int) {
	stacks := make([]byte, 4<<20)
	for stack := range strings.SplitSeq(string(stacks[:runtime.Stack(stacks, true)]), "\n\n") {
		if strings.Contains(stack, "synctest bubble") && strings.Contains(stack, "(*trap).spring(") {
			count++
		}
	}
	return count
}

func TestHangingSearchesDoNotStopPlay(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		release := make(chan struct{})
		defer close(release)
		game := testgames.Trap(release)
		for i := range 40 {
			_, err := begin(game, fmt.Sprintf(`{"fault": "hang in apply %d"}`, i), "").Hint(t.Context(), 1, nil)
			wantError(t, err, false, "not returned")
		}
		must(try(begin(game, "{}", ""), "pass"))
	})
}

type (
	bare   struct{}
	hidden struct {
		bare
		Rows []struct{ marks int }
	}
	loose struct {
		bare
		Piece any
	}
	misspelt struct{ bare }
)

func (bare) ToAct() int            { return 1 }
func (bare) Actions() []string     { return []string{"Bxc3", "Bxc3"} }
func (bare) Apply(string)          {}
func (bare) Scores() []int         { return []int{0, 0} }
func (*misspelt) Parse(string) int { return 0 }

func define[S custom.State[string]](info custom.Info, state S) func() {
	return func() { begin(custom.Define(info, func(struct{}, int) S { return state }), "{}", "").Actions(1) }
}

func TestMistakeInADefinitionIsNamed(t *testing.T) {
	info := custom.Info{ID: "a", Rules: "None."}
	for want, mistake := range map[string]func(){
		"needs an ID and Rules":           define(custom.Info{ID: "a"}, &bare{}),
		"takes 3 to 2 seats":              define(custom.Info{ID: "a", Rules: "None.", MinSeats: 3, MaxSeats: 2}, &bare{}),
		"must return a pointer":           define(info, bare{}),
		"hidden.Rows.marks would be lost": define(info, &hidden{Rows: []struct{ marks int }{{marks: 1}}}),
		"loose.Piece has the type":        define(info, &loose{}),
		"func(string) (string, error)":    define(info, &misspelt{}),
		"each needs a name of its own":    define(info, &bare{}),
	} {
		if got := panicOf(mistake); !strings.Contains(got, want) {
			t.Errorf("got %.200q, want %q", got, want)
		}
	}
}

func TestBestFollowsTheViewsRatings(t *testing.T) {
	lead := 0
	for i := range 50 {
		end := must(begin(testgames.Auction, `{"rounds": 9}`, fmt.Sprint(i)).PlayOut(t.Context(), []string{"best", "random"}, nil))
		lead += end.Standings()[0].Score - end.Standings()[1].Score
	}
	if lead < 50*3 {
		t.Errorf("best leads by %d points in 50 games", lead)
	}
}

// counter keeps a number that a double would round, and never shows it.
type counter struct{ Count uint64 }

type parity struct{ Odd bool }

func (*counter) ToAct() []int                   { return []int{1} }
func (c *counter) View(int, bool) parity        { return parity{c.Count%2 == 1} }
func (c *counter) Apply(int, int, *custom.Move) { c.Count++ }
func (*counter) Scores() []int                  { return []int{0} }
func (parity) Actions() []int                   { return []int{1} }

func TestSecretStateKeepsLargeNumbers(t *testing.T) {
	game := custom.DefineWithSecrets(custom.Info{ID: "counter", Rules: "Count.", MaxSeats: 1},
		func(struct{}, int, *rand.Rand) *counter { return &counter{1 << 63} })
	if view := must(try(begin(game, "{}", ""), "1")).View(1).(*structpb.Struct); view.AsMap()["Odd"] != true {
		t.Errorf("got %v", view)
	}
}
