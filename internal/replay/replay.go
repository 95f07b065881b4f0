// Package replay plays a session's history again, and checks that each step has the events
// that the rules give. It serves `parlor verify`, and the server's past views, forks and
// reviews.
package replay

import (
	"errors"
	"fmt"
	"slices"

	"google.golang.org/protobuf/proto"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/internal/announcement"
	"github.com/parlor-games/parlor/internal/wire"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

// Replay is a session played again, as far as its history has been read. It is a value: a
// copy can be advanced independently.
type Replay struct {
	session *parlorv1.Session
	version int
	match   engines.Match
	started bool
	// moved has a bit for each seat that has made a move.
	moved   uint64
	outcome *parlorv1.Outcome // nil until the history says that the game is over
	nextID  string
}

// New returns a replay that is before the session's first step. It reads only the
// session's immutable fields, including the seed, and uses the session's own version of
// the game's rules.
func New(game *engines.Game, session *parlorv1.Session) (Replay, error) {
	_, claimed := wire.Unwrap(session.GetConfig())
	game, err := game.AtVersion(claimed, int(session.GetRulesVersion()))
	if err != nil {
		return Replay{}, fmt.Errorf("%w, so it cannot tell whether the game was fair; use a release with those rules", err)
	}
	hasBot := slices.ContainsFunc(session.GetSeats(), func(seat *parlorv1.Seat) bool { return seat.GetBot() != "" })
	config, err := game.Configure(claimed, engines.Table{HasBot: hasBot})
	if err != nil {
		return Replay{}, fmt.Errorf("the rules do not allow the config: %w", err)
	}
	match, err := game.Start(engines.Setup{Config: config, Seats: len(session.GetSeats()), Seed: session.GetSeed()})
	return Replay{session: session, match: match}, err
}

// Version returns the version of the last step.
func (r *Replay) Version() int { return r.version }

// Match returns the game after the last step.
func (r *Replay) Match() engines.Match { return r.match }

// Started reports whether the game has begun.
func (r *Replay) Started() bool { return r.started }

// Outcome is nil until the game is over.
func (r *Replay) Outcome() *parlorv1.Outcome { return r.outcome }

// NextSessionID is empty until someone has asked to play again.
func (r *Replay) NextSessionID() string { return r.nextID }

// Status returns the session's status after the last step.
func (r *Replay) Status() parlorv1.Session_Status {
	switch {
	case r.outcome != nil:
		return parlorv1.Session_FINISHED
	case r.started:
		return parlorv1.Session_ACTIVE
	default:
		return parlorv1.Session_WAITING
	}
}

// Step plays the next step, which must have every event and its action. After an error,
// which names the step, the replay is of no more use.
func (r *Replay) Step(step *parlorv1.Step) error {
	if r.version++; int(step.GetVersion()) != r.version {
		return fmt.Errorf("step %d is missing; step %d stands in its place", r.version, step.GetVersion())
	}
	if err := r.step(step); err != nil {
		return fmt.Errorf("step %d: %w", r.version, err)
	}
	return nil
}

// step applies a step's causes and its action, and checks the events that follow from
// them. A step's events come in this order: those of the session, those of its action,
// those that settle a game cut short, `finished`, `restarted`.
func (r *Replay) step(step *parlorv1.Step) error {
	events, seat := step.GetEvents(), engines.Seat(step.GetSeat())
	restarted := nth(events, len(events)-1).GetRestarted()
	if restarted != nil {
		r.nextID, events = restarted.GetNextSessionId(), events[:len(events)-1]
	}
	if r.outcome != nil {
		if len(events) > 0 || restarted == nil || step.GetAction() != nil {
			return errors.New("it comes after the end of the game")
		}
		return nil
	}

	reason, late := parlorv1.Outcome_COMPLETED, false
	for ; len(events) > 0 && r.isCause(events[0]); events = events[1:] {
		var err error
		switch kind := events[0].GetKind().(type) {
		case *parlorv1.Event_Started:
			r.started = true
		case *parlorv1.Event_Resigned:
			reason, err = r.resign(engines.Seat(kind.Resigned.GetSeat()))
		case *parlorv1.Event_TimedOut:
			seats := wire.Seats[engines.Seat](kind.TimedOut.GetSeats())
			switch err = r.checkLate(seats, kind.TimedOut); {
			case err != nil:
			case kind.TimedOut.GetAbsent():
				r.match, reason = r.match.CallOff(), parlorv1.Outcome_ABANDONED
			case kind.TimedOut.GetForfeited():
				r.match, reason = r.match.Resign(seats...), parlorv1.Outcome_TIMED_OUT
			}
			late = slices.Contains(seats, seat)
		}
		if err != nil {
			return err
		}
	}

	var want []*parlorv1.Event
	if step.GetAction() != nil {
		var err error
		if want, err = r.act(step, late); err != nil {
			return err
		}
	}
	// Only the server knows when a session expires or is too long, so its claim is accepted.
	if claimed := lastOutcome(events).GetReason(); !r.match.Over() && (claimed == parlorv1.Outcome_ABANDONED || claimed == parlorv1.Outcome_STEP_LIMIT) {
		r.match, reason = r.match.CallOff(), claimed
	}
	if r.match.Over() {
		if len(events) > len(want)+1 || !r.mayLackSettlement(step) {
			var settlement engines.Effect[proto.Message]
			r.match, settlement = r.match.Settle()
			want = append(want, r.wrap(settlement)...)
		}
		r.outcome = wire.Outcome(r.match, reason)
		if claimed := lastOutcome(events); isUnplaced(claimed, r.outcome) || r.session.GetConfig().GetCustom() != nil && isUnscored(claimed, r.outcome) {
			r.outcome = claimed
		}
		want = append(want, &parlorv1.Event{Kind: &parlorv1.Event_Finished{Finished: &parlorv1.Finished{Outcome: r.outcome}}})
	}

	for i := range max(len(events), len(want)) {
		if recorded, replayed := nth(events, i), nth(want, i); !proto.Equal(recorded, replayed) && !isPlain(recorded, replayed) {
			return Differs("an event", recorded, replayed)
		}
	}
	return nil
}

// mayLackSettlement reports whether a server of store format 1 may have made the step that
// ends the game. Such a server did not settle a game that was cut short, and gave sessions
// no update time. A later server sets one only if it adds a rematch's step.
func (r *Replay) mayLackSettlement(last *parlorv1.Step) bool {
	return r.session.GetUpdateTime() == nil || last.GetVersion() < r.session.GetVersion()
}

// isUnplaced reports whether claimed is an outcome without its places, as servers of store
// formats 1 and 2 wrote it.
func isUnplaced(claimed, placed *parlorv1.Outcome) bool {
	unplaced := proto.CloneOf(placed)
	for _, result := range unplaced.Results {
		result.Place = 0
	}
	return proto.Equal(claimed, unplaced)
}

// isPlain reports whether recorded is an added game's event as servers of store format 2 wrote it.
func isPlain(recorded, replayed *parlorv1.Event) bool {
	added := replayed.GetCustom()
	return added != nil && proto.Equal(recorded, wire.Wrap[*parlorv1.Event](added.Game, announcement.Plain(added.Value)))
}

// isUnscored reports whether claimed is an abandoned game's outcome without its scores. A
// server that lacks an added game expires its sessions so.
func isUnscored(claimed, scored *parlorv1.Outcome) bool {
	unscored := proto.CloneOf(scored)
	for _, result := range unscored.Results {
		result.Score, result.Team = 0, 0
	}
	return scored.Reason == parlorv1.Outcome_ABANDONED && proto.Equal(claimed, unscored)
}

// isCause reports whether an event is something that happened to the session,
// rather than something that the rules make follow.
func (r *Replay) isCause(event *parlorv1.Event) bool {
	switch event.GetKind().(type) {
	case *parlorv1.Event_Created, *parlorv1.Event_Joined, *parlorv1.Event_Left, *parlorv1.Event_Started:
		return !r.started
	case *parlorv1.Event_TimedOut:
		return r.started
	}
	return event.GetResigned() != nil || event.GetDeadlineRenewed() != nil
}

func (r *Replay) resign(seat engines.Seat) (parlorv1.Outcome_Reason, error) {
	switch {
	case seat < 1 || int(seat) > len(r.session.GetSeats()) || r.match.HasResigned(seat):
		return 0, fmt.Errorf("seat %d resigned, but was not in the game", seat)
	case !r.started:
		r.match = r.match.CallOff(seat)
		return parlorv1.Outcome_ABANDONED, nil
	}
	r.match = r.match.Resign(seat)
	return parlorv1.Outcome_RESIGNED, nil
}

// checkLate refuses a timeout of seats whose clock was not running, or one whose penalty
// differs from the session's terms.
func (r *Replay) checkLate(seats []engines.Seat, event *parlorv1.TimedOut) error {
	switch agreed := r.session.GetOnTimeout(); {
	case r.session.GetTurnLimit() == nil && r.session.GetTimeBank() == nil:
		return errors.New("a seat ran out of time, but the session has no clock")
	case event.GetAbsent() && (event.GetForfeited() || r.session.GetLabels()["pool"] == ""):
		return errors.New("a seat ran out of time and was excused, but the session was not matched")
	case !event.GetAbsent() && event.GetForfeited() != (agreed == parlorv1.Session_FORFEIT):
		return fmt.Errorf("a seat ran out of time, but what followed was not the session's %v", agreed)
	}
	for _, seat := range seats {
		if !slices.Contains(r.match.ToAct(), seat) {
			return fmt.Errorf("seat %d ran out of time, but was not to act", seat)
		}
		if event.GetAbsent() && r.moved&(1<<seat) != 0 {
			return fmt.Errorf("seat %d was excused as absent, but had moved", seat)
		}
	}
	return nil
}

// act plays the action of a step, and returns its events.
func (r *Replay) act(step *parlorv1.Step, late bool) ([]*parlorv1.Event, error) {
	seat := engines.Seat(step.GetSeat())
	switch absent := late || r.match.HasResigned(seat); {
	case !r.started:
		return nil, fmt.Errorf("seat %d moved before the game began", seat)
	case step.GetAutoplayed() && !absent:
		return nil, fmt.Errorf("a move was made for seat %d, which was neither late nor had resigned", seat)
	case absent && !step.GetAutoplayed():
		return nil, fmt.Errorf("seat %d moved, though it was late or had resigned", seat)
	}
	_, action := wire.Unwrap(step.GetAction())
	match, effect, err := r.match.Act(seat, action)
	if err != nil {
		return nil, fmt.Errorf("the rules refuse the action of seat %d: %w", seat, err)
	}
	r.match, r.moved = match, r.moved|1<<seat
	return r.wrap(effect), nil
}

func (r *Replay) wrap(effect engines.Effect[proto.Message]) (events []*parlorv1.Event) {
	for _, event := range effect.Events {
		events = append(events, wire.Wrap[*parlorv1.Event](r.session.GetGame(), event.Payload))
	}
	return events
}

func lastOutcome(events []*parlorv1.Event) *parlorv1.Outcome {
	return nth(events, len(events)-1).GetFinished().GetOutcome()
}

// nth returns an event, or nil if there is none at that index.
func nth(events []*parlorv1.Event, i int) *parlorv1.Event {
	if i < 0 || i >= len(events) {
		return nil
	}
	return events[i]
}
