// Package solver solves Connect Four on the classic board: seven columns, six
// rows, four in a line.
//
// A score is for the side to move. It is 0 for a draw, and otherwise 22 less the
// winner's discs when the line is made, negative for the loser. Columns count
// from 0.
package solver

import "math/bits"

// The size of the board.
const (
	Columns = 7
	Rows    = 6
	size    = Columns * Rows
)

// centreFirst lists the columns from the most promising to the least.
var centreFirst = [Columns]int{3, 2, 4, 1, 5, 0, 6}

// A set of cells is a uint64 with one byte a column and the bottom row in bit 0.
// The two spare bits of each byte keep lines from running on into the next
// column, and whole bytes make mirroring a single instruction.
const (
	bottomRow   = 0x01_01_01_01_01_01_01
	firstColumn = 0b111111
	allCells    = bottomRow * firstColumn
	oddRows     = bottomRow * 0b010101 // the first, third and fifth from the bottom
	evenRows    = bottomRow * 0b101010
)

// The distance in bits between neighbours on a line of each direction.
const (
	upright = 1
	falling = 7
	level   = 8
	rising  = 9
)

// Position is a game that is not over. The zero value is the empty board.
type Position struct {
	mine  uint64 // the discs of the side to move
	taken uint64 // the discs of both sides
}

// FromRows reads a board from its top row down, where "1" and "2" are the discs
// of the first and the second player.
func FromRows(rows []string) Position {
	var first, second uint64
	for i, row := range rows {
		for column, disc := range row {
			switch cell := uint64(1) << (level*column + Rows - 1 - i); disc {
			case '1':
				first |= cell
			case '2':
				second |= cell
			}
		}
	}
	if count(first) > count(second) {
		return Position{mine: second, taken: first | second}
	}
	return Position{mine: first, taken: first | second}
}

// FromMoves returns the position after legal moves such as "4453", whose columns count from 1.
func FromMoves(digits string) (p Position) {
	for _, digit := range digits {
		p = p.Play(int(digit - '1'))
	}
	return p
}

// Play returns the position after a move, which must be legal and must not end
// the game.
func (p Position) Play(column int) Position { return p.drop(p.landing(column)) }

func (p Position) drop(cell uint64) Position {
	return Position{mine: p.theirs(), taken: p.taken | cell}
}

func (p Position) theirs() uint64   { return p.mine ^ p.taken }
func (p Position) empty() uint64    { return allCells &^ p.taken }
func (p Position) playable() uint64 { return (p.taken + bottomRow) & allCells }
func (p Position) discs() int       { return bits.OnesCount64(p.taken) }

// landing returns the cell that a disc would fall to; none in a full column.
func (p Position) landing(column int) uint64 { return p.playable() & (firstColumn << (level * column)) }

// ends reports whether a move to cell ends the game, and if so with what score.
func (p Position) ends(cell uint64) (score int, over bool) {
	if hasLine(p.mine | cell) {
		return winScore(p.discs()), true
	}
	return 0, p.taken|cell == allCells
}

// canonical picks one of a position and its mirror image, the same one for both.
func (p Position) canonical() (_ Position, mirrored bool) {
	// The sum identifies a position: it tells each column's height and discs.
	if key := p.mine + p.taken; mirror(key) < key {
		return Position{mine: mirror(p.mine), taken: mirror(p.taken)}, true
	}
	return p, false
}

// winScore is the score of making a line with the next disc, on a board that holds the
// given number of discs.
func winScore(discs int) int { return (size + 1 - discs) / 2 }

func mirror(cells uint64) uint64 { return bits.ReverseBytes64(cells) >> 8 }
func lowest(cells uint64) uint64 { return cells & -cells }
func several(cells uint64) bool  { return cells&(cells-1) != 0 }
func count(cells uint64) int     { return bits.OnesCount64(cells) }
func index(cell uint64) int      { return bits.TrailingZeros64(cell) & 63 }
func columnOf(cell uint64) int   { return index(cell) / level }

// lineStarts returns the first cell of each line within cells, in one direction.
func lineStarts(cells uint64, step uint) uint64 {
	cells &= cells >> step
	return cells & (cells >> (2 * step))
}

// lineFrom returns the cells of the lines that begin at starts.
func lineFrom(starts uint64, step uint) uint64 {
	starts |= starts << step
	return starts | starts<<(2*step)
}

func hasLine(cells uint64) bool {
	return lineStarts(cells, upright)|lineStarts(cells, falling)|lineStarts(cells, level)|lineStarts(cells, rising) != 0
}

// onLines returns those of cells that lie on a line within cells.
func onLines(cells uint64) uint64 {
	return lineFrom(lineStarts(cells, upright), upright) | lineFrom(lineStarts(cells, falling), falling) |
		lineFrom(lineStarts(cells, level), level) | lineFrom(lineStarts(cells, rising), rising)
}

// threats returns the empty cells that would give discs a line.
func threats(discs, empty uint64) uint64 {
	stacked := (discs << 1) & (discs << 2) & (discs << 3)
	return empty & (stacked | gaps(discs, falling) | gaps(discs, level) | gaps(discs, rising))
}

// gaps returns the cells that complete a line of discs in one direction.
func gaps(discs uint64, step uint) uint64 {
	before, after := discs<<step, discs>>step
	return before&(before<<step)&(after|before<<(2*step)) | after&(after>>step)&(before|after>>(2*step))
}

// above returns every cell that has one of cells somewhere beneath it.
func above(cells uint64) uint64 {
	cells |= bottomRow << Rows // stops the borrow at the top of each column
	return allCells &^ (cells ^ (cells - bottomRow))
}

// downFrom returns cells and every cell beneath them.
func downFrom(cells uint64) uint64 {
	cells |= (cells >> 1) & allCells
	cells |= (cells >> 2) & allCells
	return cells | (cells>>2)&allCells
}
