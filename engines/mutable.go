package engines

import (
	"context"

	"google.golang.org/protobuf/proto"
)

// MutableMatch is a match that is changed in place, for playing very many moves. It makes
// none of the copies and checks that a [Match] does, so a refused action may leave it half
// changed. It is not safe for concurrent use.
type MutableMatch struct{ m Match }

// StartMutable begins a match. Its setup must be one that [Game.Start] accepts, and its
// config must not change while the match lasts.
func (g *Game) StartMutable(setup Setup) *MutableMatch {
	m := Match{game: g, config: setup.Config, seats: setup.Seats, chance: NewChance(setup.Seed)}
	m.state = g.rules.Start(m.config, m.seats, m.chance)
	m.toAct = g.rules.ToAct(m.config, m.state)
	return &MutableMatch{m}
}

// Clone returns a copy that changes on its own.
func (mm *MutableMatch) Clone() *MutableMatch {
	m := mm.m
	m.state = proto.Clone(m.state)
	return &MutableMatch{m}
}

// CheckTurn is [Match.CheckTurn].
func (mm *MutableMatch) CheckTurn(seat Seat) error { return mm.m.CheckTurn(seat) }

// Act plays an action for a seat that is to act, and returns its events.
func (mm *MutableMatch) Act(seat Seat, action proto.Message) ([]Event[proto.Message], error) {
	m := &mm.m
	effect, err := m.game.rules.Apply(m.config, m.state, seat, action, m.chance)
	if err == nil {
		mm.moved()
	}
	return effect.Events, err
}

// ActQuietly is Act without the events, which some games can then skip making.
func (mm *MutableMatch) ActQuietly(seat Seat, action proto.Message) error {
	m := &mm.m
	err := m.game.rules.applyQuietly(m.config, m.state, seat, action, m.chance)
	if err == nil {
		mm.moved()
	}
	return err
}

func (mm *MutableMatch) moved() {
	m := &mm.m
	m.moves++
	m.toAct = m.game.rules.ToAct(m.config, m.state)
}

// Next returns the first seat that is to act, or false once the match is over.
func (mm *MutableMatch) Next() (Seat, bool) {
	if len(mm.m.toAct) == 0 {
		return Spectator, false
	}
	return mm.m.toAct[0], true
}

// MayAct is [Match.MayAct].
func (mm *MutableMatch) MayAct() []Seat { return mm.m.MayAct() }

// Teams returns each seat's team; nil in a game without teams.
func (mm *MutableMatch) Teams() []int {
	_, teams := mm.m.game.rules.Rank(mm.m.config, mm.m.state)
	return teams
}

// View returns what seat may know. It may reuse the memory of spare, which is nil or an
// earlier view of the same game.
func (mm *MutableMatch) View(seat Seat, spare proto.Message) proto.Message {
	m := &mm.m
	return m.game.rules.viewReusing(m.config, m.state, Viewer{Seat: seat, Over: len(m.toAct) == 0}, spare)
}

// Think is [Match.Think].
func (mm *MutableMatch) Think(ctx context.Context, player BotSeat) (action proto.Message, notes []byte, err error) {
	return mm.m.Think(ctx, player)
}

// Standings is [Match.Standings].
func (mm *MutableMatch) Standings() []Standing { return mm.m.Standings() }

// fastStepper is a game whose messages cost much more to allocate than its moves to play, and
// that lets a [MutableMatch] avoid those allocations. [Rules] may implement it.
type fastStepper[C, S, A, V proto.Message] interface {
	// ApplyQuietly is Apply without the events, for when nobody reads them.
	ApplyQuietly(config C, state S, seat Seat, action A, chance Chance) error
	// UpdateView is View, but reuses the memory of an earlier view.
	UpdateView(config C, state S, viewer Viewer, view V)
}

func (e erased[C, S, A, V, E]) applyQuietly(config, state message, seat Seat, action message, chance Chance) error {
	if stepper, ok := e.rules.(fastStepper[C, S, A, V]); ok {
		return stepper.ApplyQuietly(config.(C), state.(S), seat, action.(A), chance)
	}
	_, err := e.rules.Apply(config.(C), state.(S), seat, action.(A), chance)
	return err
}

func (e erased[C, S, A, V, E]) viewReusing(config, state message, viewer Viewer, spare message) message {
	if stepper, ok := e.rules.(fastStepper[C, S, A, V]); ok && spare != nil {
		stepper.UpdateView(config.(C), state.(S), viewer, spare.(V))
		return spare
	}
	return e.View(config, state, viewer)
}
