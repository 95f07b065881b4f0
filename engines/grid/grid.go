// Package grid names the cells of a rectangular board: column letters, then a
// row number from the top, so that A1 is the top left.
package grid

import (
	"fmt"
	"iter"
	"regexp"
	"strconv"
	"strings"

	"github.com/parlor-games/parlor/engines/internal/notation"
)

// Grid is the size of a board.
type Grid struct {
	Columns, Rows int
}

// Cell is a place on a board, counted row by row from 0 at the top left.
type Cell int

// Cells returns how many cells there are.
func (g Grid) Cells() int { return g.Columns * g.Rows }

// At returns the cell in a column and row, both from 0, and whether the board
// has one there.
func (g Grid) At(column, row int) (Cell, bool) {
	return Cell(row*g.Columns + column), 0 <= column && column < g.Columns && 0 <= row && row < g.Rows
}

// Locate returns the column and row of a cell, both from 0.
func (g Grid) Locate(cell Cell) (column, row int) {
	return int(cell) % g.Columns, int(cell) / g.Columns
}

// Neighbours yields the up to eight cells around one, in reading order.
func (g Grid) Neighbours(cell Cell) iter.Seq[Cell] {
	return func(yield func(Cell) bool) {
		column, row := g.Locate(cell)
		for r := row - 1; r <= row+1; r++ {
			for c := column - 1; c <= column+1; c++ {
				if other, ok := g.At(c, r); ok && other != cell && !yield(other) {
					return
				}
			}
		}
	}
}

// Lines splits a board, given as one character for each cell, into the rows of a view.
func (g Grid) Lines(characters []byte) []string {
	text, lines := string(characters), make([]string, g.Rows)
	for row := range lines {
		lines[row] = text[row*g.Columns : (row+1)*g.Columns]
	}
	return lines
}

// Draw lays out a board, given as one character for each cell, with column letters and row numbers.
func (g Grid) Draw(characters []byte) string {
	return notation.Grid(g.Lines(characters), notation.Letters)
}

// Address returns the name of a cell, such as "AD16".
func (g Grid) Address(cell Cell) string {
	column, row := g.Locate(cell)
	letters := ""
	for n := column + 1; n > 0; n = (n - 1) / 26 {
		letters = string(rune('A'+(n-1)%26)) + letters
	}
	return letters + strconv.Itoa(row+1)
}

// The lengths are bounded so that neither number can overflow.
var addressPattern = regexp.MustCompile(`^([A-Za-z]{1,4})\s*([0-9]{1,6})$`)

// Parse reads an address in any letter case, with or without spaces. Its error
// gives the range of the board.
func (g Grid) Parse(address string) (Cell, error) {
	parts := addressPattern.FindStringSubmatch(strings.TrimSpace(address))
	if parts == nil {
		return 0, fmt.Errorf("%.20q is not a cell; give column letters and a row number, from %s", address, g.span())
	}
	column, row := 0, 0
	for _, letter := range strings.ToUpper(parts[1]) {
		column = column*26 + int(letter-'A') + 1
	}
	for _, digit := range parts[2] {
		row = row*10 + int(digit-'0')
	}
	cell, ok := g.At(column-1, row-1)
	if !ok {
		return 0, fmt.Errorf("%s%d is off the board; cells run from %s", strings.ToUpper(parts[1]), row, g.span())
	}
	return cell, nil
}

func (g Grid) span() string { return "A1 to " + g.Address(Cell(g.Cells()-1)) }
