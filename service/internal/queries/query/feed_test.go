package query

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"go.uber.org/zap"
	"google.golang.org/protobuf/proto"

	"github.com/parlor-games/parlor/engines/catalog"
	pb "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service/internal/referee/library"
	"github.com/parlor-games/parlor/service/internal/referee/session"
	"github.com/parlor-games/parlor/service/internal/store/pebble"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// readAll reads a feed until it has caught up, and returns the ids that came.
func readAll(t *testing.T, feed *Feed) map[string]bool {
	ids := make(map[string]bool)
	for {
		frame := must(feed.Next(t.Context()))
		size := 0
		for _, s := range frame.Sessions {
			if size >= maxFrameBytes {
				t.Errorf("a frame goes on after %d bytes of sessions", size)
			}
			ids[s.Id], size = true, size+proto.Size(s)
		}
		if frame.CaughtUp {
			return ids
		}
	}
}

func TestFeedThatFallsBehindHoldsNothingAndMissesNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store := must(pebble.OpenMemory(zap.NewNop()))
		defer store.Close()
		var q *Queries
		referee := session.New(session.Options{Library: library.New(catalog.Games(), store, nil), Store: store, MaxSteps: 9, FeedChanged: func() { q.Notify() }})
		q = must(New(store, referee, []byte("secret"), zap.NewNop()))
		ctx, stop := context.WithCancel(t.Context())
		defer time.Sleep(pollInterval) // lets Run end
		defer stop()
		go q.Run(ctx)

		watch := func(request *pb.WatchSessionsRequest) *Feed {
			feed := must(q.Watch(ctx, session.Caller{}, request))
			t.Cleanup(feed.Close)
			return feed
		}
		create := func(sessions int) {
			for range sessions {
				must(referee.Create(ctx, session.Caller{}, &pb.CreateSessionRequest{Game: "minesweeper", Listed: true}))
			}
			time.Sleep(2 * pollInterval)
			synctest.Wait()
		}
		slow, other := watch(&pb.WatchSessionsRequest{Views: true}), watch(&pb.WatchSessionsRequest{Game: "memory"})
		readAll(t, slow)
		readAll(t, other)
		for _, sessions := range []int{maxPending + 1, 3} {
			create(sessions)
			if dropped := slow.subscription.pending == nil; dropped != (sessions > maxPending) {
				t.Errorf("%d sessions behind, dropped is %v", sessions, dropped)
			}
			if got := len(readAll(t, slow)); got != sessions {
				t.Errorf("%d of %d sessions came", got, sessions)
			}
		}

		// A change that comes while a read is still being sent must not wait for a later one.
		create(maxPending)
		sent := len(must(slow.Next(ctx)).Sessions)
		create(1)
		if rest := len(readAll(t, slow)); sent == maxPending || sent+rest != maxPending+1 {
			t.Errorf("%d sessions came in the first frame, and %d after it", sent, rest)
		}

		if got := len(readAll(t, watch(new(pb.WatchSessionsRequest)))); got != 2*maxPending+5 || len(readAll(t, other)) > 0 {
			t.Errorf("a new feed got %d sessions, or one for another game got any", got)
		}
	})
}
