package connectfour

import (
	"bytes"
	"slices"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/engines/grid"
	pb "github.com/parlor-games/parlor/proto/parlor/connectfour/v1"
)

const empty = '.'

var emptyCells = bytes.Repeat([]byte{empty}, maxSide*maxSide)

// board is the discs of a game. Its columns count from 0.
type board struct {
	grid.Grid
	connect int
	cells   []byte         // as in a view
	heights [maxSide]uint8 // the discs in each column
	last    grid.Cell
}

// boardAfter returns the board after legal moves.
func boardAfter(config *pb.Config, moves []byte) board {
	g := grid.Grid{Columns: int(config.GetColumns()), Rows: int(config.GetRows())}
	b := board{Grid: g, connect: int(config.GetConnect()), cells: bytes.Clone(emptyCells[:g.Cells()])}
	for i, column := range moves {
		b.drop(int(column), seatOf(i))
	}
	return b
}

// seatOf returns the seat to play after the given number of moves.
func seatOf(moves int) engines.Seat { return engines.Seat(1 + moves%2) }

func (b *board) hasRoom(column int) bool { return b.cells[column] == empty }

func (b *board) full() bool { return !slices.Contains(b.cells[:b.Columns], empty) }

// openColumns counts from 1, for players.
func (b *board) openColumns() []int32 { return b.appendOpenColumns(nil) }

func (b *board) appendOpenColumns(open []int32) []int32 {
	open = slices.Grow(open, b.Columns)
	for column := range b.Columns {
		if b.hasRoom(column) {
			open = append(open, int32(column+1))
		}
	}
	return open
}

// appendRows appends the rows as a view has them.
func (b *board) appendRows(rows []string) []string {
	rows = slices.Grow(rows, b.Rows)
	for cells := string(b.cells); cells != ""; cells = cells[b.Columns:] {
		rows = append(rows, cells[:b.Columns])
	}
	return rows
}

// drop lets a disc fall to the lowest free row of a column that has room.
func (b *board) drop(column int, seat engines.Seat) {
	b.heights[column]++
	b.last, _ = b.At(column, b.Rows-int(b.heights[column]))
	b.cells[b.last] = '0' + byte(seat)
}

// winningLine returns every line that the last disc made, in reading order.
func (b *board) winningLine() []*pb.Cell {
	var cells []grid.Cell
	for _, step := range [...]struct{ right, down int }{{1, 0}, {0, 1}, {1, 1}, {1, -1}} {
		ahead, behind := b.run(step.right, step.down), b.run(-step.right, -step.down)
		if behind+1+ahead < b.connect {
			continue
		}
		for i := -behind; i <= ahead; i++ {
			cells = append(cells, b.last+grid.Cell(i*(step.right+step.down*b.Columns)))
		}
	}
	slices.Sort(cells)
	var line []*pb.Cell
	for _, cell := range slices.Compact(cells) {
		line = append(line, b.place(cell))
	}
	return line
}

// run counts the discs of its own colour that adjoin the last one in a direction.
func (b *board) run(right, down int) int {
	column, row := b.Locate(b.last)
	for length := 0; ; length++ {
		column, row = column+right, row+down
		if cell, ok := b.At(column, row); !ok || b.cells[cell] != b.cells[b.last] {
			return length
		}
	}
}

func (b *board) place(cell grid.Cell) *pb.Cell {
	column, row := b.Locate(cell)
	return &pb.Cell{Column: int32(column + 1), Row: int32(row + 1)}
}
