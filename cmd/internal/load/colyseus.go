package load

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"time"
)

// Node compiles as it goes, and a move costs it several times as much at first. So it
// warms up for at least nodeWarmUpMoves, which may take up to nodeWarmUpLimit.
const (
	nodeWarmUpMoves = 30_000
	nodeWarmUpLimit = 3 * time.Minute
)

// Colyseus says how to start the server and the driver of bench/colyseus.
type Colyseus struct {
	// Node is the path of Node.js, and Dir that of the folder.
	Node, Dir string
	// Durable has it sync each move to LevelDB before it sends the patch.
	Durable bool
}

// Moves measures the workload on a new server, just as [Parlord.Moves] does.
func (c Colyseus) Moves(ctx context.Context, w Workload) (cost Cost, err error) {
	if !c.Durable {
		return c.measure(ctx, w)
	}
	err = withFolder(func(st store) error {
		cost, err = c.measure(ctx, w, st.location)
		return err
	})
	return cost, err
}

func (c Colyseus) measure(ctx context.Context, w Workload, serverArgs ...string) (Cost, error) {
	dir, err := filepath.Abs(c.Dir)
	if err != nil {
		return Cost{}, err
	}
	if _, err := os.Stat(filepath.Join(dir, "node_modules", "classic-level")); err != nil {
		return Cost{}, fmt.Errorf("%s has no Colyseus; name the folder bench/colyseus, and run npm ci there first", c.Dir)
	}

	server, err := startProcess(c.Node, append([]string{filepath.Join(dir, "server.js")}, serverArgs...)...)
	if err != nil {
		return Cost{}, err
	}
	defer server.stop()
	var serving struct{ Port int }
	if err := server.await(ctx, "serving", &serving); err != nil {
		return Cost{}, err
	}
	go server.relayTrouble()

	driver, err := startProcess(c.Node, filepath.Join(dir, "driver.js"),
		strconv.Itoa(serving.Port), strconv.Itoa(w.Games), fmt.Sprint(w.Pause.Seconds()*1000))
	if err != nil {
		return Cost{}, err
	}
	defer driver.stop()

	// The driver answers each line with the latencies since the last.
	lap := func() ([]time.Duration, error) {
		fmt.Fprintln(driver.input) // if the driver has ended, await says why
		var answer struct{ Nanoseconds []time.Duration }
		err := driver.await(ctx, "lap", &answer)
		return answer.Nanoseconds, err
	}
	playFor := func(d time.Duration) ([]time.Duration, error) {
		if err := sleep(ctx, d); err != nil {
			return nil, err
		}
		return lap()
	}
	if _, err := lap(); err != nil {
		return Cost{}, err
	}
	if err := warmUpNode(w, playFor); err != nil {
		return Cost{}, err
	}
	var spell tally
	err = meter{server: server.pid(), driver: driver.pid()}.measure(&spell, func() ([]time.Duration, error) { return playFor(w.Duration) })
	if err != nil {
		return Cost{}, err
	}
	return spell.cost()
}

func warmUpNode(w Workload, playFor func(time.Duration) ([]time.Duration, error)) error {
	start := time.Now()
	for moves := 0; moves < nodeWarmUpMoves || time.Since(start) < w.WarmUp; {
		if time.Since(start) > w.WarmUp+nodeWarmUpLimit {
			return fmt.Errorf("only %d of the %d moves that warm Node.js up were played; raise --games or lower --pause", moves, nodeWarmUpMoves)
		}
		latencies, err := playFor(250 * time.Millisecond)
		if err != nil {
			return err
		}
		moves += len(latencies)
	}
	return nil
}
