package rpc

import (
	"crypto/sha256"
	"maps"
	"net/netip"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"

	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service/internal/refusal"
)

const (
	// heavyCost is how many plain calls one is worth that stores a new session or
	// sets a solver to work.
	heavyCost = 10
	// burstSeconds is how much of its rate a client that has been idle may use at once.
	burstSeconds = 3
	// minSweep is the fewest clients worth looking through for idle ones.
	minSweep = 1024
	// maxUnsent is far more than a client that reads ever has on its way.
	maxUnsent = 32 << 20
)

// limits shares the server out among client addresses.
type limits struct {
	rate                      rate.Limit
	burst                     int
	maxStreams, maxPerAddress int

	mu      sync.Mutex
	streams int
	clients map[netip.Addr]*client
	// sweepAt is the number of clients at which the idle ones are forgotten.
	sweepAt int
}

type client struct {
	bucket               *rate.Limiter
	streams, connections int

	// guesses is the bucket of wrong API keys, and lastWrongKey the hash of the last.
	guesses      *rate.Limiter
	lastWrongKey [sha256.Size]byte
	// keyedConnections have shown the API key, and lastKeyed is when one last closed.
	keyedConnections int
	lastKeyed        time.Time

	// unsent is about how many bytes of answers gRPC has queued for the address. A call
	// ends as soon as its answer is queued, so nothing else shows one that never reads.
	unsent atomic.Int64
}

func newLimits(options Options) *limits {
	return &limits{
		rate:          rate.Limit(options.RateLimit),
		burst:         max(int(options.RateLimit*burstSeconds), heavyCost),
		maxStreams:    options.MaxStreams,
		maxPerAddress: options.MaxStreamsPerClient,
		clients:       make(map[netip.Addr]*client),
		sweepAt:       minSweep,
	}
}

func (l *limits) exempt(c *caller) bool { return l.rate == 0 || c.hasKey }

// spend takes cost calls from the caller's share, or says how long to wait.
func (l *limits) spend(c *caller, cost int) error {
	if l.exempt(c) {
		return nil
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	holder := l.client(c.address)
	if holder.unsent.Load() > maxUnsent {
		return refusal.Later(parlorv1.Error_RATE_LIMITED, time.Second, "your address has left %d MiB of answers unread; read them, or reconnect", maxUnsent>>20)
	}
	bucket, now := holder.bucket, time.Now()
	if bucket.AllowN(now, cost) {
		return nil
	}
	wait := time.Duration((float64(cost) - bucket.TokensAt(now)) / float64(l.rate) * float64(time.Second))
	return refusal.Later(parlorv1.Error_RATE_LIMITED, roundUp(wait),
		"your address is over the limit of %g calls a second; slow down, or use the API key", float64(l.rate))
}

func roundUp(wait time.Duration) time.Duration {
	return wait.Truncate(time.Millisecond) + time.Millisecond
}

// openStream takes a place for a stream or a long poll, until release is called.
func (l *limits) openStream(c *caller) (release func(), err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	holder := l.client(c.address)
	switch {
	case !l.exempt(c) && holder.streams >= l.maxPerAddress:
		return nil, refusal.Later(parlorv1.Error_RATE_LIMITED, time.Second, "your address has %d streams open, which is the most; close one", holder.streams)
	case l.streams >= l.maxStreams:
		return nil, refusal.Later(parlorv1.Error_BUSY, time.Second, "the server has as many streams open as it can; retry shortly")
	}
	l.streams++
	holder.streams++
	return func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.streams--
		holder.streams--
	}, nil
}

// openConnection takes a place for a connection, if its address has one left: twice
// the streams that it may open, so that a client at that limit can still call, and
// hear why. It returns nil if there is none.
func (l *limits) openConnection(address netip.Addr) (holder *client) {
	l.mu.Lock()
	defer l.mu.Unlock()
	holder = l.client(address)
	streams := l.maxPerAddress
	if holder.isBackEnd() {
		streams = max(streams, l.maxStreams)
	}
	if holder.connections >= 2*streams {
		return nil
	}
	holder.connections++
	return holder
}

func (l *limits) closeConnection(c *connection) {
	l.mu.Lock()
	defer l.mu.Unlock()
	c.holder.connections--
	c.setKeyed(false)
	c.released = true
}

func (l *limits) openStreams() int {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.streams
}

// client returns the state of an address. The caller holds l.mu.
func (l *limits) client(address netip.Addr) *client {
	if known := l.clients[address]; known != nil {
		return known
	}
	if len(l.clients) >= l.sweepAt {
		// A client with full buckets and nothing open is as good as a new one.
		maps.DeleteFunc(l.clients, func(_ netip.Addr, c *client) bool {
			return c.streams == 0 && c.connections == 0 && !c.isBackEnd() &&
				c.bucket.Tokens() >= float64(l.burst) && c.guesses.Tokens() >= guessBurst
		})
		l.sweepAt = max(2*len(l.clients), minSweep)
	}
	l.clients[address] = &client{
		bucket:  rate.NewLimiter(l.rate, l.burst),
		guesses: rate.NewLimiter(rate.Every(guessInterval), guessBurst),
	}
	return l.clients[address]
}
