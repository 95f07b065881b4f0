// Package enginetest is the suite that every game passes.
//
// It plays seeded games with every bot and checks, move by move, that games
// end, that a refusal changes nothing, that state survives storing, that replay
// gives the same game and views, and that nothing a viewer gets, grades, text and boards
// included, depends on what it may not know. One game is kept as a golden playthrough,
// testdata/playthrough.txt, and in words as testdata/text.txt, so that a change shows
// as a diff; set UPDATE_GOLDEN=1 to rewrite them.
//
// A built-in game runs a [Suite]. An added game runs [Custom] in a test, or [Check] in any program.
package enginetest

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"google.golang.org/protobuf/proto"

	"github.com/parlor-games/parlor/engines"
)

// Suite tells the checks what they cannot know about one game, whose config,
// state and action messages are C, S and A.
type Suite[C, S, A proto.Message] struct {
	Game *engines.Game

	// Cases are the configs and seat counts to play; small ones keep the suite quick. The
	// first is that of the golden playthrough.
	Cases []Case[C]

	// Arbitrary makes up an action, legal or not, malformed ones included. The
	// suite plays those that the game accepts, so it should also come up with
	// what Actions leaves out.
	Arbitrary func(config C, random *rand.Rand) A

	// Disguise redraws what a viewer cannot know even after a move. It is nil
	// for a game without secrets.
	Disguise func(scene Scene[C, S, A], random *rand.Rand) Twin[S, A]

	// Invariant, unless nil, reports what is wrong with a state, such as a card
	// lost or doubled.
	Invariant func(config C, state S) error
}

// Case is a config and a number of seats to play with.
type Case[C proto.Message] struct {
	Name   string
	Config C
	// Seats is the game's default when 0.
	Seats int
	// StartShowsLuck is set if the views before the first move depend on the seed. The
	// disguise of that move then checks that they hold no secret.
	StartShowsLuck bool
}

// Scene is one move of a running game, and someone who saw it. Its messages are
// copies, free to change.
type Scene[C, S, A proto.Message] struct {
	Config        C
	Before, After S
	Seat          engines.Seat
	Action        A
	Viewer        engines.Seat
}

// Twin is a move that the viewer of a [Scene] must be unable to tell from the
// real one, either before or after it is played.
type Twin[S, A proto.Message] struct {
	Before S
	Action A
	// Reseed plays it under another seed, for a move whose random outcome is a secret.
	Reseed bool
}

const (
	gamesPerCase = 6
	// maxMoves is far more than any game with a small config takes.
	maxMoves = 20_000
)

// Run runs the suite.
func (s Suite[C, S, A]) Run(t *testing.T) {
	t.Helper()
	if s.Game == nil || len(s.Cases) == 0 || s.Arbitrary == nil {
		t.Fatal("a Suite needs its Game, at least one of Cases, and Arbitrary")
	}
	t.Run("DescribesItself", func(t *testing.T) { s.checkInfo(t) })
	for _, c := range s.Cases {
		t.Run(c.Name, func(t *testing.T) {
			t.Run("RandomPlayEndsAndReplays", func(t *testing.T) { s.checkReplay(t, c) })
			t.Run("RefusalChangesNothing", func(t *testing.T) { s.checkRefusals(t, c) })
			t.Run("StateSurvivesStoring", func(t *testing.T) { s.checkStoring(t, c) })
			t.Run("KeepsSecrets", func(t *testing.T) { s.checkSecrets(t, c) })
			t.Run("ReplayShowsWhatWasShown", func(t *testing.T) { s.checkPast(t, c) })
			t.Run("EndsEarlyAtAnyMove", func(t *testing.T) { s.checkEarlyEnd(t, c) })
			t.Run("BotsFinishReproducibly", func(t *testing.T) { s.checkBots(t, c) })
			t.Run("HintsAreLegal", func(t *testing.T) { s.checkHints(t, c) })
			t.Run("GradesAreFair", func(t *testing.T) { s.checkGrades(t, c) })
			t.Run("HintsAreGradedBest", func(t *testing.T) { s.checkHintsGradeBest(t, c) })
			t.Run("EnvPlaysTheSameGame", func(t *testing.T) { s.checkEnv(t, c) })
			t.Run("TextIsFaithful", func(t *testing.T) { s.checkText(t, c) })
			t.Run("BoardsAreFaithful", func(t *testing.T) { s.checkBoards(t, c) })
		})
	}
	t.Run("GoldenPlaythrough", s.checkGolden)
	t.Run("GoldenText", s.checkGoldenText)
}

