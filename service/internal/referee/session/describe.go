package session

import (
	"errors"
	"sync"

	"google.golang.org/protobuf/proto"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/internal/panics"
	"github.com/parlor-games/parlor/internal/wire"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service/internal/base/refusal"
	"github.com/parlor-games/parlor/service/internal/referee/wording"
)

// Notation returns how the session's game is written.
func (s *Session) Notation() (engines.Text, error) {
	_, config := wire.Unwrap(s.record.Terms.Config)
	text, ok := s.match.Game().Text(config)
	if !ok {
		return text, refusal.Invalid("text", "is not available: %s cannot be played by text; use its view and actions", s.match.Game().Info().Title)
	}
	return text, nil
}

// Narrator returns what tells the session's steps.
func (s *Session) Narrator() wording.Narrator {
	narrator := wording.Narrator{Seats: len(s.record.Seats), Matched: s.matched()}
	if text, err := s.Notation(); err == nil {
		narrator.Text = &text
	}
	return narrator
}

// AddStories gives each of the session's shown steps its story.
func (s *Session) AddStories(steps []*parlorv1.Step) {
	narrator := s.Narrator()
	for _, step := range steps {
		step.Story = narrator.Story(step)
	}
}

// Board returns the board as viewer may know it.
func (s *Session) Board(viewer engines.Seat) *parlorv1.Board {
	b := s.match.Board(viewer)
	// A bot's seat keeps its moves, for a review of the game to point at.
	if s.waiting() || s.match.HasResigned(viewer) {
		b.Moves, b.Prompt = nil, ""
	}
	return wire.Board(b, s.record.Version)
}

// frameBoard returns the board for a frame, or nil if it is larger than a stalled stream may hold
// or cannot be drawn. The client then calls GetBoard, which reports a failure without ending the stream.
func (s *Session) frameBoard(viewer engines.Seat) *parlorv1.Board {
	cached := &s.shown[viewer].board
	if draw := cached.Load(); draw != nil {
		return (*draw)()
	}
	draw := sync.OnceValue(func() (b *parlorv1.Board) {
		if s.derived.largeBoard.Load() {
			return nil
		}
		if errors.Is(panics.Catch(func() error { b = s.Board(viewer); return nil }), engines.ErrBusy) {
			cached.Store(nil) // those who wait now get none, but the next watcher tries again
		}
		if proto.Size(b) > MaxListBytes {
			s.derived.largeBoard.Store(true)
			return nil
		}
		return b
	})
	if !cached.CompareAndSwap(nil, &draw) {
		return s.frameBoard(viewer)
	}
	return draw()
}
