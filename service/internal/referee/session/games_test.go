package session

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/parlor-games/parlor/engines"
	c4 "github.com/parlor-games/parlor/proto/parlor/connectfour/v1"
	pb "github.com/parlor-games/parlor/proto/parlor/v1"
)

type (
	c4Turn = engines.Turn[*c4.Config, *c4.View, *c4.Event]
	c4Bot  = engines.Bot[*c4.Config, *c4.Action, *c4.View, *c4.Event]
)

// race is a game in Connect Four's messages, which two seats end in so many moves.
type race struct {
	engines.Rules[*c4.Config, *c4.State, *c4.Action, *c4.View, *c4.Event]
	version, length int
	bots            map[string]func(context.Context) error
}

func (r race) game() *engines.Game {
	return engines.Define[*c4.Config, *c4.State, *c4.Action, *c4.View, *c4.Event](r)
}

func (r race) install(o *Options) { o.Library = offering(r.game()) }

func (r race) Info() engines.Info {
	return engines.Info{ID: "connect_four", RulesVersion: r.version, MinSeats: 2, MaxSeats: 2, DefaultSeats: 2}
}
func (race) Configure(*c4.Config, engines.Table) error           { return nil }
func (race) Start(*c4.Config, int, engines.Chance) *c4.State     { return new(c4.State) }
func (race) View(*c4.Config, *c4.State, engines.Viewer) *c4.View { return new(c4.View) }
func (race) Pause(*c4.Config, *c4.View) time.Duration            { return 0 }

func (race) Standings(*c4.Config, *c4.State) []engines.Standing {
	return []engines.Standing{{Result: engines.Draw}, {Result: engines.Draw}}
}

func (race) Apply(_ *c4.Config, s *c4.State, _ engines.Seat, _ *c4.Action, _ engines.Chance) (effect engines.Effect[*c4.Event], _ error) {
	s.Moves = append(s.Moves, 1)
	effect.Tell(new(c4.Event))
	return effect, nil
}

func (r race) ToAct(_ *c4.Config, s *c4.State) []engines.Seat {
	if len(s.Moves) == r.length {
		return nil
	}
	return []engines.Seat{engines.Seat(len(s.Moves)%2 + 1)}
}

func (r race) Bots(*c4.Config) (bots []c4Bot) {
	for name, think := range r.bots {
		bots = append(bots, c4Bot{Name: name, Move: func(ctx context.Context, _ c4Turn) (*c4.Action, []byte, error) {
			return new(c4.Action), nil, think(ctx)
		}})
	}
	return bots
}

func TestSessionKeepsItsRulesAndItsSuccessorTakesTheNewest(t *testing.T) {
	first, second := race{version: 1, length: 1}, race{version: 2, length: 9}
	withRig(t, `{"config": {"connectFour": {}}, "seats": [{}, {}]}`, first.install, func(g *rig) {
		second.install(&g.options)
		g.outage(0)
		if err := g.move(1, column4); err == nil {
			g.t.Error("a server without version 1 played the move")
		}
		g.options.Library = offering(second.game().WithEarlier(first.game()))
		g.outage(0)
		check(g.t, g.move(1, column4))
		g.wantStory("connect_four finished COMPLETED DRAW DRAW")
		next, err := g.Restart(g.t.Context(), g.tokens[1], &pb.RestartSessionRequest{Id: g.id})
		if err != nil || next.Session.RulesVersion != 2 {
			g.t.Errorf("the successor is %v, %v", next, err)
		}
	})
}

func TestCheapBotDoesNotWaitBehindCostlyOnes(t *testing.T) {
	game := race{version: 1, length: 9, bots: map[string]func(context.Context) error{
		"cheap": func(context.Context) error { return nil },
		"costly": func(ctx context.Context) error {
			select {
			case <-time.After(time.Second / 2):
			case <-ctx.Done():
			}
			return ctx.Err()
		},
	}}
	withRig(t, `{"config": {"connectFour": {}}, "seats": [{}, {"bot": "cheap"}]}`, game.install, func(g *rig) {
		for range 60 {
			_, err := g.Create(g.t.Context(), Caller{}, parse(g.t, `{"config": {"connectFour": {}}, "seats": [{"bot": "costly"}, {}]}`, new(pb.CreateSessionRequest)))
			check(g.t, err)
		}
		check(g.t, g.move(1, column4))
		pass(50 * time.Millisecond)
		g.wantStory("connect_four; connect_four")
	})
}

func TestInvisibleNameIsNoName(t *testing.T) {
	for name, want := range map[string]string{`\u200b`: "Player 1", `\u3164 \u2800\ufe0f\u00ad`: "Player 1", `\ud83d\udc69\u200d\ud83d\ude80`: "👩\u200d🚀"} {
		withRig(t, `{"config": {"minesweeper": {}}, "seats": [{"name": "`+name+`"}]}`, nil, func(g *rig) {
			if got := g.spectate().Seats[0].Name; got != want {
				g.t.Errorf("%s gave %q, want %q", name, got, want)
			}
		})
	}
}

func TestSessionOfAMissingGameIsNamedKeptAndStillExpires(t *testing.T) {
	lives := func(o *Options) { o.ActiveExpiry, o.Retention = 5*time.Hour, 5*time.Hour }
	withRig(t, `{"game": "connect_four"}`, lives, func(g *rig) {
		g.stop()
		check(g.t, g.move(1, column4)) // the bot's turn stays due
		games := g.options.Library
		g.options.Library = offering()
		g.outage(0)
		pass(4 * time.Hour)
		if err := g.move(1, column4); !lacksGame(err) || !strings.Contains(err.Error(), `"connect_four"`) {
			g.t.Errorf("got %v", err)
		}
		pass(3 * time.Hour)
		g.options.Library = games
		g.outage(0)
		g.wantStory("connect_four; finished ABANDONED NONE NONE")

		g.options.Library = offering()
		g.outage(5 * time.Hour)
		if _, err := g.load(g.t.Context(), g.id); !errors.Is(err, errNoSession) {
			g.t.Errorf("after its retention: %v", err)
		}
	})
}
