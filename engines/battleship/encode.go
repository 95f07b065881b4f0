package battleship

import (
	"bytes"
	"slices"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/engines/grid"
	pb "github.com/parlor-games/parlor/proto/parlor/battleship/v1"
)

// The entries of an observed board, besides 0 for water and for the unknown.
const (
	observedMiss = iota + 1
	observedHit
	observedShip
)

var observedMarks = [256]byte{markMiss: observedMiss, markHit: observedHit, markShip: observedShip}

// Encoding has an action to fire at each cell, row by row. Fleets are placed at random.
func (rules) Encoding(config *pb.Config, _ int) engines.Encoding[*pb.Action, *pb.View, *pb.Event] {
	board := boardOf(config)
	cells := board.Cells()
	actions := make([]*pb.Action, cells)
	for cell := range grid.Cell(cells) {
		actions[cell] = fireAction(config, cell)
	}
	plane := func(high int) []byte { return bytes.Repeat([]byte{byte(high)}, cells) }
	return engines.Encoding[*pb.Action, *pb.View, *pb.Event]{
		Actions: actions,
		Prelude: autoPlaceAction(),
		Shape:   []int{3, board.Rows, board.Columns},
		High:    slices.Concat(plane(observedHit), plane(len(config.Fleet)), plane(observedShip)),
		Meaning: "Three boards, top row first. The first has your shots: 0 for an untried cell, 1 for a miss and 2 for a hit. " +
			"The second has, at each shot that was announced to sink a ship, that ship's place in the fleet, from 1. " +
			"The third is your own: 0 for water, 1 for a miss, 2 for a hit and 3 for the rest of a ship.",
		Remember: func(seat engines.Seat, move []*pb.Event, observation []byte) {
			// A sinking follows its shot, as the last event of the move.
			if sank := move[len(move)-1].GetSank(); sank.GetSeat() == int32(seat) {
				cell, _ := board.Parse(move[0].GetFired().GetCell())
				observation[cells+int(cell)] = byte(findShip(config, sank.Name) + 1)
			}
		},
		Observe: observe,
	}
}

func observe(seat engines.Seat, view *pb.View, observation, mask []byte) {
	shots, own := observation[:len(mask)], observation[2*len(mask):]
	observeBoard(view.Boards[opponent(seat)-1], shots)
	observeBoard(view.Boards[seat-1], own)
	for cell, entry := range shots {
		if entry != observedMiss && entry != observedHit {
			shots[cell], mask[cell] = 0, 1 // the other fleet stays hidden at the end too
		}
	}
}

func observeBoard(board *pb.Board, plane []byte) {
	for row, line := range board.Rows {
		for column, mark := range []byte(line) {
			plane[row*len(line)+column] = observedMarks[mark]
		}
	}
}
