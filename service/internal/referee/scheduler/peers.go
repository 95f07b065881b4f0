package scheduler

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/parlor-games/parlor/service/internal/store"
)

// The replica that finds a deadline may not be the one that a move has reached. So every
// replica keeps its pulse in one stored value, and reads the others' there.

const (
	pulsesName = "pulses"
	// maxHold is how long a silent replica may be holding a move. After that it is taken
	// for dead, and its clients have had time to go to another.
	maxHold = 30 * time.Second
)

// peers are the other replicas' pulses, as they were at readTime.
type peers struct {
	readTime time.Time
	byID     map[int32]peer
}

type peer struct {
	pulse
	// changed is when the pulse was first read. It is by our own clock, so that a replica
	// whose clock is behind does not seem silent.
	changed time.Time
	// frozen is set if the pulse stands still although the replica is connected to the store.
	frozen bool
}

func (u *Uptime) exchangePulses(ctx context.Context) {
	everyPulse(ctx, func() {
		for err := store.ErrConflict; errors.Is(err, store.ErrConflict); {
			start := time.Now()
			err = u.exchange(ctx)
			u.Observe(ctx, start, err)
		}
	})
}

func (u *Uptime) exchange(ctx context.Context) error {
	now, id := time.Now(), u.shared.ServerID()
	old, err := u.shared.Value(ctx, pulsesName)
	if err != nil {
		return err
	}
	pulses := make(map[int32]pulse)
	_ = json.Unmarshal(old, &pulses) // a value that is missing or unreadable is replaced
	delete(pulses, id)
	if err := u.notePeers(ctx, now, pulses); err != nil {
		return err
	}

	maps.DeleteFunc(pulses, func(_ int32, p pulse) bool { return now.Sub(p.Through) > 2*maxHold })
	pulses[id] = u.pulse()
	value, err := json.Marshal(pulses)
	if err != nil {
		return err
	}
	return u.shared.Swap(ctx, pulsesName, old, value)
}

// notePeers is the only writer of u.peers, so it reads them without the lock.
func (u *Uptime) notePeers(ctx context.Context, now time.Time, pulses map[int32]pulse) error {
	connected := sync.OnceValues(func() ([]int32, error) { return u.shared.Connected(ctx) })
	byID := make(map[int32]peer)
	for id, p := range pulses {
		byID[id] = peer{pulse: p, changed: now}
		if known := u.peers.byID[id]; known.Through.Equal(p.Through) {
			ids, err := connected()
			if err != nil {
				return err
			}
			byID[id] = peer{p, known.changed, slices.Contains(ids, id)}
		}
	}
	u.mu.Lock()
	defer u.mu.Unlock()
	u.peers = peers{now, byID}
	return nil
}
