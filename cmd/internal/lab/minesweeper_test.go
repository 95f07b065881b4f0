package lab

import (
	"bytes"
	"encoding/json"
	"testing"
)

func TestMinesweeperHintsGuessOnlyWhereTheBoardMayNeedIt(t *testing.T) {
	for config, needsGuesses := range map[string]bool{
		`{"mode": "INTERMEDIATE", "noGuess": true}`: false,
		`{"columns": 9, "rows": 9, "mines": 30}`:    true,
	} {
		var out bytes.Buffer
		cmd := minesweeperCommands()[0]
		cmd.SetOut(&out)
		cmd.SetArgs([]string{"--games", "10", "--json", "--config", config})
		if err := cmd.ExecuteContext(t.Context()); err != nil {
			t.Fatal(err)
		}
		var r sweepReport
		if err := json.Unmarshal(out.Bytes(), &r); err != nil {
			t.Fatal(err)
		}
		if r.Games != 10 || r.Hints <= r.Games || r.Inexact > 0 || (r.Guesses > 0) != needsGuesses || (r.Wins.Count < 10) != needsGuesses {
			t.Errorf("%s: %+v", config, r)
		}
	}
}
