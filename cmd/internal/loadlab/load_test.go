package loadlab

import (
	"bytes"
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/parlor-games/parlor/cmd/internal/lab"
	"github.com/parlor-games/parlor/cmd/internal/load"
)

func runLoad(t *testing.T, parlord, args string) ([]byte, error) {
	t.Helper()
	var out bytes.Buffer
	root := lab.Command()
	root.AddCommand(Commands()...)
	root.SetArgs(append(strings.Fields("load "+args), "--parlord", parlord))
	root.SetOut(&out)
	root.SetErr(io.Discard)
	err := root.ExecuteContext(t.Context())
	return out.Bytes(), err
}

func TestLoadMeasuresARealServerAndLeavesNothingBehind(t *testing.T) {
	if load.InMemory(os.TempDir()) {
		t.Skip("the temporary folder is in memory, which load refuses")
	}
	bin, scratch := t.TempDir(), t.TempDir()
	if output, err := exec.CommandContext(t.Context(), "go", "build", "-o", bin, "../../../cmd/parlord", "../../../bench/floor").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	t.Setenv("TMPDIR", scratch)
	t.Setenv("PARLOR_API_KEY", "this must not reach the server")
	measure := func(args string, report any) {
		t.Helper()
		out, err := runLoad(t, filepath.Join(bin, "parlord"), args+" --json")
		if err == nil {
			err = json.Unmarshal(out, report)
		}
		if err != nil {
			t.Fatalf("load %s: %v", args, err)
		}
	}

	var moves struct{ Results []entrant }
	measure("--floor "+filepath.Join(bin, "floor")+" --path websocket,websocket-json,play,act,rest,batch --games 2 --warm-up 0 --duration 200ms", &moves)
	var names []string
	for _, result := range moves.Results {
		names = append(names, result.Name)
		if cost := result.Rounds[0]; cost.Moves == 0 || cost.P99Millis < cost.P50Millis || runtime.GOOS == "linux" && cost.PeakBytes < mebibyte {
			t.Errorf("%s cost %+v", result.Name, cost)
		}
	}
	if got := strings.Join(names, " "); got != "floor-websocket floor-grpc websocket-pebble websocket-json-pebble play-pebble act-pebble rest-pebble batch-pebble" {
		t.Errorf("measured %s", got)
	}

	var crowd struct{ Results []load.SpectatorsResult }
	measure("spectators --spectators 3 --moves 1", &crowd)
	if len(crowd.Results) != 4 || crowd.Results[3].Watched.Moves < 7 {
		t.Errorf("want a whole game for each way to watch, got %+v", crowd.Results)
	}

	var long load.LongResult
	measure("long --sessions 2 --steps 50", &long)
	if long.Early.Moves != 20 || long.Late.Moves != 20 {
		t.Errorf("want 20 early and 20 late moves, got %+v", long)
	}

	var pages struct{ Small, Large load.PagesResult }
	measure("pages --sessions 60 --baseline 20 --rounds 1 --duration 10ms", &pages)
	if pages.Small.ByPlayer[0].Moves == 0 || pages.Large.ByLabel[0].Moves == 0 || pages.Large.Sessions != 60 {
		t.Errorf("want pages from both stores, got %+v", pages)
	}

	var feeds load.FeedsResult
	measure("feeds --games 2 --feeds 3 --rounds 1 --moves 30", &feeds)
	if feeds.Plain[0].Moves != 60 || feeds.Players[0].Moves != 60 || feeds.IdleFeeds[0].Moves != 60 {
		t.Errorf("want 60 moves on each server, got %+v", feeds)
	}

	if left, err := os.ReadDir(scratch); err != nil || len(left) > 0 {
		t.Errorf("left behind %v, %v", left, err)
	}
}
