package session

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"go.uber.org/zap"

	pb "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service/internal/store"
	"github.com/parlor-games/parlor/service/internal/store/pebble"
)

const renewedThenMissed = "deadline_renewed; timed_out finished TIMED_OUT LOSS WIN"

func TestDeadlineThatPassedInOrJustAfterAnOutageIsRenewed(t *testing.T) {
	for _, outage := range []time.Duration{26 * time.Second, 30 * time.Second, 32 * time.Second, time.Hour} {
		withRig(t, timedGame, nil, func(g *rig) {
			pass(time.Second / 2)
			g.outage(outage)
			pass(29 * time.Second)
			g.wantStory("deadline_renewed")
			pass(5 * time.Second)
			g.wantStory(renewedThenMissed)
		})
	}
}

func TestOutageEarlyInATurnGivesNoMoreTime(t *testing.T) {
	withRig(t, timedGame, nil, func(g *rig) {
		g.outage(20 * time.Second)
		pass(10 * time.Second)
		g.wantStory("timed_out finished TIMED_OUT LOSS WIN")
	})
}

// switchable is a real store that a test can cut off, or swap for another.
type switchable struct {
	store.Store
	away atomic.Bool
	// delay is how long loading a session takes, in nanoseconds.
	delay atomic.Int64
}

// replica is one server's hold on a store that two use. One that falls silent has died.
type replica struct {
	store.Store
	name, other string
}

func (r replica) ExchangePulses(ctx context.Context, pulse []byte) ([]store.Pulse, error) {
	old, err := r.Value(ctx, r.name)
	if err != nil {
		return nil, err
	}
	if err := r.Swap(ctx, r.name, old, pulse); err != nil {
		return nil, err
	}
	data, err := r.Value(ctx, r.other)
	if len(data) == 0 {
		return nil, err
	}
	return []store.Pulse{{Name: r.other, Data: data}}, nil
}

func (s *switchable) install(o *Options) { s.Store, o.Store = o.Store, s }

func (s *switchable) Claim(ctx context.Context, now, until time.Time, limit int) ([]string, time.Time, error) {
	if s.away.Load() {
		return nil, time.Time{}, store.ErrUnavailable
	}
	return s.Store.Claim(ctx, now, until, limit)
}

func (s *switchable) Load(ctx context.Context, id string) (store.Record, error) {
	time.Sleep(time.Duration(s.delay.Swap(0)))
	return s.Store.Load(ctx, id)
}

func (s *switchable) Value(ctx context.Context, name string) ([]byte, error) {
	if s.away.Load() {
		return nil, store.ErrUnavailable
	}
	return s.Store.Value(ctx, name)
}

func TestDeadlineThatPassedWhileTheStoreWasAwayIsRenewed(t *testing.T) {
	var s switchable
	withRig(t, timedGame, s.install, func(g *rig) {
		pass(25 * time.Second)
		s.away.Store(true)
		pass(6 * time.Second)
		s.away.Store(false)
		pass(29 * time.Second)
		g.wantStory("deadline_renewed")
		pass(5 * time.Second)
		g.wantStory(renewedThenMissed)
	})
}

func TestMoveThatArrivedInTimeIsPlayedHoweverLateItIsStored(t *testing.T) {
	for _, delay := range []time.Duration{200 * time.Millisecond, 4 * time.Second} {
		var s switchable
		withRig(t, timedGame, s.install, func(g *rig) {
			pass(29900 * time.Millisecond)
			s.delay.Store(int64(delay))
			check(g.t, g.moveIf(1, 1))
			pass(time.Second)
			if got := g.spectate(); got.Status != pb.Session_ACTIVE || got.ToAct[0] != 2 {
				g.t.Errorf("after a delay of %v the session is %v", delay, got)
			}
		})
	}
}

func TestFreezeAcrossTheDeadlineRenewsIt(t *testing.T) {
	withRig(t, timedGame, nil, func(g *rig) {
		pass(29 * time.Second)
		g.stop()
		time.Sleep(1500 * time.Millisecond)
		g.run()
		check(g.t, g.moveIf(1, 1))
		g.wantStory("deadline_renewed; connect_four")
	})
}

