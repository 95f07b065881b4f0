package pebble

import (
	"cmp"
	"flag"
	"testing"
	"time"

	"go.uber.org/zap"

	"github.com/parlor-games/parlor/service/internal/store"
	"github.com/parlor-games/parlor/service/internal/store/storetest"
)

var (
	sessions  = flag.Int("sessions", 1000, "how many finished games the benchmarks store first")
	parentDir = flag.String("folder", "", "where the benchmarks keep their store, to use it again with -sessions 0")
)

func BenchmarkStore(b *testing.B) {
	dir := cmp.Or(*parentDir, b.TempDir())
	s, err := Open(dir, zap.NewNop())
	must(b, err)
	defer func() { must(b, s.Close()) }()
	storetest.Fill(b, s, *sessions)

	clocks := map[string]func() time.Duration{"go": storetest.ProcessCPU}
	storetest.BenchmarkQueries(b, s, clocks)
	b.Run("Commit", func(b *testing.B) { storetest.BenchmarkCommit(b, s, clocks) })
	for name, operation := range map[string]func() error{
		"List": func() error {
			_, err := s.List(b.Context(), store.Query{Unlisted: true, Limit: 50})
			return err
		},
		"IdleClaim": func() error {
			_, _, err := s.Claim(b.Context(), time.Now(), time.Now().Add(10*time.Second), 128)
			return err
		},
		"Reopen": func() (err error) {
			if err = s.Close(); err == nil {
				s, err = Open(dir, zap.NewNop())
			}
			return err
		},
	} {
		b.Run(name, func(b *testing.B) {
			start := storetest.ProcessCPU()
			for b.Loop() {
				must(b, operation())
			}
			b.ReportMetric(float64((storetest.ProcessCPU()-start).Microseconds())/float64(b.N), "go-cpu-µs/op")
		})
	}
}
