package load

import (
	"context"
	"fmt"
	"time"

	"golang.org/x/sync/errgroup"

	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

// Via is a way for many watchers to connect.
type Via string

// The ways.
const (
	SharedGRPC Via = "grpc-shared" // a connection for every 100
	OwnGRPC    Via = "grpc"        // a connection each
	SSE        Via = "sse"         // Server-Sent Events, a connection each
	Sockets    Via = "websocket"   // a WebSocket with JSON each
)

const (
	watchersPerConnection = 100
	// openers is how many streams are opened at once.
	openers = 32
)

// withCrowd calls use with n watchers' clients, and then hangs up.
func (s *server) withCrowd(via Via, n int, use func(crowd) error) error {
	switch via {
	case SSE:
		return s.withClients(REST, n, 1, use)
	case Sockets:
		return s.withClients(WebSocketJSON, n, 1, use)
	case SharedGRPC:
		return s.withClients(Act, n, watchersPerConnection, use)
	default:
		return s.withClients(Act, n, 1, use)
	}
}

// watch gives each client a spectator's stream, and waits for its first frame. The
// streams last until the game or ctx ends.
func (c crowd) watch(ctx context.Context, g *game, idOf func(watcher int) string) ([]*viewer, error) {
	viewers := make([]*viewer, len(c))
	var group errgroup.Group
	for first := range openers {
		group.Go(func() (err error) {
			for i := first; i < len(c) && err == nil; i += openers {
				viewers[i], err = view(ctx, c[i], idOf(i), "", g)
			}
			return err
		})
	}
	return viewers, group.Wait()
}

// WatchersResult is the server's memory for each watcher.
type WatchersResult struct {
	Via Via `json:"via"`
	// ResidentBytes is the growth of its resident memory, garbage included. LiveBytes
	// is that of its heap and stacks in use, after collecting. Neither has the
	// kernel's memory for the sockets.
	ResidentBytes float64 `json:"residentBytes"`
	LiveBytes     float64 `json:"liveBytes"`
}

// Watchers measures idle watchers, spread evenly over some sessions.
func (p Parlord) Watchers(ctx context.Context, via Via, watchers, sessions int) (r WatchersResult, err error) {
	ctx, cancel := withPatience(ctx, time.Duration(watchers+sessions)*10*time.Millisecond)
	defer cancel()

	err = p.withFreshStore(func(st store) error {
		// Another process creates the sessions, or the watchers would move into its garbage for free.
		var ids []string
		err := p.withServer(ctx, st, func(s *server) (err error) {
			ids, err = s.createMany(ctx, sessions, func(int) *parlorv1.CreateSessionRequest { return twoPeopleRequest() })
			return err
		})
		if err != nil {
			return err
		}
		return p.withServer(ctx, st, func(s *server) error {
			return s.withCrowd(via, watchers, func(c crowd) (err error) {
				r, err = s.weigh(ctx, c, ids)
				return err
			})
		})
	})
	r.Via = via
	return r, explain(ctx, err)
}

func (s *server) weigh(ctx context.Context, c crowd, ids []string) (WatchersResult, error) {
	ctx, hangUp := context.WithCancel(ctx)
	defer hangUp()

	residentBefore, liveBefore, err := s.memory(ctx)
	if err != nil {
		return WatchersResult{}, err
	}
	if _, err := c.watch(ctx, newGame(), func(i int) string { return ids[i%len(ids)] }); err != nil {
		return WatchersResult{}, err
	}
	resident, live, err := s.memory(ctx)
	if err != nil {
		return WatchersResult{}, err
	}
	n := float64(len(c))
	open, err := s.metrics(ctx, "parlor_open_streams")
	if err == nil && open != n {
		err = fmt.Errorf("the server has %.0f streams open, not %.0f", open, n)
	}
	return WatchersResult{ResidentBytes: (resident - residentBefore) / n, LiveBytes: (live - liveBefore) / n}, err
}

func (s *server) memory(ctx context.Context) (resident, live float64, err error) {
	if resident, _, err = residentBytes(s.pid()); err != nil {
		return 0, 0, err
	}
	for range 2 { // a sync.Pool takes two collections to empty
		if _, err := fetch(ctx, s.addresses.Metrics, "/debug/pprof/heap?gc=1"); err != nil {
			return 0, 0, err
		}
	}
	live, err = s.metrics(ctx, "go_memstats_heap_inuse_bytes", "go_memstats_stack_inuse_bytes")
	return resident, live, err
}
