// Package limits shares the server out among client addresses: calls, streams,
// connections, guesses at the API key, and costly analysis.
package limits

import (
	"crypto/sha256"
	"maps"
	"net/netip"
	"sync"
	"sync/atomic"
	"time"

	"go.uber.org/zap"
	"golang.org/x/time/rate"

	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service/internal/base/refusal"
)

const (
	// logInterval is the least time between two lines about one kind of refusal.
	logInterval = 10 * time.Second
	// HeavyCost is how many ordinary calls a heavy call counts as. A heavy call is one that
	// stores a new session or runs a solver.
	HeavyCost = 10
	// burstSeconds is how much of its rate a client that has been idle may use at once.
	burstSeconds = 3
	// minSweep is the number of clients below which idle ones are not swept.
	minSweep = 1024
	// maxUnsent is far more bytes than are ever queued for a client that reads its answers.
	maxUnsent = 32 << 20
)

// Options are the limits; service.Config explains them.
type Options struct {
	RateLimit                       float64
	MaxStreams, MaxStreamsPerClient int
	TrustedProxies                  []netip.Prefix
	Log                             *zap.Logger
}

// Client is whom a call counts against.
type Client struct {
	Address netip.Addr
	// HasKey is set if the call has the API key, even if it acts as a player.
	HasKey bool
}

// Limits is safe for concurrent use.
type Limits struct {
	options Options
	rate    rate.Limit
	burst   int

	// connections has each open *Connection as a key.
	connections sync.Map
	refused     atomic.Int64
	// These keep a flood of refused connections or of wrong keys from flooding the log.
	connectionLog, guessLog rate.Sometimes

	mu      sync.Mutex
	streams int
	clients map[netip.Addr]*usage
	// sweepAt is the number of clients at which the idle ones are forgotten.
	sweepAt int
	// paidUp is when each address that owes for analysis will have paid that off.
	paidUp map[netip.Addr]time.Time
}

// usage is what one address holds and has spent.
type usage struct {
	bucket               *rate.Limiter
	streams, connections int

	// guesses is the bucket of wrong API keys, and lastWrongKey the hash of the last.
	guesses      *rate.Limiter
	lastWrongKey [sha256.Size]byte
	// keyedConnections have shown the API key, and lastKeyed is when one last closed.
	keyedConnections int
	lastKeyed        time.Time

	// unsent is about how many bytes of answers gRPC has queued for the address. A call ends
	// as soon as its answer is queued, so only this count reveals a client that never reads.
	unsent atomic.Int64
}

// New returns limits that nobody has used yet.
func New(options Options) *Limits {
	return &Limits{
		rate:          rate.Limit(options.RateLimit),
		burst:         max(int(options.RateLimit*burstSeconds), HeavyCost),
		options:       options,
		connectionLog: rate.Sometimes{Interval: logInterval},
		guessLog:      rate.Sometimes{Interval: logInterval},
		paidUp:        make(map[netip.Addr]time.Time),
		clients:       make(map[netip.Addr]*usage),
		sweepAt:       minSweep,
	}
}

// Exempt reports whether no limit by address applies to the client.
func (l *Limits) Exempt(c Client) bool { return l.rate == 0 || c.HasKey }

// Spend takes cost calls from the caller's share, or says how long to wait.
func (l *Limits) Spend(c Client, cost int) error {
	if l.Exempt(c) {
		return nil
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	holder := l.usageOf(c.Address)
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

// SpendOnJSON charges a call for each whole KiB of a body, since parsing one can take a millisecond.
func (l *Limits) SpendOnJSON(c Client, bytes int) error {
	if cost := min(bytes>>10, l.burst-HeavyCost); cost > 0 {
		return l.Spend(c, cost)
	}
	return nil
}

// Charge takes a call from the caller's share for each whole KiB of work that is done already.
// It may leave the caller in debt.
func (l *Limits) Charge(c Client, bytes int) {
	if cost := min(bytes>>10, l.burst); cost > 0 && !l.Exempt(c) {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.usageOf(c.Address).bucket.ReserveN(time.Now(), cost)
	}
}

func roundUp(wait time.Duration) time.Duration {
	return wait.Truncate(time.Millisecond) + time.Millisecond
}

// OpenStream reserves a slot for a stream or a long poll, until release is called.
func (l *Limits) OpenStream(c Client) (release func(), err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	holder := l.usageOf(c.Address)
	switch {
	case !l.Exempt(c) && holder.streams >= l.options.MaxStreamsPerClient:
		return nil, refusal.Later(parlorv1.Error_RATE_LIMITED, time.Second, "your address has %d streams open, which is the most; close one", holder.streams)
	case l.streams >= l.options.MaxStreams:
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

// openConnection reserves a slot for a connection, or returns nil if its address has none
// left. An address gets twice as many connections as streams, so that a client at its
// stream limit can still call, and be told why it is refused.
func (l *Limits) openConnection(address netip.Addr) (holder *usage) {
	l.mu.Lock()
	defer l.mu.Unlock()
	holder = l.usageOf(address)
	streams := l.options.MaxStreamsPerClient
	if holder.isBackEnd() {
		streams = max(streams, l.options.MaxStreams)
	}
	if holder.connections >= 2*streams {
		return nil
	}
	holder.connections++
	return holder
}

func (l *Limits) closeConnection(c *Connection) {
	l.mu.Lock()
	defer l.mu.Unlock()
	c.holder.connections--
	c.setKeyed(false)
	c.released = true
}

// OpenStreams counts the streams and long polls that are open.
func (l *Limits) OpenStreams() int {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.streams
}

// usageOf returns the usage of an address. The caller holds l.mu.
func (l *Limits) usageOf(address netip.Addr) *usage {
	if known := l.clients[address]; known != nil {
		return known
	}
	if len(l.clients) >= l.sweepAt {
		// A client with full buckets and nothing open is as good as a new one.
		maps.DeleteFunc(l.clients, func(_ netip.Addr, c *usage) bool {
			return c.streams == 0 && c.connections == 0 && !c.isBackEnd() &&
				c.bucket.Tokens() >= float64(l.burst) && c.guesses.Tokens() >= guessBurst
		})
		l.sweepAt = max(2*len(l.clients), minSweep)
	}
	l.clients[address] = &usage{
		bucket:  rate.NewLimiter(l.rate, l.burst),
		guesses: rate.NewLimiter(rate.Every(guessInterval), guessBurst),
	}
	return l.clients[address]
}
