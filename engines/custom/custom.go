// Package custom makes a Parlor game of plain Go structs, with no .proto file and no
// generator. docs/guides/games-in-go.md walks through one.
//
// [Define] takes a game in which everyone sees everything and nothing is left to luck.
// [DefineWithSecrets] takes any other. Seats are counted from 1, and 0 is a spectator.
//
// # Types
//
// A config, a state and a view are structs that encoding/json can write and read back,
// so their fields are exported. A game without settings has the config struct{}.
//
// An action is of any type. Players type it as fmt.Sprint writes it, so give it a String
// method. Letter case, spacing and punctuation matter only where they tell two legal moves apart.
// On the wire it is {"move": "b2", "data": …}, where data is its JSON; a type with unexported
// fields has none. Apply is given only legal actions, so it checks nothing.
//
// # Optional methods
//
// A config may have
//
//	Configure() error // fills in defaults, or says what is wrong
//
// A state may have
//
//	MayAct() []int   // the seats that may act out of turn; only with DefineWithSecrets
//	Places() []int   // each seat's place, from 1, were the game to end now; by default the highest score is first
//	Teams() []int    // each seat's team, from 1
//	AllActions() []A // every action that can be listed; it is asked of a first state, and must not depend on luck
//
// A view, which in a game without secrets is the state, may have
//
//	String() string               // draws the game as text; by default it is shown as JSON
//	Parse(text string) (A, error) // reads a legal move that is not listed, or says why the text is none
//	Rate(action A) float64        // the higher the better; it guides playouts, or the bot of a game without Guess
//	Observe(seat int) []byte      // the view as numbers, always as many; with AllActions, it allows training
//
// A view of a game with secrets gets bots, hints and review from
//
//	Guess(seat int, random *rand.Rand) S // a whole state in which the seat would have this view
//
// To be played by pressing pieces, it has Board, and perhaps the other two of
//
//	Board(seat int) []board.Area // what the seat sees; IDs and descriptions may be left out
//	Picks(action A) board.Picks  // the pieces to press; by default those that the move's words name
//	Prompt() string              // what to ask of a seat that is to act
//
// # Limits
//
// Every function must be deterministic, and keep nothing outside the state. One that panics,
// or has not returned after 5 seconds, fails the call that needed it. So does a game that
// passes a limit: 256 KiB of JSON for a state together with its views, 16 KiB of story for a
// move and as much again of its data, 10,000 listed actions, and 256 bytes for the name of one. A config has at most 4 KiB.
// A board has at most 10,000 areas and pieces, with 512 KiB of text and as much again in picks.
// Configs and views nest at most 32 deep, and their numbers are smaller than 2^53.
package custom

import (
	"math/rand/v2"

	"github.com/parlor-games/parlor/engines"
)

// Info describes a game. Only ID and Rules are required.
type Info struct {
	// ID names the game in the API, in snake case: "tic_tac_toe".
	ID string
	// Title is its name in prose. By default it follows from the ID.
	Title string
	// Rules explains the game in enough detail to play by.
	Rules string
	// Syntax says in one line how moves are written. By default it points to their list.
	Syntax string
	// MinSeats is 2 by default, and MaxSeats is MinSeats. A session has at most 16.
	MinSeats, MaxSeats int
	// Version is 1 by default. Raise it whenever the same seed, config and moves would give
	// another game, and keep the old rules with [engines.Game.WithEarlier].
	Version int
}

// State is a game without secrets or chance, whose actions are of type A.
type State[A any] interface {
	// ToAct returns the seat whose turn it is, or 0 once the game is over.
	ToAct() int
	// Actions lists the legal actions of that seat, always in the same order.
	Actions() []A
	// Apply plays one of them.
	Apply(action A)
	// Scores gives each seat's score, at any point of the game. At the end the highest wins,
	// and seats that share it draw. A seat that plays alone wins with a score above 0.
	Scores() []int
}

// Define makes a game without secrets or chance. Start returns a pointer to its first state.
// The game's bots, hints and review come from a search of the listed actions.
//
// Define panics if the types or the info cannot make a game.
func Define[C, A any, S State[A]](info Info, start func(config C, seats int) S) *engines.Game {
	f := &frontEnd[C, S, A, S]{
		start: func(config C, seats int, _ *rand.Rand) S { return start(config, seats) },
		toAct: func(state S) []int {
			if seat := state.ToAct(); seat != 0 {
				return []int{seat}
			}
			return nil
		},
		view:   func(state S, _ int, _ bool) S { return state },
		apply:  func(state S, _ int, action A, _ *Move) { state.Apply(action) },
		scores: S.Scores,
	}
	return f.define(info, true)
}

// SecretState is a game with secrets or chance, whose actions are of type A and whose
// views are of type V.
type SecretState[A, V any] interface {
	// ToAct returns the seats that must act now; none once the game is over.
	ToAct() []int
	// View builds all that a seat, or a spectator, may know. Over says that the game has
	// ended, by its rules or early, so that nothing is secret any more.
	View(seat int, over bool) V
	// Apply plays a legal action of a seat. Others learn of it only from their views, and from
	// what it passes to [Move.Tell] or [Move.Whisper].
	Apply(seat int, action A, move *Move)
	// Scores is as in [State]. It must not depend on a secret while the game runs.
	Scores() []int
}

// View is what one seat knows.
type View[A any] interface {
	// Actions lists legal actions of that seat, always in the same order. It is called only
	// while the seat can act. Picking from it at random must end the game.
	Actions() []A
}

// DefineWithSecrets makes a game with secrets or chance. Start returns a pointer to its
// first state, and takes all its randomness from random. Bots and hints are given only a
// view.
//
// DefineWithSecrets panics if the types or the info cannot make a game.
func DefineWithSecrets[C, A any, V View[A], S SecretState[A, V]](info Info, start func(config C, seats int, random *rand.Rand) S) *engines.Game {
	f := &frontEnd[C, S, A, V]{start: start, toAct: S.ToAct, view: S.View, apply: S.Apply, scores: S.Scores}
	return f.define(info, false)
}
