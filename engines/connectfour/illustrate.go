package connectfour

import (
	"fmt"
	"strconv"

	"github.com/parlor-games/parlor/engines"
	ui "github.com/parlor-games/parlor/engines/board"
	pb "github.com/parlor-games/parlor/proto/parlor/connectfour/v1"
)

var _ engines.Illustrator[*pb.Config, *pb.Action, *pb.View] = rules{}

// Illustrate puts the columns' numbers in the grid's top row. A move names a column, so it
// picks that number. For the same reason the cells have no lettered addresses.
func (rules) Illustrate(config *pb.Config, view *pb.View, _ engines.Seat, actions []*pb.Action) engines.Illustration {
	frame := ui.Area{ID: "frame", Layout: ui.Grid, Columns: int(config.GetColumns())}
	for column := range config.GetColumns() {
		id := columnID(column + 1)
		frame.Pieces = append(frame.Pieces, ui.Piece{ID: id, Shape: ui.Text, Label: id, Description: "column " + id})
	}
	for row, line := range view.GetRows() {
		for column, content := range []byte(line) {
			frame.Pieces = append(frame.Pieces, slotPiece(&pb.Cell{Column: int32(column + 1), Row: int32(row + 1)}, content))
		}
	}

	marked, why := view.GetWinningLine(), ", in the winning line"
	if last := view.GetLastMove(); len(marked) == 0 && last != nil {
		marked, why = []*pb.Cell{last}, ", the last move"
	}
	for _, cell := range marked {
		piece := &frame.Pieces[cell.GetRow()*config.GetColumns()+cell.GetColumn()-1]
		piece.Marked, piece.Description = true, piece.Description+why
	}

	drawn := engines.Illustration{Areas: []ui.Area{frame}, Prompt: "Which column?"}
	for _, action := range actions {
		drawn.Picks = append(drawn.Picks, ui.Pick(columnID(action.GetColumn())))
	}
	return drawn
}

func columnID(column int32) string { return strconv.Itoa(int(column)) }

func slotPiece(cell *pb.Cell, content byte) ui.Piece {
	id := fmt.Sprintf("%d-%d", cell.GetColumn(), cell.GetRow())
	if content == empty {
		return ui.Piece{ID: id, Description: cellText(cell) + ", empty"}
	}
	seat := int(content - '0')
	return ui.Piece{ID: id, Shape: ui.Disc, Color: ui.SeatColor(seat), Description: fmt.Sprintf("%s, disc of seat %d", cellText(cell), seat)}
}
