package lab

import (
	"encoding/json"
	"math"
	"strings"
	"testing"
)

func runShots(t *testing.T, args ...string) (string, error) {
	var output strings.Builder
	root := Command()
	root.SetArgs(append([]string{"battleship-shots"}, args...))
	root.SetOut(&output)
	err := root.ExecuteContext(t.Context())
	return output.String(), err
}

// The last of k cells among n in random order comes, on average, at k(n+1)/(k+1).
func TestRandomShotsTakeAsLongAsTheoryHasIt(t *testing.T) {
	config := `{"columns": 5, "rows": 5, "fleet": [{"name": "a", "length": 3}]}`
	output, err := runShots(t, "random", "--config", config, "--fleets", "400", "--json")
	var report shotsReport
	if err == nil {
		err = json.Unmarshal([]byte(output), &report)
	}
	if err != nil {
		t.Fatal(err)
	}
	if want := 3.0 * 26 / 4; report.Fleets != 400 || math.Abs(report.Shots.Mean-want) > 3*report.Shots.StandardError {
		t.Errorf("%d fleets took %v shots, want %v", report.Fleets, report.Shots, want)
	}
}

func TestShotsRefusesBadArgumentsByName(t *testing.T) {
	for want, args := range map[string][]string{
		"its bots are random, hunter, best":      {"admiral"},
		"--fleets is 0":                          {"--fleets", "0"},
		"--config: columns must be from 5 to 26": {"--config", `{"columns": 3}`},
	} {
		if _, err := runShots(t, args...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v: got %v, want %q", args, err, want)
		}
	}
}
