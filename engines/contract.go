package engines

import (
	"fmt"
	"slices"

	"google.golang.org/protobuf/proto"
)

// This file checks that rules keep the contract of [Rules], so that a faulty game fails
// one call with an error that names the fault, and stores nothing.

func (m Match) fault(format string, args ...any) error {
	return fmt.Errorf("the rules of %s are at fault: %s", m.game.info.Title, fmt.Sprintf(format, args...))
}

// locate adds the position to an error of code that was given only a view. It counts the moves,
// since a view may hold secrets that must not reach a log.
func (m Match) locate(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("after %d moves, %w", m.moves, err)
}

func (m Match) hasSeat(seat Seat) bool { return seat >= 1 && int(seat) <= m.seats }

func (m Match) checkStart() error {
	if m.Over() {
		return m.fault("nobody is to act at the start")
	}
	if err := m.checkStandings(); err != nil {
		return err
	}
	return m.checkToAct(m.toAct)
}

// checkMove checks the match that a move led to, and the move's effect.
func (m Match) checkMove(effect Effect[proto.Message]) error {
	if len(effect.Events) == 0 {
		return m.fault("Apply accepted an action and returned no event")
	}
	for _, event := range effect.Events {
		if !event.Payload.ProtoReflect().IsValid() {
			return m.fault("Apply returned a nil event")
		}
		if event.Only != Spectator && !m.hasSeat(event.Only) {
			return m.fault("an event is for seat %d of %d", event.Only, m.seats)
		}
	}
	toAct := m.sharedToAct()
	if len(toAct) == 0 {
		return m.checkStandings()
	}
	return m.checkToAct(toAct)
}

func (m Match) checkToAct(toAct []Seat) error {
	if !slices.IsSorted(toAct) || !m.hasSeat(toAct[0]) || !m.hasSeat(toAct[len(toAct)-1]) {
		return m.fault("ToAct returned %v, which are not seats from 1 to %d in order", toAct, m.seats)
	}
	mayAct := m.game.rules.MayAct(m.config, m.state)
	if !slices.IsSorted(mayAct) || slices.ContainsFunc(mayAct, func(seat Seat) bool { return !m.hasSeat(seat) || slices.Contains(toAct, seat) }) {
		return m.fault("after %d moves MayAct returned %v, which must be seats from 1 to %d in order, and none of ToAct's %v", m.moves, mayAct, m.seats, toAct)
	}
	return nil
}

func (m Match) checkStandings() error {
	if n := len(m.game.rules.Standings(m.config, m.state)); n != m.seats {
		return m.fault("Standings has %d entries for %d seats", n, m.seats)
	}
	places, teams := m.game.rules.Rank(m.config, m.state)
	for _, numbers := range [][]int{places, teams} {
		if numbers != nil && (len(numbers) != m.seats || slices.Min(numbers) < 1) {
			return m.fault("the places are %v and the teams %v; each needs a number from 1 for each of the %d seats", places, teams, m.seats)
		}
	}
	return nil
}
