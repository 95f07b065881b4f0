package load

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

// DelayResult is how long moves took from being sent to one replica until a feed on
// another had them.
type DelayResult struct {
	Changes   int     `json:"changes"`
	P50Millis float64 `json:"p50Millis"`
	P99Millis float64 `json:"p99Millis"`
	// Moves is what the players saw meanwhile.
	Moves Cost `json:"moves"`
}

// FeedDelay plays the workload on one replica of a fresh PostgreSQL, and reads the whole
// feed on another.
func (p Parlord) FeedDelay(ctx context.Context, w Workload) (r DelayResult, err error) {
	p = p.keyed()
	p.Postgres = true
	err = p.withFreshStore(func(st store) error {
		return p.withServer(ctx, st, func(playing *server) error {
			return p.withServer(ctx, st, func(reading *server) (err error) {
				r, err = measureDelay(ctx, playing, reading, w)
				return err
			})
		})
	})
	return r, err
}

func measureDelay(ctx context.Context, playing, reading *server, w Workload) (r DelayResult, err error) {
	ctx, hangUp := withPatience(ctx, w.WarmUp+w.Duration)
	defer hangUp()
	c, err := reading.dial(Act)
	if err != nil {
		return r, err
	}
	defer c.close()
	feed, err := c.openFeed(ctx, new(parlorv1.WatchSessionsRequest))
	if err != nil {
		return r, err
	}
	moves, broken := &transit{underWay: make(map[string][]sentMove)}, make(chan error, 1)
	go func() { broken <- moves.read(feed) }()

	w.players, w.sending = true, moves.add
	if r.Moves, err = playing.run(ctx, w, func(context.Context) error {
		moves.delays.lap() // drops those of the warm-up
		return nil
	}); err != nil {
		return r, err
	}
	for moves.sessionsUnderWay() > 0 {
		select {
		case err := <-broken:
			return r, explain(ctx, fmt.Errorf("the feed lacks moves of %d sessions: %w", moves.sessionsUnderWay(), err))
		case <-time.After(10 * time.Millisecond):
		}
	}
	delays := moves.delays.lap()
	if len(delays) == 0 {
		return r, errors.New("no change arrived in the time; measure for longer")
	}
	r.Changes, r.P50Millis, r.P99Millis = len(delays), percentileMillis(delays, 50), percentileMillis(delays, 99)
	return r, nil
}

// transit has the moves that were sent, and that the feed has yet to show.
type transit struct {
	mu       sync.Mutex
	underWay map[string][]sentMove // by session, oldest first
	delays   stopwatch
}

type sentMove struct {
	version int32
	at      time.Time
}

func (t *transit) add(id string, version int32) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.underWay[id] = append(t.underWay[id], sentMove{version, time.Now()})
}

func (t *transit) sessionsUnderWay() int {
	t.mu.Lock()
	defer t.mu.Unlock()
	return len(t.underWay)
}

func (t *transit) read(feed parlorv1.SessionService_WatchSessionsClient) error {
	for {
		frame, err := feed.Recv()
		if err != nil {
			return err
		}
		for _, s := range frame.Sessions {
			t.arrive(s)
		}
	}
}

// arrive times every move up to the session's version, since one state may stand for several.
func (t *transit) arrive(s *parlorv1.Session) {
	t.mu.Lock()
	defer t.mu.Unlock()
	moves := t.underWay[s.Id]
	for ; len(moves) > 0 && moves[0].version <= s.Version; moves = moves[1:] {
		t.delays.add(time.Since(moves[0].at))
	}
	if t.underWay[s.Id] = moves; len(moves) == 0 {
		delete(t.underWay, s.Id)
	}
}
