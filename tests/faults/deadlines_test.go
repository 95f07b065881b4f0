package faults

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/internal/replay"
	"github.com/parlor-games/parlor/internal/wire"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

const (
	// botPace is that of the servers whose clocks autoplay. No turn after an autoplayed move is shorter.
	botPace = 20 * time.Millisecond
	// maxOverdue is how late a deadline must be found to be renewed without an outage.
	maxOverdue = 5 * time.Second
	// reconnectTime is the end of a turn without a bank, in which an outage counts.
	reconnectTime = 5 * time.Second
	// recovery is how long after an outage a server may still meet a broken connection.
	recovery = 2 * time.Second
	// transit is the longest that a request takes to reach a server.
	transit = time.Second
)

// clock is what a history tells of one seat's clock.
type clock struct {
	// start is zero unless the clock runs.
	start time.Time
	// The bank held from least to most at the start. A client cannot see when a move arrives,
	// so each move widens the range, until an answer shows the bank.
	least, most time.Duration
	paced       bool
}

func (c *clock) runs() bool { return !c.start.IsZero() }

// clockModel follows a session's clocks through its log.
type clockModel struct {
	*history
	match          engines.Match
	started, ended bool
	clocks         map[int32]*clock // by seat, for people only
}

// checkDeadlinesOnce: each seat's clock runs by the rules, and every answer shows it so. A
// deadline fires only when it is due, is renewed only after an outage, lets no late move past,
// and stops none that came in time.
func checkDeadlinesOnce(h *history) error {
	if h.session.TurnLimit == nil && h.session.TimeBank == nil {
		return nil
	}
	game, err := rulesOf(h.session)
	if err != nil {
		return err
	}
	beginning, err := replay.New(game, h.session)
	if err != nil {
		return err
	}
	m := &clockModel{history: h, match: beginning.Match(), clocks: make(map[int32]*clock)}
	for i, seat := range h.session.Seats {
		if bank := h.session.TimeBank.AsDuration(); seat.Bot == "" {
			m.clocks[int32(i+1)] = &clock{least: bank, most: bank}
		}
	}
	moves, shown := make(map[int32]*call), h.shownClocks()
	for _, c := range h.moves() {
		moves[c.version] = &c
	}
	for _, step := range h.log {
		move := moves[step.Version]
		if err := cmp.Or(m.checkTimeouts(step), m.checkRenewal(step), m.checkNotLate(move)); err != nil {
			return err
		}
		if err := m.advance(step, move); err != nil {
			return fmt.Errorf("step %d: %w", step.Version, err)
		}
		if !m.started {
			continue // matching may yet move people between seats
		}
		for _, clocks := range shown[step.Version] {
			if err := m.checkShown(clocks, step.Time.AsTime()); err != nil {
				return fmt.Errorf("at version %d %w", step.Version, err)
			}
		}
	}
	return nil
}

func (m *clockModel) banked() bool { return m.session.TimeBank != nil }

// deadline returns the range in which a running clock runs out.
func (m *clockModel) deadline(c *clock) span {
	with := func(limit time.Duration) time.Time {
		if turn := m.session.TurnLimit; turn != nil && (!m.banked() || turn.AsDuration() < limit) {
			limit = turn.AsDuration()
		}
		if c.paced {
			limit = max(limit, botPace)
		}
		return c.start.Add(limit)
	}
	return span{with(c.least), with(c.most)}
}

// lastChance returns the time after which an outage renews a clock's deadline.
func (m *clockModel) lastChance(c *clock) time.Time {
	if m.banked() {
		return c.start
	}
	return later(c.start, m.deadline(c).start.Add(-reconnectTime))
}

