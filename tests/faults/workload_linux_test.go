package faults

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
	// decline has the invited player abort, and not join.
	decline bool
	// abortAt, unless 0, is the version from which the people, or else the operator, try to abort.
	abortAt    int32
	byOperator bool
}

var plans = []plan{
	{request: `{"config":{"connectFour":{}}, "seats":[{},{"open":true}]}`, rematch: true},
	{request: `{"config":{"connectFour":{}}, "seats":[{},{"bot":"easy"}]}`, rematch: true},
	{request: `{"config":{"connectFour":{}}, "seats":[{"bot":"random"},{"bot":"easy"}], "listed":true}`},
	{request: `{"config":{"connectFour":{}}, "seats":[{},{}], "turnLimit":"0.1s", "onTimeout":"AUTOPLAY"}`, quitAt: 10},
	{request: `{"config":{"connectFour":{}}, "seats":[{},{"bot":"random"}], "turnLimit":"0.3s"}`, quitAt: 5},
	{request: `{"config":{"connectFour":{}}, "seats":[{},{}], "turnLimit":"2s"}`, quitAt: 8},
	{request: `{"config":{"blackjack":{"points":100, "maxRounds":10}}}`},
	{request: `{"config":{"memory":{"pairs":4, "delays":{"secondCard":"0.02s", "reveal":"0s"}}}, "seats":[{"open":true},{"bot":"sharp"},{"open":true}]}`},
	{request: `{"config":{"minesweeper":{"mode":"BEGINNER"}}}`, rematch: true},
	{request: `{"config":{"battleship":{"columns":6, "rows":6}}, "seats":[{},{"open":true}]}`},
	{request: `{"config":{"battleship":{"columns":6, "rows":6}}, "seats":[{},{"bot":"hunter"}]}`},

	// The script is edited all the time, and each replica has its own copy.
	{request: `{"game":"race", "seats":[{},{}]}`, rematch: true},
	{request: `{"game":"race", "seats":[{},{"bot":"random"}]}`},

	// Both seats of Battleship are on the clock while they place their ships.
	{request: `{"config":{"battleship":{"columns":6, "rows":6}}, "seats":[{},{}], "turnLimit":"0.4s"}`, quitAt: 2, rematch: true},
	{request: `{"config":{"battleship":{"columns":6, "rows":6}}, "seats":[{},{}], "timeBank":"0.4s", "increment":"0.01s", "onTimeout":"AUTOPLAY"}`, quitAt: 12},
	{request: `{"config":{"connectFour":{}}, "seats":[{},{}], "timeBank":"1s", "increment":"0.05s"}`, quitAt: 12, rematch: true},
	{request: `{"config":{"memory":{"pairs":4, "delays":{"secondCard":"0s", "reveal":"0s"}}}, "seats":[{},{},{"bot":"sharp"},{}], "timeBank":"0.5s", "turnLimit":"0.3s"}`},

	{request: `{"game":"connect_four", "seats":[{"playerId":"ann"},{"playerId":"bob", "invited":true}], "labels":{"room":"red"}, "rotateSeats":true}`, rematch: true},
	{request: `{"game":"connect_four", "seats":[{"playerId":"cy"},{"open":true}], "listed":true}`},
	{request: `{"game":"connect_four", "seats":[{"playerId":"bob"},{"bot":"random"}], "labels":{"room":"blue"}, "ranked":true, "turnLimit":"0.3s"}`, quitAt: 5},
	{request: `{"game":"minesweeper", "labels":{"room":"red", "floor":"2"}}`},
	{request: `{"game":"memory", "seats":[{"playerId":"cy"},{"playerId":"ann", "invited":true}]}`, decline: true},
	{request: `{"game":"connect_four", "seats":[{"playerId":"bob"},{"playerId":"ann"}]}`, abortAt: 2},
	{request: `{"game":"connect_four", "seats":[{"playerId":"ann"},{}], "labels":{"room":"red"}}`, abortAt: 6, byOperator: true},
}

// playerIDs are those of the plans, and one who only takes open seats.
var playerIDs = []string{"ann", "bob", "cy", "di"}

// tick is when players move. They all keep to it, so that rivals really collide.
const tick = 25 * time.Millisecond

// workload plays games, and keeps their histories.
type workload struct {
	endpoints []*endpoint
	// tokens are the players', by id.
	tokens map[string]string
	// feeds must receive each turn before it is played, so that no later step can hide a missed one.
	feeds []*inbox
	// moves counts those that were acknowledged.
	moves atomic.Int64

	mu        sync.Mutex
	histories []*history
}

func newWorkload(t *testing.T, endpoints []*endpoint) *workload {
	t.Helper()
	w, ctx := &workload{endpoints: endpoints, tokens: make(map[string]string)}, with(patient(t), operator)
	for _, id := range playerIDs {
		_, err := persist(ctx, func() error {
			issued, err := endpoints[0].players.IssueToken(ctx, &parlorv1.IssueTokenRequest{PlayerId: id})
			w.tokens[id] = issued.GetToken()
			return err
		})
		must(t, err)
	}
	return w
}

