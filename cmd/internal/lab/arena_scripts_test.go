package lab

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestArenaPlaysTheScriptsOfAFolder(t *testing.T) {
	folder := t.TempDir()
	nim, err := os.ReadFile("../../../engines/script/testdata/nim.js")
	if err != nil {
		t.Fatal(err)
	}
	write := func(name string, source []byte) {
		if err := os.WriteFile(filepath.Join(folder, name), source, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	write("nim.js", nim)
	write("broken.ts", []byte("const a = ;"))

	// Whoever starts with ten stones wins by force.
	if report := arenaJSON(t, "nim", "best", "random", "--games", folder, "--games", "7"); report.Bots[0].Wins.Count != 7 {
		t.Errorf("got %+v, want 7 wins for best", report)
	}
	if _, err := runArena(t.Context(), "broken", "best", "--games", folder); err == nil || !strings.Contains(err.Error(), "broken.ts:1:11") {
		t.Errorf("got %v, want the script's line", err)
	}
	write("other.js", nim)
	if _, err := runArena(t.Context(), "nim", "best", "--games", folder); err == nil || !strings.Contains(err.Error(), `other.js has the id "nim"`) {
		t.Errorf("got %v, want the second file with that id", err)
	}
}
