package scheduler

import (
	"testing"
	"testing/synctest"
	"time"
)

func TestSlowMoveExcusesOnlyItsOwnSession(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		u := NewUptime(nil)
		go u.Run(t.Context())
		start := time.Now()
		defer u.Arrive("slow").Done()
		time.Sleep(10 * time.Second)

		for id, want := range map[string]bool{"slow": true, "other": false} {
			got, err := u.Interrupted(t.Context(), Turn{Session: id, Start: start, Deadline: time.Now()})
			if got != want || err != nil {
				t.Errorf("session %q is excused: %v, %v; want %v", id, got, err, want)
			}
		}
	})
}

func TestSlowMoveThatEndsSoonExcusesNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		u := NewUptime(nil)
		go u.Run(t.Context())
		start := time.Now()
		time.AfterFunc(3*time.Second, u.Arrive("slow").Done)
		time.Sleep(2 * time.Second)

		excused, err := u.Interrupted(t.Context(), Turn{Session: "slow", Start: start, Deadline: time.Now()})
		if excused || err != nil || time.Since(start) < 3*time.Second {
			t.Errorf("got %v, %v after %v; want no excuse, once the move is done", excused, err, time.Since(start))
		}
	})
}
