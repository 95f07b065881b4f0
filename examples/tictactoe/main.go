// Command tictactoe is a Parlor server with a game of its own.
package main

import (
	"slices"

	"github.com/parlor-games/parlor/cmd/parlord/app"
	"github.com/parlor-games/parlor/engines/board"
	"github.com/parlor-games/parlor/engines/custom"
	"github.com/parlor-games/parlor/engines/grid"
)

func main() { app.Main(game) }

var game = custom.Define(custom.Info{
	ID:     "tic_tac_toe",
	Title:  "Tic-tac-toe",
	Rules:  "Seat 1 (X) and seat 2 (O) take turns to mark a free cell. Three marks in a row, a column or a diagonal win.",
	Syntax: "name a free cell, such as b2",
}, start)

var (
	field = grid.Grid{Columns: 3, Rows: 3}
	lines = [][3]int{{0, 1, 2}, {3, 4, 5}, {6, 7, 8}, {0, 3, 6}, {1, 4, 7}, {2, 5, 8}, {0, 4, 8}, {2, 4, 6}}
)

// cell is an action: the cell to mark.
type cell grid.Cell

func (c cell) String() string { return field.Address(grid.Cell(c)) }

// state is a game in progress.
type state struct {
	// Cells has the seat that marked each cell, row by row; 0 where it is free.
	Cells [9]int `json:"cells"`
	Turn  int    `json:"turn"`
}

func start(struct{}, int) *state { return &state{Turn: 1} }

func (s *state) ToAct() int { return s.Turn }

func (s *state) Actions() (free []cell) {
	for i, seat := range s.Cells {
		if seat == 0 {
			free = append(free, cell(i))
		}
	}
	return free
}

func (s *state) Apply(c cell) {
	s.Cells[c] = s.Turn
	if s.lineOf(s.Turn) != nil || len(s.Actions()) == 0 {
		s.Turn = 0
	} else {
		s.Turn = 3 - s.Turn
	}
}

func (s *state) Scores() []int {
	scores := make([]int, 2)
	for i := range scores {
		if s.lineOf(i+1) != nil {
			scores[i] = 1
		}
	}
	return scores
}

// lineOf returns three cells in a line that a seat has marked, if there are any.
func (s *state) lineOf(seat int) []int {
	for _, line := range lines {
		if seat != 0 && s.Cells[line[0]] == seat && s.Cells[line[1]] == seat && s.Cells[line[2]] == seat {
			return line[:]
		}
	}
	return nil
}

// Board lets players press the cells. A move such as b2 picks the cell of that name.
func (s *state) Board(int) []board.Area {
	return []board.Area{field.Area("cells", func(c grid.Cell) board.Piece {
		seat := s.Cells[c]
		return board.Piece{Label: []string{"", "X", "O"}[seat], Color: board.SeatColor(seat), Marked: slices.Contains(s.lineOf(seat), int(c))}
	})}
}

// String draws the game for those who play by text.
func (s *state) String() string {
	var marks []byte
	for _, seat := range s.Cells {
		marks = append(marks, ".XO"[seat])
	}
	return field.Draw(marks)
}
