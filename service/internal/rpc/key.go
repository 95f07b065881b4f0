package rpc

import (
	"crypto/sha256"
	"crypto/subtle"
	"strings"
	"time"

	"go.uber.org/zap"
	"google.golang.org/grpc/metadata"

	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service/internal/refusal"
)

const (
	// An address may try guessBurst wrong keys at once, and then one each guessInterval.
	guessBurst    = 10
	guessInterval = 6 * time.Second
	// backEndMemory is how long an address still counts as a back end's after its last
	// connection with the key, so that a restarted one can reopen all its streams at once.
	backEndMemory = time.Hour
)

var (
	errKeyMissing = refusal.New(parlorv1.Error_API_KEY_INVALID, `this call needs the server's API key; send it as "x-api-key"`)
	errKeyWrong   = refusal.New(parlorv1.Error_API_KEY_INVALID, "the API key is wrong; ask the server's operator for it")
)

// readKey notes whether the headers have the API key.
func (a *API) readKey(c *caller, conn *connection, headers metadata.MD) error {
	values := headers["x-api-key"]
	if a.options.APIKey == "" || len(values) == 0 {
		return nil
	}
	// Comparing hashes hides the key's length too.
	got, want := sha256.Sum256([]byte(strings.TrimSpace(values[0]))), sha256.Sum256([]byte(a.options.APIKey))
	right := subtle.ConstantTimeCompare(got[:], want[:]) == 1

	if wait := a.limits.tryKey(c, conn, got, right); wait > 0 {
		a.guessLog.Do(func() {
			a.options.Log.Warn("an address has tried too many wrong API keys", zap.Stringer("address", c.address))
		})
		return refusal.Later(parlorv1.Error_RATE_LIMITED, wait, "your address has tried too many wrong API keys; check the key, and retry later")
	}
	if c.hasKey = right; !right {
		return errKeyWrong
	}
	return nil
}

// tryKey counts a try at the API key. If the address has no guess left it returns how
// long to wait, even for the right key: letting that pass would tell a guesser which
// it is. Only a connection that has shown the key already is spared, so that a back end
// goes on working beside a guesser at its own address.
func (l *limits) tryKey(c *caller, conn *connection, hash [sha256.Size]byte, right bool) (wait time.Duration) {
	if l.rate == 0 {
		return 0
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	holder, now := l.client(c.address), time.Now()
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
	// A wrong key ends the sparing, since a proxy that we were not told of may carry a
	// guesser's calls on a back end's connection.
	if conn != nil && conn.holder != nil && !conn.released {
		conn.setKeyed(right && wait == 0)
	}
	return wait
}

// setKeyed records whether the connection has shown the key. The caller holds limits.mu.
func (c *connection) setKeyed(keyed bool) {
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
func (c *client) isBackEnd() bool {
	return c.keyedConnections > 0 || time.Since(c.lastKeyed) < backEndMemory
}
