package adapter

import (
	"errors"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/parlor-games/parlor/engines"
)

func TestCallsThatCannotRunSoonAreRefusedAsBusy(t *testing.T) {
	for name, keyOf := range map[string]func(int) input{
		"equal calls":     func(int) input { return input{} },
		"different calls": func(i int) input { return input{seat: i} },
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				g, start := newGuard(), time.Now()
				var calls sync.WaitGroup
				for i := range 20 * maxRunning {
					calls.Go(func() {
						_, err := guarded(g, keyOf(i), func(func()) (int, error) { time.Sleep(time.Second); return 0, nil })
						if err != nil && !errors.Is(err, engines.ErrBusy) {
							t.Errorf("call %d: %v; want it served or busy", i, err)
						}
					})
				}
				calls.Wait()
				if waited := time.Since(start); waited > 2*timeLimit {
					t.Errorf("the last call ended after %v", waited)
				}
			})
		})
	}
}
