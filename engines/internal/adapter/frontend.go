// Package adapter makes a Parlor game of functions over JSON. It is all that added games have in
// common: limits, storage, the reading of moves, boards, bots, hints, review and training. A
// [FrontEnd] runs an author's code, and engines/custom is the one for Go.
//
// Seats are counted from 1, and 0 is a spectator. Every []byte here but an observation is valid
// JSON, and neither side changes one that it has given or been given.
package adapter

import (
	"errors"
	"math/rand/v2"

	"github.com/parlor-games/parlor/engines"
)

// FrontEnd runs the code of one game. A call may be costly, so each does much: one call plays a
// move and builds all its views, and one plays a whole playout.
//
// Its methods are safe for concurrent use, and their results depend only on their arguments.
// The adapter checks those results, and turns a panic or a hang into an error.
//
// An error fails the one call that needed it, and never changes or ends a game. An
// [engines.Refusal] blames the player. One that wraps [engines.ErrBusy] blames the machine, as when a
// call ran out of time and might succeed later. Any other error blames the game's author.
type FrontEnd interface {
	// Configure returns a config with its defaults filled in, or a refusal.
	Configure(given []byte) ([]byte, error)

	// Start returns the first position.
	Start(config []byte, seats int, random *rand.Rand) (Position, error)

	// Apply plays a move. It returns [ErrUnlisted] if no listed action has the move's name. The
	// adapter then works out what was meant, and may call again.
	Apply(move Move) (Played, error)

	// Actions lists the legal actions of a seat that can act, always in the same order.
	Actions(view []byte, seat int) ([]Action, error)

	// Draw returns a view as text, or false to have its fields shown.
	Draw(view []byte, seat int) (text string, ok bool, err error)

	// Simulate opens a simulation, which the adapter will close.
	Simulate(origin Origin) (Simulation, error)

	// The adapter calls the other methods only if the game has the feature. See [Features].

	// Rate judges each listed action; the higher the better.
	Rate(view []byte, seat int) ([]float64, error)

	// Illustrate returns the areas of a board, in which IDs and descriptions may be missing. If
	// the seat can act, it may add a prompt, and picks for every listed action.
	Illustrate(view []byte, seat int, canAct bool) (engines.Illustration, error)

	// Guess returns a position in which the seat would have this view.
	Guess(view []byte, seat int, random *rand.Rand) (Position, error)

	// Observe returns a view as numbers, always as many under one config and number of seats.
	Observe(view []byte, seat int) ([]byte, error)

	// AllActions lists every action that Actions can, always in the same order.
	AllActions(config []byte, seats int) ([]Action, error)
}

// ErrUnlisted says that no listed action has the name of a [Move].
var ErrUnlisted = errors.New("no listed action has that name")

// Features says which of the optional functions a game has.
type Features struct {
	// PerfectInformation says that there are neither secrets nor chance. Every view is then the state.
	PerfectInformation bool
	// Parse says that the game reads moves which it does not list.
	Parse bool
	// MayAct and Places say that a [Status] can have them.
	MayAct, Places bool
	// Rate, Board and Guess allow the methods Rate, Illustrate and Guess.
	Rate, Board, Guess bool
	// Training allows the methods Observe and AllActions.
	Training bool
}

// Status is what everyone may know of a position.
type Status struct {
	// ToAct are the seats that must act; none once the game is over. MayAct are other seats,
	// which are allowed to. Both are in order, with no seat twice.
	ToAct, MayAct []int
	// Scores has an entry for each seat.
	Scores []int
	// Places are those that the seats would have if the game ended now. Like Teams, they count
	// from 1, and are nil if the game has none.
	Places, Teams []int
}

// Position is a state with all that readers need, so that reading a session runs none of the game's code.
type Position struct {
	Status
	State []byte
	// Views are a spectator's and each seat's, and then the same as they would be if the game
	// were over. Each is an object. With perfect information there are none, and the state is an object.
	Views [][]byte
}

// Action is a legal action.
type Action struct {
	// Name is what players type. No two listed actions have the same.
	Name string
	// Data is the action itself, or nil if JSON cannot show it.
	Data []byte
}

// Move asks for an action of a seat that can act.
type Move struct {
	State []byte
	Seat  int
	// Name is exactly that of a listed action. With Parse it is any other text, which the game
	// reads or refuses.
	Name  string
	Parse bool
	// Random is the move's luck. Players must not be able to predict it, so a front end takes
	// every number from it, and does not use it to seed a weaker generator.
	Random *rand.Rand
}

// Played is what a move led to.
type Played struct {
	Position
	// Data is that of the [Action] that was played.
	Data []byte
	// Events are what the game told. If none is for everyone, the adapter adds one.
	Events []Event
}

// Event is a sentence of the story, in which {seat:2} refers to seat 2.
type Event struct {
	// Only is the one seat that may know it, or 0 for all.
	Only int
	Text string
	// Data is an object, or nil.
	Data []byte
}

// Origin is where a [Simulation] starts.
type Origin struct {
	// View is what Seat knows. If Seat is 0 or the game has perfect information, it is the state.
	View []byte
	Seat int
	// Luck, unless nil, gives the luck of each move, counted from 0, in place of the seed.
	Luck func(move int) *rand.Rand
}

// Simulation is a game that stays on the front end's side, where it is played again and again
// with no JSON and no events. One goroutine uses it. An action is given by its index in the list.
type Simulation interface {
	// Restart goes back to the origin, or to a new guess of it. The seed decides all that is
	// random until the next restart.
	//
	// The luck of the nth move, and a playout's choice of it, must each come from a generator
	// that is seeded afresh from the seed and n. Two lines of play from one seed then get the
	// same later deals, so that what differs between them is skill.
	Restart(seed uint64) (Turn, error)

	// Names returns those of the listed actions of a seat that the turn asks.
	Names(seat int) ([]string, error)

	// Play plays an action of a seat that the turn asks or, as the first move, of the origin's seat.
	Play(seat, action int) (Turn, error)

	// PlayOut plays until the game is over, but at most the given number of moves, which may be
	// 0. The first seat that must act makes each move. If the game has Rate, a share
	// [Greed] of the moves is one of those rated highest. All others are random.
	PlayOut(moves int) (Status, error)

	// Position returns the position now.
	Position() (Position, error)

	// Successors returns the position after each action of the first seat that must act in
	// a state. It is called only with perfect information, and leaves the simulation as it is.
	// It returns none if they are too many to hold.
	Successors(state []byte) ([]Position, error)

	// Work says how much the simulation has done since it was opened. A unit should take about a
	// microsecond. It is reckoned from counts of calls, moves and bytes and never from a clock,
	// so that a busy machine plays the same moves.
	Work() int

	Close()
}

// Greed is the share of a playout's moves that follow the game's Rate.
const Greed = 0.8

// Turn says who can act in a [Simulation]. It asks each seat of MayAct, and then the first of ToAct.
type Turn struct {
	// ToAct and MayAct are as in [Status].
	ToAct, MayAct []int
	// Choices has the number of listed actions of each seat that is asked, in that order.
	Choices []int
}
