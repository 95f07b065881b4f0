package scheduler

import (
	"sync"
	"time"
)

// maxSilence is how long the scheduler may go without an answer from the store
// before that counts as an outage, as when the store hangs or the process is frozen.
const maxSilence = 2 * pollInterval

// Uptime tracks how long this server has been able to accept moves.
type Uptime struct {
	mu sync.Mutex
	// since is the start of the server, or the end of the last outage.
	since time.Time
	// heard is when the store last answered.
	heard time.Time
}

// Observe records how a call to the store ended.
func (u *Uptime) Observe(err error) {
	u.mu.Lock()
	defer u.mu.Unlock()
	now := time.Now()
	if err != nil || now.Sub(u.heard) > maxSilence {
		u.since = now
	}
	u.heard = now
}

// UnbrokenSince reports whether the server has been able to accept moves from t until now.
func (u *Uptime) UnbrokenSince(t time.Time) bool {
	u.mu.Lock()
	defer u.mu.Unlock()
	return !u.since.Truncate(time.Microsecond).After(t) && time.Since(u.heard) <= maxSilence
}
