package wire

import (
	"github.com/parlor-games/parlor/engines/board"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

var (
	layouts = map[board.Layout]parlorv1.Area_Layout{board.Row: parlorv1.Area_ROW, board.Grid: parlorv1.Area_GRID, board.Pile: parlorv1.Area_PILE}
	shapes  = map[board.Shape]parlorv1.Piece_Shape{
		board.Cell: parlorv1.Piece_CELL, board.Disc: parlorv1.Piece_DISC, board.Card: parlorv1.Piece_CARD,
		board.Die: parlorv1.Piece_DIE, board.Text: parlorv1.Piece_TEXT,
	}
)

// Board returns a game's board as the API has it.
func Board(b board.Board, version int32) *parlorv1.Board {
	shown := &parlorv1.Board{Version: version, Prompt: b.Prompt}
	for _, area := range b.Areas {
		pieces := make([]*parlorv1.Piece, len(area.Pieces))
		for i, p := range area.Pieces {
			pieces[i] = &parlorv1.Piece{
				Id: p.ID, Shape: shapes[p.Shape], Label: p.Label, Color: string(p.Color),
				FaceDown: p.FaceDown, Marked: p.Marked, Description: p.Description,
			}
		}
		shown.Areas = append(shown.Areas, &parlorv1.Area{
			Id: area.ID, Title: area.Title, Seat: int32(area.Seat), Layout: layouts[area.Layout], Columns: int32(area.Columns), Pieces: pieces,
		})
	}
	for _, move := range b.Moves {
		shown.Moves = append(shown.Moves, &parlorv1.Move{Text: move.Text, Picks: move.IDs, AnyOrder: move.AnyOrder})
	}
	return shown
}
