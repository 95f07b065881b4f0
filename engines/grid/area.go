package grid

import (
	"strings"

	"github.com/parlor-games/parlor/engines/board"
)

// ID returns the usual ID of a cell's piece: its address in lower case, such as "b7".
func (g Grid) ID(cell Cell) string { return strings.ToLower(g.Address(cell)) }

// Area describes the grid as an area of a board, with the piece that draw returns for each
// cell. A piece without an ID gets that of its cell.
func (g Grid) Area(id string, draw func(Cell) board.Piece) board.Area {
	pieces := make([]board.Piece, g.Cells())
	for i := range pieces {
		if pieces[i] = draw(Cell(i)); pieces[i].ID == "" {
			pieces[i].ID = g.ID(Cell(i))
		}
	}
	return board.Area{ID: id, Layout: board.Grid, Columns: g.Columns, Pieces: pieces}
}
