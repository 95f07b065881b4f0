package script

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/parlor-games/parlor/engines"
)

const heartsFile = "../../examples/hearts/hearts.ts"

func check(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func wantError(tb testing.TB, err error, parts ...string) {
	tb.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			tb.Fatalf("got the error %v, want one with %q", err, part)
		}
	}
}

// folderWith writes files, and returns their folder.
func folderWith(tb testing.TB, files map[string]string) string {
	tb.Helper()
	folder := tb.TempDir()
	for name, text := range files {
		path := filepath.Join(folder, name)
		check(tb, os.MkdirAll(filepath.Dir(path), 0o755))
		check(tb, os.WriteFile(path, []byte(text), 0o644))
	}
	return folder
}

// counting is a game of three moves. Its top is on line 2, and its fields, which overrule others, on line 6.
func counting(top, fields string) string {
	return fmt.Sprintf(`import { defineGame } from "parlor/game";
%s
export default defineGame({ id: "counting", rules: "Count to three.", minSeats: 1,
  start: () => ({ n: 0 }), toAct: (state) => (state.n < 3 ? [1] : []), view: (state) => ({ n: state.n }),
  actions: () => ["go"], apply(state) { state.n++ }, scores: (state) => [state.n],
  %s
});`, top, fields)
}

func build(tb testing.TB, path string) []byte {
	tb.Helper()
	bundle, err := Build(path)
	check(tb, err)
	return bundle.Code
}

func buildSource(tb testing.TB, source string) []byte {
	tb.Helper()
	return build(tb, filepath.Join(folderWith(tb, map[string]string{"game.ts": source}), "game.ts"))
}

func newPool(tb testing.TB) *Pool {
	pool := NewPool(256 << 20)
	tb.Cleanup(pool.Close)
	return pool
}

func load(tb testing.TB, pool *Pool, code []byte) *engines.Game {
	tb.Helper()
	game, err := pool.Load(code)
	check(tb, err)
	return game
}

func start(tb testing.TB, game *engines.Game, seed string) engines.Match {
	tb.Helper()
	config, err := game.Configure(nil, engines.Table{})
	check(tb, err)
	match, err := game.Start(engines.Setup{Config: config, Seats: game.Info().MinSeats, Seed: seed})
	check(tb, err)
	return match
}

// act plays a move for the first seat that must act.
func act(match engines.Match, move string) (engines.Match, error) {
	next, _, err := match.Act(match.ToAct()[0], object(map[string]any{"move": move}))
	return next, err
}

// faultOf returns the error of the first move of a counting game.
func faultOf(tb testing.TB, top, fields string) error {
	tb.Helper()
	_, err := act(start(tb, load(tb, newPool(tb), buildSource(tb, counting(top, fields))), "seed"), "go")
	if _, refused := errors.AsType[*engines.Refusal](err); refused {
		tb.Fatalf("the script's fault is blamed on the player: %v", err)
	}
	return err
}

func object(fields map[string]any) *structpb.Struct {
	value, err := structpb.NewStruct(fields)
	if err != nil {
		panic(err)
	}
	return value
}

func viewOf(match engines.Match, seat engines.Seat) map[string]any {
	return match.View(seat).(*structpb.Struct).AsMap()
}
