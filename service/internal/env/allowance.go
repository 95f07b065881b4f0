package env

import (
	"cmp"
	"slices"
	"sync"
	"time"

	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service/internal/base/refusal"
)

const (
	// maxMemory is for all runs together, and maxOwnerMemory for those of one owner.
	maxMemory      = 1 << 30
	maxOwnerMemory = 128 << 20
	// minGrace is how long a run is safe while idle if its owner has maxOwnerMemory. With
	// half the memory it is safe for twice as long, so that filling the server does not end
	// a modest run that has paused to learn.
	minGrace = time.Minute
)

var (
	errOwnerFull = refusal.Later(parlorv1.Error_RATE_LIMITED, time.Second,
		"your address has as many environments as it may; close some, put them in fewer runs, or use the API key")
	errHostFull = refusal.Later(parlorv1.Error_BUSY, time.Second,
		"the server has as many environments as it can; ask for fewer, or retry later")
	errEvicted = refusal.Later(parlorv1.Error_BUSY, time.Second,
		"the run was idle while the server was full, so its games made room for another's; start it again, or use the API key")
)

// allowance is the memory for runs. An idle run keeps its part until another owner needs it.
// The empty owner has no limit of its own, and always keeps its parts.
type allowance struct {
	mu     sync.Mutex
	leases []*lease
}

// lease is one run's part of an allowance.
type lease struct {
	allowance *allowance
	owner     string
	bytes     int
	evict     func(cause error)

	// These are guarded by allowance.mu. idleSince is zero while the run has a request.
	idleSince time.Time
	evicted   bool
}

// reserve returns a busy lease, and evicts idle ones if that makes room for it.
func (a *allowance) reserve(owner string, bytes int, evict func(cause error)) (*lease, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	held, lacking := make(map[string]int), bytes-maxMemory
	for _, l := range a.leases {
		held[l.owner] += l.bytes
		lacking += l.bytes
	}
	if owner != "" && held[owner]+bytes > maxOwnerMemory {
		return nil, errOwnerFull
	}

	var victims []*lease
	for _, l := range a.overdue(held) {
		if lacking > 0 && l.owner != owner {
			victims, lacking = append(victims, l), lacking-l.bytes
		}
	}
	if lacking > 0 {
		return nil, errHostFull
	}
	for _, l := range victims {
		l.evicted = true
		l.evict(errEvicted)
	}
	l := &lease{allowance: a, owner: owner, bytes: bytes, evict: evict}
	a.leases = append(slices.DeleteFunc(a.leases, func(l *lease) bool { return l.evicted }), l)
	return l, nil
}

// overdue returns the leases that have been idle beyond their grace, given the bytes that each
// owner holds. Those of the largest owners come first.
func (a *allowance) overdue(held map[string]int) (leases []*lease) {
	for _, l := range a.leases {
		grace := minGrace * maxOwnerMemory / time.Duration(held[l.owner])
		if l.owner != "" && !l.idleSince.IsZero() && time.Since(l.idleSince) >= grace {
			leases = append(leases, l)
		}
	}
	slices.SortFunc(leases, func(a, b *lease) int {
		return cmp.Or(cmp.Compare(held[b.owner], held[a.owner]), a.idleSince.Compare(b.idleSince))
	})
	return leases
}

// markBusy keeps the lease from being evicted until markIdle. It fails if that is too late.
func (l *lease) markBusy() error {
	l.allowance.mu.Lock()
	defer l.allowance.mu.Unlock()
	if l.evicted {
		return errEvicted
	}
	l.idleSince = time.Time{}
	return nil
}

func (l *lease) markIdle() {
	l.allowance.mu.Lock()
	defer l.allowance.mu.Unlock()
	l.idleSince = time.Now()
}

func (l *lease) release() {
	a := l.allowance
	a.mu.Lock()
	defer a.mu.Unlock()
	a.leases = slices.DeleteFunc(a.leases, func(other *lease) bool { return other == l })
}
