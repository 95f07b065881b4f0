// Package lookahead rates the moves of Connect Four on a board of any size, by
// searching a limited depth and judging the positions there. Columns count from 0.
package lookahead

// What a position is judged by: the lines that each side can still make.
const (
	worthDisc        = 1  // a line with any disc of that side
	worthTwoShort    = 4  // one that lacks two
	worthThreat      = 10 // one that lacks one
	worthTimedThreat = 30 // the same, on a row which that side gets if the board fills up
)

// Board is a game that is not over. Side 0 moves first. A cell is
// column*rows + its height from the bottom.
type Board struct {
	columns, rows, connect int

	discs   int
	heights []int
	lines   []line
	through [][]int32 // by cell, the lines that it lies on

	// The rest follows from the lines, and is kept up to date with them.
	threats [2][]int8 // by side and cell, the lines that a disc there would finish
	worth   [2]int    // by side, of all its lines
	rowOf   []uint8   // by cell, the side that gets it if the board fills up
}

// line is a place where a line of discs would win.
type line struct {
	discs [2]uint8
	// empty is the XOR of its empty cells, so when only one is left, it is that cell.
	empty uint8
}

// FromRows reads a board of at most 256 cells from its top row down, where "1"
// and "2" are the discs of the first and the second player.
func FromRows(rows []string, connect int) *Board {
	b := newBoard(len(rows[0]), len(rows), connect)
	for column := range b.columns {
		for row := b.rows - 1; row >= 0 && rows[row][column] != '.'; row-- {
			b.drop(column, int(rows[row][column]-'1'))
		}
	}
	return b
}

func newBoard(columns, rows, connect int) *Board {
	cells := columns * rows
	b := &Board{
		columns: columns, rows: rows, connect: connect,
		heights: make([]int, columns),
		through: make([][]int32, cells),
		threats: [2][]int8{make([]int8, cells), make([]int8, cells)},
		rowOf:   make([]uint8, cells),
	}
	for cell := range cells {
		column, height := cell/rows, cell%rows
		// With every other column full, and this one up to the cell, whose turn is it?
		b.rowOf[cell] = uint8((cells - rows + height) % 2)

		for _, step := range [...]struct{ right, up int }{{1, 0}, {0, 1}, {1, 1}, {1, -1}} {
			endColumn, endHeight := column+(connect-1)*step.right, height+(connect-1)*step.up
			if endColumn >= columns || endHeight < 0 || endHeight >= rows {
				continue
			}
			var l line
			for i := range connect {
				member := cell + i*(step.right*rows+step.up)
				b.through[member] = append(b.through[member], int32(len(b.lines)))
				l.empty ^= uint8(member)
			}
			b.lines = append(b.lines, l)
		}
	}
	return b
}

func (b *Board) side() int               { return b.discs & 1 }
func (b *Board) hasRoom(column int) bool { return b.heights[column] < b.rows }
func (b *Board) landing(column int) int  { return column*b.rows + b.heights[column] }

// winsAt reports whether side would make a line by playing a column now.
func (b *Board) winsAt(side, column int) bool {
	return b.hasRoom(column) && b.threats[side][b.landing(column)] > 0
}

// Urgent returns a column that wins at once, or else one that stops the opponent
// from doing so, if there is one.
func (b *Board) Urgent() (column int, ok bool) {
	for _, side := range [...]int{b.side(), 1 - b.side()} {
		for column := range b.columns {
			if b.winsAt(side, column) {
				return column, true
			}
		}
	}
	return 0, false
}

// drop adds a disc that makes no line.
func (b *Board) drop(column, side int) {
	b.change(b.landing(column), side, 1)
	b.heights[column]++
	b.discs++
}

// lift takes back the last move, which was in column.
func (b *Board) lift(column int) {
	b.discs--
	b.heights[column]--
	b.change(b.landing(column), b.side(), -1)
}

func (b *Board) change(cell, side int, discs int8) {
	for _, i := range b.through[cell] {
		l := &b.lines[i]
		b.tally(*l, -1)
		l.discs[side] += uint8(discs)
		l.empty ^= uint8(cell)
		b.tally(*l, 1)
	}
}

// tally adds a line to the totals, or with a sign of -1 takes it out.
func (b *Board) tally(l line, sign int) {
	if (l.discs[0] == 0) == (l.discs[1] == 0) {
		return // empty, or of no use to either side
	}
	side := min(l.discs[1], 1)
	worth := worthDisc
	switch b.connect - int(l.discs[side]) {
	case 2:
		worth = worthTwoShort
	case 1:
		b.threats[side][l.empty] += int8(sign)
		if worth = worthThreat; b.rowOf[l.empty] == side {
			worth = worthTimedThreat
		}
	}
	b.worth[side] += sign * worth
}
