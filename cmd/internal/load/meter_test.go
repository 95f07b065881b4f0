package load

import (
	"testing"
	"time"
)

func TestCostIsForEachMoveAndIncludesTheDatabase(t *testing.T) {
	spell := tally{wall: 2 * time.Second, server: 10 * time.Millisecond, database: 4 * time.Millisecond, driver: 2 * time.Millisecond}
	for i := range 200 {
		spell.latencies = append(spell.latencies, time.Duration(200-i)*time.Millisecond)
	}
	want := Cost{Moves: 200, MovesPerSecond: 100, P50Millis: 100, P99Millis: 198, CPUMicros: 70, DatabaseCPUMicros: 20, DriverCPUMicros: 10}
	if got, err := spell.cost(); err != nil || got != want {
		t.Errorf("got %+v and %v, want %+v", got, err, want)
	}
}
