package faults

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/engines/catalog"
	"github.com/parlor-games/parlor/engines/script"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

// raceScript is a game of dice. Every event names its goal, so a move that is played by
// another edition of the script than the session's does not replay.
const raceScript = `import { defineGame } from "parlor/game";
const goal = %d;
export default defineGame({
  id: "race", rules: "Roll to the goal.", minSeats: 2, maxSeats: 2,
  start: () => ({ turn: 1, totals: [0, 0] }),
  toAct: (state) => (Math.max(...state.totals) < goal ? [state.turn] : []),
  view: (state) => state,
  actions: () => [4, 6],
  apply(state, seat, sides, { random, tell }) {
    state.totals[seat - 1] += random.int(sides) + 1;
    state.turn = 3 - seat;
    tell("{seat:" + seat + "} reached " + state.totals[seat - 1] + " of " + goal + ".");
  },
  scores: (state) => state.totals,
});`

var (
	// editions has the game of each script that a test has saved, by its digest.
	editions   sync.Map
	scriptPool = script.NewPool(64 << 20)
)

// saveRace replaces the script in a folder, in one step as editors do.
func saveRace(t *testing.T, folder string, goal int) {
	t.Helper()
	draft := filepath.Join(t.TempDir(), "race.ts")
	err := os.WriteFile(draft, fmt.Appendf(nil, raceScript, goal), 0o600)
	var bundle script.Bundle
	if err == nil {
		bundle, err = script.Build(draft)
	}
	var game *engines.Game
	if err == nil {
		game, err = scriptPool.Load(bundle.Code)
	}
	if err == nil {
		editions.Store(fmt.Sprintf("%x", sha256.Sum256(bundle.Code)), game)
		err = os.Rename(draft, filepath.Join(folder, "race.ts"))
	}
	if err != nil {
		t.Fatal(err)
	}
}

// rulesOf returns the game that a session plays by, which may be an edition of a script.
func rulesOf(session *parlorv1.Session) (*engines.Game, error) {
	if game, ok := editions.Load(session.RulesDigest); ok {
		return game.(*engines.Game), nil
	}
	return catalog.Find(session.Game)
}
