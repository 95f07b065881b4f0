package minesweeper

import (
	"iter"
	"math/bits"

	"github.com/parlor-games/parlor/engines/grid"
)

// cellSet is a set of cells in the form that State stores: one bit a cell.
type cellSet []byte

func (s cellSet) has(cell grid.Cell) bool {
	return int(cell>>3) < len(s) && s[cell>>3]&(1<<(cell&7)) != 0
}

func (s *cellSet) add(cell grid.Cell) {
	for len(*s) <= int(cell>>3) {
		*s = append(*s, 0)
	}
	(*s)[cell>>3] |= 1 << (cell & 7)
}

func (s cellSet) remove(cell grid.Cell) {
	if s.has(cell) {
		s[cell>>3] &^= 1 << (cell & 7)
	}
}

func (s cellSet) count() int {
	count := 0
	for _, b := range s {
		count += bits.OnesCount8(b)
	}
	return count
}

func (s cellSet) overlaps(other cellSet) bool {
	for i := range min(len(s), len(other)) {
		if s[i]&other[i] != 0 {
			return true
		}
	}
	return false
}

// all yields the cells in reading order.
func (s cellSet) all() iter.Seq[grid.Cell] {
	return func(yield func(grid.Cell) bool) {
		for i, b := range s {
			for ; b != 0; b &= b - 1 {
				if !yield(grid.Cell(i*8 + bits.TrailingZeros8(b))) {
					return
				}
			}
		}
	}
}
