package session

import (
	"context"
	"errors"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"go.uber.org/zap"
	"google.golang.org/protobuf/proto"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/engines/catalog"
	"github.com/parlor-games/parlor/internal/lenient"
	"github.com/parlor-games/parlor/internal/wire"
	pb "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service/internal/base/refusal"
	"github.com/parlor-games/parlor/service/internal/referee/library"
	"github.com/parlor-games/parlor/service/internal/store/pebble"
)

// rig is a referee on a real store, in fake time, with one session.
type rig struct {
	*Referee
	t      *testing.T
	stop   func()
	id     string
	tokens map[int32]Caller
}

func withRig(t *testing.T, request string, adjust func(*Options), test func(g *rig)) {
	synctest.Test(t, func(t *testing.T) {
		store, err := pebble.Open(t.TempDir(), zap.NewNop())
		check(t, err)
		defer store.Close()
		options := Options{Library: library.New(catalog.Games(), store, nil), Store: store, Log: zap.NewNop(), BotWorkers: 1, MaxSteps: 1000, FeedChanged: func() {}}
		if adjust != nil {
			adjust(&options)
		}
		g := &rig{Referee: New(options), t: t, tokens: make(map[int32]Caller)}
		g.run()
		defer func() { g.stop() }()

		created, err := g.Create(t.Context(), Caller{}, parse(t, request, new(pb.CreateSessionRequest)))
		check(t, err)
		g.id = created.Session.Id
		for _, token := range created.Tokens {
			g.tokens[token.Seat] = Caller{Token: token.Token}
		}
		test(g)
	})
}

func offering(games ...*engines.Game) *library.Library { return library.New(games, nil, nil) }

func (g *rig) run() {
	ctx, cancel := context.WithCancel(g.t.Context())
	var running sync.WaitGroup
	running.Go(func() { g.Run(ctx) })
	synctest.Wait()
	g.stop = func() {
		cancel()
		running.Wait()
	}
}

// outage lets time pass with no server, and then starts a new one.
func (g *rig) outage(length time.Duration) {
	g.stop()
	time.Sleep(length)
	g.Referee = New(g.options)
	g.run()
	synctest.Wait()
}

func pass(d time.Duration) {
	time.Sleep(d)
	synctest.Wait()
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func parse[M proto.Message](t *testing.T, json string, message M) M {
	t.Helper()
	check(t, lenient.Unmarshal([]byte(json), message))
	return message
}

func (g *rig) move(seat int32, action string) error {
	_, err := g.Act(g.t.Context(), g.tokens[seat], &pb.ActRequest{Id: g.id, Action: parse(g.t, action, new(pb.Action))})
	return err
}

func (g *rig) moveIf(seat, version int32) error {
	_, err := g.Act(g.t.Context(), g.tokens[seat], &pb.ActRequest{Id: g.id, Action: parse(g.t, column4, new(pb.Action)), IfVersion: &version})
	return err
}

func wantReason(t *testing.T, err error, want pb.Error_Reason) {
	t.Helper()
	if refused, ok := errors.AsType[*refusal.Error](err); !ok || refused.Reason != want.String() {
		t.Errorf("got %v, want %v", err, want)
	}
}

// spectate returns the session as a spectator sees it.
func (g *rig) spectate() *pb.Session {
	g.t.Helper()
	s, err := g.load(g.t.Context(), g.id)
	check(g.t, err)
	return s.Show(0)
}

func (g *rig) history() []*pb.Step {
	g.t.Helper()
	s, err := g.load(g.t.Context(), g.id)
	check(g.t, err)
	steps, err := g.ReadSteps(g.t.Context(), g.id, 0, s.Version())
	check(g.t, err)
	return s.ShowSteps(steps, 0)
}

// wantStory checks the steps after the first, each as its kinds of event, and the outcome.
func (g *rig) wantStory(want string) {
	g.t.Helper()
	var steps []string
	for _, step := range g.history()[1:] {
		var words []string
		for _, event := range step.Events {
			if kind, _ := wire.Unwrap(event); len(words) == 0 || words[len(words)-1] != kind {
				words = append(words, kind)
			}
			if outcome := event.GetFinished().GetOutcome(); outcome != nil {
				words = append(words, outcome.Reason.String())
				for _, result := range outcome.Results {
					words = append(words, result.Result.String())
				}
			}
		}
		if step.Autoplayed {
			words = append(words, "autoplayed")
		}
		steps = append(steps, strings.Join(words, " "))
	}
	if got := strings.Join(steps, "; "); got != want {
		g.t.Errorf("the steps are\n%q, want\n%q", got, want)
	}
}

const (
	timedGame = `{"config": {"connectFour": {}}, "seats": [{}, {}], "turnLimit": "30s"}`
	column4   = `{"connectFour": {"column": 4}}`
)
