package session

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/internal/verify"
	c4 "github.com/parlor-games/parlor/proto/parlor/connectfour/v1"
	pb "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service/internal/base/player"
	"github.com/parlor-games/parlor/service/internal/base/refusal"
)

// script is a game of four seats. Its phases say who must act, and who may, after each move.
type script struct {
	race
	toAct, mayAct [][]engines.Seat
	// interrupts says whether the bot "keen" acts when it could wait.
	interrupts bool
	asked      *atomic.Int32
}

func (s script) install(o *Options) {
	o.Library = offering(engines.Define[*c4.Config, *c4.State, *c4.Action, *c4.View, *c4.Event](s))
}

func (script) Info() engines.Info {
	return engines.Info{ID: "connect_four", RulesVersion: 1, MinSeats: 4, MaxSeats: 4, DefaultSeats: 4}
}

func phase(phases [][]engines.Seat, state *c4.State) []engines.Seat {
	if len(state.Moves) >= len(phases) {
		return nil
	}
	return phases[len(state.Moves)]
}

func (s script) ToAct(_ *c4.Config, state *c4.State) []engines.Seat  { return phase(s.toAct, state) }
func (s script) MayAct(_ *c4.Config, state *c4.State) []engines.Seat { return phase(s.mayAct, state) }

func (script) Standings(*c4.Config, *c4.State) []engines.Standing {
	return slices.Repeat([]engines.Standing{{Result: engines.Draw}}, 4)
}

func (s script) Bots(*c4.Config) []c4Bot {
	move := func(_ context.Context, turn c4Turn) (*c4.Action, []byte, error) {
		if turn.MayWait && !s.interrupts {
			s.asked.Add(1)
			return nil, nil, nil
		}
		return new(c4.Action), nil, nil
	}
	return []c4Bot{{Name: engines.RandomBot, Move: move}, {Name: "keen", Move: move}}
}

// wantClocks checks each seat's time until its deadline and, after a slash, its bank.
func (g *rig) wantClocks(want string) {
	g.t.Helper()
	var clocks []string
	for _, seat := range g.spectate().Seats {
		clock := "-"
		if seat.Deadline != nil {
			clock = time.Until(seat.Deadline.AsTime()).String()
		}
		if seat.TimeLeft != nil {
			clock += "/" + seat.TimeLeft.AsDuration().String()
		}
		clocks = append(clocks, clock)
	}
	if got := fmt.Sprint(clocks); got != want {
		g.t.Errorf("the clocks are %s, want %s", got, want)
	}
}

func (g *rig) wantMovers(want ...int32) {
	g.t.Helper()
	var movers []int32
	for _, step := range g.history()[1:] {
		movers = append(movers, step.Seat)
	}
	if !slices.Equal(movers, want) {
		g.t.Errorf("the steps are by the seats %v, want %v", movers, want)
	}
}

const fourPeople = `{"game": "connect_four", "seats": [{}, {}, {}, {}], `

func TestOneSeatsMoveLeavesTheOthersClocksRunning(t *testing.T) {
	game := script{toAct: [][]engines.Seat{{1, 2, 3}, {1, 2, 3}, {1, 3}}}
	withRig(t, fourPeople+`"turnLimit": "30s"}`, game.install, func(g *rig) {
		pass(20 * time.Second)
		check(g.t, g.move(1, column4))
		g.wantClocks("[30s 10s 10s -]")
		check(g.t, g.move(2, column4))
		pass(10 * time.Second)
		if seats := g.spectate().Seats; seats[0].Resigned || !seats[2].Resigned {
			g.t.Errorf("after seat 3's deadline the seats are %v", seats)
		}
	})
}

func TestSeatThatAnAutoplayedMovePassesTheTurnToHasItsWholeTime(t *testing.T) {
	game := script{toAct: [][]engines.Seat{{2, 3, 4}, {1}}}
	withRig(t, fourPeople+`"turnLimit": "30s", "onTimeout": "AUTOPLAY"}`, game.install, func(g *rig) {
		pass(31 * time.Second)
		g.wantMovers(2)
		g.wantClocks("[29s - - -]")
	})
}

