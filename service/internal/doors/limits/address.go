package limits

import (
	"context"
	"net/netip"
	"slices"
	"strings"

	"google.golang.org/grpc/peer"
)

// Address returns the address that a call's limits are counted by. It follows
// X-Forwarded-For back from our peer for as long as each hop is a trusted proxy. Any
// earlier entry could be forged by the client.
func (l *Limits) Address(ctx context.Context, forwardedFor []string) netip.Addr {
	var address netip.Addr
	if p, ok := peer.FromContext(ctx); ok {
		address = addressOf(p.Addr)
	}
	if trusted(l.options.TrustedProxies, address) {
		for _, hop := range slices.Backward(strings.Split(strings.Join(forwardedFor, ","), ",")) {
			earlier, ok := parseHop(strings.TrimSpace(hop))
			if !ok {
				break
			}
			if address = earlier; !trusted(l.options.TrustedProxies, address) {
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
