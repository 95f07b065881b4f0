package session

import (
	"context"
	"errors"
	"sync/atomic"
	"testing"
	"time"

	"go.uber.org/zap"
	"go.uber.org/zap/zaptest/observer"

	"github.com/parlor-games/parlor/engines"
	pb "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service/internal/store"
	"github.com/parlor-games/parlor/tests/kit/testgames"
)

const againstBadBot = `{"config": {"connectFour": {}}, "seats": [{}, {"bot": "bad"}]}`

func withBot(name string, think func(context.Context) error) race {
	return race{version: 1, length: 9, bots: map[string]func(context.Context) error{name: think}}
}

func (g *rig) wantFailing(want bool) {
	g.t.Helper()
	found, err := g.store.List(g.t.Context(), store.Query{Tag: FailingTag, Limit: 1})
	if err != nil || (len(found) == 1) != want {
		g.t.Errorf("%d sessions are listed as failing, %v", len(found), err)
	}
}

func TestGameWhoseBotFailsIsKeptAndRetriedSlowlyUntilItIsMended(t *testing.T) {
	for name, think := range map[string]func(over <-chan struct{}) error{
		"error": func(<-chan struct{}) error { return errors.New("no idea") },
		"panic": func(<-chan struct{}) error { panic("no idea") },
		"stuck": func(over <-chan struct{}) error { <-over; return nil },
	} {
		var tries atomic.Int32
		var over chan struct{}
		core, logs := observer.New(zap.ErrorLevel)
		withRig(t, againstBadBot, func(o *Options) {
			o.Log = zap.New(core)
			withBot("bad", func(context.Context) error { tries.Add(1); return think(over) }).install(o)
		}, func(g *rig) {
			over = make(chan struct{})
			defer close(over)
			check(g.t, g.move(1, column4))
			pass(time.Hour)
			g.wantStory("connect_four")
			g.wantFailing(true)
			if n, logged := int(tries.Load()), logs.FilterField(zap.String("session", g.id)).Len(); n < 12 || n > 20 || logged < n-1 {
				g.t.Errorf("%s: the bot was tried %d times in an hour, and the session was logged %d times", name, n, logged)
			}

			withBot("bad", func(context.Context) error { return nil }).install(&g.options)
			g.outage(0)
			pass(maxBackoff)
			g.wantStory("connect_four; connect_four")
			g.wantFailing(false)
		})
	}
}

func TestNobodyLosesAFailingGameThatExpires(t *testing.T) {
	withRig(t, againstBadBot, func(o *Options) {
		o.ActiveExpiry = 10 * time.Minute
		withBot("bad", func(context.Context) error { panic("no idea") }).install(o)
	}, func(g *rig) {
		check(g.t, g.move(1, column4))
		pass(10 * time.Minute)
		g.wantStory("connect_four; finished ABANDONED NONE NONE")
		g.wantFailing(false)
		if stalled := g.stalled(); len(stalled) > 0 {
			g.t.Errorf("the seats %v are blamed", stalled)
		}
	})
}

func TestClockWhoseOwnMoveFailsAddsNoStepsAndLetsThePlayerMove(t *testing.T) {
	game := withBot(engines.RandomBot, func(context.Context) error { panic("no idea") })
	withRig(t, `{"config": {"connectFour": {}}, "seats": [{}, {}], "turnLimit": "1s", "onTimeout": "AUTOPLAY"}`, game.install, func(g *rig) {
		pass(10 * time.Minute)
		g.wantStory("")
		check(g.t, g.move(1, column4))
		g.wantStory("deadline_renewed; connect_four")
	})
}

func TestPlayerWhoseMoveMeetsABugDoesNotLoseOnTime(t *testing.T) {
	trap := func(o *Options) { o.Library = offering(testgames.Trap(nil)) }
	withRig(t, `{"game": "trap", "seats": [{}, {}], "turnLimit": "30s"}`, trap, func(g *rig) {
		if _, err := g.Act(g.t.Context(), g.tokens[1], &pb.ActRequest{Id: g.id, Text: "panic in apply"}); !isFailure(err) {
			g.t.Fatalf("the move got %v", err)
		}
		g.wantFailing(true)
		pass(time.Minute)
		g.wantStory(renewedThenMissed)
	})
}
