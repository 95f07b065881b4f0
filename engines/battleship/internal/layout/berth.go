// Package layout reasons about where straight ships can lie on a board: it
// arranges fleets, works out where a hidden one probably is, and aims at it.
package layout

import (
	"iter"
	"math/bits"

	"github.com/parlor-games/parlor/engines/grid"
)

// MaxShips is the size of the largest fleet.
const MaxShips = 10

// firstColumn is where the columns start among the lines of a chart, after the
// rows. No side of a board may be longer.
const firstColumn = 32

// Berth is a place for one ship. The zero value is no place at all.
type Berth struct {
	line uint32 // a row, or firstColumn plus a column
	mask uint32 // the cells that it covers along that line
}

// NewBerth returns the berth whose top or left end is bow, and whether all of it
// is on the board.
func NewBerth(board grid.Grid, bow grid.Cell, length int, vertical bool) (Berth, bool) {
	column, row := board.Locate(bow)
	run := uint32(1)<<length - 1
	if vertical {
		return Berth{line: uint32(firstColumn + column), mask: run << row}, row+length <= board.Rows
	}
	return Berth{line: uint32(row), mask: run << column}, column+length <= board.Columns
}

// Placed reports whether b is a place.
func (b Berth) Placed() bool { return b.mask != 0 }

// Vertical reports whether b runs down from its bow.
func (b Berth) Vertical() bool { return b.line >= firstColumn }

// Bow returns the top or left end.
func (b Berth) Bow(board grid.Grid) grid.Cell {
	along := bits.TrailingZeros32(b.mask)
	if b.Vertical() {
		return grid.Cell(along*board.Columns + int(b.line) - firstColumn)
	}
	return grid.Cell(int(b.line)*board.Columns + along)
}

// Cells yields the cells that b covers, from its bow.
func (b Berth) Cells(board grid.Grid) iter.Seq[grid.Cell] {
	return func(yield func(grid.Cell) bool) {
		cell, step := b.Bow(board), grid.Cell(1)
		if b.Vertical() {
			step = grid.Cell(board.Columns)
		}
		for range b.length() {
			if !yield(cell) {
				return
			}
			cell += step
		}
	}
}

// Overlaps reports whether two berths share a cell.
func (b Berth) Overlaps(other Berth) bool {
	if b.Vertical() == other.Vertical() {
		return b.line == other.line && b.mask&other.mask != 0
	}
	return (b.mask>>(other.line%firstColumn))&(other.mask>>(b.line%firstColumn))&1 != 0
}

func (b Berth) length() int { return bits.OnesCount32(b.mask) }

// spot returns the berth of one cell.
func spot(board grid.Grid, cell grid.Cell) Berth {
	berth, _ := NewBerth(board, cell, 1, false)
	return berth
}

// chart is a set of cells. It holds each of them twice, as a bit of its row and
// a bit of its column, so that one AND tests a berth on a board of any size.
type chart [2 * firstColumn]uint32

// under returns the cells of b that are in the set, as a part of its mask.
func (c *chart) under(b Berth) uint32 { return c[b.line%uint32(len(c))] & b.mask }

// flip adds the cells of b if none is in the set, and removes them if all are.
func (c *chart) flip(b Berth) {
	c[b.line] ^= b.mask
	across, bit := c[firstColumn:], uint32(1)<<(b.line%firstColumn)
	if b.Vertical() {
		across = c[:firstColumn]
	}
	for rest := b.mask; rest != 0; rest &= rest - 1 {
		across[bits.TrailingZeros32(rest)] ^= bit
	}
}

func chartOf(berths []Berth) (c chart) {
	for _, berth := range berths {
		c.flip(berth)
	}
	return c
}

// berthsAround lists the berths of one length that avoid the blocked cells.
func berthsAround(board grid.Grid, length int, blocked *chart) []Berth {
	berths := make([]Berth, 0, 2*board.Cells())
	add := func(firstLine, lines, lineLength int) {
		for line := firstLine; line < firstLine+lines; line++ {
			for along := 0; along+length <= lineLength; along++ {
				if berth := (Berth{uint32(line), (1<<length - 1) << along}); blocked.under(berth) == 0 {
					berths = append(berths, berth)
				}
			}
		}
	}
	add(0, board.Rows, board.Columns)
	if length > 1 { // a single cell lies the same either way
		add(firstColumn, board.Columns, board.Rows)
	}
	return berths
}
