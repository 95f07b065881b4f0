package scheduler

import (
	"container/list"
	"context"
	"errors"
	"hash/crc32"
	"sync"
	"time"

	"github.com/parlor-games/parlor/service/internal/store"
)

const (
	// pulseInterval is how often a server notes that it is running.
	pulseInterval = 250 * time.Millisecond
	// maxStall is the longest gap between two such notes that is no outage. A frozen process
	// reads late the moves that reached its sockets in time.
	maxStall = 600 * time.Millisecond
	// maxStoreDelay is the longest call to the store that is no outage.
	maxStoreDelay = time.Second
	// slowMove is how long a move may hold back the deadlines of sessions other than its own.
	// It is short because a late move itself waits for pulses, and such waits would add up.
	slowMove = 100 * time.Millisecond
	// maxSlowSessions is how many sessions may have a slow move before the whole server is behind.
	maxSlowSessions = 256
	// maxSilence is how long a server may take to say that it has dealt with a move.
	maxSilence = 1500 * time.Millisecond
	// reconnectTime is how long players need after an outage to send their move again.
	reconnectTime = 5 * time.Second
	// recheckInterval is how often a timeout looks whether the moves before it are done.
	recheckInterval = 10 * time.Millisecond
)

// Uptime knows when players could not move, here or on another replica. It is safe for
// concurrent use.
type Uptime struct {
	// shared is nil if the store has no other servers.
	shared store.Shared
	start  time.Time

	mu sync.Mutex
	// ticked is when the process was last seen running.
	ticked    time.Time
	outageEnd time.Time
	// moves has each move under way, oldest first.
	moves list.List
	peers peers
}

// NewUptime returns the uptime of a server that starts now. If other servers may use its
// store, shared is that store, and otherwise nil.
func NewUptime(shared store.Shared) *Uptime {
	now := time.Now()
	return &Uptime{shared: shared, start: now, ticked: now, peers: peers{readTime: now}}
}

// Run watches for stalls, and exchanges pulses with other replicas, until ctx ends.
func (u *Uptime) Run(ctx context.Context) {
	var exchanging sync.WaitGroup
	defer exchanging.Wait()
	if u.shared != nil {
		exchanging.Go(func() { u.exchangePulses(ctx) })
	}
	everyPulse(ctx, func() { u.pulse() })
}

func everyPulse(ctx context.Context, do func()) {
	ticker := time.NewTicker(pulseInterval)
	defer ticker.Stop()
	for {
		do()
		select {
		case <-ticker.C:
		case <-ctx.Done():
			return
		}
	}
}

// Observe records how a call to the store ended, which began at start.
func (u *Uptime) Observe(ctx context.Context, start time.Time, err error) {
	// A caller who leaves makes its own call fail, and must not gain time by that.
	if now := time.Now(); now.Sub(start) > maxStoreDelay || errors.Is(err, store.ErrUnavailable) && ctx.Err() == nil {
		u.mu.Lock()
		defer u.mu.Unlock()
		u.outageEnd = now
	}
}

// move is a move under way.
type move struct {
	arrived time.Time
	session uint32
}

// sessionKey shortens a session's id, which a caller may have made up, for a pulse.
func sessionKey(id string) uint32 { return crc32.ChecksumIEEE([]byte(id)) }

// Arrival is a move under way. No deadline of its session after its Time is enforced until it is done.
type Arrival struct {
	Time   time.Time
	uptime *Uptime
	entry  *list.Element
}

// Arrive notes that a move for a session has reached the server.
func (u *Uptime) Arrive(id string) Arrival {
	key := sessionKey(id)
	u.mu.Lock()
	defer u.mu.Unlock()
	now := time.Now()
	return Arrival{now, u, u.moves.PushBack(move{now, key})}
}

// Done notes that the move has been stored, refused or has failed.
func (a Arrival) Done() {
	a.uptime.mu.Lock()
	defer a.uptime.mu.Unlock()
	a.uptime.moves.Remove(a.entry)
}

