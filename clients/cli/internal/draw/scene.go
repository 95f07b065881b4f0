// Package draw turns a session into text for a terminal: its board, its story and its result.
// It knows no game.
package draw

import (
	"fmt"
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

// Clock says how much time the seats to act have, if it is limited.
func Clock(s *Scene) string {
	if s.GetDeadline() == nil {
		return ""
	}
	left := max(0, time.Until(s.GetDeadline().AsTime()))
	if left > 0 {
		s.redrawIn(left%time.Second + time.Millisecond)
	}
	text := (left + time.Second - 1).Truncate(time.Second).String() + " left"
	if left < 10*time.Second {
		return style.Red.Bold(true).Render(text)
	}
	return style.Yellow.Render(text)
}