func TestBankRunsDownOnlyOnItsTurnAndGainsTheIncrement(t *testing.T) {
	withRig(t, `{"game": "connect_four", "seats": [{}, {}], "timeBank": "60s", "increment": "5s", "turnLimit": "40s"}`, nil, func(g *rig) {
		g.wantClocks("[40s/1m0s -/1m0s]")
		pass(35 * time.Second)
		check(g.t, g.move(1, column4))
		g.wantClocks("[-/30s 40s/1m0s]")
		pass(time.Second)
		check(g.t, g.move(2, column4))
		g.wantClocks("[30s/30s -/1m4s]")
		pass(30 * time.Second)
		g.wantStory("connect_four; connect_four; timed_out finished TIMED_OUT LOSS WIN")
		g.wantClocks("[-/0s -/1m4s]")
		check(g.t, verify.Session(g.spectate(), g.history()))
	})
}

func TestMarkingEarnsNoIncrement(t *testing.T) {
	withRig(t, `{"game": "minesweeper", "timeBank": "60s", "increment": "5s"}`, nil, func(g *rig) {
		pass(10 * time.Second)
		check(g.t, g.move(1, `{"minesweeper": {"mark": {"cell": "A1", "marker": "SUSPECTED"}}}`))
		g.wantClocks("[50s/50s]")
	})
}

func TestOutageCostsABankNothing(t *testing.T) {
	const banked = `{"game": "connect_four", "seats": [{}, {}], "timeBank": "60s"}`
	withRig(t, banked, nil, func(g *rig) {
		g.outage(40 * time.Second)
		pass(3 * time.Second)
		check(g.t, g.move(1, column4))
		g.wantClocks("[-/57s 1m0s/1m0s]")
	})
	withRig(t, banked, nil, func(g *rig) {
		g.outage(40 * time.Second)
		pass(20 * time.Second)
		g.wantStory("deadline_renewed")
		g.wantClocks("[1m0s/1m0s -/1m0s]")
	})
}

func TestSeatThatMayActHasMovesAndNoClock(t *testing.T) {
	game := script{toAct: [][]engines.Seat{{1}, {1}}, mayAct: [][]engines.Seat{{3}, {3}}}
	withRig(t, fourPeople+`"turnLimit": "60s"}`, game.install, func(g *rig) {
		start := time.Now()
		waited, err := g.Wait(g.t.Context(), g.tokens[3], &pb.WaitTurnRequest{Id: g.id}, nil)
		if check(g.t, err); time.Since(start) != maxWait || !slices.Equal(waited.Session.MayAct, []int32{3}) {
			g.t.Errorf("after %v seat 3 got %v", time.Since(start), waited)
		}
		wantReason(g.t, g.move(2, column4), pb.Error_NOT_YOUR_TURN)
		check(g.t, g.move(3, column4))
		g.wantClocks("[30s - - -]")
	})
}

func TestBotThatMayActCanWaitOrInterrupt(t *testing.T) {
	const table = `{"game": "connect_four", "seats": [{}, {"bot": "keen"}, {"bot": "keen"}, {}], "botPause": "2s"}`
	game := script{toAct: [][]engines.Seat{{1}, {2}, {4}}, mayAct: [][]engines.Seat{{2, 3}, {3}}, asked: new(atomic.Int32)}
	withRig(t, table, game.install, func(g *rig) {
		pass(time.Minute)
		if g.wantMovers(); game.asked.Load() != 2 {
			g.t.Errorf("the two bots were asked %d times", game.asked.Load())
		}
		check(g.t, g.move(1, column4))
		pass(1999 * time.Millisecond)
		g.wantMovers(1)
		pass(time.Millisecond)
		g.wantMovers(1, 2)
	})
	game.interrupts = true
	withRig(t, table, game.install, func(g *rig) {
		pass(time.Minute)
		g.wantMovers(2, 3)
	})
}

// match seats players in a new matched session, which becomes the rig's.
func (g *rig) match(request string, seats int, fillBot string, players ...string) {
	game, terms, _, err := g.ReadTerms(Caller{}, parse(g.t, request, new(pb.CreateSessionRequest)))
	check(g.t, err)
	terms.MatchKey, terms.FillBot, terms.Presence, terms.Labels = "key", fillBot, true, map[string]string{PoolLabel: "default"}
	g.id = NewID()
	for _, id := range players {
		_, err := g.SitDown(g.t.Context(), &Entrant{Caller: as(id), Game: game, Terms: terms, Seats: seats}, g.id, true)
		check(g.t, err)
	}
}

func as(id string) Caller { return Caller{Player: player.Player{ID: id}} }