func (m *clockModel) checkTimeouts(step *parlorv1.Step) error {
	for _, timeout := range eventsIn((*parlorv1.Event).GetTimedOut, step) {
		for _, seat := range timeout.Seats {
			c, at := m.clocks[seat], step.Time.AsTime()
			if c == nil || !c.runs() {
				return fmt.Errorf("step %d is a timeout of seat %d, whose clock was not running", step.Version, seat)
			}
			deadline := m.deadline(c).start
			if at.Before(deadline) {
				return fmt.Errorf("step %d is a timeout of seat %d, %v before its deadline", step.Version, seat, deadline.Sub(at))
			}
			if m.lastBlackout(at).After(m.lastChance(c)) {
				return fmt.Errorf("step %d is a timeout of seat %d, though every server was down in its turn", step.Version, seat)
			}
			if sent := m.timelyMove(seat, step.Version-1, deadline); !sent.IsZero() {
				return fmt.Errorf("step %d is a timeout of seat %d, though a server got the move that it sent %v before the deadline",
					step.Version, seat, deadline.Sub(sent).Round(time.Millisecond))
			}
		}
	}
	return nil
}

// timelyMove returns when a seat sent a move for a version, which a server got before the
// deadline and did not play. Only ifVersion tells which turn a move was meant for, so moves
// without it are left out.
func (h *history) timelyMove(seat, version int32, deadline time.Time) (sent time.Time) {
	inTime := func(attempt span) bool {
		if attempt.end.Before(deadline) {
			return attempt.start.After(h.step(version).GetTime().AsTime())
		}
		return attempt.start.Add(transit).Before(deadline)
	}
	for _, c := range h.calls {
		forThisTurn := c.ifVersion != nil && c.seat == seat && h.unchangedSince(*c.ifVersion, version)
		if i := slices.IndexFunc(c.turnedDown, inTime); forThisTurn && i >= 0 {
			return c.turnedDown[i].start
		}
	}
	return time.Time{}
}

// checkRenewal demands a deadline that has passed, and that is long overdue or had an outage near it.
func (m *clockModel) checkRenewal(step *parlorv1.Step) error {
	// Before the start, it is the wait for players that is renewed.
	if len(eventsIn((*parlorv1.Event).GetDeadlineRenewed, step)) == 0 || !m.started {
		return nil
	}
	at, err := step.Time.AsTime(), fmt.Errorf("step %d is a renewal while no clock runs", step.Version)
	for _, c := range m.clocks {
		switch late := at.Sub(m.deadline(c).start); {
		case !c.runs():
		case late < 0:
			err = fmt.Errorf("step %d is a renewal %v before the deadline", step.Version, -late)
		case late <= maxOverdue && !m.outageWithin(m.lastChance(c), at):
			err = fmt.Errorf("step %d renews a deadline that was only %v overdue, with no outage near it", step.Version, late)
		default:
			return nil
		}
	}
	return err
}

// checkNotLate: every deadline that had passed when a move was sent took effect before it.
func (m *clockModel) checkNotLate(move *call) error {
	for seat, c := range m.clocks {
		if deadline := m.deadline(c).end; move != nil && c.runs() && move.start.After(deadline) {
			return fmt.Errorf("step %d is a move that was sent %v after the deadline of seat %d", move.version, move.start.Sub(deadline), seat)
		}
	}
	return nil
}

// advance plays a step, and stops, charges and starts the clocks as the rules say.
func (m *clockModel) advance(step *parlorv1.Step, move *call) error {
	at, arrival := step.Time.AsTime(), m.arrival(step, move)
	advancedBy, err := m.play(step)
	if err != nil {
		return err
	}
	renewed := len(eventsIn((*parlorv1.Event).GetDeadlineRenewed, step)) > 0
	for seat, c := range m.clocks {
		mustAct := m.started && !m.ended && slices.Contains(m.match.ToAct(), engines.Seat(seat)) && !m.match.HasResigned(engines.Seat(seat))
		if renewed && c.runs() {
			c.start, c.paced = at, false
		}
		if c.runs() == mustAct && seat != advancedBy {
			continue
		}
		if c.runs() {
			m.charge(c, arrival, at)
		}
		if increment := m.session.Increment.AsDuration(); seat == advancedBy {
			c.least, c.most = c.least+increment, c.most+increment
		}
		if c.start = (time.Time{}); mustAct {
			c.start, c.paced = at, step.Autoplayed || m.autoplayed(seat, step.Version)
		}
	}
	return nil
}

