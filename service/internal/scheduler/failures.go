package scheduler

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"sync"
	"time"

	"go.uber.org/zap"

	"github.com/parlor-games/parlor/service/internal/store"
)

const (
	// maxFailures is how often in a row a session's wake-up may fail before its game is called off.
	maxFailures = 5
	// maxBackoff spaces the tries of a session that cannot even be called off.
	maxBackoff = time.Hour
)

// failures remembers the sessions whose wake-ups are failing on this server.
type failures struct {
	mu   sync.Mutex
	byID map[string]*failure
}

type failure struct {
	count     int
	retryTime time.Time
	// forget removes the entry of a session that another replica has dealt with.
	forget *time.Timer
}

// add counts a failure, and doubles the wait before the next try.
func (fs *failures) add(id string) (count int, backoff time.Duration) {
	fs.mu.Lock()
	defer fs.mu.Unlock()
	f := fs.byID[id]
	if f == nil {
		f = &failure{forget: time.AfterFunc(maxBackoff, func() { fs.clear(id) })}
		fs.byID[id] = f
	}
	backoff = min(Lease/2<<min(f.count, 16), maxBackoff)
	f.count, f.retryTime = f.count+1, time.Now().Add(backoff)
	f.forget.Reset(backoff + maxBackoff)
	return f.count, backoff
}

func (fs *failures) clear(id string) {
	fs.mu.Lock()
	defer fs.mu.Unlock()
	if f := fs.byID[id]; f != nil {
		f.forget.Stop()
		delete(fs.byID, id)
	}
}

func (fs *failures) backingOff(id string) bool {
	fs.mu.Lock()
	defer fs.mu.Unlock()
	f := fs.byID[id]
	return f != nil && time.Now().Before(f.retryTime)
}

// Do runs work on a session when there is no caller to report an error to. Failed work is
// retried at the session's next wake-up, with exponential backoff.
func (s *Scheduler) Do(ctx context.Context, id string, work func() error) {
	err := catchPanic(work)
	// An outage is no fault of the session's, and the scheduler logs it.
	if err == nil || ctx.Err() != nil || errors.Is(err, store.ErrUnavailable) {
		return
	}
	count, backoff := s.failures.add(id)
	if count >= maxFailures && catchPanic(func() error { return s.work.GiveUp(ctx, id) }) == nil {
		s.log.Error("a game was called off, because its wake-up kept failing", zap.String("session", id), zap.Error(err))
		return
	}
	s.log.Error("a wake-up failed and will be retried", zap.String("session", id), zap.Duration("backoff", backoff), zap.Error(err))
}

func catchPanic(work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	return work()
}
