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

func newGame(name string) *game {
	hash := sha256.Sum256([]byte(name))
	now := time.Now()
	g := &game{random: rand.NewChaCha8(hash), record: store.Record{
		ID: hex.EncodeToString(hash[:13]), Data: make([]byte, recordSize), WakeTime: now.Add(24 * time.Hour),
		Game: "connect_four", Status: 2, Listed: true, CreateTime: now,
	}}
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

// Fill stores finished games like those that BenchmarkCommit plays.
func Fill(t testing.TB, s store.Store, sessions int) {
	var (
		wg   sync.WaitGroup
		made atomic.Int64
	)
	for range 64 {
		wg.Go(func() {
			for n := made.Add(1); n <= int64(sessions); n = made.Add(1) {
				if err := newGame(fmt.Sprint(n)).play(s, gameSteps); err != nil {
					t.Error(err)
					return
				}
			}
		})
	}
	wg.Wait()
}

// BenchmarkCommit plays 50 games at once, a step to a commit. It reports the CPU time
// of a commit by each of the clocks, under its name.
func BenchmarkCommit(b *testing.B, s store.Store, clocks map[string]func() time.Duration) {
	var (
		wg      sync.WaitGroup
		commits atomic.Int64
	)
	start := map[string]time.Duration{}
	for name, clock := range clocks {
		start[name] = clock()
	}
	b.ReportAllocs()
	b.ResetTimer()
	for range 50 {
		wg.Go(func() {
			var g *game
			for commits.Add(1) <= int64(b.N) {
				if g == nil || g.record.Version == gameSteps {
					g = newGame(fmt.Sprint("game", rand.Uint64()))
				}
				if err := g.play(s, 1); err != nil {
					b.Error(err)
					return
				}
			}
		})
	}
	wg.Wait()
	b.StopTimer()
	for name, clock := range clocks {
		b.ReportMetric(float64((clock()-start[name]).Microseconds())/float64(b.N), name+"-cpu-µs/op")
	}
}
