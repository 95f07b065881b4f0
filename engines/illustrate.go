package engines

import "github.com/parlor-games/parlor/engines/board"

// Board describes what seat, or a [Spectator], sees and can do. A game that describes no
// board shows its text, and has its moves as buttons.
func (m Match) Board(seat Seat) board.Board {
	text, ok := m.game.Text(m.config)
	if !ok {
		return board.Board{}
	}
	piece := board.Piece{ID: "text", Shape: board.Text, Label: text.Board(m.View(seat), seat)}
	b := board.Board{Areas: []board.Area{{ID: "text", Pieces: []board.Piece{piece}}}}
	for _, action := range m.Actions(seat) {
		b.Moves = append(b.Moves, board.Move{Text: text.Format(action)})
	}
	return b
}
