// Package webhook pushes the whole feed to one address that the operator names.
//
// The feed only says which sessions have changed. They wait in a backlog, which is stored with
// the feed's cursor, and each post reads its session anew. So a session that fails is retried
// at its newest version while the others go on, until it is delivered or deleted.
package webhook

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"go.uber.org/zap"

	"github.com/parlor-games/parlor/internal/panics"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service/internal/queries/query"
	"github.com/parlor-games/parlor/service/internal/referee/session"
	"github.com/parlor-games/parlor/service/internal/store"
)

var errDisabled = errors.New("the webhook is disabled, because its receiver answered 410 Gone; restart a server to resume it, and no change is lost")

// Sender posts each session that changes. Of the senders of one store, one sends at a time.
type Sender struct {
	receiver *Receiver
	queries  *query.Queries
	lease    *lease
	log      *zap.Logger
}

// New returns a sender. If it is the store's first, the feed starts now. If the webhook was
// disabled, it resumes.
func New(ctx context.Context, receiver *Receiver, s store.Store, queries *query.Queries, log *zap.Logger, metrics prometheus.Registerer) (*Sender, error) {
	sender := &Sender{receiver: receiver, queries: queries, lease: newLease(s), log: log}
	registerMetrics(metrics, sender.lease.latest.Load)
	first, err := queries.FirstCursor(ctx)
	if err == nil {
		err = sender.lease.enable(ctx, first)
	}
	return sender, err
}

// Run sends, whenever it is this sender's turn, until ctx ends.
func (s *Sender) Run(ctx context.Context) {
	defer s.receiver.client.CloseIdleConnections()
	for {
		switch err := s.lease.hold(ctx, s.send); {
		case errors.Is(err, errDisabled):
			s.log.Error(err.Error())
		case err == nil, ctx.Err() != nil, errors.Is(err, store.ErrConflict):
		case errors.Is(err, store.ErrUnavailable): // the health check logs an outage
		default:
			s.log.Error("the webhook stopped, and will start again", zap.Error(err))
		}
		if !sleep(ctx, renewInterval) {
			return
		}
	}
}

// send fills the backlog from the feed, and posts its sessions as they come due.
func (s *Sender) send(ctx context.Context, b *backlog) error {
	feed, err := s.queries.Watch(ctx, session.Caller{Operator: true}, &parlorv1.WatchSessionsRequest{Cursor: b.checkpoint().Cursor})
	if err != nil {
		return err
	}
	defer feed.Close()
	var posts sync.WaitGroup
	defer posts.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()

	finished := make(chan struct{}, 1)
	for ctx.Err() == nil {
		if b.disabled() {
			return errDisabled
		}
		var changed <-chan struct{}
		if !b.full() {
			frame, err := feed.Next(ctx)
			if err != nil {
				return err
			}
			b.add(frame)
			changed = feed.Ready()
		}
		id, wait := b.start()
		if id != "" {
			posts.Go(func() {
				s.deliver(ctx, b, id)
				select {
				case finished <- struct{}{}:
				default:
				}
			})
			continue
		}
		select {
		case <-changed:
		case <-finished:
		case <-time.After(min(wait, renewInterval)): // an idle feed is read too, or its lag would grow
		case <-ctx.Done():
		}
	}
	return ctx.Err()
}

// deliver posts a session's newest version once, and tells the backlog how that went.
func (s *Sender) deliver(ctx context.Context, b *backlog, id string) {
	var newest *parlorv1.Session
	// The webhook resumes where it was, so a panic that ended the process would do so at every start.
	err := panics.Catch(func() (err error) {
		if newest, err = s.queries.Newest(ctx, id); err != nil {
			return err
		}
		return s.receiver.post(ctx, newest)
	})
	if err == nil || errors.Is(err, store.ErrNotFound) {
		b.succeed(id, newest.GetVersion())
	} else if wait := b.fail(id, err); ctx.Err() == nil {
		s.log.Warn("the webhook failed and will be retried", zap.String("session", id), zap.Duration("backoff", wait), zap.Error(err))
	}
}

// sleep reports whether d passed before ctx ended.
func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-ctx.Done():
		return false
	}
}