func TestBotsFillTheTableWhenTheWaitEnds(t *testing.T) {
	withRig(t, twoPeople, nil, func(g *rig) {
		g.match(`{"game": "memory", "waitLimit": "10s", "botPause": "60s"}`, 4, "sharp", "ann", "bob")
		pass(10 * time.Second)
		var names []string
		for _, seat := range g.spectate().Seats {
			names = append(names, seat.PlayerId+seat.Bot)
		}
		if slices.Sort(names); fmt.Sprint(names) != "[ann bob sharp sharp]" {
			g.t.Errorf("the seats are %v", names)
		}
		g.wantStory("joined; joined started")
	})
}

func TestNobodyLosesAMatchedGameThatTheyNeverSaw(t *testing.T) {
	for clock, story := range map[string]string{
		`, "turnLimit": "30s"`:                         "timed_out finished",
		`, "timeBank": "30s", "onTimeout": "AUTOPLAY"`: "timed_out finished",
		``: "finished",
	} {
		withRig(t, twoPeople, lives(time.Minute), func(g *rig) {
			g.match(`{"game": "connect_four"`+clock+`}`, 2, "", "ann", "bob")
			g.tokens[1] = as(g.spectate().Seats[0].PlayerId)
			check(g.t, g.move(1, column4))
			pass(time.Minute)
			g.wantStory("joined started; connect_four; " + story + " ABANDONED NONE NONE")
			check(g.t, verify.Session(g.spectate(), g.history()))
			if s, _ := g.load(g.t.Context(), g.id); !slices.Equal(s.record.Absent, []int32{2}) || Played(s.record) {
				g.t.Errorf("the record is %v", s.record)
			}
		})
	}
}

func TestAbortIsBlamedOnWhoeverHasNotDoneTheirPart(t *testing.T) {
	for aborter := range int32(2) {
		withRig(t, twoPeople, nil, func(g *rig) {
			check(g.t, g.move(1, column4))
			_, err := g.Abort(g.t.Context(), g.tokens[aborter+1], g.id)
			check(g.t, err)
			if s, _ := g.load(g.t.Context(), g.id); !slices.Equal(s.record.Absent, []int32{2}) {
				g.t.Errorf("after seat %d aborted, the seats %v are blamed", aborter+1, s.record.Absent)
			}
		})
	}
}

func TestSeatIsPresentWhileConnectedAndForTenSecondsMore(t *testing.T) {
	withRig(t, `{"game": "connect_four", "seats": [{}, {}], "presence": true}`, nil, func(g *rig) {
		ctx := g.t.Context()
		first, err := g.Watch(ctx, g.tokens[1], g.id, nil)
		check(g.t, err)
		defer first.Close()
		wantFrame := func(want ...int32) {
			g.t.Helper()
			if frame, err := first.Next(ctx); err != nil || frame == nil || !slices.Equal(frame.Present, want) {
				g.t.Fatalf("got the frame %v, %v; want %v present", frame, err, want)
			}
		}
		wantFrame(1)

		go func() { _, _ = g.Wait(ctx, g.tokens[2], &pb.WaitTurnRequest{Id: g.id}, nil) }()
		start := time.Now()
		<-first.Changed()
		wantFrame(1, 2)
		<-first.Changed()
		wantFrame(1)
		if took := time.Since(start); took < maxWait+10*time.Second || took > maxWait+11*time.Second || g.spectate().Version != 1 {
			g.t.Errorf("seat 2 was present for %v, and the session is %v", took, g.spectate())
		}
	})
}

func TestBadTimesAreRefusedByName(t *testing.T) {
	withRig(t, twoPeople, nil, func(g *rig) {
		for terms, field := range map[string]string{
			`"increment": "1s"`: "increment", `"timeBank": "365d"`: "timeBank", `"timeBank": "0s"`: "timeBank",
			`"timeBank": "9s", "increment": "-1s"`: "increment", `"botPause": "2m"`: "botPause", `"onTimeout": "FORFEIT"`: "onTimeout",
		} {
			_, err := g.Create(g.t.Context(), Caller{}, parse(g.t, `{"game": "memory", `+terms+`}`, new(pb.CreateSessionRequest)))
			if refused, ok := errors.AsType[*refusal.Error](err); !ok || refused.Field != field {
				g.t.Errorf("%s: got %v", terms, err)
			}
		}
	})
}
