package script

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"google.golang.org/protobuf/encoding/protojson"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/internal/panics"
	"github.com/parlor-games/parlor/internal/plaintext"
)

// parrot is a game in which the function that the config names returns the config's JSON.
const parrot = `import { defineGame } from "parlor/game";
const say = (s, name, usual) => (s.name === name ? JSON.parse(s.json) : usual);
export default defineGame({ id: "parrot", rules: "Repeat.",
  configure: (given) => given, start: ({ config }) => ({ ...config, n: 0 }),
  toAct: (s) => (s.n > 0 ? say(s, "toAct", []) : [1]), mayAct: (s) => say(s, "mayAct", []),
  scores: (s) => say(s, "scores", [0, 1]), places: (s) => say(s, "places", [2, 1]),
  view: (s) => ({ ...s, more: say(s, "view", 0) }), guess: (v) => ({ ...v, ...say(v, "guess", {}) }),
  actions: (v) => say(v, "actions", ["a"]), prompt: (v) => say(v, "prompt", ""),
  board: (v) => say(v, "board", [{ pieces: [{ id: "a" }, { id: 7 }] }]), picks: (_, v) => say(v, "picks", []),
  apply(s, _seat, _action, { whisper }) {
    if (s.name === "throw") throw say(s, "throw");
    if (s.name === "error") throw Object.assign(new Error(), say(s, "error"));
    whisper(...say(s, "whisper", [1, "It moved."]));
    s.n++;
  },
});`

// awkwardResults are tried on every function, since changing bytes seldom leaves valid JSON.
var awkwardResults = []string{
	`null`, `0`, `""`, `[]`, `{}`, `[null]`, `[[]]`, `[{}]`, `[0]`, `[3]`, `[-1,-1]`, `[1,1,1]`, `[2,2]`, `[9007199254740991,-9007199254740991]`,
	`1e999`, `[1e21]`, `[-0]`, `"\ud83d"`, `["\ud83d"]`, `["a\u0000b"]`, `["\u202e","\u2028a"]`, `[1,"\ud83d\u0000",{"\ud83d":1e300}]`, `[1,"",{"a":1e300}]`,
	`[{"b":1,"2":1,"1":"<"}]`, `{"__proto__":null}`, `[{"__proto__":1}]`, `[{"constructor":1,"a":1}]`, `{"toString":1,"message":{},"name":null,"stack":7}`,
	`{"stack":":99999999999999999999:99999999999999999999"}`, `{"picks":null}`, `{"picks":[null]}`, `[{"pieces":[null]}]`, `[{"layout":"grid"}]`,
	`[{"id":"\n","pieces":[{"id":"\u0000"},{"id":" "}]}]`, strings.Repeat("[", 40) + strings.Repeat("]", 40),
}

// FuzzResults demands that whatever a script returns is either fit to be served, or is named as
// the script's fault, and never trips Parlor's own code.
func FuzzResults(f *testing.F) {
	seeds := [][2]string{
		{"toAct", `[2,1]`}, {"mayAct", `[2]`}, {"scores", `[-3,2147483647]`}, {"places", `[1,1]`},
		{"view", `{"a":[1e15,"\n",null]}`}, {"guess", `{"n":1}`}, {"actions", `["a","B c",1,{"x":[true]}]`}, {"prompt", `"Which?"`},
		{"board", `[{"id":"g","layout":"GRID","columns":1,"seat":1,"pieces":[{"id":1,"shape":"card","color":"seat1","label":"\t"}]}]`},
		{"picks", `{"picks":["a",7],"anyOrder":true}`}, {"throw", `"no\n"`},
		{"error", `{"name":"TypeError","message":"no","stack":"at f (<eval>:9:5)\nat g (:3:0)"}`}, {"whisper", `[2,"{seat:1} drew.",{"card":1}]`},
	}
	for i, seed := range seeds {
		f.Add(uint8(i), seed[1])
		for _, result := range awkwardResults {
			f.Add(uint8(i), result)
		}
	}
	game := load(f, newPool(f), buildSource(f, parrot))
	f.Fuzz(func(t *testing.T, function uint8, result string) {
		if !json.Valid([]byte(result)) || !utf8.ValidString(result) || len(result) > 600 {
			return
		}
		name := seeds[int(function)%len(seeds)][0]
		err := panics.Catch(func() error { return playParrot(t, game, name, result) })
		_, crashed := errors.AsType[runtime.Error](err)
		if _, refused := errors.AsType[*engines.Refusal](err); crashed || refused || err != nil && !strings.Contains(err.Error(), "the rules of Parrot") {
			t.Fatalf("%s returning %s gives %v", name, result, err)
		}
	})
}

// playParrot plays each first move of a parrot game, and checks all that would be served.
func playParrot(t *testing.T, game *engines.Game, name, result string) error {
	wantFit := func(fit bool, what any) {
		if !fit {
			t.Fatalf("%s returning %s gives %#v", name, result, what)
		}
	}
	isPlain := func(text string) bool {
		return utf8.ValidString(text) && !strings.ContainsFunc(text, plaintext.IsControl)
	}
	config, err := game.Configure(object(map[string]any{"name": name, "json": result}), engines.Table{})
	check(t, err)
	match, err := game.Start(engines.Setup{Config: config, Seats: 2})
	if err != nil {
		return err
	}
	_, err = protojson.Marshal(match.View(1))
	check(t, err)
	drawn, ids := match.Board(1), map[string]bool{}
	wantFit(isPlain(drawn.Prompt), drawn.Prompt)
	for _, area := range drawn.Areas {
		wantFit(isPlain(area.ID+area.Title) && area.Seat >= 0 && area.Seat <= 2, area)
		for _, piece := range area.Pieces {
			wantFit(!ids[piece.ID] && isPlain(piece.ID+piece.Description+strings.ReplaceAll(piece.Label, "\n", "")), piece)
			ids[piece.ID] = true
		}
	}
	for _, move := range drawn.Moves {
		wantFit(isPlain(move.Text) && !slices.ContainsFunc(move.IDs, func(id string) bool { return !ids[id] }), move)
		next, effect, err := match.Act(1, object(map[string]any{"move": move.Text}))
		if err != nil {
			wantFit(name != "actions" && isPlain(err.Error()), err.Error())
			return err
		}
		for _, event := range effect.Events {
			_, err := protojson.Marshal(event.Payload)
			check(t, err)
		}
		for _, seat := range slices.Concat(next.ToAct(), next.MayAct()) {
			wantFit(seat == 1 || seat == 2, fmt.Sprint("seat ", seat))
		}
		for _, placing := range next.Placings() {
			wantFit(placing.Place >= 0 && placing.Place <= 2, placing)
		}
	}
	_, _, err = match.Guess(1, rand.New(rand.NewPCG(1, 2)))
	return err
}

func TestMoveWithHalfOfAnEmojiCanBePlayed(t *testing.T) {
	const fields = `view: () => ({ half: "😀"[0] }), actions: ({ half }) => [half, { [half]: half }],`
	match := start(t, load(t, newPool(t), buildSource(t, counting("", fields))), "seed")
	for _, action := range match.Actions(1) {
		_, _, err := match.Act(1, action)
		check(t, err)
	}
}
