// Package draw turns a session into text for a terminal: its board, its story and its result.
// It knows no game.
package draw

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/parlor-games/parlor/clients/cli/internal/ordinal"
	"github.com/parlor-games/parlor/clients/cli/internal/style"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

// Scene is a session as it is to be shown.
type Scene struct {
	// Session must be scrubbed.
	*parlorv1.Session
	// Board need not be scrubbed. It is nil where there is no picture.
	Board *parlorv1.Board
	// Seat is the one that it is shown to; 0 for a spectator.
	Seat int32
	// Alone says that Seat is the only one at this screen, and so "you".
	Alone bool
	// Away are the people who are not connected.
	Away []int32
	// Unit is that of the score, if the score is worth showing.
	Unit   string
	Colour bool
	Width  int

	// Live says that the picture can change with time.
	Live bool
	// Age is the time since the last move was seen.
	Age time.Duration
	// Redraw is how soon the picture will change by itself; 0 for never.
	Redraw time.Duration
}

// Past reports whether the last move is at least d old. If not, the scene will be
// drawn again when it is.
func (s *Scene) Past(d time.Duration) bool {
	if s.Age < d {
		s.redrawIn(d - s.Age)
	}
	return s.Age >= d
}

func (s *Scene) redrawIn(d time.Duration) {
	if s.Live && (s.Redraw == 0 || d < s.Redraw) {
		s.Redraw = d
	}
}

// Over reports whether the session has ended.
func (s *Scene) Over() bool { return s.GetStatus() == parlorv1.Session_FINISHED }

func (s *Scene) isYou(seat int32) bool { return s.Alone && seat == s.Seat }

// Name returns what to call a seat at the start of a sentence.
func (s *Scene) Name(seat int32) string {
	if s.isYou(seat) {
		return "You"
	}
	name := ordinal.At(s.GetSeats(), seat).GetName()
	if name == "" {
		return fmt.Sprintf("Seat %d", seat)
	}
	for _, other := range s.GetSeats() {
		shown := other.GetName()
		if s.isYou(other.GetNumber()) {
			shown = "You"
		}
		if strings.EqualFold(shown, name) && other.GetNumber() != seat {
			return fmt.Sprintf("%s (%d)", name, seat)
		}
	}
	return name
}

// nameWithin returns what to call a seat within a sentence.
func (s *Scene) nameWithin(seat int32) string {
	if s.isYou(seat) {
		return "you"
	}
	return s.Name(seat)
}

// Names lists some seats: "Ann and Bob".
func (s *Scene) Names(seats []int32) string {
	var names []string
	for _, seat := range seats {
		names = append(names, s.Name(seat))
	}
	return style.List(names, "and")
}

// Clocks lists the seats that have a clock or are away.
func Clocks(s *Scene) string {
	var seats []string
	for _, seat := range s.GetSeats() {
		state := clock(s, seat)
		if slices.Contains(s.Away, seat.GetNumber()) {
			state = style.Join(" ", []string{state, style.Magenta.Render("(away)")})
		}
		if state != "" && s.GetStatus() == parlorv1.Session_ACTIVE {
			seats = append(seats, s.Name(seat.GetNumber())+" "+state)
		}
	}
	return style.Flow(seats)
}

// clock gives a seat's time to move while that runs, and its bank if that holds more.
func clock(s *Scene, seat *parlorv1.Seat) string {
	bank := seat.GetTimeLeft().AsDuration()
	if seat.GetDeadline() == nil {
		if seat.GetTimeLeft() == nil {
			return ""
		}
		return style.Faint.Render(seconds(bank))
	}
	deadline := seat.GetDeadline().AsTime()
	left, ink := max(0, time.Until(deadline)), style.Yellow
	if left > 0 && !s.Over() {
		s.redrawIn(left%time.Second + time.Millisecond)
	}
	if left < 10*time.Second {
		ink = style.Red.Bold(true)
	}
	text := ink.Render(seconds(left) + " left")
	if spare := s.GetUpdateTime().AsTime().Add(bank).Sub(deadline); spare >= time.Second {
		text += style.Faint.Render(" of " + seconds(left+spare))
	}
	return text
}

// seconds rounds a time up, so that 0s means that it is over.
func seconds(d time.Duration) string { return (d + time.Second - 1).Truncate(time.Second).String() }
