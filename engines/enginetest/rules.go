package enginetest

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"slices"

	"google.golang.org/protobuf/proto"

	"github.com/parlor-games/parlor/engines"
)

func (s Suite[C, S, A]) checkInfo(t tester) {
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

func (s Suite[C, S, A]) checkReplay(t tester, c Case[C]) {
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
		demandFairResults(t, game)
	}
}

// demandFairResults checks the results, places and teams of a finished game.
func demandFairResults(t tester, game record) {
	t.Helper()
	atStart, all := game.start.Placings(), game.before(len(game.moves)).Placings()
	undecided := func(p engines.Placing) bool { return p.Result == engines.NoResult }
	if len(all) != game.setup.Seats || slices.ContainsFunc(all, undecided) {
		t.Fatalf("seed %q: standings %v do not give each of %d seats a result", game.setup.Seed, all, game.setup.Seats)
	}
	for i, own := range all {
		if own.Team != atStart[i].Team {
			t.Fatalf("seed %q: seat %d began in team %d, and ended in team %d", game.setup.Seed, i+1, atStart[i].Team, own.Team)
		}
		for j, other := range all {
			if own.Team != 0 && own.Team == other.Team && own.Place != other.Place {
				t.Fatalf("seed %q: seats %d and %d are one team, but have the places %d and %d", game.setup.Seed, i+1, j+1, own.Place, other.Place)
			}
		}
	}
	byPlace := func(a, b engines.Placing) int { return a.Place - b.Place }
	// Only where all lose together is nobody first.
	if first := slices.MinFunc(all, byPlace).Place; first != 1 && first != slices.MaxFunc(all, byPlace).Place {
		t.Fatalf("seed %q: no seat has place 1 in %+v", game.setup.Seed, all)
	}
}

// replay plays move i of game on match, and checks that it goes as recorded.
func replay(t tester, match engines.Match, game record, i int) engines.Match {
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

func (s Suite[C, S, A]) checkStoring(t tester, c Case[C]) {
	for _, game := range s.games(t, c) {
		for i := range game.moves {
			s.checkStoringAt(t, game, i)
		}
	}
}

func (s Suite[C, S, A]) checkStoringAt(t tester, game record, i int) {
	resumed, err := s.Game.Resume(game.setup, snapshot(t, game.before(i)))
	if err != nil {
		t.Fatalf("Resume: %v", err)
	}
	replay(t, resumed, game, i)
}

// checkRefusals checks that the game goes on as if nothing had been refused. Match
// throws the refused state away, so this finds rules that keep something elsewhere.
func (s Suite[C, S, A]) checkRefusals(t tester, c Case[C]) {
	random := engines.NewChance(c.Name).Stream("refusals")
	refused := 0
	for _, game := range s.games(t, c) {
		for i := range len(game.moves) + 1 {
			refused += s.checkRefusalsAt(t, game, i, random)
		}
	}
	if refused == 0 {
		t.Errorf("the rules refused no arbitrary action, so nothing was checked")
	}
}

// checkRefusalsAt returns how many actions the rules refused before move i, or at the end.
func (s Suite[C, S, A]) checkRefusalsAt(t tester, game record, i int, random *rand.Rand) (refused int) {
	match := game.before(i)
	for _, seat := range game.viewers() {
		action := s.Arbitrary(game.setup.Config.(C), random)
		_, _, err := match.Act(seat, action)
		canAct := slices.Contains(match.ToAct(), seat) || slices.Contains(match.MayAct(), seat)
		if err == nil && canAct {
			continue
		}
		refusal, ok := errors.AsType[*engines.Refusal](err)
		if !ok || refusal.Reason == "" || refusal.Message == "" {
			t.Fatalf("seat %d plays {%v}: got %v, want a refusal with a reason and a message", seat, action, err)
		}
		if canAct {
			refused++
		}
	}
	if i < len(game.moves) {
		replay(t, match, game, i)
	}
	return refused
}

func (s Suite[C, S, A]) checkEarlyEnd(t tester, c Case[C]) {
	game := s.play(t, c, "early end")
	for i := range game.moves {
		checkEarlyEndAt(t, game, i)
	}
}

func checkEarlyEndAt(t tester, game record, i int) {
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
