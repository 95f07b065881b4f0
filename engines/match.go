package engines

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"google.golang.org/protobuf/proto"
)

// Match is one game in progress. It is an immutable value: whatever changes it
// returns a new Match and leaves the old one as it was, so it is safe to keep,
// to share between goroutines and to branch from.
type Match struct {
	game   *Game
	config proto.Message
	seats  int
	chance Chance

	state proto.Message
	// toAct caches the rules' ToAct for state.
	toAct     []Seat
	moves     int
	resigned  []Seat
	calledOff bool
}

// Game returns the game being played.
func (m Match) Game() *Game { return m.game }

// Act plays one action. One that the rules do not allow gets a [Refusal]; any other
// error is a fault in the rules.
func (m Match) Act(seat Seat, action proto.Message) (Match, Effect[proto.Message], error) {
	if err := m.CheckTurn(seat); err != nil {
		return m, Effect[proto.Message]{}, err
	}
	if !sameType(action, m.game.action) {
		return m, Effect[proto.Message]{}, InvalidAction("", "this is a game of %s; send one of its actions", m.game.info.Title)
	}
	next := m
	next.state = proto.Clone(m.state)
	next.moves++
	effect, err := m.game.rules.Apply(clone(m.config), next.state, seat, clone(action), m.chance)
	if err == nil {
		next.toAct = m.game.rules.ToAct(m.config, next.state)
		err = next.checkMove(effect)
	}
	if err != nil {
		return m, Effect[proto.Message]{}, err
	}
	return next, effect, nil
}

// CheckTurn returns a [Refusal] unless seat is to act, or may act out of turn.
func (m Match) CheckTurn(seat Seat) error {
	toAct := m.sharedToAct()
	switch {
	case len(toAct) == 0:
		return &Refusal{Reason: ReasonGameOver, Message: "the game is over; restart it to play again"}
	case !m.canAct(seat):
		numbers := convert(toAct, func(s Seat) string { return strconv.Itoa(int(s)) })
		refusal := &Refusal{Reason: ReasonNotYourTurn, Message: "it is not your turn; wait for seat " + strings.Join(numbers, " and ")}
		return refusal.With("toAct", toAct)
	}
	return nil
}

// Resign takes seats out of the game, all at the same moment. That ends the match unless
// two sides or more are left; it then goes on, and someone must keep moving for those that
// resigned. It changes nothing once the match is over, and ignores a seat that the match
// does not have.
func (m Match) Resign(seats ...Seat) Match {
	if m.Over() {
		return m
	}
	var resigned []Seat
	for seat := Seat(1); int(seat) <= m.seats; seat++ {
		if m.HasResigned(seat) || slices.Contains(seats, seat) {
			resigned = append(resigned, seat)
		}
	}
	m.resigned = resigned
	return m
}

// HasResigned reports whether seat is out of the game.
func (m Match) HasResigned(seat Seat) bool { return slices.Contains(m.resigned, seat) }

// CallOff ends a running match with no winner. The seats at fault, if any, lose
// as if they had resigned.
func (m Match) CallOff(atFault ...Seat) Match {
	if !m.Over() {
		m = m.Resign(atFault...)
		m.calledOff = true
	}
	return m
}

// Settle forfeits what was at stake, such as a bet, in a match that [Match.Resign] or
// [Match.CallOff] has ended. For most games, and for any other match, it changes nothing
// and has no event.
func (m Match) Settle() (Match, Effect[proto.Message]) {
	if !m.calledOff && !m.conceded() {
		return m, Effect[proto.Message]{}
	}
	m.state = proto.Clone(m.state)
	return m, m.game.rules.Settle(clone(m.config), m.state)
}

// ToAct returns the seats that must act now; none once the match is over.
func (m Match) ToAct() []Seat { return slices.Clone(m.sharedToAct()) }

// MayAct returns the seats that are allowed to act out of turn; none once the match is over.
func (m Match) MayAct() []Seat {
	if m.Over() {
		return nil
	}
	// Whoever moves for a seat that has resigned does only what the game needs.
	return slices.DeleteFunc(slices.Clone(m.game.rules.MayAct(m.config, m.state)), m.HasResigned)
}

func (m Match) canAct(seat Seat) bool {
	return slices.Contains(m.sharedToAct(), seat) || slices.Contains(m.MayAct(), seat)
}

func (m Match) sharedToAct() []Seat {
	if m.calledOff || m.conceded() {
		return nil
	}
	return m.toAct
}

// Over reports whether the match has ended, by its rules or early.
func (m Match) Over() bool { return len(m.sharedToAct()) == 0 }

// View returns what seat, or a [Spectator], may know.
func (m Match) View(seat Seat) proto.Message {
	return m.game.rules.View(m.config, m.state, Viewer{Seat: seat, Over: m.Over()})
}

// Actions lists legal actions of seat; none unless it can act now.
func (m Match) Actions(seat Seat) []proto.Message {
	if !m.canAct(seat) {
		return nil
	}
	return m.game.rules.Actions(m.config, m.View(seat), seat)
}

// Snapshot is all of a match that changes, in a form fit to store. It holds the
// game's secrets.
type Snapshot struct {
	// State is the game's state message, in the protobuf wire format.
	State []byte
	// Moves counts the actions played.
	Moves int
	// Resigned lists the seats that are out of the game, in order.
	Resigned []Seat
	// CalledOff is set by [Match.CallOff].
	CalledOff bool
}

// Snapshot returns what [Game.Resume] needs besides the setup.
func (m Match) Snapshot() (Snapshot, error) {
	state, err := proto.MarshalOptions{Deterministic: true}.Marshal(m.state)
	if err != nil {
		return Snapshot{}, fmt.Errorf("encode the state of %s: %w", m.game.info.Title, err)
	}
	return Snapshot{State: state, Moves: m.moves, Resigned: slices.Clone(m.resigned), CalledOff: m.calledOff}, nil
}
