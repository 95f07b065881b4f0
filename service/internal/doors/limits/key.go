package limits

import (
	"crypto/sha256"
	"net/netip"
	"time"

	"go.uber.org/zap"

	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service/internal/base/refusal"
)

const (
	// An address may try guessBurst wrong keys at once, and then one each guessInterval.
	guessBurst    = 10
	guessInterval = 6 * time.Second
	// backEndMemory is how long an address still counts as a back end's after its last
	// connection with the key, so that a restarted one can reopen all its streams at once.
	backEndMemory = time.Hour
)

// TryKey counts a try at the API key, and refuses it if the address has had too many wrong ones.
func (l *Limits) TryKey(address netip.Addr, conn *Connection, hash [sha256.Size]byte, right bool) error {
	wait := l.countTry(address, conn, hash, right)
	if wait == 0 {
		return nil
	}
	l.guessLog.Do(func() {
		l.options.Log.Warn("an address has tried too many wrong API keys", zap.Stringer("address", address))
	})
	return refusal.Later(parlorv1.Error_RATE_LIMITED, wait, "your address has tried too many wrong API keys; check the key, and retry later")
}

// countTry returns how long to wait if the address has no guesses left. Even the right key
// must wait, or a guesser would learn which key is right. Only a connection that has
// already sent the key is exempt, so that a back end keeps working when a guesser shares
// its address.
func (l *Limits) countTry(address netip.Addr, conn *Connection, hash [sha256.Size]byte, right bool) (wait time.Duration) {
	if l.rate == 0 {
		return 0
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	holder, now := l.usageOf(address), time.Now()
	switch {
	case right && conn != nil && conn.keyed:
		return 0
	case !right && hash == holder.lastWrongKey:
		return 0 // a program that repeats an old key learns nothing by it
	}

	if left := holder.guesses.TokensAt(now); left < 1 {
		wait = roundUp(time.Duration((1 - left) * float64(guessInterval)))
	} else if !right {
		holder.guesses.AllowN(now, 1)
		holder.lastWrongKey = hash
	}
	// A wrong key ends the exemption, since a proxy that is not configured as trusted may
	// carry a guesser's calls on a back end's connection.
	if conn != nil && conn.holder != nil && !conn.released {
		conn.setKeyed(right && wait == 0)
	}
	return wait
}

// setKeyed records whether the connection has shown the key. The caller holds limits.mu.
func (c *Connection) setKeyed(keyed bool) {
	switch {
	case keyed && !c.keyed:
		c.holder.keyedConnections++
	case !keyed && c.keyed:
		c.holder.keyedConnections--
		c.holder.lastKeyed = time.Now()
	}
	c.keyed = keyed
}

// isBackEnd reports whether the address has shown the API key lately.
func (c *usage) isBackEnd() bool {
	return c.keyedConnections > 0 || time.Since(c.lastKeyed) < backEndMemory
}
