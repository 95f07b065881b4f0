package rpc

import (
	"errors"
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"go.uber.org/zap"
	"google.golang.org/grpc/metadata"
)

func apiWithKey(t *testing.T) *API {
	api, err := New(Options{
		Log: zap.NewNop(), Metrics: prometheus.NewRegistry(),
		APIKey: "sesame", RateLimit: 100, MaxStreams: 10, MaxStreamsPerClient: 1,
	})
	if err != nil {
		t.Fatal(err)
	}
	return api
}

func (a *API) tryKeyFrom(address int, conn *connection, key string) error {
	return a.readKey(callerAt(address), conn, metadata.Pairs("x-api-key", key))
}

func TestGuesserLearnsOfTenKeysAMinute(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		api, learned := apiWithKey(t), 0
		for n := range 10 * minSweep {
			if errors.Is(api.tryKeyFrom(0, nil, fmt.Sprint(n)), errKeyWrong) {
				learned++
			}
			// Other addresses come and go, which must not make us forget the guesser.
			if err := api.tryKeyFrom(n+1, nil, "sesame"); err != nil {
				t.Fatal(err)
			}
			time.Sleep(61 * time.Second / (10 * minSweep))
		}
		if learned != guessBurst+10 {
			t.Errorf("%d guesses were answered in a minute", learned)
		}
		if err := api.tryKeyFrom(0, nil, "sesame"); err == nil {
			t.Error("the right guess stands out among the refused ones")
		}
		time.Sleep(guessInterval)
		if err := api.tryKeyFrom(0, nil, "sesame"); err != nil {
			t.Errorf("after the wait: %v", err)
		}
	})
}

func TestGuesserCannotRideOnABackEndsConnection(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		api := apiWithKey(t)
		shared := &connection{holder: api.limits.openConnection(callerAt(0).address)}
		if err := api.tryKeyFrom(0, shared, "sesame"); err != nil {
			t.Fatal(err)
		}
		for n := range guessBurst {
			_ = api.tryKeyFrom(0, shared, fmt.Sprint(n))
		}
		if err := api.tryKeyFrom(0, shared, "sesame"); err == nil {
			t.Error("the connection still tells a right guess from a wrong one")
		}
	})
}

func TestAddressIsABackEndsUntilAnHourAfterItsLastKeyedConnection(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		api := apiWithKey(t)
		room := func() (n int) {
			for {
				holder := api.limits.openConnection(callerAt(0).address)
				if holder == nil {
					return n
				}
				defer api.limits.closeConnection(&connection{holder: holder})
				n++
			}
		}
		conn := &connection{holder: api.limits.openConnection(callerAt(0).address)}
		got := []int{room()}
		if err := api.tryKeyFrom(0, conn, "sesame"); err != nil {
			t.Fatal(err)
		}
		time.Sleep(2 * backEndMemory)
		got = append(got, room())
		api.limits.closeConnection(conn)
		got = append(got, room())
		time.Sleep(backEndMemory)
		if got := fmt.Sprint(append(got, room())); got != "[1 19 20 2]" {
			t.Errorf("the room for connections before, with, just after and long after the key was %s", got)
		}
	})
}
