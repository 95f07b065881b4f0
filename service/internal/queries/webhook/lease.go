package webhook

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/parlor-games/parlor/internal/panics"
	"github.com/parlor-games/parlor/service/internal/store"
)

const (
	leaseName = "webhook"
	// backlogName is a value of its own, because it is larger and is written only when it changes.
	backlogName = "webhook-backlog"
	// leaseTime is how long the webhook pauses when its sender dies.
	leaseTime = 5 * time.Second
	// renewInterval is also how much delivered work a crash can cause to be sent again.
	renewInterval = time.Second
)

// progress is how far the feed has been read, and what the receiver has asked for.
type progress struct {
	Cursor string `json:"cursor"`
	// CaughtUp is when the feed was last read to its end.
	CaughtUp time.Time `json:"caughtUp,omitzero"`
	// PausedUntil comes from a Retry-After, and Disabled from a 410.
	PausedUntil time.Time `json:"pausedUntil,omitzero"`
	Disabled    bool      `json:"disabled,omitempty"`
}

// checkpoint is what one sender leaves to the next. Each change before the cursor has
// been delivered, or its session is among the sessions.
type checkpoint struct {
	progress
	sessions []string
}

type storedLease struct {
	Holder string    `json:"holder,omitempty"`
	Until  time.Time `json:"until,omitzero"`
	progress
}

type storedBacklog struct {
	// Holder makes each new sender change the value, so that its predecessor's writes fail.
	Holder   string   `json:"holder"`
	Sessions []string `json:"sessions"`
}

// value is one of the store's values, as JSON. It is written only if nobody else has
// written it since it was read.
type value[T any] struct {
	store store.Store
	name  string
	last  []byte
}

func (v *value[T]) read(ctx context.Context) (decoded T, err error) {
	if v.last, err = v.store.Value(ctx, v.name); err != nil || v.last == nil {
		return decoded, err
	}
	if err := json.Unmarshal(v.last, &decoded); err != nil {
		return decoded, fmt.Errorf("decode the stored value %q: %w", v.name, err)
	}
	return decoded, nil
}

func (v *value[T]) write(ctx context.Context, next T) error {
	data, err := json.Marshal(next)
	if err != nil || bytes.Equal(data, v.last) {
		return err
	}
	if err = v.store.Swap(ctx, v.name, v.last, data); err == nil {
		v.last = data
	}
	return err
}

// lease elects the one replica that sends the webhook, and stores its checkpoints.
type lease struct {
	holder  string
	value   value[storedLease]
	backlog value[storedBacklog]
	// latest is the last checkpoint that this replica read or wrote, for the metrics.
	latest atomic.Pointer[checkpoint]
}

func newLease(s store.Store) *lease {
	l := &lease{
		holder:  rand.Text(),
		value:   value[storedLease]{store: s, name: leaseName},
		backlog: value[storedBacklog]{store: s, name: backlogName},
	}
	l.latest.Store(new(checkpoint))
	return l
}

// enable stores the first cursor, unless there is one, and undoes a 410.
func (l *lease) enable(ctx context.Context, firstCursor string) error {
	stored, err := l.value.read(ctx)
	if err != nil || stored.Cursor != "" && !stored.Disabled {
		return err
	}
	if stored.Disabled = false; stored.Cursor == "" {
		stored.Cursor = firstCursor
	}
	if err := l.value.write(ctx, stored); !errors.Is(err, store.ErrConflict) {
		return err
	}
	return nil // another replica was quicker
}

// hold runs send for as long as the lease can be renewed, and stores a checkpoint with each
// renewal. It returns at once if another sender has the lease, or the webhook is disabled.
func (l *lease) hold(ctx context.Context, send func(context.Context, *backlog) error) error {
	stored, err := l.value.read(ctx)
	if err != nil {
		return err
	}
	waiting, err := l.backlog.read(ctx)
	if err != nil {
		return err
	}
	if stored.CaughtUp.IsZero() {
		stored.CaughtUp = time.Now()
	}
	last := checkpoint{stored.progress, waiting.Sessions}
	l.latest.Store(&last)
	if stored.Disabled || stored.Holder != l.holder && time.Now().Before(stored.Until) {
		return nil
	}
	b := newBacklog(last)
	if err := l.renew(ctx, b.checkpoint(), time.Now().Add(leaseTime)); err != nil {
		return err
	}

	sending, stop := context.WithCancelCause(ctx)
	done := make(chan struct{})
	go func() {
		defer close(done)
		stop(panics.Catch(func() error { return send(sending, b) }))
	}()
	// Stopping must not cancel a write, or we could not tell what is stored.
	writing := context.WithoutCancel(ctx)
	for sleep(sending, renewInterval) {
		if err := l.renew(writing, b.checkpoint(), time.Now().Add(leaseTime)); err != nil {
			stop(err)
		}
	}
	<-done
	_ = l.renew(writing, b.checkpoint(), time.Time{}) // releases the lease; if that fails, it expires
	return context.Cause(sending)
}

// renew writes the sessions before the cursor that has passed them, so that a crash
// between the two writes loses nothing.
func (l *lease) renew(ctx context.Context, c checkpoint, until time.Time) error {
	if err := l.backlog.write(ctx, storedBacklog{l.holder, c.sessions}); err != nil {
		return err
	}
	if err := l.value.write(ctx, storedLease{l.holder, until, c.progress}); err != nil {
		return err
	}
	l.latest.Store(&c)
	return nil
}
