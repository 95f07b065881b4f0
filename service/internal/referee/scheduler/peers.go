package scheduler

import (
	"context"
	"encoding/json"
	"time"
)

// The replica that finds a deadline may not be the one that a move has reached. So every
// replica keeps its pulse in the store, and reads the others' there.

// maxHold is how long a silent replica may be holding a move. After that it is taken
// for dead, and its clients have had time to go to another.
const maxHold = 30 * time.Second

// peers are the other replicas' pulses, as they were at readTime.
type peers struct {
	readTime time.Time
	byName   map[string]peer
}

type peer struct {
	pulse
	// changed is when the pulse was first read. It is by our own clock, so that a replica
	// whose clock is behind does not seem silent.
	changed time.Time
	// connected tells a silent replica that is frozen from one that is dead.
	connected bool
}

func (u *Uptime) exchangePulses(ctx context.Context) {
	everyPulse(ctx, func() {
		start := time.Now()
		u.Observe(ctx, start, u.exchange(ctx))
	})
}

// exchange is the only writer of u.peers, so it reads them without the lock.
func (u *Uptime) exchange(ctx context.Context) error {
	own, err := json.Marshal(u.pulse())
	if err != nil {
		return err
	}
	now := time.Now()
	others, err := u.shared.ExchangePulses(ctx, own)
	if err != nil {
		return err
	}
	byName := make(map[string]peer)
	for _, stored := range others {
		p := peer{changed: now, connected: stored.Connected}
		if json.Unmarshal(stored.Data, &p.pulse) != nil || now.Sub(p.Through) > 2*maxHold {
			_ = u.shared.Swap(ctx, stored.Name, stored.Data, nil) // if this fails, the next exchange tries again
		}
		if known := u.peers.byName[stored.Name]; known.Through.Equal(p.Through) {
			p.changed = known.changed
		}
		byName[stored.Name] = p
	}
	u.mu.Lock()
	defer u.mu.Unlock()
	u.peers = peers{now, byName}
	return nil
}
