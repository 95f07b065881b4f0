package postgres

import (
	"testing"

	"go.uber.org/zap"
)

func pulses(t *testing.T, url string) {
	ctx, s := t.Context(), open(t, url)
	must(t, s.Swap(ctx, "pulses", nil, []byte("no pulse")))
	other, err := Open(ctx, url, zap.NewNop())
	must(t, err)
	for _, pulse := range []string{"old", "new"} {
		_, err = other.ExchangePulses(ctx, []byte(pulse))
		must(t, err)
	}
	want := func(connected bool) {
		t.Helper()
		got, err := s.ExchangePulses(ctx, []byte("own"))
		if must(t, err); len(got) != 1 || string(got[0].Data) != "new" || got[0].Connected != connected {
			t.Fatalf("got %v; want only the other's newest pulse, with Connected %v", got, connected)
		}
	}
	want(true)

	must(t, other.Close())
	await(t, url, `SELECT NOT EXISTS (SELECT FROM pg_locks WHERE locktype = 'advisory' AND objid::int = $1)`, other.serverID)
	want(false)
}
