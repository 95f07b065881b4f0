package rpc

import (
	"context"
	"net/netip"
	"slices"
	"strings"

	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/peer"

	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service/internal/player"
	"github.com/parlor-games/parlor/service/internal/refusal"
	"github.com/parlor-games/parlor/service/internal/session"
)

// playerHeader has the API key act as a player.
const playerHeader = "x-parlor-player"

// caller is what a call's headers say of who makes it.
type caller struct {
	// address is what limits are counted by.
	address netip.Addr
	// hasKey is set if the call has the API key, even if it acts as a player.
	hasKey bool
	session.Caller
}

type callerKey struct{}

// callerOf returns the caller of a call whose headers have passed.
func callerOf(ctx context.Context) *caller { return ctx.Value(callerKey{}).(*caller) }

// identify reads whom the call speaks for, once its key has been read.
func (c *caller) identify(headers metadata.MD, tokens *player.Tokens) error {
	bearer, actsAs := headers["authorization"], headers[playerHeader]
	switch {
	case len(actsAs) > 0 && !c.hasKey:
		return refusal.New(parlorv1.Error_API_KEY_INVALID, `%q needs the server's API key beside it; a player sends their token instead`, playerHeader)
	case len(actsAs) > 1 || len(actsAs) == 1 && len(bearer) > 0:
		return refusal.Invalid(playerHeader, "a call speaks for one seat or player; send it once, and no token beside it")
	case len(actsAs) == 1:
		c.Player.ID = strings.TrimSpace(actsAs[0])
		return player.CheckID(playerHeader, c.Player.ID)
	}
	if c.Operator = c.hasKey; len(bearer) == 0 {
		return nil
	}

	// An empty token, as from an unset shell variable, must not pass for a spectator.
	words := strings.Fields(bearer[0])
	if len(bearer) > 1 || len(words) != 2 || !strings.EqualFold(words[0], "Bearer") {
		return refusal.New(parlorv1.Error_TOKEN_INVALID, `send one token, as "authorization: Bearer TOKEN"`)
	}
	holder, err := holderOf(words[1], tokens)
	c.Token, c.Player = holder.Token, holder.Player
	return err
}

// holderOf returns whom a token speaks for. Only the referee can check a seat's.
func holderOf(token string, tokens *player.Tokens) (session.Caller, error) {
	if !player.IsToken(token) {
		return session.Caller{Token: token}, nil
	}
	p, err := tokens.Verify(token)
	return session.Caller{Player: p}, err
}

// clientAddress follows X-Forwarded-For back from our peer for as long as each hop
// is a trusted proxy. Anything before that is the client's own claim.
func (a *API) clientAddress(ctx context.Context, headers metadata.MD) netip.Addr {
	var address netip.Addr
	if p, ok := peer.FromContext(ctx); ok {
		address = addressOf(p.Addr)
	}
	if trusted(a.options.TrustedProxies, address) {
		for _, hop := range slices.Backward(strings.Split(strings.Join(headers["x-forwarded-for"], ","), ",")) {
			earlier, ok := parseHop(strings.TrimSpace(hop))
			if !ok {
				break
			}
			if address = earlier; !trusted(a.options.TrustedProxies, address) {
				break
			}
		}
	}
	return network(address)
}

func parseHop(hop string) (netip.Addr, bool) {
	address, err := netip.ParseAddr(hop)
	if err != nil {
		withPort, _ := netip.ParseAddrPort(hop)
		address = withPort.Addr()
	}
	return address.Unmap(), address.IsValid()
}

func trusted(proxies []netip.Prefix, address netip.Addr) bool {
	return slices.ContainsFunc(proxies, func(proxy netip.Prefix) bool { return proxy.Contains(address) })
}

// network counts an IPv6 address as its /64, since one subscriber has all of that.
func network(address netip.Addr) netip.Addr {
	if !address.Is6() {
		return address
	}
	return netip.PrefixFrom(address, 64).Masked().Addr()
}
