// Package engines is the contract that every Parlor game implements, and the
// means to play one without a server.
//
// A game is a set of pure functions, [Rules], over its own protobuf messages.
// [Define] turns them into a [Game], which starts a [Match]. Nothing here knows
// a network, a store, a clock or a logger, and all randomness comes from a
// [Chance], so the same seed, config and actions always give the same game.
package engines

import (
	"context"
	"math/rand/v2"
	"time"

	"google.golang.org/protobuf/proto"
)

// Seat is a participant's position in a game, counted from 1.
type Seat int

// Spectator is the seat of someone who has none.
const Spectator Seat = 0

// Rules is one game, over its config, state, action, view and event messages.
//
// Every method is a pure function and safe for concurrent use. Only Configure and Apply
// may change their arguments, which are private copies. The other methods are given only
// configs that Configure has accepted.
type Rules[C, S, A, V, E proto.Message] interface {
	// Info describes the game.
	Info() Info

	// Configure fills in the defaults of config, or refuses it with
	// [InvalidConfig]. Configuring its result again changes nothing.
	Configure(config C, table Table) error

	// Start returns the state before the first action, in which some seat is
	// to act.
	Start(config C, seats int, chance Chance) S

	// Apply plays one action of a seat that may act now, by changing state, and
	// returns at least one event. It refuses with [InvalidAction] or [Refuse]; the
	// state is then thrown away.
	Apply(config C, state S, seat Seat, action A, chance Chance) (Effect[E], error)

	// ToAct returns the seats that must act now, in order; none once the game
	// has come to its end.
	ToAct(config C, state S) []Seat

	// View builds what a viewer may know, sharing no memory with state.
	View(config C, state S, viewer Viewer) V

	// Actions lists legal actions of a seat that is to act. It works from the
	// view, so the list cannot give a secret away. It may leave out actions
	// that only rearrange, but picking from it at random must end the game.
	Actions(config C, view V, seat Seat) []A

	// Standings gives each seat's score, and its result were the game to end
	// now, in seat order.
	Standings(config C, state S) []Standing

	// Bots lists the bots that can play under config, [RandomBot] and "best"
	// among them.
	Bots(config C) []Bot[C, A, V, E]

	// Hint values the options of a seat that is to act. The turn has no notes
	// and, unless the game is a [HistoryTrimmer], every event since the start. Once the
	// deadline of ctx has passed, Hint returns the best it has found, marked as
	// not exact.
	Hint(ctx context.Context, turn Turn[C, V, E]) (Hint[A], error)

	// Pause is how long a bot waits before it moves, so that people can follow.
	Pause(config C, view V) time.Duration
}

// Info describes a game to someone choosing one.
type Info struct {
	// ID is the name of the game's field in the API's oneofs: "connect_four".
	ID string
	// Title is its name in prose: "Connect Four".
	Title string
	// Summary gives the rules in a few sentences.
	Summary string
	// RulesVersion rises whenever the same seed, config and actions would give
	// another game than before. [Game.WithEarlier] keeps the rules that it replaces.
	RulesVersion int
	// MinSeats and MaxSeats bound the number of seats; DefaultSeats is the usual number.
	MinSeats, MaxSeats, DefaultSeats int
	// PerfectInformation says that the game has neither secrets nor chance, so that
	// nothing is given away if it is forked while it runs.
	PerfectInformation bool
	// DefaultBot takes the seats that nobody asked for.
	DefaultBot string
}

// Table describes who is seated, which a game's defaults may depend on.
type Table struct {
	// HasBot reports whether a bot takes any seat.
	HasBot bool
}

// Viewer is someone looking at a game.
type Viewer struct {
	// Seat is the viewer's own, or [Spectator].
	Seat Seat
	// Over reports that the match had ended at the moment that is viewed, by its rules
	// or early, so that nothing is secret. It is false for the past of a finished match.
	Over bool
}

// Event is one thing that happened, together with who may know it.
type Event[E proto.Message] struct {
	// Payload is the game's own event message.
	Payload E
	// Only is the one seat that may know it while the game runs. The zero value
	// makes it public.
	Only Seat
}

// VisibleTo reports whether viewer may know of the event.
func (e Event[E]) VisibleTo(viewer Viewer) bool {
	return e.Only == Spectator || e.Only == viewer.Seat || viewer.Over
}

// Effect is what an accepted action did.
type Effect[E proto.Message] struct {
	// Events tell every change, in order.
	Events []Event[E]
	// Rearranged marks an action that did not advance the game, such as marking
	// a cell. It earns no new time on the turn clock.
	Rearranged bool
	// Action, unless nil, is the action as the game lists it. It is the one to record, where
	// a move can be given in several ways.
	Action proto.Message
}

// Tell adds an event that everyone may know.
func (e *Effect[E]) Tell(payload E) {
	e.Events = append(e.Events, Event[E]{Payload: payload})
}

// Whisper adds an event that only seat may know until the game is over.
func (e *Effect[E]) Whisper(seat Seat, payload E) {
	e.Events = append(e.Events, Event[E]{Payload: payload, Only: seat})
}

// Result is how a game ended for one seat.
type Result int

// The results. NoResult is that of a game called off before its end.
const (
	NoResult Result = iota
	Win
	Loss
	Draw
)

// String returns the result as the API names it.
func (r Result) String() string {
	return [...]string{NoResult: "NONE", Win: "WIN", Loss: "LOSS", Draw: "DRAW"}[r]
}

// Standing is one seat's result and score.
type Standing struct {
	Result Result
	Score  int
}

// RandomBot names the bot that every game has, and that moves for a seat which
// has resigned or run out of time.
const RandomBot = "random"

// Bot is a named way to play.
type Bot[C, A, V, E proto.Message] struct {
	Name        string
	Description string
	// Move picks a legal action, and returns the notes it wants at its next
	// turn. Its effort is bounded by work done rather than by time, so that the
	// same turn always gives the same move; if ctx ends first, it fails.
	Move func(ctx context.Context, turn Turn[C, V, E]) (action A, notes []byte, err error)
}

// Turn is all that a bot or a hint may know. None of it may be changed.
type Turn[C, V, E proto.Message] struct {
	Config C
	Seat   Seat
	View   V
	// Notes are what the bot returned with its last move; none at its first.
	Notes []byte
	// Events are those that the seat saw since the notes were written, starting
	// with the events of that last move.
	Events []E
	// MayWait says that the seat is acting out of turn. A bot then returns a nil action to wait.
	MayWait bool
	// Rand is the only randomness to use.
	Rand *rand.Rand
}

// Hint says what each option of a seat is worth.
type Hint[A proto.Message] struct {
	// Options has at least one entry, and the action to play comes first.
	Options []Option[A]
	// Exact is false when values are estimates, as when time ran out.
	Exact bool
}

// Option is a legal action with its value, on a scale that the game defines.
type Option[A proto.Message] struct {
	Action A
	Value  float64
}
