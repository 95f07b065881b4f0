package session

import (
	"slices"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/internal/wire"
	storagev1 "github.com/parlor-games/parlor/proto/parlor/storage/v1"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

// draft is the next version of a session, and the step that leads to it, while
// they are private to one goroutine.
type draft struct {
	// Session is allocated apart, so that whoever keeps it does not keep the steps.
	*Session
	step *storagev1.Step
	// earlier are steps to store in the same write, before step. Only a fork has any.
	earlier []*storagev1.Step
	// previousTime is the time of the previous step. It tells apart two histories that have
	// reached the same version, as after a restore.
	previousTime int64
	// earlierRenewals is the previous version's count of renewals.
	earlierRenewals int32

	// advancedBy is the seat whose move advanced the game, if any.
	advancedBy engines.Seat
	// arrival is when the move or the timeout came; 0 stands for the time of the step.
	arrival int64
	// renewed gives every running clock its turn's time back.
	renewed bool
}

func (s *Session) draft() *draft {
	return newDraft(s.id, s.derived, shallowCopy(s.record), s.match)
}

func newDraft(id string, derived *termsCache, record *storagev1.Session, match engines.Match) *draft {
	d := &draft{Session: newSession(id, derived, record, match), previousTime: record.UpdateTime, earlierRenewals: record.Renewals}
	record.Version, record.Renewals = record.Version+1, 0
	d.step = &storagev1.Step{Version: record.Version}
	return d
}

// nextStep ends the step, and begins another of the same write.
func (d *draft) nextStep() {
	d.step.Time = d.record.Terms.CreateTime
	d.record.Version++
	d.earlier, d.step = append(d.earlier, d.step), &storagev1.Step{Version: d.record.Version}
}

// follows reports whether the draft is of the version after s.
func (d *draft) follows(s *Session) bool {
	return d.Version() == s.Version()+1 && d.previousTime == s.record.UpdateTime
}

// editSeat returns a seat that the draft may change.
func (d *draft) editSeat(seat engines.Seat) *storagev1.Seat {
	d.record.Seats[seat-1] = proto.CloneOf(d.seat(seat))
	return d.seat(seat)
}

// announce adds a session event, such as Joined, which is visible to everyone.
func (d *draft) announce(event *parlorv1.Event) {
	d.step.Events = append(d.step.Events, &storagev1.Event{Event: event})
}

// play applies an action of the game's own type.
func (d *draft) play(seat engines.Seat, action proto.Message) error {
	match, effect, err := d.match.Act(seat, action)
	if err != nil {
		return err
	}
	if d.match = match; !effect.Rearranged {
		d.advancedBy = seat
	}
	if effect.Action != nil {
		action = effect.Action
	}
	d.step.Seat, d.step.Action = int32(seat), wire.Wrap[*parlorv1.Action](d.GameID(), action)
	if d.seat(seat).YetToMove {
		d.editSeat(seat).YetToMove = false
	}
	d.addGameEvents(effect)
	d.finishIfOver(parlorv1.Outcome_COMPLETED)
	return nil
}

// addGameEvents adds the game's own events, each with its audience.
func (d *draft) addGameEvents(effect engines.Effect[proto.Message]) {
	for _, event := range effect.Events {
		d.step.Events = append(d.step.Events, &storagev1.Event{
			Event: wire.Wrap[*parlorv1.Event](d.GameID(), event.Payload),
			Only:  int32(event.Only),
		})
	}
}

func (d *draft) startIfReady() {
	if !slices.ContainsFunc(d.record.Seats, func(seat *storagev1.Seat) bool { return !seat.Ready }) {
		d.record.Status = parlorv1.Session_ACTIVE
		for i, seat := range d.record.Seats {
			if seat.Bot == "" {
				person := d.editSeat(engines.Seat(i + 1))
				person.YetToMove, person.TimeLeft = true, d.record.Terms.TimeBank
			}
		}
		d.announce(&parlorv1.Event{Kind: &parlorv1.Event_Started{Started: &parlorv1.Started{}}})
	}
}

// callOff ends the game with no winner.
func (d *draft) callOff(reason parlorv1.Outcome_Reason, atFault ...engines.Seat) {
	d.match = d.match.CallOff(atFault...)
	d.finishIfOver(reason)
}

// abandon calls the game off, as unplayed because of these seats.
func (d *draft) abandon(absent ...engines.Seat) {
	d.record.Absent = wire.Seats[int32](absent)
	d.callOff(parlorv1.Outcome_ABANDONED)
}

// callOffStalled calls off a game that does not end, and notes whose turn it was.
func (d *draft) callOffStalled(reason parlorv1.Outcome_Reason) {
	d.record.Stalled = wire.Seats[int32](d.toAct())
	d.callOff(reason)
}

func (d *draft) finishIfOver(reason parlorv1.Outcome_Reason) {
	if d.match.Over() {
		var settlement engines.Effect[proto.Message]
		d.match, settlement = d.match.Settle()
		d.addGameEvents(settlement)
		d.record.Status, d.record.Outcome = parlorv1.Session_FINISHED, wire.Outcome(d.match, reason)
		d.announce(finished(d.record.Outcome))
	}
}

func finished(outcome *parlorv1.Outcome) *parlorv1.Event {
	return &parlorv1.Event{Kind: &parlorv1.Event_Finished{Finished: &parlorv1.Finished{Outcome: outcome}}}
}

// complete finishes every draft: it enforces the step limit, and sets the session's
// clocks, bot time and expiry.
func (d *draft) complete(now, outageEnd time.Time, options *Options) {
	record := d.record
	d.step.Time, record.UpdateTime = now.UnixMicro(), now.UnixMicro()
	if d.Version() >= options.MaxSteps && !d.Finished() {
		d.callOffStalled(parlorv1.Outcome_STEP_LIMIT)
	}

	if d.renewed {
		for i := range record.Seats {
			d.editSeat(engines.Seat(i + 1))
		}
		renewClocks(record, now.UnixMicro())
	}
	d.runClocks(now.UnixMicro(), outageEnd.UnixMicro(), options.BotPace)

	record.BotTime = 0
	if seats := d.botsToAsk(); len(seats) > 0 {
		record.BotTime = now.Add(d.botPause(seats[0], options.BotPace)).UnixMicro()
	}

	record.ExpireTime = options.expiry(record, record.UpdateTime)
}

// botPause is how long a bot waits before it moves, so that people can follow.
func (s *Session) botPause(seat engines.Seat, pace time.Duration) time.Duration {
	switch least := time.Duration(s.record.Terms.BotPause) * time.Microsecond; {
	case s.record.Terms.Ranked:
		return least
	case s.hasPeople():
		return max(least, s.match.Pause(seat))
	default:
		return max(least, s.match.Pause(seat), pace)
	}
}

// wakeTime is the earliest of the session's times; zero if it has none.
func (d *draft) wakeTime(now time.Time) time.Time {
	botTime := d.record.BotTime
	if due(botTime, now) {
		// This bot goes straight to a worker. The wake-up is in case we die first.
		botTime = now.Add(botGrace).UnixMicro()
	}
	return earliest(d.record.Deadline, botTime, d.record.ExpireTime)
}

// shallowCopy returns a record that shares its terms, seats and state with the given one.
// A draft replaces those, and never changes them.
func shallowCopy(s *storagev1.Session) *storagev1.Session {
	return &storagev1.Session{
		Terms: s.Terms, Version: s.Version, Status: s.Status, Seats: slices.Clone(s.Seats),
		State: s.State, Moves: s.Moves, Resigned: s.Resigned, CalledOff: s.CalledOff, Outcome: s.Outcome,
		Deadline: s.Deadline, BotTime: s.BotTime, ExpireTime: s.ExpireTime, UpdateTime: s.UpdateTime,
		NextSessionId: s.NextSessionId, Stalled: s.Stalled, Renewals: s.Renewals, ToAct: s.ToAct, Absent: s.Absent,
	}
}
