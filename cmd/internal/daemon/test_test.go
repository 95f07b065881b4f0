package daemon

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// hiddenDice is a game in which each seat has a die that the other must not see.
const hiddenDice = `
const FACES = [1, 2, 3, 4, 5, 6];
export default {
  id: "hidden_dice", rules: "Each seat passes once.",
  start: ({ random }) => ({ dice: random.shuffle([...FACES]).slice(0, 2), turn: 1 }),
  toAct: ({ turn }) => (turn <= 2 ? [turn] : []),
  view: ({ dice, turn }, seat) => ({ turn, own: dice[seat - 1] }),
  guess: ({ turn, own }, seat, random) => ({ turn, dice: [1, 2].map((other) => (other === seat ? own : random.pick(FACES))) }),
  actions: () => ["pass"],
  apply(state, seat, action, { tell }) { state.turn++ },
  scores: () => [0, 0],
};`

func TestTestCommandFindsTheMistakesOfAScript(t *testing.T) {
	for name, c := range map[string]struct{ old, replacement, want string }{
		"none":          {want: "Hidden dice passed."},
		"state outside": {"[...FACES]", "FACES", "FAIL  dice.js keeps state outside `state`"},
		"leaking view":  {"own: dice[seat - 1]", "own: dice[seat - 1], sum: dice[0] + dice[1]", "FAIL  Secrets are kept"},
		"leaking story": {"state.turn++", "state.turn++; tell(`${state.dice}`)", "FAIL  Secrets are kept"},
		"exception":     {"state.turn++", "state.turns.push(1)", "dice.js:10: TypeError"},
	} {
		t.Run(name, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), "dice.js")
			if err := os.WriteFile(path, []byte(strings.Replace(hiddenDice, c.old, c.replacement, 1)), 0o644); err != nil {
				t.Fatal(err)
			}
			var out strings.Builder
			root := Command()
			root.SetOut(&out)
			root.SetArgs([]string{"test", path})
			err := root.ExecuteContext(t.Context())
			if (err == nil) != (c.old == "") || !strings.Contains(out.String(), c.want) {
				t.Errorf("got the error %v and this report, which should have %q:\n%s", err, c.want, &out)
			}
		})
	}
}
