package faulttest

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	blackjackv1 "github.com/parlor-games/parlor/proto/parlor/blackjack/v1"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

// plan is a kind of game to play.
type plan struct {
	request string
	// quitAt, unless 0, is the version from which the people leave the game to its clock.
	quitAt int32
	// rematch has them restart the finished game, and play that too.
	rematch bool
}

var plans = []plan{
	{request: `{"config":{"connectFour":{}}, "seats":[{},{"open":true}]}`, rematch: true},
	{request: `{"config":{"connectFour":{}}, "seats":[{},{"bot":"easy"}]}`, rematch: true},
	{request: `{"config":{"connectFour":{}}, "seats":[{"bot":"random"},{"bot":"easy"}]}`},
	{request: `{"config":{"connectFour":{}}, "seats":[{},{}], "turnLimit":"0.1s", "onTimeout":"AUTOPLAY"}`, quitAt: 10},
	{request: `{"config":{"connectFour":{}}, "seats":[{},{"bot":"random"}], "turnLimit":"0.3s"}`, quitAt: 5},
	{request: `{"config":{"blackjack":{"points":100, "maxRounds":10}}}`},
	{request: `{"config":{"memory":{"pairs":4, "delays":{"secondCard":"0.02s", "reveal":"0s"}}}, "seats":[{"open":true},{"bot":"sharp"},{"open":true}]}`},
	{request: `{"config":{"minesweeper":{"mode":"BEGINNER"}}}`, rematch: true},
	{request: `{"config":{"battleship":{"columns":6, "rows":6}}, "seats":[{},{"open":true}]}`},
	{request: `{"config":{"battleship":{"columns":6, "rows":6}}, "seats":[{},{"bot":"hunter"}]}`},
}

// tick is when players move. They all keep to it, so that rivals really collide.
const tick = 25 * time.Millisecond

// workload plays games, and keeps their histories.
type workload struct {
	endpoints []*endpoint
	// moves counts those that were acknowledged.
	moves atomic.Int64

	mu        sync.Mutex
	histories []*history
}

func (w *workload) keep(h *history) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.histories = append(w.histories, h)
}

// play sees one plan through. Its error is one that no fault excuses.
func (w *workload) play(ctx context.Context, p plan, chance *rand.Rand) error {
	host := &client{endpoints: w.endpoints, transport: pick(chance, overGRPC, overREST), chance: chance}
	players, session, err := host.create(ctx, p.request)
	if err != nil {
		return fmt.Errorf("create %s: %w", p.request, err)
	}
	w.keep(host.history)
	if slices.ContainsFunc(session.Seats, (*parlorv1.Seat).GetOpen) {
		var joined []*client
		joined, err = raceForSeats(ctx, host)
		players = append(players, joined...)
	}
	if err == nil {
		err = w.finish(ctx, p, host, players)
	}
	if err == nil && p.rematch {
		if err = rematch(ctx, host, players); err == nil {
			w.keep(host.history)
			err = w.finish(ctx, p, host, players)
		}
	}
	if err != nil {
		return fmt.Errorf("%s %s: %w", session.Game, host.history.id, err)
	}
	return nil
}

// raceForSeats sends more guests than any plan has open seats, and returns those who got one.
func raceForSeats(ctx context.Context, host *client) ([]*client, error) {
	guests := []*client{host.fork(overGRPC), host.fork(overREST), host.fork(overGRPC)}
	var racing errgroup.Group
	for i, guest := range guests {
		racing.Go(func() error { return guest.join(ctx, fmt.Sprint("Guest ", i+1)) })
	}
	err := racing.Wait()
	return slices.DeleteFunc(guests, func(guest *client) bool { return guest.token == "" }), err
}

// rematch has all the players restart at once, and takes them and the host to the successor.
func rematch(ctx context.Context, host *client, players []*client) error {
	successors := make([]string, len(players))
	var racing errgroup.Group
	for i, player := range players {
		racing.Go(func() (err error) {
			successors[i], err = player.restart(ctx)
			return err
		})
	}
	if err := racing.Wait(); err != nil {
		return err
	}
	host.history = &history{id: successors[0]}
	for _, player := range players {
		player.history = host.history
	}
	return nil
}

// finish plays a session to its end, with two rivals for each seat and two spectators.
func (w *workload) finish(ctx context.Context, p plan, host *client, players []*client) error {
	table, ctx := errgroup.WithContext(ctx)
	for _, player := range players {
		for range 2 {
			rival := player.fork(pick(host.chance, overGRPC, overPlay, overREST))
			table.Go(func() error { return w.takeTurns(ctx, p, rival) })
		}
	}
	for _, transport := range []string{overGRPC, pick(host.chance, overSSE, overLines)} {
		spectator := host.fork(transport)
		table.Go(func() error { return spectator.follow(ctx, spectator.history.newStream(transport)) })
	}
	return table.Wait()
}

func (w *workload) takeTurns(ctx context.Context, p plan, c *client) error {
	var played []call
	for {
		session, err := c.waitTurn(ctx)
		if err != nil {
			return err
		}
		if session.Status == parlorv1.Session_FINISHED || p.quitAt > 0 && session.Version >= p.quitAt {
			break
		}
		legal, err := c.actions(ctx)
		if err != nil {
			return err
		}
		actions := slices.DeleteFunc(legal.Actions, func(a *parlorv1.Action) bool { return a.GetBlackjack().GetMove() == blackjackv1.Action_QUIT })
		if len(actions) == 0 {
			continue // the rival was quicker
		}

		m := newMove(pick(c.chance, actions...))
		if c.chance.IntN(2) == 0 {
			m.ifVersion = &legal.Version
		}
		if session.Deadline != nil && c.chance.IntN(2) == 0 {
			time.Sleep(time.Until(session.Deadline.AsTime())) // race the clock instead
		} else {
			time.Sleep(time.Until(time.Now().Truncate(tick).Add(tick)))
		}
		if m, err = c.move(ctx, m); err != nil {
			return err
		}
		if m.refusal == "" {
			w.moves.Add(1)
			played = append(played, m)
		}
		if len(played) > 0 && c.chance.IntN(10) == 0 {
			if _, err := c.move(ctx, pick(c.chance, played...)); err != nil {
				return err
			}
		}
	}
	if c.heard == nil || c.heard.finished {
		return nil
	}
	return c.fork(overGRPC).follow(ctx, c.heard) // a cursor from Play is good for any stream
}

// check reads every session back, and fails the test for each guarantee that is broken.
func (w *workload) check(t *testing.T, outages []outage) {
	t.Helper()
	broken := make(map[string][]string)
	for _, h := range w.histories {
		reader := newClient(overGRPC, w.endpoints...)
		reader.history, h.outages = h, outages
		ctx, cancel := context.WithTimeout(t.Context(), patience)
		err := reader.readBack(ctx)
		cancel()
		must(t, err)
		for name, err := range breaches(h) {
			broken[name] = append(broken[name], fmt.Sprintf("%s %s: %v", h.session.GetGame(), h.id, err))
		}
	}
	for _, guarantee := range guarantees {
		if cases := broken[guarantee.name]; len(cases) > 0 {
			t.Errorf("%s is broken in %d of %d sessions, such as %s", guarantee.name, len(cases), len(w.histories), cases[0])
		}
	}
}
