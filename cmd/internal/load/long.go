package load

import (
	"context"
	"fmt"
	"time"

	"github.com/google/uuid"
	"golang.org/x/sync/errgroup"

	blackjackv1 "github.com/parlor-games/parlor/proto/parlor/blackjack/v1"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

// longRounds is how often early and late moves take turns, and longShare the part of
// a long session that each turn plays.
const longRounds, longShare = 10, 50

// LongResult compares moves at the start of a session with moves after many steps.
type LongResult struct {
	Early Cost `json:"early"`
	Late  Cost `json:"late"`
}

// Long plays some sessions of Blackjack at once, over Play, until each has the given
// steps. Then their further moves take turns with the first moves of new sessions, so
// that both meet the same store and the same machine.
func (p Parlord) Long(ctx context.Context, sessions, steps int) (r LongResult, err error) {
	ctx, cancel := withPatience(ctx, time.Duration(steps)*time.Duration(sessions+50)*time.Millisecond)
	defer cancel()

	var early, late tally
	err = p.withFreshServer(ctx, func(s *server) error {
		return s.withClients(Play, sessions, 1, func(c crowd) error {
			old, err := sitDown(ctx, c)
			if err != nil {
				return err
			}
			if _, err := old.play(steps - 1); err != nil {
				return err
			}
			moves := max(1, steps/longShare)
			for range longRounds {
				young, err := sitDown(ctx, c)
				if err == nil {
					err = s.meter().measure(&early, func() ([]time.Duration, error) { return young.play(moves) })
				}
				if err == nil {
					err = s.meter().measure(&late, func() ([]time.Duration, error) { return old.play(moves) })
				}
				if err != nil {
					return err
				}
			}
			return nil
		})
	})
	if err != nil {
		return r, explain(ctx, err)
	}
	if r.Early, err = early.cost(); err == nil {
		r.Late, err = late.cost()
	}
	return r, err
}

// gambler plays one session of Blackjack, with too many points to run out.
type gambler struct {
	stream
	session *parlorv1.Session
}

type gamblers []*gambler

func sitDown(ctx context.Context, c crowd) (gamblers, error) {
	config := &parlorv1.Config{Game: &parlorv1.Config_Blackjack{Blackjack: &blackjackv1.Config{Points: new(int32(1_000_000))}}}
	var all gamblers
	for _, client := range c {
		created, err := client.create(ctx, &parlorv1.CreateSessionRequest{Config: config})
		if err != nil {
			return nil, err
		}
		s, err := client.open(ctx, created.Session.Id, created.Tokens[0].Token)
		if err != nil {
			return nil, err
		}
		if _, err := s.receive(); err != nil {
			return nil, err
		}
		all = append(all, &gambler{s, created.Session})
	}
	return all, nil
}

// play has each make the given moves, and returns their latencies.
func (all gamblers) play(moves int) ([]time.Duration, error) {
	var watch stopwatch
	var group errgroup.Group
	for _, g := range all {
		group.Go(func() error {
			for range moves {
				start := time.Now()
				if err := g.move(); err != nil {
					return err
				}
				watch.add(time.Since(start))
			}
			return nil
		})
	}
	err := group.Wait()
	return watch.lap(), err
}

// move deals or stands, and waits for its step.
func (g *gambler) move() error {
	move := blackjackv1.Action_DEAL
	if g.session.GetView().GetBlackjack().GetPhase() == blackjackv1.View_PLAYING {
		move = blackjackv1.Action_STAND
	}
	if err := g.send(&parlorv1.Action{Game: &parlorv1.Action_Blackjack{Blackjack: &blackjackv1.Action{Move: move}}}, uuid.NewString()); err != nil {
		return err
	}
	for {
		frame, err := g.receive()
		if err != nil {
			return err
		}
		if len(frame.GetSteps()) == 0 {
			continue // a heartbeat
		}
		if next := g.session.Version + 1; len(frame.Steps) > 1 || frame.Steps[0].Version != next || frame.Session.GetVersion() != next {
			return fmt.Errorf("%d steps from step %d came after step %d", len(frame.Steps), frame.Steps[0].Version, next-1)
		}
		g.session = frame.Session
		return nil
	}
}
