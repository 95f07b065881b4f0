package webhook

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/parlor-games/parlor/service/internal/store"
)

const (
	valueName = "webhook"
	// leaseTime is how long the webhook pauses when its sender dies.
	leaseTime = 5 * time.Second
	// renewInterval is also how much delivered work a crash can cause to be sent again.
	renewInterval = time.Second
)

// progress is the stored value: who holds the lease, and how far the feed has been delivered.
type progress struct {
	Holder string    `json:"holder,omitempty"`
	Until  time.Time `json:"until,omitzero"`
	Cursor string    `json:"cursor"`
}

func (p progress) encode() []byte {
	data, _ := json.Marshal(p) // strings and a time of today always encode
	return data
}

// lease elects the one replica that sends the webhook.
type lease struct {
	store  store.Store
	holder string
}

func newLease(s store.Store) lease { return lease{s, rand.Text()} }

// create stores the first cursor, unless there is one.
func (l lease) create(ctx context.Context, cursor string) error {
	if err := l.store.Swap(ctx, valueName, nil, progress{Cursor: cursor}.encode()); !errors.Is(err, store.ErrConflict) {
		return err
	}
	return nil
}

// hold runs send for as long as the lease can be renewed, and stores its progress with
// each renewal. It returns at once if another sender has the lease.
func (l lease) hold(ctx context.Context, send func(ctx context.Context, cursor string, delivered func(string)) error) error {
	stored, err := l.store.Value(ctx, valueName)
	if err != nil {
		return err
	}
	var last progress
	if err := json.Unmarshal(stored, &last); err != nil {
		return fmt.Errorf("decode the webhook's cursor: %w", err)
	}
	if last.Holder != l.holder && time.Now().Before(last.Until) {
		return nil
	}

	var cursor atomic.Pointer[string]
	cursor.Store(&last.Cursor)
	renew := func(ctx context.Context, until time.Time) error {
		next := progress{l.holder, until, *cursor.Load()}.encode()
		err := l.store.Swap(ctx, valueName, stored, next)
		if err == nil {
			stored = next
		}
		return err
	}
	if err := renew(ctx, time.Now().Add(leaseTime)); err != nil {
		return err
	}

	sending, stop := context.WithCancelCause(ctx)
	done := make(chan struct{})
	go func() {
		defer close(done)
		stop(send(sending, last.Cursor, func(delivered string) { cursor.Store(&delivered) }))
	}()
	// Stopping must not cancel a write, or we could not tell what is stored.
	writing := context.WithoutCancel(ctx)
	for sleep(sending, renewInterval) {
		if err := renew(writing, time.Now().Add(leaseTime)); err != nil {
			stop(err)
		}
	}
	<-done
	_ = renew(writing, time.Time{}) // releases the lease; if that fails, it expires
	return context.Cause(sending)
}
