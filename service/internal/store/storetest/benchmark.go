package storetest

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/parlor-games/parlor/service/internal/store"
)

// The shape of a game of Connect Four between random players.
const (
	gameSteps  = 24
	recordSize = 300
	stepSize   = 50
	keySize    = 16
)

// game makes the commits of one session.
type game struct {
	record store.Record
	random *rand.ChaCha8
}

// label is a tag that all tagged games share.
const label = "label:league:winter"

// newGame makes a game that is "Private", "Listed", or "Tagged" with two players and a label.
func newGame(kind, name string) *game {
	hash := sha256.Sum256([]byte(kind + name))
	now := time.Now()
	g := &game{random: rand.NewChaCha8(hash), record: store.Record{
		ID: hex.EncodeToString(hash[:13]), Data: make([]byte, recordSize), WakeTime: now.Add(24 * time.Hour),
		Game: "connect_four", Status: 2, Listed: kind == "Listed", CreateTime: now,
	}}
	if kind == "Tagged" {
		g.record.Tags = []string{fmt.Sprintf("player:%x", hash[13:15]), fmt.Sprintf("player:other%x", hash[15:17]), label}
	}
	_, _ = g.random.Read(g.record.Data[:recordSize/2]) // so that it compresses by half
	return g
}

// play commits the next n steps at once.
func (g *game) play(s store.Store, n int) error {
	steps := make([]store.Step, n)
	for i := range steps {
		b := make([]byte, keySize+stepSize)
		_, _ = g.random.Read(b[:keySize+stepSize/2])
		steps[i] = store.Step{RequestKey: b[:keySize], Data: b[keySize:]}
	}
	if g.record.Version += n; g.record.Version == gameSteps {
		g.record.Status, g.record.WakeTime = 3, g.record.WakeTime.Add(time.Hour)
	}
	return s.Commit(g.record, steps...)
}

// Fill stores finished, tagged games like those that BenchmarkCommit plays.
func Fill(t testing.TB, s store.Store, sessions int) {
	var (
		wg   sync.WaitGroup
		made atomic.Int64
	)
	for range 64 {
		wg.Go(func() {
			for n := made.Add(1); n <= int64(sessions); n = made.Add(1) {
				if err := newGame("Tagged", fmt.Sprint(n)).play(s, gameSteps); err != nil {
					t.Error(err)
					return
				}
			}
		})
	}
	wg.Wait()
}

// BenchmarkCommit plays 50 games at once, a step to a commit. For each kind of game, it
// reports the CPU time of a commit by each of the clocks, under its name.
func BenchmarkCommit(b *testing.B, s store.Store, clocks map[string]func() time.Duration) {
	for _, kind := range []string{"Private", "Listed", "Tagged"} {
		b.Run(kind, func(b *testing.B) { benchmarkCommit(b, s, kind, clocks) })
	}
}

func benchmarkCommit(b *testing.B, s store.Store, kind string, clocks map[string]func() time.Duration) {
	var (
		wg      sync.WaitGroup
		commits atomic.Int64
	)
	defer reportCPU(b, clocks)()
	b.ReportAllocs()
	b.ResetTimer()
	for range 50 {
		wg.Go(func() {
			var g *game
			for commits.Add(1) <= int64(b.N) {
				if g == nil || g.record.Version == gameSteps {
					g = newGame(kind, fmt.Sprint("game", rand.Uint64()))
				}
				if err := g.play(s, 1); err != nil {
					b.Error(err)
					return
				}
			}
		})
	}
	wg.Wait()
}

// reportCPU returns a function that reports how far each clock has gone since, per operation.
func reportCPU(b *testing.B, clocks map[string]func() time.Duration) func() {
	start := map[string]time.Duration{}
	for name, clock := range clocks {
		start[name] = clock()
	}
	return func() {
		b.StopTimer()
		for name, clock := range clocks {
			b.ReportMetric(float64((clock()-start[name]).Microseconds())/float64(b.N), name+"-cpu-µs/op")
		}
	}
}

// BenchmarkQueries times the reads that span the games that Fill has stored.
func BenchmarkQueries(b *testing.B, s store.Store, clocks map[string]func() time.Duration) {
	list := func(b *testing.B, query store.Query) []store.Record {
		records, err := s.List(b.Context(), query)
		if err != nil {
			b.Fatal(err)
		}
		return records
	}
	b.Run("FirstPageOfTag", func(b *testing.B) {
		defer reportCPU(b, clocks)()
		for b.Loop() {
			list(b, store.Query{Tag: label, Limit: 50})
		}
	})
	b.Run("AllOfTag", func(b *testing.B) {
		defer reportCPU(b, clocks)()
		for b.Loop() {
			query := store.Query{Tag: label, Status: 3, Limit: 1000}
			for page := list(b, query); len(page) > 0; page = list(b, query) {
				last := page[len(page)-1]
				query.After = store.Position{CreateTime: last.CreateTime, ID: last.ID}
			}
		}
	})
	b.Run("IdleChanges", func(b *testing.B) {
		now, err := s.Now(b.Context())
		if err != nil {
			b.Fatal(err)
		}
		defer reportCPU(b, clocks)()
		for b.Loop() {
			Follow(b, s, store.ChangeQuery{After: now, Limit: 100})
		}
	})
}
