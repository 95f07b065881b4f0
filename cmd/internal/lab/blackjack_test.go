package lab

import (
	"encoding/json"
	"math"
	"strings"
	"testing"
)

func runBlackjackEdge(t *testing.T, args ...string) (string, error) {
	t.Helper()
	var out strings.Builder
	cmd := blackjackEdgeCommand()
	cmd.SetArgs(args)
	cmd.SetOut(&out)
	cmd.SetErr(&out)
	err := cmd.ExecuteContext(t.Context())
	return out.String(), err
}

func TestBlackjackEdgeMeasuresTheBotUnderTheConfig(t *testing.T) {
	out, err := runBlackjackEdge(t, "Dealer", "--config", `{"rules": "HOUSE"}`, "--rounds", "50000", "--json")
	if err != nil {
		t.Fatal(err)
	}
	var report edgeReport
	if err := json.Unmarshal([]byte(out), &report); err != nil {
		t.Fatal(err)
	}
	const want = -0.174963400
	if won := report.PerRound; report.Rounds != 50000 || won.StandardError > 0.005 || math.Abs(won.Mean-want) > 3*won.StandardError {
		t.Errorf("got %+v, want 50000 rounds near %v", report, want)
	}
}

func TestBlackjackEdgeNamesABadArgument(t *testing.T) {
	for says, args := range map[string][]string{
		"--rounds is 0":                     {"--rounds", "0"},
		"its bots are random, dealer, best": {"shark"},
		"decks is a setting of the casino":  {"--config", `{"decks": 2}`},
	} {
		if _, err := runBlackjackEdge(t, args...); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("%v: got %v, want an error that says %q", args, err, says)
		}
	}
}
