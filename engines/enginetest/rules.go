package enginetest

import (
	"bytes"
	"errors"
	"slices"
	"testing"

	"google.golang.org/protobuf/proto"

	"github.com/parlor-games/parlor/engines"
)

func (s Suite[C, S, A]) checkInfo(t *testing.T) {
	info := s.Game.Info()
	if info.ID == "" || info.Title == "" || info.Summary == "" || info.RulesVersion < 1 {
		t.Errorf("Info is incomplete: %+v", info)
	}
	config, err := s.Game.Configure(nil, engines.Table{})
	if err != nil {
		t.Fatalf("the empty config is refused: %v", err)
	}
	for _, name := range []string{engines.RandomBot, "best", info.DefaultBot} {
		if bot, err := s.Game.FindBot(config, name); err != nil || bot.Description == "" {
			t.Errorf("bot %q is missing or has no description: %v", name, err)
		}
	}
	for _, c := range s.Cases {
		filled := s.start(t, c, "", engines.Table{}).setup.Config
		if again, err := s.Game.Configure(filled, engines.Table{}); err != nil || !proto.Equal(again, filled) {
			t.Errorf("%s: configuring {%v} again gives {%v}, %v", c.Name, filled, again, err)
		}
	}
}

func (s Suite[C, S, A]) checkReplay(t *testing.T, c Case[C]) {
	for _, game := range s.games(t, c) {
		match := s.start(t, c, game.setup.Seed, engines.Table{}).start
		for i, move := range game.moves {
			match = replay(t, match, game, i)
			if s.Invariant == nil {
				continue
			}
			if err := s.Invariant(game.setup.Config.(C), stateOf[S](t, match)); err != nil {
				t.Fatalf("seed %q: after move %d {%v}: %v", game.setup.Seed, i+1, move.Action, err)
			}
		}
		standings := match.Standings()
		undecided := func(s engines.Standing) bool { return s.Result == engines.NoResult }
		if len(standings) != game.setup.Seats || slices.ContainsFunc(standings, undecided) {
			t.Errorf("seed %q: standings %v do not give each of %d seats a result", game.setup.Seed, standings, game.setup.Seats)
		}
	}
}

// replay plays move i of game on match, and checks that it goes as recorded.
func replay(t *testing.T, match engines.Match, game record, i int) engines.Match {
	t.Helper()
	move := game.moves[i]
	after, effect, err := match.Act(move.Seat, move.Action)
	switch {
	case err != nil:
		t.Fatalf("seed %q: move %d {%v} is refused the second time: %v", game.setup.Seed, i+1, move.Action, err)
	case !sameEvents(effect.Events, move.Effect.Events):
		t.Fatalf("seed %q: move %d gave %v, and then %v", game.setup.Seed, i+1, move.Effect.Events, effect.Events)
	case !bytes.Equal(snapshot(t, after).State, snapshot(t, move.After).State):
		t.Fatalf("seed %q: move %d {%v} leads to another state the second time", game.setup.Seed, i+1, move.Action)
	}
	return after
}

func (s Suite[C, S, A]) checkStoring(t *testing.T, c Case[C]) {
	for _, game := range s.games(t, c) {
		for i := range game.moves {
			resumed, err := s.Game.Resume(game.setup, snapshot(t, game.before(i)))
			if err != nil {
				t.Fatalf("Resume: %v", err)
			}
			replay(t, resumed, game, i)
		}
	}
}

// checkRefusals checks that the game goes on as if nothing had been refused. Match
// throws the refused state away, so this finds rules that keep something elsewhere.
func (s Suite[C, S, A]) checkRefusals(t *testing.T, c Case[C]) {
	random := engines.NewChance(c.Name).Stream("refusals")
	refused := 0
	for _, game := range s.games(t, c) {
		for i := range len(game.moves) + 1 {
			match := game.before(i)
			for _, seat := range game.viewers() {
				action := s.Arbitrary(game.setup.Config.(C), random)
				_, _, err := match.Act(seat, action)
				toAct := slices.Contains(match.ToAct(), seat)
				if err == nil && toAct {
					continue
				}
				refusal, ok := errors.AsType[*engines.Refusal](err)
				if !ok || refusal.Reason == "" || refusal.Message == "" {
					t.Fatalf("seat %d plays {%v}: got %#v, want a refusal with a reason and a message", seat, action, err)
				}
				if toAct {
					refused++
				}
			}
			if i < len(game.moves) {
				replay(t, match, game, i)
			}
		}
	}
	if refused == 0 {
		t.Error("the rules refused no arbitrary action, so nothing was checked")
	}
}

func (s Suite[C, S, A]) checkEarlyEnd(t *testing.T, c Case[C]) {
	game := s.play(t, c, "early end")
	for i := range game.moves {
		settled, _ := game.before(i).CallOff().Settle()
		for _, match := range []engines.Match{game.before(i).CallOff(), settled, game.moves[len(game.moves)-1].After} {
			if !match.Over() || len(match.Standings()) != game.setup.Seats {
				t.Fatalf("ended at move %d: over is %v, standings are %v", i+1, match.Over(), match.Standings())
			}
			for _, viewer := range game.viewers() {
				if view := match.View(viewer); proto.Size(view) == 0 {
					t.Fatalf("ended at move %d: viewer %d gets an empty view", i+1, viewer)
				}
			}
		}
	}
}
