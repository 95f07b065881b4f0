package scheduler

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"maps"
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
	byID     map[string]peer
}

type peer struct {
	pulse
	// changed is when the pulse was first read. It is by our own clock, so that a replica
	// whose clock is behind does not seem silent.
	changed time.Time
}

func (u *Uptime) exchangePulses(ctx context.Context) {
	id := rand.Text()
	everyPulse(ctx, func() {
		for err := store.ErrConflict; errors.Is(err, store.ErrConflict); {
			start := time.Now()
			err = u.exchange(ctx, id)
			u.Observe(ctx, start, err)
		}
	})
}

func (u *Uptime) exchange(ctx context.Context, id string) error {
	now := time.Now()
	old, err := u.shared.Value(ctx, pulsesName)
	if err != nil {
		return err
	}
	pulses := make(map[string]pulse)
	_ = json.Unmarshal(old, &pulses) // a value that is missing or unreadable is replaced
	delete(pulses, id)
	u.notePeers(now, pulses)

	maps.DeleteFunc(pulses, func(_ string, p pulse) bool { return now.Sub(p.Through) > 2*maxHold })
	pulses[id] = u.pulse()
	value, err := json.Marshal(pulses)
	if err != nil {
		return err
	}
	return u.shared.Swap(ctx, pulsesName, old, value)
}

func (u *Uptime) notePeers(now time.Time, pulses map[string]pulse) {
	u.mu.Lock()
	defer u.mu.Unlock()
	byID := make(map[string]peer)
	for id, p := range pulses {
		byID[id] = peer{p, now}
		if known := u.peers.byID[id]; known.Through.Equal(p.Through) {
			byID[id] = peer{p, known.changed}
		}
	}
	u.peers = peers{now, byID}
}