// player returns a client that sends the player's token, or the key in their name.
func (w *workload) player(host *client, id string) *client {
	c := host.fork(pick(host.chance, overGRPC, overREST))
	c.headers = pick(host.chance, bearer(w.tokens[id]), actingAs(id))
	return c
}

func (w *workload) keep(h *history) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.histories = append(w.histories, h)
}

// play plays one plan to its end. It returns only errors that no injected fault explains.
func (w *workload) play(ctx context.Context, p plan, chance *rand.Rand) error {
	host := &client{endpoints: w.endpoints, transport: pick(chance, overGRPC, overREST), chance: chance}
	players, session, err := host.create(with(ctx, operator), p.request)
	if err != nil {
		return fmt.Errorf("create %s: %w", p.request, err)
	}
	w.keep(host.history)
	joined, err := w.fillSeats(ctx, p, host, session)
	if players = append(players, joined...); err == nil {
		err = w.finish(ctx, p, host, players)
	}
	if err == nil {
		err = host.lookBack(ctx, session.Game)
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

// fillSeats returns a client for each person's seat that the creator got no token of.
func (w *workload) fillSeats(ctx context.Context, p plan, host *client, session *parlorv1.Session) (players []*client, err error) {
	for _, seat := range session.Seats {
		if seat.PlayerId == "" {
			continue
		}
		player := w.player(host, seat.PlayerId)
		player.seat, players = seat.Number, append(players, player)
		switch {
		case seat.Ready:
		case p.decline:
			err = player.abort(ctx)
		default:
			err = player.join(ctx, "Invited")
		}
		if err != nil {
			return nil, err
		}
	}
	if !slices.ContainsFunc(session.Seats, (*parlorv1.Seat).GetOpen) {
		return players, nil
	}
	guests, err := w.raceForSeats(ctx, host)
	return append(players, guests...), err
}

// raceForSeats sends more guests than any plan has open seats, and returns those who got one.
func (w *workload) raceForSeats(ctx context.Context, host *client) ([]*client, error) {
	guests := []*client{host.fork(overGRPC), host.fork(overREST), w.player(host, "di")}
	var racing errgroup.Group
	for i, guest := range guests {
		racing.Go(func() error { return guest.join(ctx, fmt.Sprint("Guest ", i+1)) })
	}
	err := racing.Wait()
	return slices.DeleteFunc(guests, func(guest *client) bool { return guest.seat == 0 }), err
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
			rival := player.fork(pick(host.chance, overGRPC, overPlay, overREST, overBatch, overSocket, overJSONSocket))
			table.Go(func() error { return w.takeTurns(ctx, p, rival) })
		}
	}
	for _, transport := range []string{overGRPC, pick(host.chance, overSSE, overLines, overSocket, overJSONSocket)} {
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
		for _, feed := range w.feeds {
			if err := feed.await(ctx, session); err != nil {
				return err
			}
		}
		if p.abortAt > 0 && session.Version >= p.abortAt && c.chance.IntN(2) == 0 {
			aborter := c.fork(pick(c.chance, overGRPC, overREST))
			if p.byOperator {
				aborter.headers = operator
			}
			time.Sleep(time.Until(time.Now().Truncate(tick).Add(tick))) // race the rival's move
			if err := aborter.abort(ctx); err != nil {
				return err
			}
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
		if c.chance.IntN(4) == 0 {
			m.text = asText(session, m.action)
		}
		if c.chance.IntN(2) == 0 {
			m.ifVersion = &legal.Version
		}
		odds := 2
		if session.TimeBank != nil {
			odds = 8 // a race empties the bank
		}
		if len(session.ToAct) > 1 && c.seat == session.ToAct[0] {
			time.Sleep(4 * tick) // so that watchers see one clock stop while another runs
		}
		if deadline := session.Seats[c.seat-1].Deadline; deadline != nil && c.chance.IntN(odds) == 0 {
			time.Sleep(time.Until(deadline.AsTime())) // race the clock instead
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

// readBack completes every history with what is stored.
func (w *workload) readBack(t *testing.T) {
	t.Helper()
	for _, h := range w.histories {
		reader := newClient(overGRPC, w.endpoints...)
		reader.history = h
		ctx, cancel := context.WithTimeout(t.Context(), patience)
		err := reader.readBack(ctx)
		cancel()
		must(t, err)
	}
}

// awaitLastChanges gives the inboxes until ctx ends to get each session as it was read back.
func (w *workload) awaitLastChanges(ctx context.Context, inboxes ...*inbox) {
	for _, h := range w.histories {
		for _, in := range inboxes {
			if h.session != nil {
				_ = in.await(ctx, h.session) // the checker reports what is missing
			}
		}
	}
}

// check fails the test for each guarantee that is broken.
func (w *workload) check(t *testing.T, inboxes []*inbox, outages []outage, blackouts []time.Time) {
	t.Helper()
	broken := make(map[string][]string)
	for _, h := range w.histories {
		h.outages, h.blackouts = outages, blackouts
		for _, in := range inboxes {
			if h.session != nil {
				h.deliveries = append(h.deliveries, in.deliveryOf(h.session))
			}
		}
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
