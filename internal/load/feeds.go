package load

import (
	"context"
	"fmt"

	"golang.org/x/sync/errgroup"

	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

// FeedsResult has each round's cost of a move, on servers that take turns.
type FeedsResult struct {
	// Baseline is Plain on another program; empty without one.
	Baseline []Cost `json:"baseline,omitempty"`
	// Plain sessions are not in the feed, and those of Players have two players and a label.
	Plain   []Cost `json:"plain"`
	Players []Cost `json:"players"`
	// IdleFeeds is Players beside open feeds that match none of the sessions.
	IdleFeeds []Cost `json:"idleFeeds"`
}

// contender is one of the servers that take turns.
type contender struct {
	parlord   Parlord
	players   bool
	idleFeeds int
	rounds    *[]Cost
	server    *server
}

// Feeds measures what players, labels and idle feeds add to a move. The baseline, unless
// empty, is the path of another parlord to compare plain sessions with.
func (p Parlord) Feeds(ctx context.Context, baseline string, idleFeeds, rounds int, w Workload) (r FeedsResult, err error) {
	p = p.keyed()
	contenders := []*contender{
		{parlord: p, rounds: &r.Plain},
		{parlord: p, rounds: &r.Players, players: true},
		{parlord: p, rounds: &r.IdleFeeds, players: true, idleFeeds: idleFeeds},
	}
	if baseline != "" {
		p.Program = baseline
		contenders = append(contenders, &contender{parlord: p, rounds: &r.Baseline})
	}
	err = withContenders(ctx, contenders, func() error {
		for turn := range rounds * len(contenders) {
			c := contenders[turn%len(contenders)]
			w.players = c.players
			cost, err := c.server.run(ctx, w, nil)
			if err != nil {
				return err
			}
			*c.rounds = append(*c.rounds, cost)
			if open, err := c.server.metrics(ctx, "parlor_open_streams"); err != nil {
				return err
			} else if int(open) < c.idleFeeds {
				return fmt.Errorf("the server has %.0f streams open, not %d", open, c.idleFeeds)
			}
		}
		return nil
	})
	return r, err
}

// withContenders calls use once each has a fresh server, with its feeds open.
func withContenders(ctx context.Context, contenders []*contender, use func() error) error {
	if len(contenders) == 0 {
		return use()
	}
	c := contenders[0]
	return c.parlord.withFreshServer(ctx, func(s *server) error {
		c.server = s
		return s.withCrowd(SharedGRPC, c.idleFeeds, func(readers crowd) error {
			if err := readers.openIdleFeeds(ctx); err != nil {
				return err
			}
			return withContenders(ctx, contenders[1:], use)
		})
	})
}

// openIdleFeeds gives each client the feed of a player who never plays, until it hangs up.
func (c crowd) openIdleFeeds(ctx context.Context) error {
	var group errgroup.Group
	group.SetLimit(openers)
	for i, reader := range c {
		group.Go(func() error {
			_, err := reader.(*grpcClient).openFeed(ctx, &parlorv1.WatchSessionsRequest{PlayerId: fmt.Sprint("idle-", i)})
			return err
		})
	}
	return group.Wait()
}

// openFeed returns the key's feed once it has caught up.
func (c *grpcClient) openFeed(ctx context.Context, request *parlorv1.WatchSessionsRequest) (parlorv1.SessionService_WatchSessionsClient, error) {
	feed, err := c.sessions.WatchSessions(c.withKey(ctx), request)
	for frame := new(parlorv1.WatchSessionsResponse); err == nil && !frame.CaughtUp; {
		frame, err = feed.Recv()
	}
	return feed, err
}
