package adapter

import (
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/internal/panics"
)

const (
	// timeLimit is how long a game's code may run without returning.
	timeLimit = 5 * time.Second
	// maxRunning bounds the goroutines of one guard, those that hang included.
	maxRunning = 32
)

var (
	errHangs  = fmt.Errorf("its code has not returned after %v", timeLimit)
	errFull   = fmt.Errorf("%w: too many calls of its code have not returned; if they hang, fix that and restart the server", engines.ErrBusy)
	errQueued = fmt.Errorf("%w: too many equal calls wait for their turn", engines.ErrBusy)
)

// guard runs a game's own code, and turns a panic or a hang into an error.
//
// Go cannot stop a goroutine, so one that hangs is leaked. The code is deterministic, so a
// call with the same input would hang too. Such calls therefore run one at a time, and
// however often one is retried, it leaks only one goroutine.
type guard struct {
	slots chan struct{}
	// running has a *call for each input being processed.
	running sync.Map
}

func newGuard() *guard { return &guard{slots: make(chan struct{}, maxRunning)} }

// input is all that the result of a call depends on.
type input struct {
	method     string
	seat       int
	move, data string
	chance     engines.Chance
	seed       uint64
}

type call struct {
	start time.Time
	// progress is the time from start to the last sign of life.
	progress atomic.Int64
	// done is closed once err is set.
	done chan struct{}
	err  error
}

// alive gives the call another timeLimit from now.
func (c *call) alive() { c.progress.Store(int64(time.Since(c.start))) }

// wait reports whether the call has ended, or false once it is overdue.
func (c *call) wait() bool {
	for {
		left := time.Duration(c.progress.Load()) + timeLimit - time.Since(c.start)
		select {
		case <-c.done:
			return true
		case <-time.After(left):
			if left <= 0 {
				return false
			}
		}
	}
}

// guarded runs work, whose result must depend only on key. Work that calls the game many
// times calls alive in between, to reset the time limit.
func guarded[T any](g *guard, key input, work func(alive func()) (T, error)) (result T, err error) {
	c := &call{start: time.Now(), done: make(chan struct{})}
	for {
		earlier, taken := g.running.LoadOrStore(key, c)
		if !taken {
			break
		}
		if !earlier.(*call).wait() {
			return result, errHangs
		}
		if time.Since(c.start) > timeLimit {
			return result, errQueued
		}
		c.alive()
	}
	finish := func() {
		g.running.Delete(key)
		close(c.done)
	}
	select {
	case g.slots <- struct{}{}:
	case <-time.After(timeLimit):
		finish()
		return result, errFull
	}

	c.alive()
	var value T
	go func() {
		c.err = errors.New("its code ended the goroutine") // unless work returns or panics
		defer func() {
			<-g.slots
			finish()
		}()
		c.err = panics.Catch(func() (err error) {
			value, err = work(c.alive)
			return err
		})
	}()
	if !c.wait() {
		return result, errHangs
	}
	return value, c.err
}
