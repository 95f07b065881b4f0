package faults

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"
	"time"

	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

// inbox keeps what one reader of the feed, or the webhook's receiver, has been sent.
type inbox struct {
	name string
	// matches says which sessions it should get. It shares no code with the server.
	matches func(*parlorv1.Session) bool

	mu       sync.Mutex
	arrivals map[string][]arrival // by session
	// streams counts the connections that brought a frame, or the posts that were taken.
	streams int
}

func newInbox(name string, matches func(*parlorv1.Session) bool) *inbox {
	return &inbox{name: name, matches: matches, arrivals: make(map[string][]arrival)}
}

// take records sessions, which came on the same stream as the last unless it is new.
func (in *inbox) take(newStream bool, sessions ...*parlorv1.Session) {
	in.mu.Lock()
	defer in.mu.Unlock()
	if newStream {
		in.streams++
	}
	for _, s := range sessions {
		in.arrivals[s.Id] = append(in.arrivals[s.Id], arrival{stream: in.streams, version: s.Version, updated: s.UpdateTime.AsTime()})
	}
}

func (in *inbox) deliveryOf(s *parlorv1.Session) delivery {
	in.mu.Lock()
	defer in.mu.Unlock()
	return delivery{to: in.name, matches: in.matches(s), arrivals: slices.Clone(in.arrivals[s.Id])}
}

func (in *inbox) streamCount() int {
	in.mu.Lock()
	defer in.mu.Unlock()
	return in.streams
}

// await returns once the inbox has a matching session at this version or a later one.
func (in *inbox) await(ctx context.Context, s *parlorv1.Session) error {
	for d := in.deliveryOf(s); d.matches && d.newest() < s.Version; d = in.deliveryOf(s) {
		select {
		case <-time.After(tick / 5):
		case <-ctx.Done():
			return fmt.Errorf("%w; %s lacks version %d", context.Cause(ctx), in.name, s.Version)
		}
	}
	return nil
}

func hasPlayer(id string) func(*parlorv1.Session) bool {
	return func(s *parlorv1.Session) bool {
		return slices.ContainsFunc(s.Seats, func(seat *parlorv1.Seat) bool { return seat.PlayerId == id })
	}
}

func isInFeed(s *parlorv1.Session) bool {
	return s.Listed || len(s.Labels) > 0 || slices.ContainsFunc(s.Seats, func(seat *parlorv1.Seat) bool { return seat.PlayerId != "" })
}

// feedReader follows the feed. Each of its connections takes a server and a transport at random.
type feedReader struct {
	*inbox
	headers []string
	request *parlorv1.WatchSessionsRequest
}

// feedReaders returns one for each way in which sessions are chosen.
func (w *workload) feedReaders() []*feedReader {
	reader := func(name string, headers []string, request *parlorv1.WatchSessionsRequest, matches func(*parlorv1.Session) bool) *feedReader {
		return &feedReader{newInbox(name, matches), headers, request}
	}
	return []*feedReader{
		reader("the key's feed", operator, &parlorv1.WatchSessionsRequest{Views: true}, isInFeed),
		reader("a label's feed", operator, &parlorv1.WatchSessionsRequest{Label: []string{"room:red"}},
			func(s *parlorv1.Session) bool { return s.Labels["room"] == "red" }),
		reader("the feed of Ann's games", actingAs("ann"), &parlorv1.WatchSessionsRequest{PlayerId: "ann"}, hasPlayer("ann")),
		reader("Bob's feed", bearer(w.tokens["bob"]), &parlorv1.WatchSessionsRequest{},
			func(s *parlorv1.Session) bool { return s.Listed || hasPlayer("bob")(s) }),
		reader("a spectator's feed", nil, &parlorv1.WatchSessionsRequest{Game: "connect_four"},
			func(s *parlorv1.Session) bool { return s.Listed && s.Game == "connect_four" }),
	}
}

// start takes the first frame, and then reads in the background until the test ends.
// It returns the cursor that it goes on from.
func (r *feedReader) start(t *testing.T, cursor string, endpoints []*endpoint, chance *rand.Rand) string {
	t.Helper()
	ctx, hangUp := context.WithCancel(with(t.Context(), r.headers))
	first := make(chan string, 1)
	started := sync.OnceFunc(func() { first <- cursor })
	var reading sync.WaitGroup
	t.Cleanup(func() {
		hangUp()
		reading.Wait()
	})
	reading.Go(func() {
		defer started()
		// A stream that brought frames counts as a success, so that the next is opened at once.
		for ctx.Err() == nil {
			_, err := persist(ctx, func() error {
				ctx, cancel := context.WithCancel(ctx)
				defer cancel()
				receive, err := pick(chance, endpoints...).watchFeed(ctx, pick(chance, overGRPC, overLines, overSSE), r.request, cursor)
				for frames := 0; err == nil; frames++ {
					var frame *parlorv1.WatchSessionsResponse
					if frame, err = receive(); err == nil {
						r.take(frames == 0, frame.Sessions...)
						cursor = frame.Cursor
						started()
					} else if frames > 0 && !answered(err) {
						return nil
					}
				}
				return err
			})
			if err != nil && ctx.Err() == nil {
				t.Errorf("%s was refused: %v", r.name, err)
				return
			}
		}
	})
	select {
	case from := <-first:
		return from
	case <-time.After(patience):
		t.Fatalf("%s gets no frame", r.name)
		return ""
	}
}
