package load

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"time"

	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

// PageSize is how many sessions [Parlord.Fill] gives each player and each label.
const PageSize = 20

// Filled is a folder that [Parlord.Fill] has given so many sessions.
type Filled struct {
	Dir      string
	Sessions int
}

func (f Filled) pairs() int { return max(1, f.Sessions/PageSize) }

// PagesResult has each round's cost of a first page, which [Cost] calls a move.
type PagesResult struct {
	Sessions int    `json:"sessions"`
	ByPlayer []Cost `json:"byPlayer"`
	ByLabel  []Cost `json:"byLabel"`
}

// Pages starts a server on each store, and asks them in turn for the first pages of
// players and labels, for d in each round. Those are drawn at random from the first
// active ones, or if that is 0 from all.
func (p Parlord) Pages(ctx context.Context, small, large Filled, active, rounds int, d time.Duration) (results [2]PagesResult, err error) {
	p = p.keyed()
	byPlayer := func(of pair) *parlorv1.ListSessionsRequest {
		return &parlorv1.ListSessionsRequest{PlayerId: of.player(1)}
	}
	byLabel := func(of pair) *parlorv1.ListSessionsRequest {
		return &parlorv1.ListSessionsRequest{Label: []string{of.label()}}
	}
	err = p.withServer(ctx, storeIn(small.Dir), func(first *server) error {
		return p.withServer(ctx, storeIn(large.Dir), func(second *server) error {
			for turn := range 2 * rounds {
				s, stored, r := [...]*server{first, second}[turn%2], [...]Filled{small, large}[turn%2], &results[turn%2]
				pairs := min(stored.pairs(), cmp.Or(active, stored.pairs()))
				player, err := s.listPages(ctx, stored, pairs, d, byPlayer)
				if err != nil {
					return err
				}
				label, err := s.listPages(ctx, stored, pairs, d, byLabel)
				if err != nil {
					return err
				}
				r.Sessions, r.ByPlayer, r.ByLabel = stored.Sessions, append(r.ByPlayer, player), append(r.ByLabel, label)
			}
			return nil
		})
	})
	return results, err
}

func (s *server) listPages(ctx context.Context, stored Filled, pairs int, d time.Duration, ask func(pair) *parlorv1.ListSessionsRequest) (Cost, error) {
	ctx, cancel := withPatience(ctx, d)
	defer cancel()
	c, err := s.dial(Act)
	if err != nil {
		return Cost{}, err
	}
	defer c.close()

	var spell tally
	err = s.meter().measure(&spell, func() (latencies []time.Duration, err error) {
		for end := time.Now().Add(d); len(latencies) == 0 || time.Now().Before(end); {
			request := ask(pair(rand.IntN(pairs)))
			request.PageSize = PageSize
			start := time.Now()
			page, err := c.sessions.ListSessions(c.withKey(ctx), request)
			if err != nil {
				return nil, err
			}
			latencies = append(latencies, time.Since(start))
			if len(page.Sessions) != PageSize {
				return nil, fmt.Errorf("the page for {%v} has %d sessions, not %d; remove %s to fill it anew", request, len(page.Sessions), PageSize, stored.Dir)
			}
		}
		return latencies, nil
	})
	if err != nil {
		return Cost{}, explain(ctx, err)
	}
	return spell.cost()
}
