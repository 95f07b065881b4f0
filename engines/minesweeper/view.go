package minesweeper

import (
	"bytes"
	"strings"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/engines/grid"
	"github.com/parlor-games/parlor/engines/minesweeper/internal/solver"
	pb "github.com/parlor-games/parlor/proto/parlor/minesweeper/v1"
)

// The characters of a view's rows, besides the digits.
const (
	showCovered   = '#'
	showDetected  = 'F'
	showSuspected = '?'
	showMine      = '*'
	showExploded  = 'X'
	showWrongFlag = '!'
)

func (rules) View(config *pb.Config, state *pb.State, viewer engines.Viewer) *pb.View {
	b := boardOf(config, state)
	view := &pb.View{
		State:          b.progress(viewer.Over),
		Selected:       b.selectedAddress(),
		Mines:          config.GetMines(),
		MinesLeft:      int32(b.minesLeft()),
		Suspected:      int32(b.suspected.count()),
		UncoverActions: state.UncoverActions,
	}
	picture := b.draw()
	if viewer.Over && b.minesLaid() {
		b.drawMines(picture)
		view.ThreeBv = new(int32(b.threeBV()))
	}
	view.Rows = b.Lines(picture)
	return view
}

func (b board) progress(over bool) pb.View_State {
	switch {
	case b.won():
		return pb.View_WON
	case over:
		return pb.View_LOST
	case b.minesLaid():
		return pb.View_PLAYING
	default:
		return pb.View_READY
	}
}

func (b board) draw() []byte {
	picture, numbers := bytes.Repeat([]byte{showCovered}, b.Cells()), b.numbers()
	for cell := range b.uncovered.all() {
		picture[cell] = '0' + numbers[cell]
	}
	for cell := range b.detected.all() {
		picture[cell] = showDetected
	}
	for cell := range b.suspected.all() {
		picture[cell] = showSuspected
	}
	return picture
}

func (b board) drawMines(picture []byte) {
	for cell := range grid.Cell(b.Cells()) {
		switch mine, flag := b.mines.has(cell), b.detected.has(cell); {
		case mine && b.uncovered.has(cell):
			picture[cell] = showExploded
		case mine && !flag:
			picture[cell] = showMine
		case flag && !mine:
			picture[cell] = showWrongFlag
		}
	}
}

// sight is a running game read back from its view: all that lists of actions,
// bots and hints may know.
type sight struct {
	grid.Grid
	picture string
	mines   int
}

func sightOf(config *pb.Config, view *pb.View) sight {
	return sight{Grid: gridOf(config), picture: strings.Join(view.Rows, ""), mines: int(view.Mines)}
}

func (s sight) covered(cell grid.Cell) bool { return s.picture[cell] < '0' || s.picture[cell] > '8' }

func (s sight) flagged(cell grid.Cell) bool { return s.picture[cell] == showDetected }

// uncoverable lists the cells that an uncover may name.
func (s sight) uncoverable() []grid.Cell {
	var cells []grid.Cell
	for cell := range grid.Cell(s.Cells()) {
		if s.covered(cell) && !s.flagged(cell) {
			cells = append(cells, cell)
		}
	}
	return cells
}

func (s sight) canChord(cell grid.Cell) bool {
	if s.covered(cell) {
		return false
	}
	flags, others := 0, 0
	for neighbour := range s.Neighbours(cell) {
		if s.flagged(neighbour) {
			flags++
		} else if s.covered(neighbour) {
			others++
		}
	}
	return flags == int(s.picture[cell]-'0') && others > 0
}

// withoutMarks is the board for the solver, since marks may be wrong.
func (s sight) withoutMarks() solver.Board {
	numbers := make([]int8, s.Cells())
	for cell := range grid.Cell(s.Cells()) {
		numbers[cell] = solver.Covered
		if !s.covered(cell) {
			numbers[cell] = int8(s.picture[cell] - '0')
		}
	}
	return solver.Board{Grid: s.Grid, Mines: s.mines, Numbers: numbers}
}

// stepToUncover uncovers a covered cell, or clears the flag that forbids it.
func (s sight) stepToUncover(cell grid.Cell) *pb.Action {
	if s.flagged(cell) {
		return &pb.Action{Kind: &pb.Action_Mark{Mark: &pb.Mark{Cell: s.Address(cell), Marker: pb.Mark_NONE}}}
	}
	return &pb.Action{Kind: &pb.Action_Uncover{Uncover: &pb.Uncover{Cell: s.Address(cell)}}}
}

// Actions lists every uncover and chord.
func (rules) Actions(config *pb.Config, view *pb.View, _ engines.Seat) []*pb.Action {
	s := sightOf(config, view)
	var actions []*pb.Action
	for _, cell := range s.uncoverable() {
		actions = append(actions, s.stepToUncover(cell))
	}
	for cell := range grid.Cell(s.Cells()) {
		if s.canChord(cell) {
			actions = append(actions, &pb.Action{Kind: &pb.Action_Chord{Chord: &pb.Chord{Cell: s.Address(cell)}}})
		}
	}
	return actions
}