func TestIfVersionHoldsAcrossRenewalsAndNothingElse(t *testing.T) {
	withRig(t, timedGame, nil, func(g *rig) {
		check(g.t, g.move(1, column4))
		g.outage(time.Minute)
		g.outage(time.Minute)
		for _, version := range []int32{1, 5} {
			wantReason(g.t, g.moveIf(2, version), pb.Error_VERSION_MISMATCH)
		}
		check(g.t, g.moveIf(2, 2))
		wantReason(g.t, g.moveIf(1, 4), pb.Error_VERSION_MISMATCH)
		g.wantStory("connect_four; deadline_renewed; deadline_renewed; connect_four")
	})
}

func TestTimeoutWaitsForTheOtherReplicas(t *testing.T) {
	for name, test := range map[string]struct {
		// trouble befalls the other replica, 0.1 s before the deadline unless it is early.
		trouble func(other *rig, s *switchable)
		early   bool
		want    string
	}{
		"healthy": {func(*rig, *switchable) {}, false, "timed_out finished TIMED_OUT LOSS WIN"},
		"slow with the move": {func(other *rig, s *switchable) {
			s.delay.Store(int64(900 * time.Millisecond))
			check(other.t, other.move(1, column4))
		}, false, "connect_four"},
		"slow with a move that it refuses": {func(other *rig, _ *switchable) {
			time.AfterFunc(2*time.Second, other.Arrive(other.id).Done)
		}, false, "timed_out finished TIMED_OUT LOSS WIN"},
		"cut off":         {func(_ *rig, s *switchable) { s.away.Store(true) }, false, "deadline_renewed"},
		"dead":            {func(other *rig, _ *switchable) { other.stop() }, false, "deadline_renewed"},
		"dead for a turn": {func(other *rig, _ *switchable) { other.stop() }, true, "deadline_renewed"},
	} {
		t.Run(name, func(t *testing.T) {
			shared := func(o *Options) { o.Store = replica{o.Store, "a", "b"} }
			withRig(t, `{"game": "connect_four", "seats": [{}, {}], "turnLimit": "10s"}`, shared, func(g *rig) {
				var s switchable
				options := g.options
				s.install(&options)
				options.Store = replica{options.Store, "b", "a"}
				other := &rig{Referee: New(options), t: g.t, id: g.id, tokens: g.tokens}
				ctx, stop := context.WithCancel(g.t.Context())
				var running sync.WaitGroup
				running.Go(func() { other.uptime.Run(ctx) }) // and no scheduler, so that g finds the deadline
				other.stop = func() { stop(); running.Wait() }
				defer other.stop()

				pass(time.Second)
				if test.early {
					test.trouble(other, &s)
				}
				pass(8900 * time.Millisecond)
				test.trouble(other, &s)
				pass(3 * time.Second)
				g.wantStory(test.want)
				if test.want == "deadline_renewed" {
					pass(12 * time.Second)
					g.wantStory(renewedThenMissed) // a dead replica excuses one turn only
				}
			})
		})
	}
}

func TestStreamEndsWhenTheStoreLacksWhatItSent(t *testing.T) {
	// After losing one step, the store is behind the stream, level with it, or ahead.
	for movesSince := range 3 {
		var s switchable
		withRig(t, `{"config": {"connectFour": {}}, "seats": [{}, {}]}`, s.install, func(g *rig) {
			ctx := g.t.Context()
			standby, err := pebble.Open(g.t.TempDir(), zap.NewNop())
			check(g.t, err)
			defer standby.Close()
			record, err := s.Load(ctx, g.id)
			check(g.t, err)
			steps, err := s.Steps(ctx, g.id, store.Span{Through: 1})
			check(g.t, err)
			check(g.t, standby.Commit(record, steps...))

			check(g.t, g.move(1, column4))
			watcher, err := g.Watch(ctx, Caller{}, g.id, nil)
			check(g.t, err)
			defer watcher.Close()

			g.stop()
			s.Store = standby
			pass(time.Second)
			other := &rig{Referee: New(g.options), t: g.t, id: g.id, tokens: g.tokens}
			for i := range movesSince {
				check(g.t, other.move(int32(i+1), `{"connectFour": {"column": 1}}`))
			}

			later, err := g.Watch(ctx, Caller{}, g.id, nil)
			check(g.t, err)
			defer later.Close()
			if frame, err := later.Next(ctx); err != nil || int(frame.Session.Version) != 1+movesSince {
				g.t.Errorf("a new stream got %v, %v; want the store's version %d", frame, err, 1+movesSince)
			}
			if frame, err := watcher.Next(ctx); !errors.Is(err, errStepsLost) {
				g.t.Errorf("%d moves later the old stream got %v, %v", movesSince, frame, err)
			}
		})
	}
}
