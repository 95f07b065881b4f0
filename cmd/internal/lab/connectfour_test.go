package lab

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/spf13/cobra"
)

// runOnFile runs cmd on a new file that holds text.
func runOnFile(t *testing.T, cmd *cobra.Command, text string, flags ...string) (string, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "positions")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	cmd.SetArgs(append(flags, path))
	cmd.SetOut(&out)
	cmd.SilenceUsage, cmd.SilenceErrors = true, true
	err := cmd.ExecuteContext(t.Context())
	return out.String(), err
}

func TestSolveCountsRightScoresAndTheirNodes(t *testing.T) {
	out, err := runOnFile(t, solveCommand(), "\uFEFF4455 18\r\n\r\n5455174361263362 -1\r\n4 99", "--no-book", "--json", "--first", "2")
	if err != nil {
		t.Fatal(err)
	}
	var reports []solveReport
	if err := json.Unmarshal([]byte(out), &reports); err != nil {
		t.Fatal(err)
	}
	if r := reports[0]; r.Positions != 2 || len(r.Wrong) != 0 || r.Nodes.Mean < 1 {
		t.Errorf("got %+v, want two right scores and their nodes", r)
	}
}

func TestSolveFailsOnAWrongScore(t *testing.T) {
	out, err := runOnFile(t, solveCommand(), "4455 17\n4455 18\n")
	if err == nil || !strings.Contains(out, "1 of 2 right") || !strings.Contains(out, "4455 scores 18, not 17") {
		t.Errorf("got %v and:\n%s", err, out)
	}
}

func TestBadLineOfAConnectFourFileIsNamed(t *testing.T) {
	for _, c := range []struct {
		cmd        *cobra.Command
		text, want string
	}{
		{solveCommand(), "4455 18\n4455\n", "line 2"},
		{solveCommand(), "4455 18\n\n48 0\n", "line 3: move 2 is '8'"},
		{solveCommand(), "\n", "has no positions"},
		{bookCommand(), "- 1 4\n4455 18\n", "line 2"},
	} {
		if _, err := runOnFile(t, c.cmd, c.text); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s on %q: got %v, want an error that says %q", c.cmd.Name(), c.text, err, c.want)
		}
	}
}