// pulse is what a server says of itself.
type pulse struct {
	// Through is a time such that every move that arrived before it is done, or is in Slow.
	Through time.Time `json:"through"`
	// Slow has, by sessionKey, when the oldest move arrived of each session that has a slow one.
	Slow map[uint32]time.Time `json:"slow,omitempty"`
	// OutageEnd is when the server's last outage ended; zero if it has had none.
	OutageEnd time.Time `json:"outageEnd,omitzero"`
}

func (u *Uptime) pulse() pulse {
	u.mu.Lock()
	defer u.mu.Unlock()
	// Without its monotonic reading, the time also counts a machine's sleep.
	now := time.Now().Round(0)
	if now.Sub(u.ticked) > maxStall {
		u.outageEnd = now
	}
	u.ticked = now
	p := pulse{Through: now, OutageEnd: u.outageEnd}
	for entry := u.moves.Front(); entry != nil; entry = entry.Next() {
		m := entry.Value.(move)
		if time.Since(m.arrived) < slowMove || len(p.Slow) == maxSlowSessions {
			p.Through = m.arrived
			break
		}
		if p.Slow == nil {
			p.Slow = make(map[uint32]time.Time)
		}
		if _, known := p.Slow[m.session]; !known {
			p.Slow[m.session] = m.arrived
		}
	}
	return p
}

// OutageEnd returns when the last outage ended, here or on another replica.
func (u *Uptime) OutageEnd() (end time.Time) {
	for _, server := range u.servers(Turn{}) {
		end = later(end, server.OutageEnd)
	}
	return end
}

// Turn is the time that players had for something.
type Turn struct {
	Session         string
	Start, Deadline time.Time
	// Banked says that every moment of the turn costs the player, so that an outage at any
	// point of it counts, and not only one near the deadline.
	Banked bool
}

// Interrupted reports whether an outage may have kept players from meeting a deadline that
// has passed. It first waits until every server is done with the moves that reached it
// before the deadline.
func (u *Uptime) Interrupted(ctx context.Context, turn Turn) (bool, error) {
	deadline, lastChance := turn.Deadline, turn.Start
	if !turn.Banked {
		lastChance = later(turn.Start, deadline.Add(-reconnectTime))
	}
	for began := time.Now(); ; {
		pending := false
		for _, server := range u.servers(turn) {
			arrived, slow := server.Slow[sessionKey(turn.Session)]
			behind := server.Through.Before(deadline) || slow && arrived.Before(deadline)
			// Stored times are cut to the microsecond.
			if server.OutageEnd.Truncate(time.Microsecond).After(lastChance) || behind && server.silent {
				return true, nil
			}
			pending = pending || behind
		}
		if !pending || time.Since(began) > reconnectTime {
			return pending, nil
		}
		select {
		case <-time.After(recheckInterval):
		case <-ctx.Done():
			return false, ctx.Err()
		}
	}
}

// server is what is known of one server.
type server struct {
	pulse
	// silent is set if the pulse has stood still: the server is dead, frozen or cut off.
	silent bool
}

// servers returns this server, and the others that a move of the turn may have reached.
func (u *Uptime) servers(turn Turn) []server {
	own := u.pulse()
	// Only this server counts its start as an outage, since another may have been running.
	own.OutageEnd = later(own.OutageEnd, u.start)
	u.mu.Lock()
	defer u.mu.Unlock()
	if u.shared != nil && u.peers.readTime.Before(own.Through) {
		own.Through = u.peers.readTime // a replica may have started since
	}
	servers := []server{{own, time.Since(own.Through) > maxSilence}}
	for _, p := range u.peers.byName {
		since := turn.Deadline.Add(-maxHold)
		if !p.connected {
			since = later(since, turn.Start) // a dead server holds no move of a later turn
		}
		if silent := u.peers.readTime.Sub(p.changed) > maxSilence; !silent || p.Through.Add(maxSilence).After(since) {
			servers = append(servers, server{p.pulse, silent})
		}
	}
	return servers
}

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}
