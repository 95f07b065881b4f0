package minesweeper

import (
	"bytes"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/engines/grid"
	pb "github.com/parlor-games/parlor/proto/parlor/minesweeper/v1"
)

// The entries of an observation, besides the numbers from 0 to 8.
const (
	observedCovered  = 9
	observedExploded = 10
)

// Encoding has an action to uncover each cell, row by row. Marks and chords only
// save people time, so it has none.
func (rules) Encoding(config *pb.Config, _ int) engines.Encoding[*pb.Action, *pb.View, *pb.Event] {
	g := gridOf(config)
	actions := make([]*pb.Action, g.Cells())
	for cell := range grid.Cell(g.Cells()) {
		actions[cell] = &pb.Action{Kind: &pb.Action_Uncover{Uncover: &pb.Uncover{Cell: g.Address(cell)}}}
	}
	return engines.Encoding[*pb.Action, *pb.View, *pb.Event]{
		Actions: actions,
		Shape:   []int{g.Rows, g.Columns},
		High:    bytes.Repeat([]byte{observedExploded}, g.Cells()),
		Meaning: "The board, top row first: 0 to 8 for the mines around an uncovered cell, 9 for a covered one, and 10 for a mine that blew up.",
		Observe: observe,
	}
}

func observe(_ engines.Seat, view *pb.View, observation, mask []byte) {
	cell := 0
	for _, row := range view.Rows {
		for _, shown := range []byte(row) {
			switch {
			case '0' <= shown && shown <= '8':
				observation[cell] = shown - '0'
			case shown == showExploded:
				observation[cell] = observedExploded
			default:
				observation[cell], mask[cell] = observedCovered, 1
			}
			cell++
		}
	}
}
