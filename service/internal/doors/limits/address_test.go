package limits

import (
	"net"
	"net/netip"
	"testing"

	"google.golang.org/grpc/peer"
)

func FuzzClientCannotForgeItsAddress(f *testing.F) {
	for _, forged := range []string{"", "10.0.0.2", "198.51.100.1, [::1]:80", `"`, "fe80::1%a,"} {
		f.Add(forged)
	}
	const client = "203.0.113.9"
	l := New(Options{TrustedProxies: []netip.Prefix{netip.MustParsePrefix("10.0.0.0/8")}})
	f.Fuzz(func(t *testing.T, forged string) {
		for _, c := range []struct {
			from   string
			header []string
		}{
			{client, []string{forged}},
			{"10.0.0.1", []string{forged + ", " + client}},
			{"10.0.0.1", []string{forged, client + ":80, 10.0.0.2"}},
		} {
			ctx := peer.NewContext(t.Context(), &peer.Peer{Addr: &net.TCPAddr{IP: net.ParseIP(c.from)}})
			if got := l.Address(ctx, c.header); got.String() != client {
				t.Fatalf("%q from %s counts as %v", c.header, c.from, got)
			}
		}
	})
}
