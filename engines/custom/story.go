package custom

import (
	"fmt"
	"math/rand/v2"

	"github.com/parlor-games/parlor/engines/internal/adapter"
)

// Move is the move that is being played. It gives randomness, and collects the events of its story.
type Move struct {
	// Rand is the only randomness to use. It follows from the session's seed.
	Rand *rand.Rand

	events []adapter.Event
	// quiet says that a search plays the move, so nobody will read its story.
	quiet bool
}

// Event is a sentence that has been told.
type Event struct {
	move  *Move
	index int
}

// Tell adds a sentence that everyone may know to the story of the game. In it, {seat:2} refers
// to seat 2. Write in the past tense, so that a client can put in a name or "you":
//
//	move.Tell("{seat:%d} drew a card.", seat)
func (m *Move) Tell(format string, args ...any) Event { return m.Whisper(0, format, args...) }

// Whisper is [Move.Tell] for a sentence that only one seat may know until the game is over.
func (m *Move) Whisper(seat int, format string, args ...any) Event {
	if !m.quiet {
		m.events = append(m.events, adapter.Event{Only: seat, Text: fmt.Sprintf(format, args...)})
	}
	return Event{m, len(m.events) - 1}
}

// With gives the event data, so that programs need not read its sentence. The data is a struct
// or a map, and is sent as JSON to those who may know the event:
//
//	move.Tell("{seat:%d} played %v.", seat, card).With(played{seat, card})
func (e Event) With(data any) {
	if !e.move.quiet {
		e.move.events[e.index].Data = encode(data)
	}
}
