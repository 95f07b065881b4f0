package limits

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	"go.uber.org/zap"
)

func newLimits() *Limits {
	return New(Options{Log: zap.NewNop(), RateLimit: 100, MaxStreams: 10, MaxStreamsPerClient: 1})
}

var errKeyWrong = errors.New("the guess was answered, and is wrong")

func (l *Limits) tryKeyFrom(address int, conn *Connection, key string) error {
	if err := l.TryKey(callerAt(address).Address, conn, sha256.Sum256([]byte(key)), key == "sesame"); err != nil || key == "sesame" {
		return err
	}
	return errKeyWrong
}

func TestGuesserLearnsOfTenKeysAMinute(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l, learned := newLimits(), 0
		for n := range 10 * minSweep {
			if errors.Is(l.tryKeyFrom(0, nil, fmt.Sprint(n)), errKeyWrong) {
				learned++
			}
			// Other addresses come and go, which must not make us forget the guesser.
			if err := l.tryKeyFrom(n+1, nil, "sesame"); err != nil {
				t.Fatal(err)
			}
			time.Sleep(61 * time.Second / (10 * minSweep))
		}
		if learned != guessBurst+10 {
			t.Errorf("%d guesses were answered in a minute", learned)
		}
		if err := l.tryKeyFrom(0, nil, "sesame"); err == nil {
			t.Error("the right guess stands out among the refused ones")
		}
		time.Sleep(guessInterval)
		if err := l.tryKeyFrom(0, nil, "sesame"); err != nil {
			t.Errorf("after the wait: %v", err)
		}
	})
}

func TestGuesserCannotRideOnABackEndsConnection(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := newLimits()
		shared := &Connection{holder: l.openConnection(callerAt(0).Address)}
		if err := l.tryKeyFrom(0, shared, "sesame"); err != nil {
			t.Fatal(err)
		}
		for n := range guessBurst {
			_ = l.tryKeyFrom(0, shared, fmt.Sprint(n))
		}
		if err := l.tryKeyFrom(0, shared, "sesame"); err == nil {
			t.Error("the connection still tells a right guess from a wrong one")
		}
	})
}

func TestAddressIsABackEndsUntilAnHourAfterItsLastKeyedConnection(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := newLimits()
		room := func() (n int) {
			for {
				holder := l.openConnection(callerAt(0).Address)
				if holder == nil {
					return n
				}
				defer l.closeConnection(&Connection{holder: holder})
				n++
			}
		}
		conn := &Connection{holder: l.openConnection(callerAt(0).Address)}
		got := []int{room()}
		if err := l.tryKeyFrom(0, conn, "sesame"); err != nil {
			t.Fatal(err)
		}
		time.Sleep(2 * backEndMemory)
		got = append(got, room())
		l.closeConnection(conn)
		got = append(got, room())
		time.Sleep(backEndMemory)
		if got := fmt.Sprint(append(got, room())); got != "[1 19 20 2]" {
			t.Errorf("the room for connections before, with, just after and long after the key was %s", got)
		}
	})
}
