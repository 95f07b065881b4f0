package script

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"testing"
	"testing/synctest"
	"time"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/engines/internal/adapter"
)

// numbered returns a bundle that is like another, but has a digest of its own.
func numbered(code []byte, n int) []byte { return fmt.Appendf(nil, "%s\n// %d\n", code, n) }

func TestIdleVMsStayWithinTheirShareOfTheBound(t *testing.T) {
	const bound = 64 << 20
	pool := NewPool(bound)
	defer pool.Close()
	code := buildSource(t, counting(`const cycle = { table: new Uint8Array(3 << 20) }; cycle.self = [cycle];`, ""))
	first := load(t, pool, code)
	for n := range 20 {
		load(t, pool, numbered(code, n))
	}
	// Each VM holds a table until it collects cycles, so no more than this many can fit.
	if kept := len(pool.idle); kept == 0 || kept > bound/4/(3<<20) {
		t.Errorf("%d VMs are idle", kept)
	}
	_, err := act(start(t, first, "seed"), "go")
	check(t, err)
}

func TestGarbageOfEarlierCallsDoesNotCountAgainstTheLimit(t *testing.T) {
	game := load(t, newPool(t), buildSource(t, counting("", `apply() { const cycle = { bytes: new Uint8Array(10 << 20) }; cycle.self = cycle }`)))
	match := start(t, game, "seed")
	for range 5 {
		_, err := act(match, "go")
		check(t, err)
	}
}

func TestScriptsThatNeverReturnLeaveSlotsToOthers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		pool := NewPool(256 << 20)
		for script := range byte(3) {
			var err error
			for err == nil {
				err = pool.acquire(lane{digest: digest{script}})
			}
			if !errors.Is(err, engines.ErrBusy) {
				t.Fatalf("got %v, want ErrBusy", err)
			}
		}
		before := time.Now()
		check(t, pool.acquire(lane{digest: digest{9}}))
		if waited := time.Since(before); waited > 0 {
			t.Errorf("another script waited for %v", waited)
		}
	})
}

func TestWaitingCallGetsTheNextSlot(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		pool := NewPool(0)
		check(t, pool.acquire(lane{}))
		time.AfterFunc(maxWait/2, func() { pool.release(lane{}) })
		check(t, pool.acquire(lane{}))
	})
}

func TestFailedCallsGiveTheirSlotsBack(t *testing.T) {
	pool := newPool(t)
	slots := pool.freeSlots
	match := start(t, load(t, pool, buildSource(t, counting("", `apply() { throw new Error("no") }`))), "seed")
	_, err := act(match, "go")
	wantError(t, err, "game.ts:6: no")
	_, err = pool.Load([]byte("not JavaScript"))
	wantError(t, err, "SyntaxError")
	if pool.freeSlots != slots || len(pool.running) > 0 {
		t.Errorf("%d of %d slots are free, and %v are running", pool.freeSlots, slots, pool.running)
	}
}

func TestClosedPoolFailsCallsWithoutBlamingTheScript(t *testing.T) {
	pool := newPool(t)
	match := start(t, load(t, pool, buildSource(t, counting("", ""))), "seed")
	pool.Close()
	if _, err := act(match, "go"); !errors.Is(err, engines.ErrBusy) || len(pool.idle) > 0 {
		t.Errorf("got %v with %d VMs, want ErrBusy and none", err, len(pool.idle))
	}
}

func TestSimulationGoesOnInAnotherVM(t *testing.T) {
	front := &frontEnd{pool: newPool(t), program: &program{code: string(build(t, "testdata/snap.js"))}}
	var ends [2]string
	for i := range ends {
		sim := &simulation{front: front, origin: adapter.Origin{View: []byte(`{"flips": 0, "die": 0, "scores": [0, 0, 0, 0]}`), Seat: 1}}
		_, err := sim.Restart(7)
		check(t, err)
		for _, seat := range []int{1, 3, 2, 4} {
			if _, err = sim.Play(seat, 0); i == 1 {
				sim.Close()
			}
			check(t, err)
		}
		end, err := sim.Position()
		check(t, err)
		sim.Close()
		ends[i] = string(end.State)
	}
	if ends[0] != ends[1] {
		t.Errorf("with one VM it ends in %s, and with several in %s", ends[0], ends[1])
	}
}

func TestCallThatMovesToTheSlowLaneDrawsTheSameNumbers(t *testing.T) {
	pool := newPool(t)
	// The engine looks at the clock only after some thousands of steps.
	program := &program{code: string(buildSource(t, counting("", `start({ random }) {
		const n = random.int(1e9);
		for (let i = 0; i < 50000; i++);
		return { n, m: random.int(1e9) };
	}`)))}
	var answers [2]string
	for i, pause := range []time.Duration{0, 2 * quickLimit} {
		source := &pausing{Source: rand.NewPCG(1, 2), pause: pause}
		var err error
		answers[i], err = pool.call(program, rand.New(source), "start", "{}", 1)
		check(t, err)
	}
	if answers[0] != answers[1] {
		t.Errorf("the quick call gave\n%s\nand the slow one\n%s", answers[0], answers[1])
	}
}

// pausing is a source that takes long over its first number.
type pausing struct {
	rand.Source
	pause time.Duration
}

func (p *pausing) Uint64() uint64 {
	time.Sleep(p.pause)
	p.pause = 0
	return p.Source.Uint64()
}
