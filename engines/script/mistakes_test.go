package script

import (
	"errors"
	"testing"

	"github.com/parlor-games/parlor/engines"
)

func TestLoadRefusesAWrongDefinition(t *testing.T) {
	for fields, want := range map[string]string{
		`apply: undefined, scores: undefined`: "game.ts: the game lacks apply, scores",
		`view: undefined`:                     "game.ts: the game lacks view",
		`async apply() {}`:                    "game.ts: apply cannot be async",
		`mayact: () => []`:                    "game.ts: a game has no field mayact",
		`board: []`:                           "game.ts: board must be a function",
		`id: "Tic-Tac"`:                       "game.ts: the id must be in snake case",
		`minSeats: 1.5`:                       "game.ts: minSeats must be a whole number",
		`maxSeats: 17`:                        "game.ts: it takes 1 to 17 seats",
		`perfectInformation: true`:            "cannot have view or guess",
		`observe: () => []`:                   "needs allActions",
		`title: missing()`:                    "game.ts:6: ReferenceError: 'missing' is not defined",
	} {
		t.Run(fields, func(t *testing.T) {
			_, err := newPool(t).Load(buildSource(t, counting("", fields)))
			wantError(t, err, want)
		})
	}
}

func TestLoadRefusesWhatIsNoBundle(t *testing.T) {
	for _, code := range []string{"", "not JavaScript", "\x00\xff", "exportGame(1)"} {
		if _, err := newPool(t).Load([]byte(code)); err == nil {
			t.Errorf("%q was loaded", code)
		}
	}
}

func TestMistakeInApplyNamesTheFileAndTheCause(t *testing.T) {
	for body, want := range map[string]string{
		`state.a = { b: [1, new Map()] }`: "game.ts: after apply, state.a.b[1] is a Map, which JSON cannot hold",
		`state.a = undefined`:             "game.ts: after apply, state.a is undefined",
		`state.a = Array(2)`:              "state.a[0] is undefined",
		`state.a = [0 / 0]`:               "state.a[0] is NaN",
		`state.a = 1n`:                    "state.a is a bigint",
		`state.a = () => 1`:               "state.a is a function",
		`state.a = new (class Deck {})()`: "state.a is a Deck",
		`state.a = [state]`:               "state.a[0] contains itself",
		`state.n = 0.5`:                   "game.ts: scores must return whole numbers, not 0.5",
		`return Promise.resolve()`:        "game.ts: apply returned a Promise",
		`return { ...state, n: 1 }`:       "game.ts: apply must change the state that it is given",
		`state.a.b = 1`:                   "game.ts:6: TypeError",
		`throw "no"`:                      "game.ts: no",
		`Date.now()`:                      "game.ts:6: ReferenceError: Date.now() is not available",
		`new Date()`:                      "game.ts:6: ReferenceError: new Date() is not available",
		`Math.random()`:                   "use the random that start, apply and guess are given",
		`setTimeout(() => {})`:            "game.ts:6: ReferenceError: setTimeout is not available",
		`fetch("")`:                       "no timers, files or network",
		`globalThis.count = 1`:            "globals and built-ins cannot be changed",
		`Array.prototype.last = 1`:        "globals and built-ins cannot be changed",
		`Math.random = () => 0`:           "globals and built-ins cannot be changed",
		`move.random.int(0)`:              "game.ts:6: RangeError: random.int takes a whole number",
		`move.random.pick([])`:            "game.ts:6: RangeError: random.pick takes a list",
		`move.whisper(0, "secret")`:       "game.ts:6: whisper takes a seat",
		`move.whisper(2, "secret")`:       "game.ts: apply whispered to seat 2",
		`move.tell("a", { b: NaN })`:      "game.ts:6: event.data.b is NaN",

		`const f = () => f() + 1; f()`:                             "game.ts:6: its calls nest too deeply",
		`const all = []; for (;;) all.push(new Uint8Array(65536))`: "it needs more than 16 MiB of memory",
	} {
		t.Run(body, func(t *testing.T) {
			wantError(t, faultOf(t, "", "apply(state, seat, action, move) { "+body+" }"), want)
		})
	}
}

func TestViewThatJSONCannotHoldIsNamed(t *testing.T) {
	wantError(t, faultOf(t, "", `view: (state) => ({ left: undefined, seen: state.n ? new Set() : [] })`), "game.ts: view.seen is a Set")
}

func TestEndlessCallIsStopped(t *testing.T) {
	for _, body := range []string{`for (;;) try { for (;;); } catch {}`, `/(a+)+$/.test("a".repeat(64) + "b")`} {
		t.Run(body, func(t *testing.T) {
			t.Parallel()
			// On a busy machine the call has had too little CPU time to be blamed.
			if err := faultOf(t, "", "apply() { "+body+" }"); !errors.Is(err, engines.ErrBusy) {
				wantError(t, err, "game.ts:6: it has not returned after 1s")
			}
		})
	}
}

func TestStateOutsideTheStateReachesNoOtherCall(t *testing.T) {
	game := load(t, newPool(t), buildSource(t, counting("let calls = 0;", "apply(state) { state.n = ++calls }")))
	match := start(t, game, "seed")
	for range 3 {
		next, err := act(match, "go")
		check(t, err)
		if n := viewOf(next, 1)["n"]; n != 1.0 {
			t.Fatalf("the same move gave %v, want 1", n)
		}
	}
}

func TestCheckIsolationFindsStateOutsideTheState(t *testing.T) {
	for name, c := range map[string]struct {
		top, fields string
		passes      bool
	}{
		"counter":      {top: "let calls = 0;", fields: "apply(state) { state.n = ++calls }"},
		"set by start": {top: "let deck;", fields: "start() { deck = [1]; return { n: 0 } }, apply(state) { state.n += deck.length }"},
		"shuffled":     {top: "const DECK = [1, 2, 3, 4, 5, 6];", fields: "start: ({ random }) => ({ n: 0, deck: random.shuffle(DECK) })"},
		"in an event":  {top: "let calls = 0;", fields: "apply(state, _, __, { tell }) { state.n++; tell(`${++calls}`) }"},
		"cache":        {top: "const next = {};", fields: "apply(state) { state.n = next[state.n] ??= state.n + 1 }", passes: true},
	} {
		t.Run(name, func(t *testing.T) {
			err := newPool(t).CheckIsolation(t.Context(), buildSource(t, counting(c.top, c.fields)))
			if c.passes {
				check(t, err)
			} else {
				wantError(t, err, "game.ts keeps state outside `state`")
			}
		})
	}
}
