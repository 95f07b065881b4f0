package enginetest

import (
	"bytes"
	"math/rand/v2"
	"slices"

	"google.golang.org/protobuf/proto"

	"github.com/parlor-games/parlor/engines"
)

// checkSecrets covers views, events, turns and scores. Lists of actions, bots
// and hints need no check of their own: they are given only views and events.
func (s Suite[C, S, A]) checkSecrets(t tester, c Case[C]) {
	random := engines.NewChance(c.Name).Stream("secrets")
	games := s.games(t, c)
	if s.Game.Info().PerfectInformation {
		s.checkNoChance(t, c, games[0])
	}
	disguised := 0
	for _, game := range games {
		for _, viewer := range game.viewers() {
			if !c.StartShowsLuck {
				demandAlike(t, "at the start, under two seeds", viewer, game.start, games[0].start)
			}
			for i, move := range game.moves {
				switch {
				case s.Disguise == nil:
					demandPublic(t, viewer, move)
				case !move.After.Over() && s.checkTwin(t, game, i, viewer, random):
					disguised++
				}
			}
		}
	}
	if s.Disguise != nil && disguised == 0 {
		t.Errorf("no twin differed from its original, so nothing was checked")
	}
}

// checkNoChance verifies a game's claim of [engines.Info.PerfectInformation]: it has no
// disguise, and goes the same under another seed.
func (s Suite[C, S, A]) checkNoChance(t tester, c Case[C], game record) {
	t.Helper()
	if s.Disguise != nil {
		t.Fatalf("the game has a Disguise, so it must not claim PerfectInformation")
	}
	match := s.start(t, c, game.setup.Seed+" again", engines.Table{}).start
	for i, move := range game.moves {
		after, effect, err := match.Act(move.Seat, move.Action)
		if err != nil || !sameEvents(effect.Events, move.Effect.Events) || !bytes.Equal(snapshot(t, after).State, snapshot(t, move.After).State) {
			t.Fatalf("move %d goes differently under another seed (%v), so the game must not claim PerfectInformation", i+1, err)
		}
		match = after
	}
}

// twinOf disguises move i for a viewer, and returns the match and the action to play in it.
func (s Suite[C, S, A]) twinOf(t tester, game record, i int, viewer engines.Seat, random *rand.Rand) (engines.Match, A) {
	t.Helper()
	move, before := game.moves[i], game.before(i)
	twin := s.Disguise(Scene[C, S, A]{
		Config: proto.Clone(game.setup.Config).(C),
		Before: stateOf[S](t, before),
		After:  stateOf[S](t, move.After),
		Seat:   move.Seat,
		Action: proto.Clone(move.Action).(A),
		Viewer: viewer,
	}, random)

	setup, stored := game.setup, snapshot(t, before)
	if twin.Reseed {
		setup.Seed += " in disguise"
	}
	var err error
	if stored.State, err = proto.Marshal(twin.Before); err != nil {
		t.Fatalf("encode the twin: %v", err)
	}
	twinBefore, err := s.Game.Resume(setup, stored)
	if err != nil {
		t.Fatalf("Resume the twin: %v", err)
	}
	return twinBefore, twin.Action
}

// checkTwin plays a disguise of move i, and reports whether it differed at all.
func (s Suite[C, S, A]) checkTwin(t tester, game record, i int, viewer engines.Seat, random *rand.Rand) bool {
	t.Helper()
	move, before := game.moves[i], game.before(i)
	twinBefore, action := s.twinOf(t, game, i, viewer, random)
	twinAfter, effect, err := twinBefore.Act(move.Seat, action)
	if err != nil {
		t.Fatalf("seed %q: the twin of move %d {%v} is refused: %v", game.setup.Seed, i+1, move.Action, err)
	}

	demandAlike(t, "before a disguised move", viewer, before, twinBefore)
	demandAlike(t, "after a disguised move", viewer, move.After, twinAfter)
	if a, b := visible(move.Effect.Events, viewer), visible(effect.Events, viewer); !sameEvents(a, b) {
		t.Fatalf("seed %q, move %d: viewer %d can tell the events apart:\n%v\n%v", game.setup.Seed, i+1, viewer, a, b)
	}
	return !bytes.Equal(snapshot(t, twinAfter).State, snapshot(t, move.After).State)
}

func demandAlike(t tester, when string, viewer engines.Seat, a, b engines.Match) {
	t.Helper()
	if !proto.Equal(a.View(viewer), b.View(viewer)) {
		t.Fatalf("%s, viewer %d can tell the views apart:\n%v\n%v", when, viewer, a.View(viewer), b.View(viewer))
	}
	if !slices.Equal(a.ToAct(), b.ToAct()) || !slices.Equal(a.Standings(), b.Standings()) {
		t.Fatalf("%s, turns or standings give a secret away: %v %v and %v %v", when, a.ToAct(), a.Standings(), b.ToAct(), b.Standings())
	}
}

func demandPublic(t tester, viewer engines.Seat, move engines.Move) {
	t.Helper()
	sameView := proto.Equal(move.After.View(viewer), move.After.View(engines.Spectator))
	if !sameView || !sameEvents(visible(move.Effect.Events, viewer), move.Effect.Events) {
		t.Fatalf("viewers differ in what they know after %s, so the game needs a guess or a disguise that redraws its secrets", compact(t, move.Action))
	}
}

func visible(events []engines.Event[proto.Message], viewer engines.Seat) []engines.Event[proto.Message] {
	return slices.DeleteFunc(slices.Clone(events), func(e engines.Event[proto.Message]) bool {
		return !e.VisibleTo(engines.Viewer{Seat: viewer})
	})
}
