package load

import (
	"math/rand/v2"
	"slices"
)

const (
	columns, rows, connect = 7, 6, 4
	empty                  = '.'
)

// game is the players' own account of a game of Connect Four, to check the server's
// against. It shares no code with the engine.
type game struct {
	cells [rows][columns]byte
	discs []disc
	won   bool
}

// disc is a move. Its numbers count from 1, as in the API.
type disc struct{ column, row, seat int32 }

func newGame() *game {
	g := &game{discs: make([]disc, 0, rows*columns)}
	for row := range rows {
		for column := range columns {
			g.cells[row][column] = empty
		}
	}
	return g
}

// version is that of the session, whose first step is its creation.
func (g *game) version() int32 { return int32(len(g.discs)) + 1 }

func (g *game) over() bool { return g.won || len(g.discs) == rows*columns }

// dropAtRandom plays any legal move.
func (g *game) dropAtRandom() disc {
	for {
		if column := rand.IntN(columns); g.cells[0][column] == empty {
			return g.drop(column)
		}
	}
}

// drop plays in a column, counted from 0.
func (g *game) drop(column int) disc {
	row := rows - 1
	for g.cells[row][column] != empty {
		row--
	}
	d := disc{column: int32(column + 1), row: int32(row + 1), seat: int32(len(g.discs)%2 + 1)}
	g.cells[row][column] = '0' + byte(d.seat)
	g.discs = append(g.discs, d)
	for _, way := range [][2]int{{0, 1}, {1, 0}, {1, 1}, {1, -1}} {
		g.won = g.won || g.run(row, column, way[0], way[1])+g.run(row, column, -way[0], -way[1]) > connect
	}
	return d
}

// run counts the like discs in a line from a cell, which is one of them.
func (g *game) run(row, column, down, right int) (n int) {
	for r, c := row, column; r >= 0 && r < rows && c >= 0 && c < columns && g.cells[r][c] == g.cells[row][column]; r, c = r+down, c+right {
		n++
	}
	return n
}

func (g *game) looksLike(view []string) bool {
	return slices.EqualFunc(g.cells[:], view, func(cells [columns]byte, row string) bool { return string(cells[:]) == row })
}
