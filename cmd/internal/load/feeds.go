package load

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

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
	tables    []*table
}

// Turns is a fixed amount of play, so that a busy machine changes its time but not its work.
type Turns struct {
	// Path is Play or Act.
	Path Path
	// Each of Games tables makes Moves moves in each of Rounds turns, after one to warm up.
	Games, Moves, Rounds int
}

// Feeds measures what players, labels and idle feeds add to a move. The baseline, unless
// empty, is the path of another parlord to compare plain sessions with.
func (p Parlord) Feeds(ctx context.Context, baseline string, idleFeeds int, turns Turns) (r FeedsResult, err error) {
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
	calls := idleFeeds + len(contenders)*(turns.Rounds+1)*turns.Games*turns.Moves
	ctx, cancel := withPatience(ctx, time.Duration(calls)*10*time.Millisecond)
	defer cancel()
	err = withContenders(ctx, contenders, turns, func() error {
		for turn := range (turns.Rounds + 1) * len(contenders) {
			c := contenders[turn%len(contenders)]
			cost, err := c.play(ctx, turns.Moves)
			if err != nil {
				return err
			}
			if turn >= len(contenders) {
				*c.rounds = append(*c.rounds, cost)
			}
		}
		return nil
	})
	return r, explain(ctx, err)
}

// play has each table make so many moves.
func (c *contender) play(ctx context.Context, moves int) (Cost, error) {
	var spell tally
	if err := c.server.meter().measure(&spell, func() ([]time.Duration, error) {
		var watch stopwatch
		var group errgroup.Group
		for _, t := range c.tables {
			group.Go(func() (err error) {
				for i := 0; i < moves && err == nil; i++ {
					err = t.playOn(ctx, &watch)
				}
				return err
			})
		}
		err := group.Wait()
		return watch.lap(), err
	}); err != nil {
		return Cost{}, err
	}
	if open, err := c.server.metrics(ctx, "parlor_open_streams"); err != nil {
		return Cost{}, err
	} else if int(open) < c.idleFeeds {
		return Cost{}, fmt.Errorf("the server has %.0f streams open, fewer than its %d feeds", open, c.idleFeeds)
	}
	return spell.cost()
}

// withContenders calls use once each has a fresh server, with its feeds open and its tables set.
func withContenders(ctx context.Context, contenders []*contender, turns Turns, use func() error) error {
	if len(contenders) == 0 {
		return use()
	}
	c := contenders[0]
	return c.parlord.withFreshServer(ctx, func(s *server) error {
		c.server = s
		return s.withCrowd(SharedGRPC, c.idleFeeds, func(readers crowd) error {
			return s.withClients(turns.Path, 2*turns.Games, 1, func(people crowd) error {
				if err := errors.Join(readers.openIdleFeeds(ctx), c.setTables(ctx, people)); err != nil {
					return err
				}
				return withContenders(ctx, contenders[1:], turns, use)
			})
		})
	})
}

func (c *contender) setTables(ctx context.Context, people crowd) error {
	for two := range slices.Chunk(people, 2) {
		t := &table{clients: two}
		if c.tables = append(c.tables, t); c.players {
			if err := t.seat(ctx, c.server, pair(len(c.tables))); err != nil {
				return err
			}
		}
	}
	return nil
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
