package engines

import (
	"slices"

	"google.golang.org/protobuf/proto"

	"github.com/parlor-games/parlor/engines/board"
	"github.com/parlor-games/parlor/internal/panics"
)

// Illustrator is a game that describes its board, so that any client can draw and play it.
// [Rules] that have a [Notation] may implement it.
type Illustrator[C, A, V proto.Message] interface {
	// Illustrate describes all that a view holds. The actions are those that Actions lists for
	// the viewer; there are none unless it may act. It is given nothing else, so it cannot
	// give a secret away.
	Illustrate(config C, view V, viewer Seat, actions []A) Illustration
}

// Illustration is a game's own part of a [board.Board].
type Illustration struct {
	// Areas are what there is to see. Without any, the board shows the game's text.
	Areas []board.Area
	// Picks has one entry for each action, in the same order. If it is empty, every move is a button.
	Picks []board.Picks
	// Prompt is what to ask of the viewer. It is shown only if the viewer has moves.
	Prompt string
}

// Board describes what seat, or a [Spectator], sees and can do. A game that is no
// [Illustrator] shows its text, and has its moves as buttons.
func (m Match) Board(seat Seat) board.Board {
	text, ok := m.game.Text(m.config)
	if !ok {
		return board.Board{}
	}
	defer func() {
		if cause := recover(); cause != nil {
			panic(m.locate(panics.AsError(cause)))
		}
	}()
	view, actions := m.View(seat), m.Actions(seat)
	drawn := m.game.rules.(Illustrator[message, message, message]).Illustrate(m.config, view, seat, actions)

	b := board.Board{Areas: drawn.Areas, Moves: slices.Grow([]board.Move(nil), len(actions))}
	if len(b.Areas) == 0 {
		b.Areas = []board.Area{{ID: "text", Pieces: []board.Piece{{ID: "text", Shape: board.Text, Label: text.Board(view, seat)}}}}
	}
	if len(actions) > 0 {
		b.Prompt = drawn.Prompt
	}
	for i, action := range actions {
		move := board.Move{Text: text.Format(action)}
		if len(drawn.Picks) > 0 {
			move.Picks = drawn.Picks[i]
		}
		b.Moves = append(b.Moves, move)
	}
	return b
}

func (e erased[C, S, A, V, E]) Illustrate(config, view message, viewer Seat, actions []message) Illustration {
	illustrator, ok := e.rules.(Illustrator[C, A, V])
	if !ok {
		return Illustration{}
	}
	return illustrator.Illustrate(config.(C), view.(V), viewer, convert(actions, func(action message) A { return action.(A) }))
}
