package custom

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
)

// Move is the move that is being played. It gives randomness, and collects the sentences of its story.
type Move struct {
	// Rand is the only randomness to use. It follows from the session's seed.
	Rand *rand.Rand

	story []sentence
}

// sentence is part of a story, for one seat or, with 0, for all.
type sentence struct {
	seat int
	text string
}

// Tell adds a sentence that everyone may know to the story of the game. In it, {seat:2} refers
// to seat 2. Write in the past tense, so that a client can put in a name or "you":
//
//	move.Tell("{seat:%d} drew a card.", seat)
func (m *Move) Tell(format string, args ...any) { m.Whisper(0, format, args...) }

// Whisper is [Move.Tell] for a sentence that only one seat may know until the game is over.
func (m *Move) Whisper(seat int, format string, args ...any) {
	m.story = append(m.story, sentence{seat, fmt.Sprintf(format, args...)})
}

// These are the events of a move that the author's code does not tell. Their wording is part of
// the stored format, since a session verifies only if its moves give the same events again.
const (
	playsEvent = "Seat %d plays %s."
	movesEvent = "Seat %d moves."
)

var (
	playsPattern = regexp.MustCompile(`^Seat (\d+) plays (.+)\.$`)
	movesPattern = regexp.MustCompile(`^Seat (\d+) moves\.$`)
)

func (r *rules[C, S, A, V]) Narrate(_, event object) string {
	text := event.Fields["text"].GetStringValue()
	if found := playsPattern.FindStringSubmatch(text); found != nil && r.info.PerfectInformation {
		// A player may have typed the move, so nothing in it refers to a seat.
		return fmt.Sprintf("{seat:%s} played %s.", found[1], strings.ReplaceAll(found[2], "{seat:", "{seat: "))
	}
	return movesPattern.ReplaceAllString(text, "{seat:$1} moved.")
}
