package session

import (
	"context"
	"errors"
	"slices"
	"time"

	"go.uber.org/zap"

	"github.com/parlor-games/parlor/internal/panics"
	"github.com/parlor-games/parlor/service/internal/store"
)

// A session whose game fails is kept, so that a server with a mended game can go on with
// it. It has FailingTag until its next step.

// These bound the wait before failed work is tried again.
const (
	minBackoff = 5 * time.Second
	maxBackoff = 5 * time.Minute
)

func isFailing(stored *store.Record) bool { return slices.Contains(stored.Tags, FailingTag) }

// attempt runs work on a session when there is no caller to report an error to.
func (r *Referee) attempt(ctx context.Context, id string, work func() error) {
	if err := panics.Catch(work); isFault(ctx, err) && !errors.Is(err, errNoSession) {
		r.options.Log.Error("a session is stuck, and will be tried again", zap.String("session", id), zap.Error(err))
		r.markFailing(ctx, id)
	}
}

// isFault reports whether an error may be the game's fault. A lost race is none, since the
// step that won has set a new wake-up. Nor is an outage, which the scheduler logs.
func isFault(ctx context.Context, err error) bool {
	return err != nil && ctx.Err() == nil && !errors.Is(err, store.ErrConflict) && !errors.Is(err, store.ErrUnavailable)
}

// markFailing tags a session, and puts off its work that is due. Each wait is as long as the
// work is overdue, so the waits double with no count to keep.
func (r *Referee) markFailing(ctx context.Context, id string) {
	b, err := r.loadBare(ctx, id)
	if err != nil {
		return // the session's wake-up comes round again
	}
	now, times := time.Now(), []int64{b.record.Deadline, b.record.BotTime, b.record.ExpireTime}
	for i, micros := range times {
		if due(micros, now) {
			times[i] = now.Add(min(max(now.Sub(time.UnixMicro(micros)), minBackoff), maxBackoff)).UnixMicro()
		}
	}
	if b.stored.WakeTime = earliest(times...); !isFailing(&b.stored) {
		b.stored.Tags = append(b.stored.Tags, FailingTag)
	}
	_ = r.reindex(ctx, b.stored) // the next failure tries again
}
