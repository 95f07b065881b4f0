package limits

import (
	"net/netip"
	"testing"
	"testing/synctest"
	"time"
)

func callerAt(n int) Client {
	return Client{Address: netip.AddrFrom4([4]byte{127, byte(n >> 16), byte(n >> 8), byte(n)})}
}

func TestIdleAddressesAreForgottenAndBusyOnesAreNot(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := New(Options{RateLimit: 100, MaxStreams: 10, MaxStreamsPerClient: 1})
		if _, err := l.OpenStream(callerAt(0)); err != nil {
			t.Fatal(err)
		}
		for n := range 10 * minSweep {
			if err := l.Spend(callerAt(n), 1); err != nil {
				t.Fatal(err)
			}
			time.Sleep(time.Millisecond)
		}
		if len(l.clients) > minSweep {
			t.Errorf("%d addresses are remembered", len(l.clients))
		}
		if _, err := l.OpenStream(callerAt(0)); err == nil {
			t.Error("the address with an open stream was forgotten")
		}
	})
}
