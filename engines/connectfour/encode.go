package connectfour

import (
	"bytes"

	"github.com/parlor-games/parlor/engines"
	pb "github.com/parlor-games/parlor/proto/parlor/connectfour/v1"
)

// Encoding has an action for each column, from the left.
func (rules) Encoding(config *pb.Config, _ int) engines.Encoding[*pb.Action, *pb.View, *pb.Event] {
	columns, rows := int(config.GetColumns()), int(config.GetRows())
	actions := make([]*pb.Action, columns)
	for column := range actions {
		actions[column] = dropIn(column)
	}
	return engines.Encoding[*pb.Action, *pb.View, *pb.Event]{
		Actions: actions,
		Shape:   []int{2, rows, columns},
		High:    bytes.Repeat([]byte{1}, 2*rows*columns),
		Meaning: "Two boards, top row first. The first has 1 for each of your discs, and the second for each of your opponent's.",
		Observe: observe,
	}
}

// entries maps each character of a view to its value on each seat's board. A look-up is
// faster than a branch that cannot be predicted.
var entries = [...][256]byte{1: {'1': 1}, 2: {'2': 1}}

func observe(seat engines.Seat, view *pb.View, observation, mask []byte) {
	own, other := observation[:len(observation)/2], observation[len(observation)/2:]
	ownEntry, otherEntry := &entries[seat], &entries[3-seat]
	cell := 0
	for _, row := range view.Rows {
		for _, disc := range []byte(row) {
			own[cell], other[cell] = ownEntry[disc], otherEntry[disc]
			cell++
		}
	}
	for _, column := range view.OpenColumns {
		mask[column-1] = 1
	}
}
