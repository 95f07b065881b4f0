package session

import (
	"runtime"
	"testing"
	"weak"

	"go.uber.org/zap"

	"github.com/parlor-games/parlor/engines/catalog"
	"github.com/parlor-games/parlor/internal/lenient"
	"github.com/parlor-games/parlor/internal/wire"
	pb "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service/internal/base/player"
	"github.com/parlor-games/parlor/service/internal/referee/library"
	"github.com/parlor-games/parlor/service/internal/store/pebble"
)

func TestStoredForkKeepsNoStepInMemory(t *testing.T) {
	withRig(t, twoPeople, nil, func(g *rig) {
		check(g.t, g.move(1, column4))
		_, err := g.Resign(g.t.Context(), g.tokens[1], g.id)
		check(g.t, err)
		ann := Caller{Player: player.Player{ID: "ann"}}
		fork, err := g.DraftFork(g.t.Context(), ann, &pb.ForkSessionRequest{Id: g.id, Version: new(int32(2)), Seats: []*pb.SeatRequest{{}, {}}})
		check(g.t, err)
		id, step := fork.id, weak.Make(fork.draft.earlier[0])
		_, err = g.StoreFork(g.t.Context(), ann, fork)
		check(g.t, err)
		runtime.GC()
		if g.written.newest(id) == nil || step.Value() != nil {
			g.t.Errorf("the cache has the session %v, and the step %v", g.written.newest(id), step.Value())
		}
	})
}

// BenchmarkCacheMemory reports the heap that the write cache holds, as a share of what it counts.
func BenchmarkCacheMemory(b *testing.B) {
	for _, config := range []string{
		`{"connectFour": {}}`, `{"battleship": {}}`, `{"memory": {}}`, `{"blackjack": {"rules": "CASINO"}}`,
		`{"minesweeper": {"mode": "CUSTOM", "columns": 99, "rows": 99, "mines": 2000}}`,
	} {
		b.Run(config[2:10], func(b *testing.B) {
			s, err := pebble.OpenMemory(zap.NewNop())
			if err != nil {
				b.Fatal(err)
			}
			defer s.Close()
			r := New(Options{Library: library.New(catalog.Games(), s, nil), Store: s, Log: zap.NewNop(), MaxSteps: 1000, FeedChanged: func() {}})
			ann := Caller{Player: player.Player{ID: "ann"}}
			for b.Loop() {
				request := new(pb.CreateSessionRequest)
				if err := lenient.Unmarshal([]byte(`{"config": `+config+`}`), request); err != nil {
					b.Fatal(err)
				}
				created, err := r.Create(b.Context(), ann, request)
				for i := 0; err == nil && i < 6; i++ {
					if s := r.inMemory(created.Session.Id); len(s.PeopleToAct()) > 0 {
						action := wire.Wrap[*pb.Action](s.GameID(), s.match.Actions(1)[0])
						_, err = r.Act(b.Context(), ann, &pb.ActRequest{Id: s.id, Action: action})
					}
				}
				if err != nil {
					b.Fatal(err)
				}
			}
			counted, full := r.written.byID.Bytes(), liveHeap()
			r.written.byID.Remove("")
			b.ReportMetric(float64(full-liveHeap())/float64(counted), "held/counted")
		})
	}
}

func liveHeap() int {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC() // empties the pools
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}
