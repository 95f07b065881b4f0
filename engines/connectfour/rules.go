// Package connectfour is Connect Four on boards from 4×4 to 16×16, with bots,
// hints and an exact solver for the classic board.
//
// Two seats take turns to drop a disc, which falls to the lowest free row of its
// column. The first to make a line across, upright or diagonal wins. A full board
// without one is a draw.
package connectfour

import (
	"fmt"
	"strings"
	"time"

	"github.com/parlor-games/parlor/engines"
	pb "github.com/parlor-games/parlor/proto/parlor/connectfour/v1"
)

// Game is Connect Four.
var Game = engines.Define[*pb.Config, *pb.State, *pb.Action, *pb.View, *pb.Event](rules{})

type rules struct{}

func (rules) Info() engines.Info {
	return engines.Info{
		ID:    "connect_four",
		Title: "Connect Four",
		Summary: "Take turns to drop a disc into a column, where it falls to the lowest free row. " +
			"The first to line up four, across, upright or diagonally, wins. A full board without a line is a draw.",
		RulesVersion:       1,
		MinSeats:           2,
		MaxSeats:           2,
		DefaultSeats:       2,
		DefaultBot:         "medium",
		PerfectInformation: true,
	}
}

func (rules) Start(config *pb.Config, _ int, _ engines.Chance) *pb.State {
	state := &pb.State{Moves: make([]byte, 0, config.GetColumns()*config.GetRows())}
	for _, digit := range []byte(config.GetOpening()) {
		state.Moves = append(state.Moves, digit-'1')
	}
	return state
}

func (rules) Apply(config *pb.Config, state *pb.State, seat engines.Seat, action *pb.Action, _ engines.Chance) (engines.Effect[*pb.Event], error) {
	var effect engines.Effect[*pb.Event]
	b := boardAfter(config, state.GetMoves())
	if err := b.play(state, seat, action); err != nil {
		return effect, err
	}
	landed := b.place(b.last)
	effect.Tell(&pb.Event{Kind: &pb.Event_Dropped{Dropped: &pb.Dropped{Column: landed.GetColumn(), Row: landed.GetRow(), Seat: int32(seat)}}})
	if state.Winner != 0 {
		effect.Tell(&pb.Event{Kind: &pb.Event_Connected{Connected: &pb.Connected{Seat: int32(seat), Line: b.winningLine()}}})
	} else if b.full() {
		effect.Tell(&pb.Event{Kind: &pb.Event_Filled{Filled: &pb.Filled{}}})
	}
	return effect, nil
}

func (rules) ApplyQuietly(config *pb.Config, state *pb.State, seat engines.Seat, action *pb.Action, _ engines.Chance) error {
	b := boardAfter(config, state.GetMoves())
	return b.play(state, seat, action)
}

// play plays an action on the board, and in the state that the board is of.
func (b *board) play(state *pb.State, seat engines.Seat, action *pb.Action) error {
	column := int(action.GetColumn()) - 1
	if column < 0 || column >= b.Columns {
		return engines.InvalidAction("column", "column must be from 1 to %d, not %d", b.Columns, action.GetColumn())
	}
	if !b.hasRoom(column) {
		return engines.Refuse(pb.Refusal_COLUMN_FULL, "column %d is full; open columns are %s", action.GetColumn(), list(b.openColumns())).
			With("column", action.GetColumn()).With("open", b.openColumns())
	}
	b.drop(column, seat)
	state.Moves = append(state.Moves, byte(column))
	if b.winningLine() != nil {
		state.Winner = int32(seat)
	}
	return nil
}

func (rules) ToAct(config *pb.Config, state *pb.State) []engines.Seat {
	moves := len(state.GetMoves())
	if state.GetWinner() != 0 || moves == int(config.GetColumns()*config.GetRows()) {
		return nil
	}
	return []engines.Seat{seatOf(moves)}
}

func (r rules) View(config *pb.Config, state *pb.State, viewer engines.Viewer) *pb.View {
	view := new(pb.View)
	r.UpdateView(config, state, viewer, view)
	return view
}

// UpdateView sets every field of view, and reuses its lists.
func (rules) UpdateView(config *pb.Config, state *pb.State, _ engines.Viewer, view *pb.View) {
	b := boardAfter(config, state.GetMoves())
	view.Rows, view.OpenColumns = b.appendRows(view.Rows[:0]), b.appendOpenColumns(view.OpenColumns[:0])
	view.LastMove, view.WinningLine = nil, nil
	if len(state.GetMoves()) > 0 {
		view.LastMove = b.place(b.last)
	}
	if state.GetWinner() != 0 {
		view.WinningLine = b.winningLine()
	}
}

func (rules) Actions(_ *pb.Config, view *pb.View, _ engines.Seat) []*pb.Action {
	actions := make([]*pb.Action, len(view.GetOpenColumns()))
	for i, column := range view.GetOpenColumns() {
		actions[i] = &pb.Action{Column: column}
	}
	return actions
}

func (rules) Standings(_ *pb.Config, state *pb.State) []engines.Standing {
	win, loss, draw := engines.Standing{Result: engines.Win, Score: 1}, engines.Standing{Result: engines.Loss}, engines.Standing{Result: engines.Draw}
	switch state.GetWinner() {
	case 1:
		return []engines.Standing{win, loss}
	case 2:
		return []engines.Standing{loss, win}
	default:
		return []engines.Standing{draw, draw}
	}
}

func (rules) Pause(*pb.Config, *pb.View) time.Duration { return 0 }

// list writes columns as "1, 2, 6".
func list(columns []int32) string {
	return strings.ReplaceAll(strings.Trim(fmt.Sprint(columns), "[]"), " ", ", ")
}
