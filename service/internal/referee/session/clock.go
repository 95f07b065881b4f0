package session

import (
	"cmp"
	"slices"
	"time"

	"github.com/parlor-games/parlor/engines"
	storagev1 "github.com/parlor-games/parlor/proto/parlor/storage/v1"
)

// Each person's seat has a clock of its own, which runs while the seat must act. Times here
// are in microseconds, as they are stored.

func hasClock(terms *storagev1.Terms) bool { return terms.TurnLimit != 0 || terms.TimeBank != 0 }

// runClocks stops and starts the seats' clocks after a step. Time before outageEnd is not
// charged to any bank.
func (d *draft) runClocks(now, outageEnd int64, pace time.Duration) {
	terms := d.record.Terms
	if !hasClock(terms) {
		return
	}
	toAct := d.PeopleToAct()
	for i, seat := range d.record.Seats {
		number := engines.Seat(i + 1)
		mustAct, moved := slices.Contains(toAct, number), number == d.advancedBy
		if running := seat.ClockStart != 0; running == mustAct && !moved || seat.Bot != "" {
			continue
		}
		seat = d.editSeat(number)
		if terms.TimeBank != 0 && seat.ClockStart != 0 {
			// The time that the server took to store the move is not the player's.
			seat.TimeLeft -= min(seat.TimeLeft, max(0, cmp.Or(d.arrival, now)-max(seat.ClockStart, outageEnd)))
		}
		if moved {
			seat.TimeLeft = min(seat.TimeLeft+terms.Increment, maxClock.Microseconds())
		}
		if seat.ClockStart, seat.Deadline = 0, 0; mustAct {
			startClock(seat, terms, now)
		}
		if mustAct && (d.step.Autoplayed || seat.Autoplayed) {
			// Or an unattended game with a short clock would run faster than one of bots.
			seat.Deadline = max(seat.Deadline, now+pace.Microseconds())
		}
	}
	d.record.Deadline = firstDeadline(d.record.Seats)
}

func startClock(seat *storagev1.Seat, terms *storagev1.Terms, now int64) {
	limit := terms.TurnLimit
	if terms.TimeBank != 0 && (limit == 0 || seat.TimeLeft < limit) {
		limit = seat.TimeLeft
	}
	seat.ClockStart, seat.Deadline = now, now+limit
}

// renewClocks gives each running clock its turn's time back. It changes the record's seats.
func renewClocks(record *storagev1.Session, now int64) {
	if record.Deadline == 0 {
		return
	}
	for _, seat := range record.Seats {
		if seat.ClockStart != 0 {
			startClock(seat, record.Terms, now)
		}
	}
	// A record of format 1 or 2 has no clocks in its seats until its game is resumed.
	record.Deadline = cmp.Or(firstDeadline(record.Seats), now+record.Terms.TurnLimit)
}

// splitDeadline gives the one deadline of formats 1 and 2 to each person who is to act.
func (s *Session) splitDeadline() {
	if deadline := s.record.Deadline; deadline != 0 && firstDeadline(s.record.Seats) == 0 {
		for _, number := range s.PeopleToAct() {
			s.seat(number).ClockStart, s.seat(number).Deadline = deadline-s.record.Terms.TurnLimit, deadline
		}
	}
}

func firstDeadline(seats []*storagev1.Seat) (first int64) {
	for _, seat := range seats {
		if seat.Deadline != 0 && (first == 0 || seat.Deadline < first) {
			first = seat.Deadline
		}
	}
	return first
}

// timeLeft returns what a seat's bank held at the newest step.
func timeLeft(seat *storagev1.Seat, updateTime int64) time.Duration {
	left := seat.TimeLeft
	if seat.ClockStart != 0 {
		left = max(0, left-(updateTime-seat.ClockStart))
	}
	return time.Duration(left) * time.Microsecond
}
