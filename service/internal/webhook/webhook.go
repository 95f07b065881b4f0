// Package webhook pushes the whole feed to one address that the operator names.
package webhook

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
	"go.uber.org/zap"
	"golang.org/x/sync/errgroup"
	"google.golang.org/protobuf/encoding/protojson"

	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service/internal/query"
	"github.com/parlor-games/parlor/service/internal/session"
	"github.com/parlor-games/parlor/service/internal/store"
)

const (
	// parallelPosts is how many posts run at once. They are always for different sessions, so
	// each session's posts stay in order.
	parallelPosts = 8
	postTimeout   = 15 * time.Second
	minBackoff    = 250 * time.Millisecond
	maxBackoff    = time.Minute
)

// Receiver is where to post, and how to sign.
type Receiver struct {
	url    string
	signer *standardwebhooks.Webhook
	client *http.Client
}

// NewReceiver checks an address and a secret. Its errors quote neither.
func NewReceiver(address, secret string) (*Receiver, error) {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Scheme != "http" && parsed.Scheme != "https" || parsed.Host == "" {
		return nil, errors.New("the webhook's URL must look like https://example.com/parlor")
	}
	signer, err := standardwebhooks.NewWebhook(secret)
	if err != nil {
		return nil, errors.New("the webhook needs a secret in base64, with or without whsec_ before it; `openssl rand -base64 32` makes one")
	}
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.MaxIdleConnsPerHost = parallelPosts
	return &Receiver{address, signer, &http.Client{
		Transport:     transport,
		Timeout:       postTimeout,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}, nil
}

func (r *Receiver) post(ctx context.Context, s *parlorv1.Session) error {
	data, err := protojson.MarshalOptions{EmitDefaultValues: true}.Marshal(s)
	if err != nil {
		return err
	}
	changed := s.UpdateTime
	if changed == nil {
		changed = s.CreateTime
	}
	body := fmt.Appendf(nil, `{"type":"session.changed","timestamp":%q,"data":{"session":%s}}`, changed.AsTime().Format(time.RFC3339Nano), data)
	id, now := fmt.Sprintf("%s_%d", s.Id, s.Version), time.Now()
	signature, err := r.signer.Sign(id, now, body)
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, r.url, bytes.NewReader(body))
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set(standardwebhooks.HeaderWebhookID, id)
	request.Header.Set(standardwebhooks.HeaderWebhookTimestamp, strconv.FormatInt(now.Unix(), 10))
	request.Header.Set(standardwebhooks.HeaderWebhookSignature, signature)

	response, err := r.client.Do(request)
	if err != nil {
		return errors.Unwrap(err) // without the URL, which may hold a secret
	}
	defer response.Body.Close()
	_, _ = io.CopyN(io.Discard, response.Body, 64<<10) // so that the connection can be used again
	if response.StatusCode/100 != 2 {
		return fmt.Errorf("the receiver answered %d; only 2xx counts as delivered, and redirects are not followed", response.StatusCode)
	}
	return nil
}

// Sender posts each session that changes. Of the senders of one store, one sends at a time.
type Sender struct {
	receiver *Receiver
	queries  *query.Queries
	lease    lease
	log      *zap.Logger
}

// New returns a sender. If it is the store's first, the feed starts now.
func New(ctx context.Context, receiver *Receiver, s store.Store, queries *query.Queries, log *zap.Logger) (*Sender, error) {
	sender := &Sender{receiver: receiver, queries: queries, lease: newLease(s), log: log}
	first, err := queries.FirstCursor(ctx)
	if err == nil {
		err = sender.lease.create(ctx, first)
	}
	return sender, err
}

// Run sends, whenever it is this sender's turn, until ctx ends.
func (s *Sender) Run(ctx context.Context) {
	defer s.receiver.client.CloseIdleConnections()
	for {
		err := s.lease.hold(ctx, s.send)
		// The health check logs an outage of the store.
		if err != nil && ctx.Err() == nil && !errors.Is(err, store.ErrConflict) && !errors.Is(err, store.ErrUnavailable) {
			s.log.Error("the webhook stopped, and will start again", zap.Error(err))
		}
		if !sleep(ctx, renewInterval) {
			return
		}
	}
}

// send delivers the feed from a cursor, and reports each cursor that it has delivered up to.
func (s *Sender) send(ctx context.Context, cursor string, delivered func(cursor string)) error {
	feed, err := s.queries.Watch(ctx, session.Caller{Operator: true}, &parlorv1.WatchSessionsRequest{Cursor: cursor, Views: true})
	if err != nil {
		return err
	}
	defer feed.Close()
	for {
		frame, err := feed.Next(ctx)
		if err != nil {
			return err
		}
		var posts errgroup.Group
		posts.SetLimit(parallelPosts)
		for _, changed := range frame.Sessions {
			posts.Go(func() error { return s.deliver(ctx, changed) })
		}
		if err := posts.Wait(); err != nil {
			return err
		}
		delivered(frame.Cursor)
		select {
		case <-feed.Ready():
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// deliver posts a session until the receiver takes it, or ctx ends.
func (s *Sender) deliver(ctx context.Context, changed *parlorv1.Session) error {
	for backoff := minBackoff; ctx.Err() == nil; backoff = min(2*backoff, maxBackoff) {
		err := s.receiver.post(ctx, changed)
		if err == nil {
			return nil
		}
		if ctx.Err() == nil {
			s.log.Warn("the webhook failed and will be retried", zap.String("session", changed.Id), zap.Duration("backoff", backoff), zap.Error(err))
			sleep(ctx, backoff)
		}
	}
	return ctx.Err()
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
