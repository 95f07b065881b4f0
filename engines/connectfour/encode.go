package connectfour

import (
	"bytes"

	"github.com/parlor-games/parlor/engines"
	pb "github.com/parlor-games/parlor/proto/parlor/connectfour/v1"
)

// Encoding has an action for each column, from the left.
func (rules) Encoding(config *pb.Config) engines.Encoding[*pb.Action, *pb.View, *pb.Event] {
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

func observe(seat engines.Seat, view *pb.View, observation, mask []byte) {
	own, other := observation[:len(observation)/2], observation[len(observation)/2:]
	cell := 0
	for _, row := range view.Rows {
		for _, disc := range []byte(row) {
			if disc == '0'+byte(seat) {
				own[cell] = 1
			} else if disc != empty {
				other[cell] = 1
			}
			cell++
		}
	}
	for _, column := range view.OpenColumns {
		mask[column-1] = 1
	}
}
