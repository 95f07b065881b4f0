package query

import (
	"context"
	"encoding/base64"
	"errors"
	"strings"

	"google.golang.org/protobuf/proto"

	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service/internal/base/refusal"
	"github.com/parlor-games/parlor/service/internal/referee/session"
	"github.com/parlor-games/parlor/service/internal/store"
)

const (
	// maxFrameBytes bounds a frame as protobuf. JSON is several times larger, and must stay within 1 MiB.
	maxFrameBytes = 96 << 10
	// listingPrefix marks a cursor from before the unfinished sessions have all been sent.
	listingPrefix = "start."
)

var errCursor = refusal.Invalid("cursor", "is not one that a feed gave; pass the cursor of the last frame, or none")

// Feed is one reader of the changes of sessions. It is not safe for concurrent use.
//
// It has up to three stages. Without a cursor it lists the unfinished sessions. Then it
// catches up from the store. Then it subscribes to the hub, until it falls too far
// behind and has to catch up again.
type Feed struct {
	queries      *Queries
	subscription subscription
	views        bool

	// listing is set during the first stage, and listed is how far that has got.
	listing bool
	listed  store.Position
	// cursor is how far the changes have been read.
	cursor store.Cursor
	// caughtUp is set if the last read left nothing more to read.
	caughtUp bool

	// unsent are changes that were read but not sent yet. Until they all are, frames carry the
	// older cursor in resume.
	unsent []*change
	resume string
}

// Watch returns a feed, which the caller must close.
func (q *Queries) Watch(ctx context.Context, caller session.Caller, request *parlorv1.WatchSessionsRequest) (*Feed, error) {
	filter, err := q.readFilter(caller, request.Game, request.PlayerId, request.Label)
	if err != nil {
		return nil, err
	}
	f := &Feed{queries: q, subscription: subscription{filter: &filter, ready: make(chan struct{}, 1)}, views: request.Views}
	if f.resume = strings.TrimSpace(request.Cursor); f.resume == "" {
		if f.resume, err = q.FirstCursor(ctx); err != nil {
			return nil, err
		}
	}
	var encoded string
	encoded, f.listing = strings.CutPrefix(f.resume, listingPrefix)
	if f.cursor, err = base64.RawURLEncoding.DecodeString(encoded); err != nil || len(f.cursor) == 0 {
		return nil, errCursor
	}
	if err := q.hub.join(ctx); err != nil {
		return nil, err
	}
	return f, nil
}

// FirstCursor returns the cursor of a feed that starts now, with the unfinished sessions.
func (q *Queries) FirstCursor(ctx context.Context) (string, error) {
	now, err := q.store.Now(ctx)
	return listingPrefix + base64.RawURLEncoding.EncodeToString(now), err
}

// Newest returns a session as a spectator's feed with views would send it now. It fails with
// [store.ErrNotFound] if the session has been deleted, or has left the feed.
func (q *Queries) Newest(ctx context.Context, id string) (*parlorv1.Session, error) {
	record, err := q.store.Load(ctx, id)
	if err != nil {
		return nil, err
	}
	if !record.InFeed() {
		return nil, store.ErrNotFound
	}
	return q.show(&change{record: record}, session.Caller{}, true), nil
}

// Close releases the feed.
func (f *Feed) Close() { f.queries.hub.leave(&f.subscription) }

// Ready is signalled when [Feed.Next] may have more than an empty frame.
func (f *Feed) Ready() <-chan struct{} { return f.subscription.ready }

// Next returns the next frame at once, after bounded work. It may have no sessions.
// It fails if the store cannot be read, and the feed is then over.
func (f *Feed) Next(ctx context.Context) (*parlorv1.WatchSessionsResponse, error) {
	// More changes may have come while an earlier read was being sent, so only a fresh read
	// can report CaughtUp.
	fresh := len(f.unsent) == 0
	if fresh {
		if err := f.read(ctx); err != nil {
			return nil, err
		}
	}

	frame := new(parlorv1.WatchSessionsResponse)
	for size := 0; len(f.unsent) > 0 && size < maxFrameBytes; f.unsent = f.unsent[1:] {
		shown := f.queries.show(f.unsent[0], f.subscription.filter.caller, f.views)
		frame.Sessions, size = append(frame.Sessions, shown), size+proto.Size(shown)
	}
	if len(f.unsent) == 0 {
		f.unsent, frame.CaughtUp = nil, f.caughtUp && fresh
		if !f.listing {
			f.resume = base64.RawURLEncoding.EncodeToString(f.cursor)
		}
	}
	if frame.Cursor = f.resume; !frame.CaughtUp {
		signal(f.subscription.ready)
	}
	return frame, nil
}

// read fills unsent from the stage that the feed is at.
func (f *Feed) read(ctx context.Context) error {
	hub := f.queries.hub
	if f.listing {
		records, err := f.queries.scan(ctx, f.subscription.filter, unfinished, f.listed, changesPerRead)
		if err != nil {
			return err
		}
		if f.listing = len(records) == changesPerRead; f.listing {
			f.listed = positionOf(&records[len(records)-1])
		}
		f.keepMatching(records)
		return nil
	}
	if changes, cursor, subscribed, err := hub.take(&f.subscription); err != nil {
		return err
	} else if subscribed {
		f.unsent, f.cursor = changes, cursor
		return nil
	}
	page, err := hub.catchUp(ctx, &f.subscription, f.cursor)
	if errors.Is(err, store.ErrBadCursor) {
		return errCursor
	} else if err != nil {
		return err
	}
	f.cursor, f.caughtUp = page.Next, page.CaughtUp
	f.keepMatching(page.Records)
	return nil
}

func (f *Feed) keepMatching(records []store.Record) {
	for _, record := range records {
		if record.InFeed() && f.subscription.filter.matches(&record) {
			f.unsent = append(f.unsent, &change{record: record})
		}
	}
}
