package load

import (
	"errors"
	"math"
	"slices"
	"sync"
	"time"
)

// Cost is what some moves took. Figures of CPU and memory are 0 elsewhere than on Linux.
type Cost struct {
	Moves          int     `json:"moves"`
	MovesPerSecond float64 `json:"movesPerSecond"`
	P50Millis      float64 `json:"p50Millis"`
	P99Millis      float64 `json:"p99Millis"`
	// CPUMicros is the user and system time of the server for each move, and
	// DatabaseCPUMicros the part of it that is PostgreSQL's.
	CPUMicros         float64 `json:"cpuMicros"`
	DatabaseCPUMicros float64 `json:"databaseCpuMicros"`
	// DriverCPUMicros is that of the players, who share the machine.
	DriverCPUMicros float64 `json:"driverCpuMicros"`
	// PeakBytes is the most resident memory that the server has had, without PostgreSQL's.
	PeakBytes float64 `json:"peakBytes"`
}

// meter names the processes to measure. The database may be 0.
type meter struct{ server, database, driver int }

// tally adds up spells of play.
type tally struct {
	wall, server, database, driver time.Duration
	latencies                      []time.Duration
	peakBytes                      float64
}

// measure adds to the tally a spell of play, which returns the latency of each of its moves.
func (m meter) measure(t *tally, play func() ([]time.Duration, error)) error {
	before, err := m.read()
	if err != nil {
		return err
	}
	start := time.Now()
	latencies, err := play()
	if err != nil {
		return err
	}
	t.wall += time.Since(start)
	after, err := m.read()
	t.server += after.server - before.server
	t.database += after.database - before.database
	t.driver += after.driver - before.driver
	t.latencies, t.peakBytes = append(t.latencies, latencies...), after.peakBytes
	return err
}

// read returns what the processes have used since they started.
func (m meter) read() (t tally, err error) {
	var problems [4]error
	t.server, problems[0] = cpuTime(m.server)
	t.driver, problems[1] = cpuTime(m.driver)
	_, t.peakBytes, problems[2] = residentBytes(m.server)
	if m.database != 0 {
		t.database, problems[3] = familyCPUTime(m.database)
	}
	return t, errors.Join(problems[:]...)
}

func (t *tally) cost() (Cost, error) {
	moves := len(t.latencies)
	if moves == 0 {
		return Cost{}, errors.New("no move was played in the time; measure for longer")
	}
	each := func(d time.Duration) float64 { return float64(d.Microseconds()) / float64(moves) }
	return Cost{
		Moves:             moves,
		MovesPerSecond:    float64(moves) / t.wall.Seconds(),
		P50Millis:         percentileMillis(t.latencies, 50),
		P99Millis:         percentileMillis(t.latencies, 99),
		CPUMicros:         each(t.server + t.database),
		DatabaseCPUMicros: each(t.database),
		DriverCPUMicros:   each(t.driver),
		PeakBytes:         t.peakBytes,
	}, nil
}

// percentileMillis sorts the times, and returns the least that the given share does not exceed.
func percentileMillis(times []time.Duration, percent float64) float64 {
	slices.Sort(times)
	rank := int(math.Ceil(percent * float64(len(times)) / 100))
	return float64(times[rank-1]) / float64(time.Millisecond)
}

// stopwatch collects latencies from many goroutines.
type stopwatch struct {
	mu        sync.Mutex
	latencies []time.Duration
}

func (w *stopwatch) add(latency time.Duration) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.latencies = append(w.latencies, latency)
}

// lap returns the latencies since the last call.
func (w *stopwatch) lap() []time.Duration {
	w.mu.Lock()
	defer w.mu.Unlock()
	latencies := w.latencies
	w.latencies = nil
	return latencies
}
