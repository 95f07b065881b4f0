package standings

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"go.uber.org/zap"
	"golang.org/x/sync/errgroup"
	"google.golang.org/protobuf/proto"

	pb "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service/internal/referee/session"
	"github.com/parlor-games/parlor/service/internal/store"
	"github.com/parlor-games/parlor/service/internal/store/pebble"
	"github.com/parlor-games/parlor/service/internal/store/postgres"
	"github.com/parlor-games/parlor/service/internal/store/storetest"
	"github.com/parlor-games/parlor/tests/kit/pgtest"
)

// BenchmarkStandings adds up 100,000 stored games of four seats among 10,000 players.
func BenchmarkStandings(b *testing.B) {
	for name, open := range map[string]func(*testing.B) (store.Store, error){
		"Pebble": func(b *testing.B) (store.Store, error) { return pebble.Open(b.TempDir(), zap.NewNop()) },
		"PostgreSQL": func(b *testing.B) (store.Store, error) {
			return postgres.Open(b.Context(), pgtest.Start(b).URL, zap.NewNop())
		},
	} {
		b.Run(name, func(b *testing.B) {
			s, err := open(b)
			if err != nil {
				b.Fatal(err)
			}
			defer s.Close()
			random := rand.New(rand.NewPCG(5, 6))
			tag := session.Results{Game: "g", Played: true}.Tag("l:a:b")
			var filling errgroup.Group
			filling.SetLimit(256)
			for range 100_000 {
				game := placed(pb.Outcome_COMPLETED, fmt.Sprintf("%d:1 %d:2 %d:3 %d:4", random.IntN(10_000), random.IntN(10_000), random.IntN(10_000), random.IntN(10_000)))
				game.State = make([]byte, 200) // stands for the state and the terms
				record := store.Record{ID: fmt.Sprint(random.Uint64()), Version: 1, Game: "g", Status: int(pb.Session_FINISHED), CreateTime: time.Now(), Tags: []string{"l:a:b", tag}}
				record.Data, _ = proto.Marshal(game)
				filling.Go(func() error { return s.Commit(record, store.Step{}) })
			}
			if err := filling.Wait(); err != nil {
				b.Fatal(err)
			}
			b.ReportAllocs()
			before := storetest.ProcessCPU()
			for b.Loop() {
				if t, err := newStandings(s, nil).compute(b.Context(), selection{game: "g", tags: []string{"l:a:b"}}); err != nil {
					b.Fatal(err)
				} else if t.sessions != 100_000 {
					b.Fatalf("counted %d sessions", t.sessions)
				}
			}
			b.ReportMetric((storetest.ProcessCPU()-before).Seconds()/float64(b.N), "cpu-s/op")
		})
	}
}
