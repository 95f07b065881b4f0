package postgres

import (
	"context"
	"flag"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/parlor-games/parlor/service/internal/store"
	"github.com/parlor-games/parlor/service/internal/store/storetest"
	"github.com/parlor-games/parlor/tests/kit/pgtest"
)

var sessions = flag.Int("sessions", 1000, "how many finished games the benchmarks store first")

func BenchmarkStore(b *testing.B) {
	cluster, err := pgtest.Launch()
	pgtest.Require(b, err)
	b.Cleanup(func() { must(b, cluster.Close()) })
	s := open(b, cluster.URL)
	listen(b, s) // as a replica does, so that notifications cost what they will
	storetest.Fill(b, s, *sessions)

	clocks := map[string]func() time.Duration{
		"go":       storetest.ProcessCPU,
		"postgres": func() time.Duration { return familyCPU(b, cluster.PID()) },
	}
	storetest.BenchmarkQueries(b, s, clocks)
	b.Run("Commit", func(b *testing.B) { storetest.BenchmarkCommit(b, s, clocks) })
	b.Run("LoadAndCommit", func(b *testing.B) { storetest.BenchmarkCommit(b, loadFirst{s}, clocks) })
}

// loadFirst reads before each write, as the referee does for an unwatched session.
type loadFirst struct{ store.Store }

func (s loadFirst) Commit(record store.Record, steps ...store.Step) error {
	if _, err := s.Load(context.Background(), record.ID); err != nil && record.Version > 1 {
		return err
	}
	return s.Store.Commit(record, steps...)
}

// familyCPU returns the CPU time of a process and its children, living or not.
func familyCPU(b *testing.B, parent int) time.Duration {
	const tick = 10 * time.Millisecond // USER_HZ
	paths, err := filepath.Glob("/proc/[0-9]*/stat")
	must(b, err)
	var total time.Duration
	for _, path := range paths {
		content, err := os.ReadFile(path)
		if err != nil {
			continue // it has just ended
		}
		stat := string(content)
		fields := strings.Fields(stat[strings.LastIndex(stat, ")")+1:])
		if pid := strconv.Itoa(parent); fields[1] == pid || strings.HasPrefix(stat, pid+" ") {
			for _, field := range fields[11:15] {
				ticks, err := strconv.Atoi(field)
				must(b, err)
				total += time.Duration(ticks) * tick
			}
		}
	}
	return total
}