// tester is what checks use of a [testing.T], so that they can also run without one.
type tester interface {
	Context() context.Context
	Helper()
	Errorf(format string, args ...any)
	Fatalf(format string, args ...any)
	Skip(args ...any)
}

// record is a game as it was played.
type record struct {
	setup engines.Setup
	start engines.Match
	moves []engines.Move
}

// before returns the match in which move i was played.
func (r record) before(i int) engines.Match {
	if i == 0 {
		return r.start
	}
	return r.moves[i-1].After
}

// eventsBefore returns all events up to move i, without its own.
func (r record) eventsBefore(i int) []engines.Event[proto.Message] {
	var events []engines.Event[proto.Message]
	for _, move := range r.moves[:i] {
		events = append(events, move.Effect.Events...)
	}
	return events
}

// viewers returns the spectator and every seat.
func (r record) viewers() []engines.Seat {
	viewers := make([]engines.Seat, r.setup.Seats+1)
	for i := range viewers {
		viewers[i] = engines.Seat(i)
	}
	return viewers
}

func (s Suite[C, S, A]) start(t tester, c Case[C], seed string, table engines.Table) record {
	t.Helper()
	config, err := s.Game.Configure(c.Config, table)
	if err != nil {
		t.Fatalf("Configure: %v", err)
	}
	setup := engines.Setup{Config: config, Seats: cmp.Or(c.Seats, s.Game.Info().DefaultSeats), Seed: seed}
	match, err := s.Game.Start(setup)
	if err != nil {
		t.Fatalf("Start: %v", err)
	}
	return record{setup: setup, start: match}
}

// play plays one game at random: mostly listed actions, and arbitrary ones
// where the game accepts them.
func (s Suite[C, S, A]) play(t tester, c Case[C], seed string) record {
	t.Helper()
	return s.playWatched(t, c, seed, func(record) {})
}

// playWatched is play, but calls watch at the start and after each move.
func (s Suite[C, S, A]) playWatched(t tester, c Case[C], seed string, watch func(record)) record {
	t.Helper()
	game := s.start(t, c, seed, engines.Table{})
	watch(game)
	random := engines.NewChance(seed).Stream("enginetest")
	for match := game.start; !match.Over(); match = game.before(len(game.moves)) {
		if len(game.moves) == maxMoves {
			t.Fatalf("seed %q: not over after %d moves", seed, maxMoves)
		}
		seat := pick(random, match.ToAct())
		if others := match.MayAct(); len(others) > 0 && random.IntN(4) == 0 {
			seat = pick(random, others)
		}
		listed := match.Actions(seat)
		if len(listed) == 0 {
			t.Fatalf("seed %q: seat %d can act and has no action at {%v}", seed, seat, match.View(seat))
		}
		action := pick(random, listed)
		if arbitrary := s.Arbitrary(game.setup.Config.(C), random); random.IntN(2) == 0 {
			if _, _, err := match.Act(seat, arbitrary); err == nil {
				action = arbitrary
			}
		}
		after, effect, err := match.Act(seat, action)
		if err != nil {
			t.Fatalf("seed %q: the listed action {%v} is refused: %v", seed, action, err)
		}
		game.moves = append(game.moves, engines.Move{Seat: seat, Action: action, Effect: effect, After: after})
		watch(game)
	}
	return game
}

func (s Suite[C, S, A]) games(t tester, c Case[C]) []record {
	t.Helper()
	games := make([]record, gamesPerCase)
	for i := range games {
		games[i] = s.play(t, c, fmt.Sprint("game ", i))
	}
	return games
}

// stateOf decodes a private copy of the state of match.
func stateOf[S proto.Message](t tester, match engines.Match) S {
	t.Helper()
	var state S
	state = state.ProtoReflect().New().Interface().(S)
	if err := proto.Unmarshal(snapshot(t, match).State, state); err != nil {
		t.Fatalf("decode state: %v", err)
	}
	return state
}

func snapshot(t tester, match engines.Match) engines.Snapshot {
	t.Helper()
	snapshot, err := match.Snapshot()
	if err != nil {
		t.Fatalf("Snapshot: %v", err)
	}
	return snapshot
}

func pick[T any](random *rand.Rand, items []T) T { return items[random.IntN(len(items))] }

func sameEvents(a, b []engines.Event[proto.Message]) bool {
	return slices.EqualFunc(a, b, func(a, b engines.Event[proto.Message]) bool {
		return a.Only == b.Only && proto.Equal(a.Payload, b.Payload)
	})
}
