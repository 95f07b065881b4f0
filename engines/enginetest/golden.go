package enginetest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	"github.com/parlor-games/parlor/engines"
)

// checkGolden lets the random bot play, since it sees a game through, and does
// not change when a stronger bot is tuned.
func (s Suite[C, S, A]) checkGolden(t *testing.T) {
	game := s.start(t, s.Cases[0], "golden", engines.Table{HasBot: true})
	var text strings.Builder
	fmt.Fprintf(&text, "rules version %d\nconfig %s\n", s.Game.Info().RulesVersion, compact(t, game.setup.Config))
	bots := make([]string, game.setup.Seats)
	for i := range bots {
		bots[i] = engines.RandomBot
	}
	end, err := game.start.PlayOut(t.Context(), bots, func(move engines.Move) {
		fmt.Fprintf(&text, "\nseat %d plays %s\n", move.Seat, compact(t, move.Action))
		for _, event := range move.Effect.Events {
			audience := "all"
			if event.Only != engines.Spectator {
				audience = fmt.Sprint("seat ", event.Only)
			}
			fmt.Fprintf(&text, "  to %s: %s\n", audience, compact(t, event.Payload))
		}
		fmt.Fprintf(&text, "  sees %s\n", compact(t, move.After.View(move.Seat)))
	})
	if err != nil {
		t.Fatalf("%v", err)
	}
	fmt.Fprintf(&text, "\nstandings %v\n", end.Standings())

	compareGolden(t, "playthrough.txt", text.String(), "If a rule changed, raise the rules version; then")
}

// compareGolden compares got with a file in testdata, after writing it there if
// UPDATE_GOLDEN is set.
func compareGolden(t tester, name, got, advice string) {
	t.Helper()
	path := filepath.Join("testdata", name)
	if os.Getenv("UPDATE_GOLDEN") != "" {
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatalf("%v", err)
		}
		if err := os.WriteFile(path, []byte(got), 0o644); err != nil {
			t.Fatalf("%v", err)
		}
	}
	want, err := os.ReadFile(path)
	if err != nil {
		t.Fatalf("%v; run the test with UPDATE_GOLDEN=1 to write it", err)
	}
	if diff := cmp.Diff(string(want), got); diff != "" {
		t.Errorf("the game differs from %s (-want +got):\n%s\n%s run with UPDATE_GOLDEN=1.", path, diff, advice)
	}
}

// compact gives JSON without the spaces that protojson varies on purpose.
func compact(t tester, message proto.Message) string {
	t.Helper()
	loose, err := protojson.Marshal(message)
	if err != nil {
		t.Fatalf("%v", err)
	}
	var text bytes.Buffer
	if err := json.Compact(&text, loose); err != nil {
		t.Fatalf("%v", err)
	}
	return text.String()
}
