package battleship

import (
	"bytes"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/engines/grid"
	pb "github.com/parlor-games/parlor/proto/parlor/battleship/v1"
)

// The characters of a board in a view.
const (
	markUnknown = '.'
	markShip    = 'S'
	markMiss    = 'o'
	markHit     = 'x'
)

func (rules) View(config *pb.Config, state *pb.State, viewer engines.Viewer) *pb.View {
	view := &pb.View{Phase: pb.View_FIRING}
	for _, seat := range seats {
		board := sideOf(config, state, seat).show(viewer.Seat == seat || viewer.Over)
		board.Hits = int32(sideOf(config, state, opponent(seat)).hitsTaken())
		view.Boards = append(view.Boards, board)
		if !board.Ready {
			view.Phase = pb.View_PLACING
		}
	}
	if viewer.Over {
		view.Phase = pb.View_OVER
	}
	return view
}

// show draws a board, with its fleet only if that is visible to the viewer.
func (s side) show(open bool) *pb.Board {
	board := &pb.Board{Ready: s.ready()}
	marks, occupants := bytes.Repeat([]byte{markUnknown}, s.board.Cells()), s.occupants()
	if open {
		board.Ships, board.Unplaced = s.placedShips(), s.unplacedShips()
		for cell := range marks {
			if occupants[cell] != 0 {
				marks[cell] = markShip
			}
		}
	}
	if open || s.config.GetAnnounceSunk() {
		for _, ship := range s.sunk() {
			board.Sunk = append(board.Sunk, s.config.Fleet[ship].Name)
		}
	}
	for _, cell := range s.Shots {
		marks[cell] = markMiss
		if occupants[cell] != 0 {
			marks[cell] = markHit
		}
	}
	if n := len(s.Shots); n > 0 {
		board.LastShot = s.board.Address(grid.Cell(s.Shots[n-1]))
	}
	board.Rows = s.board.Lines(marks)
	return board
}

func (s side) placedShips() (ships []*pb.PlacedShip) {
	for i, ship := range s.config.Fleet {
		if berth := s.berth(i); berth.Placed() {
			bow := s.board.Address(berth.Bow(s.board))
			ships = append(ships, &pb.PlacedShip{Name: ship.Name, Cell: bow, Vertical: berth.Vertical(), Length: ship.Length})
		}
	}
	return ships
}

func (s side) unplacedShips() (ships []*pb.Ship) {
	for i, ship := range s.config.Fleet {
		if !s.berth(i).Placed() {
			ships = append(ships, &pb.Ship{Name: ship.Name, Length: ship.Length})
		}
	}
	return ships
}

// cellsShowing lists the cells of a board that bear one mark.
func cellsShowing(board *pb.Board, mark byte) (cells []grid.Cell) {
	for row, line := range board.Rows {
		for column := range len(line) {
			if line[column] == mark {
				cells = append(cells, grid.Cell(row*len(line)+column))
			}
		}
	}
	return cells
}