// play applies a step to the game, and returns the seat whose turn it used up, if any.
func (m *clockModel) play(step *parlorv1.Step) (advancedBy int32, err error) {
	for _, event := range step.Events {
		m.started, m.ended = m.started || event.GetStarted() != nil, m.ended || event.GetFinished() != nil
		if timeout := event.GetTimedOut(); timeout.GetForfeited() {
			m.match = m.match.Resign(wire.Seats[engines.Seat](timeout.Seats)...)
		} else if timeout != nil && step.Action != nil {
			advancedBy = step.Seat
		} else if resigned := event.GetResigned(); resigned != nil {
			m.match = m.match.Resign(engines.Seat(resigned.Seat))
		}
	}
	if step.Action == nil {
		return 0, nil
	}
	_, action := wire.Unwrap(step.Action)
	match, effect, err := m.match.Act(engines.Seat(step.Seat), action)
	if m.match = match; !effect.Rearranged {
		advancedBy = step.Seat
	}
	return advancedBy, err
}

// arrival returns the range in which the cause of a step came.
func (m *clockModel) arrival(step *parlorv1.Step, move *call) span {
	at := step.Time.AsTime()
	if timeouts := eventsIn((*parlorv1.Event).GetTimedOut, step); len(timeouts) > 0 {
		return m.deadline(m.clocks[timeouts[0].Seats[0]])
	}
	if move == nil {
		return span{end: at}
	}
	if reached := move.lastAttempt.Add(transit); reached.Before(at) && !m.outageWithin(move.start, at) {
		return span{move.start, reached}
	}
	return span{move.start, at}
}

// charge takes a turn's time out of a bank, but for what came before the end of an outage.
func (m *clockModel) charge(c *clock, arrival span, at time.Time) {
	surelyFrom := c.start
	for _, o := range m.outages {
		if o.start.Before(at) {
			surelyFrom = later(surelyFrom, o.end.Add(recovery))
		}
	}
	c.most = max(0, c.most-max(0, arrival.start.Sub(surelyFrom)))
	c.least = max(0, c.least-max(0, arrival.end.Sub(later(c.start, m.lastBlackout(at)))))
}

// checkShown compares the clocks with an answer, whose newest step has the given time. It
// learns from it what the banks hold.
func (m *clockModel) checkShown(shown *parlorv1.Session, at time.Time) error {
	var first time.Time
	for i, seat := range shown.Seats {
		c := cmp.Or(m.clocks[int32(i+1)], new(clock))
		if c.runs() != (seat.Deadline != nil) {
			return fmt.Errorf("seat %d has a deadline: %t, but its clock runs: %t", i+1, seat.Deadline != nil, c.runs())
		}
		var used time.Duration
		if c.runs() {
			used = at.Sub(c.start)
		}
		switch left, least, most := seat.TimeLeft.AsDuration(), max(0, c.least-used), max(0, c.most-used); {
		case !m.banked():
		case left < least || left > most:
			return fmt.Errorf("seat %d has %v in its bank, and should have from %v to %v", i+1, left, least, most)
		case left > 0:
			c.least, c.most = left+used, left+used
		}
		if !c.runs() {
			continue
		}
		deadline, want := seat.Deadline.AsTime(), m.deadline(c)
		if deadline.Before(want.start) || deadline.After(want.end) {
			return fmt.Errorf("the deadline of seat %d is off by %v", i+1, deadline.Sub(want.start))
		}
		if first.IsZero() || deadline.Before(first) {
			first = deadline
		}
	}
	if first.IsZero() != (shown.Deadline == nil) || shown.Deadline != nil && !shown.Deadline.AsTime().Equal(first) {
		return fmt.Errorf("the session's deadline is %v, which is not the earliest of its seats'", shown.Deadline)
	}
	return nil
}

// outageWithin reports whether a server may have met an outage between two times.
func (h *history) outageWithin(from, to time.Time) bool {
	return slices.ContainsFunc(h.outages, func(o outage) bool { return o.start.Before(to) && o.end.Add(recovery).After(from) })
}

func (h *history) lastBlackout(before time.Time) (last time.Time) {
	for _, blackout := range h.blackouts {
		if blackout.Before(before) {
			last = later(last, blackout)
		}
	}
	return last
}

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}
