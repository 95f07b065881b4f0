package enginetest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/engines/custom"
	customv1 "github.com/parlor-games/parlor/proto/parlor/custom/v1"
)

// A disguiser redraws what a viewer cannot know of a match of an added game, and returns the
// result. It fails the check if the viewer can tell the two apart.
type disguiser func(t tester, match engines.Match, viewer engines.Seat, random *rand.Rand) engines.Snapshot

// checkSecrets redraws what each viewer cannot know. A game that gives no way to do so must
// show everyone the same.
func (a *audit) checkSecrets(t tester, share budget) string {
	_, guesses, _ := a.games[0].start.Guess(1, a.random)
	byGuess := guesses && a.disguise == nil && !a.Game.Info().PerfectInformation
	if byGuess {
		a.disguise = disguiseByGuess // which reports a guess that fails
	}
	if a.disguise == nil {
		if a.Game.Info().PerfectInformation {
			a.checkNoChance(t, customCase{Config: a.games[0].setup.Config.(*structpb.Struct), Seats: a.games[0].setup.Seats}, a.games[0])
		}
		return a.checkPublic(t, share)
	}
	redrawn := 0
	covered := a.sample(share, a.moves, func(game record, i int) {
		for _, viewer := range game.viewers() {
			if a.checkDisguise(t, game, i, viewer) {
				redrawn++
			}
		}
	})
	if redrawn == 0 && byGuess { // a game of chance may have no secrets
		return a.checkPublic(t, share)
	} else if redrawn == 0 {
		t.Fatalf("redrawing the secrets changed no state in %s, so nothing was checked", covered)
	}
	return fmt.Sprintf("%s, in %d states with the secrets redrawn", covered, redrawn)
}

func (a *audit) checkPublic(t tester, share budget) string {
	return a.sample(share, a.moves, func(game record, i int) {
		for _, viewer := range game.viewers() {
			demandPublic(t, viewer, game.moves[i])
		}
	}) + ", in which everyone sees the same"
}

// checkDisguise plays move i in disguise and under another seed, and then another action in its
// place. It reports whether the disguise changed the state.
func (a *audit) checkDisguise(t tester, game record, i int, viewer engines.Seat) bool {
	before, move, setup := game.before(i), game.moves[i], game.setup
	stored := a.disguise(t, before, viewer, a.random)
	setup.Seed += " in disguise"
	twin, err := a.Game.Resume(setup, stored)
	if err == nil {
		err = compareStories(twin, move.Action, move, viewer)
	}
	if err == nil && viewer != move.Seat {
		err = compareStories(before, pick(a.random, before.Actions(move.Seat)), move, viewer)
	}
	if err != nil {
		t.Fatalf("viewer %d: %v", viewer, err)
	}
	return !bytes.Equal(stored.State, snapshot(t, before).State)
}

// disguiseByGuess is the disguiser of a game that has a guess. Only seats guess, and since a seat
// can also watch, whatever a spectator is shown must be the same in the guess of any of them.
func disguiseByGuess(t tester, match engines.Match, viewer engines.Seat, random *rand.Rand) engines.Snapshot {
	seat := viewer
	if seat == engines.Spectator {
		seat = engines.Seat(1 + random.IntN(len(match.Standings())))
	}
	twin, _, err := match.Guess(seat, random)
	if err != nil {
		t.Fatalf("%v", err)
	}
	public := func(m engines.Match) string {
		return fmt.Sprintf("to act %v, may act %v, standings %+v, a spectator's view %s", m.ToAct(), m.MayAct(), m.Placings(), compact(t, m.View(engines.Spectator)))
	}
	if actual, guessed := public(match), public(twin); actual != guessed {
		t.Fatalf("what is public differs in a guess of seat %d, so either it gives a secret away, or the guess must keep it:\nreal:    %s\nguessed: %s", seat, actual, guessed)
	}
	return snapshot(t, twin)
}

// disguiserOf adapts an author's disguise. The views that its snapshots store are still those of
// the real state.
func disguiserOf[A, V any, S custom.SecretState[A, V]](disguise func(S, int, *rand.Rand)) disguiser {
	return func(t tester, match engines.Match, viewer engines.Seat, random *rand.Rand) engines.Snapshot {
		var state S
		twin, stored := snapshot(t, match), stateOf[*customv1.State](t, match)
		err := json.Unmarshal(stored.Json, &state)
		if err != nil {
			t.Fatalf("decode the state: %v", err)
		}
		known := func() string {
			view, _ := json.Marshal(state.View(int(viewer), false)) // the game has encoded such a view already
			shown := fmt.Sprintf("%s, with %v to act and the scores %v", view, state.ToAct(), state.Scores())
			if others, ok := any(state).(interface{ MayAct() []int }); ok {
				shown += fmt.Sprintf("; %v may act", others.MayAct())
			}
			return shown
		}
		want := known()
		if disguise(state, int(viewer), random); known() != want {
			t.Fatalf("a disguise shows to viewer %d:\n%s\n%s", viewer, want, known())
		}
		if stored.Json, err = json.Marshal(state); err == nil {
			twin.State, err = proto.Marshal(stored)
		}
		if err != nil {
			t.Fatalf("encode the disguised state: %v", err)
		}
		return twin
	}
}

// compareStories plays an action in a match that a viewer cannot tell from the one of a move.
// If the viewer ends up with the real view, it must have been told the real story.
func compareStories(twin engines.Match, action proto.Message, move engines.Move, viewer engines.Seat) error {
	after, effect, err := twin.Act(move.Seat, action)
	// A seat with other secrets may have other moves.
	if err == nil && !after.Over() && proto.Equal(after.View(viewer), move.After.View(viewer)) {
		if a, b := visible(move.Effect.Events, viewer), visible(effect.Events, viewer); !sameEvents(a, b) {
			return fmt.Errorf("the story tells what the view does not show; whisper it, or add it to the view:\n%v\n%v", a, b)
		}
	}
	return nil
}
