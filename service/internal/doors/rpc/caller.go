package rpc

import (
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"strings"
	"time"

	"google.golang.org/grpc/metadata"

	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service/internal/base/player"
	"github.com/parlor-games/parlor/service/internal/base/refusal"
	"github.com/parlor-games/parlor/service/internal/doors/limits"
	"github.com/parlor-games/parlor/service/internal/referee/session"
)

// playerHeader lets a caller with the API key act as a player.
const playerHeader = "x-parlor-player"

// caller is what a call's headers say of who makes it.
type caller struct {
	limits.Client
	session.Caller
	// expiry is that of the player's token, and zero without one.
	expiry time.Time
	// readsProtobuf is set if answers are sent to the caller as protobuf, and not as JSON.
	readsProtobuf bool
}

type callerKey struct{}

// callerOf returns the caller of a call that has passed checkHeaders.
func callerOf(ctx context.Context) *caller { return ctx.Value(callerKey{}).(*caller) }

var (
	errKeyMissing = refusal.New(parlorv1.Error_API_KEY_INVALID, `this call needs the server's API key; send it as "x-api-key"`)
	errKeyWrong   = refusal.New(parlorv1.Error_API_KEY_INVALID, "the API key is wrong; ask the server's operator for it")
)

// readKey notes whether the headers have the API key.
func (a *API) readKey(c *caller, conn *limits.Connection, headers metadata.MD) error {
	values := headers["x-api-key"]
	if a.options.APIKey == "" || len(values) == 0 {
		return nil
	}
	// Comparing hashes hides the key's length too.
	got, want := sha256.Sum256([]byte(strings.TrimSpace(values[0]))), sha256.Sum256([]byte(a.options.APIKey))
	right := subtle.ConstantTimeCompare(got[:], want[:]) == 1

	if err := a.limits.TryKey(c.Address, conn, got, right); err != nil {
		return err
	}
	if c.HasKey = right; !right {
		return errKeyWrong
	}
	return nil
}

// identify reads whom the call speaks for, once its key has been read. A token narrows the
// key as playerHeader does, so that a back end may add its key to calls that it passes on.
func (c *caller) identify(headers metadata.MD, tokens *player.Tokens) error {
	bearer, actsAs := headers["authorization"], headers[playerHeader]
	switch {
	case len(actsAs) > 0 && !c.HasKey:
		return refusal.New(parlorv1.Error_API_KEY_INVALID, `%q needs the server's API key beside it; a player sends their token instead`, playerHeader)
	case len(actsAs) > 1 || len(actsAs) == 1 && len(bearer) > 0:
		return refusal.Invalid(playerHeader, "a call speaks for one seat or player; send it once, and no token beside it")
	case len(actsAs) == 1:
		c.Player.ID = strings.TrimSpace(actsAs[0])
		return player.CheckID(playerHeader, c.Player.ID)
	case len(bearer) == 0:
		c.Operator = c.HasKey
		return nil
	}

	// An empty token, as from an unset shell variable, must not pass for a spectator.
	words := strings.Fields(bearer[0])
	if len(bearer) > 1 || len(words) != 2 || !strings.EqualFold(words[0], "Bearer") {
		return refusal.New(parlorv1.Error_TOKEN_INVALID, `send one token, as "authorization: Bearer TOKEN"`)
	}
	var err error
	c.Caller, c.expiry, err = holderOf(words[1], tokens)
	return err
}

// holderOf returns whom a token speaks for, and until when. A seat's token does not expire,
// and only the referee can check it.
func holderOf(token string, tokens *player.Tokens) (session.Caller, time.Time, error) {
	if !player.IsToken(token) {
		return session.Caller{Token: token}, time.Time{}, nil
	}
	grant, err := tokens.Verify(token)
	return session.Caller{Player: grant.Player}, grant.Expiry, err
}
