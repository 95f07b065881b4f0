package script

import (
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/engines/internal/adapter"
)

// outsideGoMiB is the resident memory that is not Go's, which is where VMs live.
func outsideGoMiB(b *testing.B) float64 {
	debug.FreeOSMemory()
	var goStats runtime.MemStats
	runtime.ReadMemStats(&goStats)
	statm, err := os.ReadFile("/proc/self/statm")
	check(b, err)
	var size, resident, shared int
	_, err = fmt.Sscan(string(statm), &size, &resident, &shared)
	check(b, err)
	return (float64((resident-shared)*os.Getpagesize()) - float64(goStats.Sys-goStats.HeapReleased)) / (1 << 20)
}

// BenchmarkMemory plays a move of Hearts in each of many sessions, 16 at a time, with a pool of 256 MiB.
func BenchmarkMemory(b *testing.B) {
	code := build(b, heartsFile)
	for _, c := range []struct{ bundles, sessions int }{{1, 1000}, {1, 10_000}, {1000, 1000}} {
		b.Run(fmt.Sprintf("bundles=%d/sessions=%d", c.bundles, c.sessions), func(b *testing.B) {
			for b.Loop() {
				pool, before := NewPool(256<<20), outsideGoMiB(b)
				games := make([]*engines.Game, c.bundles)
				for i := range games {
					games[i] = load(b, pool, numbered(code, i))
				}
				var group sync.WaitGroup
				for first := range 16 {
					group.Go(func() {
						for i := first; i < c.sessions; i += 16 {
							match := start(b, games[i%c.bundles], fmt.Sprint(i))
							hand := viewOf(match, 1)["hand"].([]any)
							if _, err := act(match, fmt.Sprintf("%s %s %s", hand[:3]...)); err != nil {
								b.Error(err)
							}
						}
					})
				}
				group.Wait()
				b.ReportMetric(outsideGoMiB(b)-before, "VM-MiB")
				b.ReportMetric(float64(len(pool.idle)), "VMs")
				pool.Close()
			}
		})
	}
}

// BenchmarkBesideALoop times the moves of one game while 16 sessions of another script loop.
func BenchmarkBesideALoop(b *testing.B) {
	for _, loops := range []int{0, 16} {
		b.Run(fmt.Sprint("loops=", loops), func(b *testing.B) {
			pool := newPool(b)
			match := start(b, load(b, pool, buildSource(b, counting("", ""))), "seed")
			looping := load(b, pool, buildSource(b, counting("", "apply() { for (;;); }")))
			var stuck []engines.Match
			for i := range loops {
				stuck = append(stuck, start(b, looping, fmt.Sprint(i)))
			}
			var group sync.WaitGroup
			b.Cleanup(group.Wait)
			for _, match := range stuck {
				group.Go(func() {
					for b.Context().Err() == nil {
						_, _ = act(match, "go") // it can only fail
					}
				})
			}
			var times []time.Duration
			for b.Loop() {
				// A move is due a millisecond from now, and is late if it must wait for a core.
				due := time.Now().Add(time.Millisecond)
				time.Sleep(time.Millisecond)
				_, err := act(match, "go")
				check(b, err)
				times = append(times, time.Since(due))
			}
			slices.Sort(times)
			b.ReportMetric(times[len(times)/2].Seconds()*1000, "p50-ms")
			b.ReportMetric(times[len(times)*99/100].Seconds()*1000, "p99-ms")
		})
	}
}

// BenchmarkPlayout guesses a deal of Hearts and plays it to its end. The work that is reckoned for that
// should be near its time in microseconds.
func BenchmarkPlayout(b *testing.B) {
	front := &frontEnd{pool: newPool(b), program: &program{code: string(build(b, heartsFile))}}
	first, err := front.Start([]byte(`{"target": 1}`), 4, engines.NewChance("").Stream(""))
	check(b, err)
	sim := &simulation{front: front, origin: adapter.Origin{View: first.Views[1], Seat: 1}}
	defer sim.Close()
	for seed := uint64(0); b.Loop(); seed++ {
		_, err := sim.Restart(seed)
		check(b, err)
		_, err = sim.PlayOut(56)
		check(b, err)
	}
	b.ReportMetric(float64(sim.work)/float64(b.N), "work/op")
	b.ReportMetric(float64(sim.cpu.Microseconds())/float64(b.N), "cpu-µs/op")
}
