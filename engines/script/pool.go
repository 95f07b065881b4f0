package script

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/parlor-games/parlor/engines"
)

// maxWait is how long a call waits for a VM.
const maxWait = 1500 * time.Millisecond

var errClosed = fmt.Errorf("%w: the pool of scripts is closed", engines.ErrBusy)

// Pool has the VMs of any number of scripts, within a bound on their memory. It is safe for
// concurrent use.
//
// Three quarters of the bound are slots for running calls, each as large as a VM may grow. The rest
// keeps the VMs that were used last, at their real size.
type Pool struct {
	maxIdleBytes int
	// maxSlow bounds a script's slow lane, and so leaves cores to other games while it loops.
	maxSlow int

	mu        sync.Mutex
	closed    bool
	freeSlots int
	running   map[lane]int
	waiting   []waiter // in order of arrival
	idle      []*vm    // the least recently used first
	idleBytes int
}

// A lane is the calls of one kind into one script.
type lane struct {
	digest digest
	kind   kind
}

type kind int

const (
	// quick is where every call starts. If it is stopped after quickLimit, it runs again as slow. So
	// a move that loops does not hold up the script's other sessions.
	quick kind = iota
	slow
	// search is for simulations, whose number the server's workers bound.
	search
)

type waiter struct {
	lane lane
	// admitted is closed once the waiter has a slot.
	admitted chan struct{}
}

// NewPool returns a pool whose VMs hold at most maxBytes. It runs one call at once for each
// 22 MiB, and at least two, so a bound below 43 MiB is not kept.
func NewPool(maxBytes int) *Pool {
	return &Pool{
		maxIdleBytes: maxBytes / 4,
		maxSlow:      max(1, runtime.GOMAXPROCS(0)/2),
		freeSlots:    max(2, maxBytes/4*3/vmBytes),
		running:      map[lane]int{},
	}
}

// Close frees the pool's VMs, each as soon as its call returns. Later calls of its games fail.
func (p *Pool) Close() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.closed = true
	p.evict(0)
}

// call runs an operation of the driver, whose name is the first argument. Random may be nil if the
// operation draws nothing.
func (p *Pool) call(program *program, random *rand.Rand, args ...any) (string, error) {
	var drawn []uint32 // a second run must get the same words
	run := func(kind kind) (string, error) {
		lease, err := p.lease(program, kind)
		if err != nil {
			return "", err
		}
		defer lease.end()
		next := 0
		return lease.call(func() uint32 {
			if next++; next > len(drawn) {
				drawn = append(drawn, random.Uint32())
			}
			return drawn[next-1]
		}, args...)
	}
	answer, err := run(quick)
	if errors.Is(err, errNotQuick) {
		return run(slow)
	}
	return answer, err
}

// lease is a slot, with a VM that has a program. One goroutine uses it, and then ends it.
type lease struct {
	pool    *Pool
	lane    lane
	program *program
	vm      *vm
	// failed says that a call did not return, and may have left anything behind in the VM.
	failed bool
}

func (p *Pool) lease(program *program, kind kind) (*lease, error) {
	l := &lease{pool: p, lane: lane{program.digest, kind}, program: program}
	if err := p.acquire(l.lane); err != nil {
		return nil, err
	}
	defer func() {
		if l.vm == nil {
			p.release(l.lane)
		}
	}()
	var err error
	if l.vm, err = p.take(program); err != nil {
		return nil, err
	}
	l.vm.limitGarbage()
	return l, nil
}

// call runs an operation of the driver, whose name is the first argument.
func (l *lease) call(words func() uint32, args ...any) (string, error) {
	limit := timeLimit
	if l.lane.kind == quick {
		limit = quickLimit
	}
	l.failed = true // in case the engine panics
	answer, err := l.vm.call(l.program, limit, words, args...)
	l.failed = err != nil
	return answer, err
}

func (l *lease) end() {
	defer l.pool.release(l.lane)
	if l.failed {
		l.vm.close()
	} else {
		l.pool.keep(l.vm)
	}
}

// acquire waits for a slot.
func (p *Pool) acquire(lane lane) error {
	w := waiter{lane, make(chan struct{})}
	p.mu.Lock()
	p.waiting = append(p.waiting, w)
	p.admit()
	p.mu.Unlock()

	select {
	case <-w.admitted:
		return nil
	case <-time.After(maxWait):
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	i := slices.Index(p.waiting, w)
	if i < 0 {
		return nil // it was admitted just now
	}
	p.waiting = slices.Delete(p.waiting, i, i+1)
	return fmt.Errorf("%w: no VM was free for a script within %v", engines.ErrBusy, maxWait)
}

func (p *Pool) release(lane lane) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.freeSlots++
	if p.running[lane]--; p.running[lane] == 0 {
		delete(p.running, lane)
	}
	p.admit()
}

// admit gives out slots. A lane gets one only while it has fewer than are free, so scripts that
// loop leave some to the others.
func (p *Pool) admit() {
	p.waiting = slices.DeleteFunc(p.waiting, func(w waiter) bool {
		if n := p.running[w.lane]; n >= p.freeSlots || w.lane.kind == slow && n >= p.maxSlow {
			return false
		}
		p.freeSlots--
		p.running[w.lane]++
		close(w.admitted)
		return true
	})
}

// take returns an idle VM that has the program, or else a new one.
func (p *Pool) take(program *program) (*vm, error) {
	p.mu.Lock()
	if p.closed {
		p.mu.Unlock()
		return nil, errClosed
	}
	for i, v := range slices.Backward(p.idle) {
		if v.digest == program.digest {
			p.idle, p.idleBytes = slices.Delete(p.idle, i, i+1), p.idleBytes-v.bytes
			p.mu.Unlock()
			return v, nil
		}
	}
	p.mu.Unlock()
	return newVM(program)
}

func (p *Pool) keep(v *vm) {
	v.measure()
	p.mu.Lock()
	defer p.mu.Unlock()
	p.idle, p.idleBytes = append(p.idle, v), p.idleBytes+v.bytes
	if p.closed {
		p.evict(0)
	} else {
		p.evict(p.maxIdleBytes)
	}
}

// evict closes the least recently used VMs until the others hold at most maxBytes.
func (p *Pool) evict(maxBytes int) {
	for p.idleBytes > maxBytes {
		p.idleBytes -= p.idle[0].bytes
		p.idle[0].close()
		p.idle = slices.Delete(p.idle, 0, 1)
	}
}
