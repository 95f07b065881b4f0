package connectfour

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/engines/internal/notation"
	pb "github.com/parlor-games/parlor/proto/parlor/connectfour/v1"
)

var _ engines.Notation[*pb.Config, *pb.Action, *pb.View, *pb.Event] = rules{}

func (rules) Explain(config *pb.Config, _ int) string {
	return fmt.Sprintf("Connect Four, on %d columns and %d rows. Two seats take turns to drop a disc into a column, where it falls "+
		"to the lowest free row. The first to line up %d of their own, across, upright or diagonally, wins. "+
		"A full board without a line is a draw.", config.GetColumns(), config.GetRows(), config.GetConnect())
}

func (rules) Syntax(config *pb.Config) string {
	return fmt.Sprintf("write a column's number, from 1 to %d, such as 4", config.GetColumns())
}

var movePattern = regexp.MustCompile(`^(?:drop|play|column|col)*(\+?\d+)(?:drop|play|column|col)*$`)

func (rules) Parse(_ *pb.Config, words []string) (*pb.Action, bool) {
	column, ok := notation.Number(movePattern, words)
	return &pb.Action{Column: column}, ok
}

func (rules) Format(_ *pb.Config, action *pb.Action) string {
	return strconv.Itoa(int(action.GetColumn()))
}

// Discs are letters, which cannot be taken for the number of a row or a column.
var discs = strings.NewReplacer("1", "X", "2", "O")

func (rules) Draw(_ *pb.Config, view *pb.View, viewer engines.Seat) string {
	var rows []string
	for _, row := range view.GetRows() {
		rows = append(rows, discs.Replace(row))
	}
	lines := []string{
		notation.Grid(rows, strconv.Itoa),
		fmt.Sprintf("X seat 1%s, O seat 2%s, . empty", notation.If(viewer == 1, " (you)"), notation.If(viewer == 2, " (you)")),
	}
	if view.GetLastMove() != nil {
		lines = append(lines, "Last disc: "+cellText(view.GetLastMove())+".")
	}
	if len(view.GetWinningLine()) > 0 {
		lines = append(lines, "Winning line: "+notation.List(view.GetWinningLine(), cellText)+".")
	}
	if len(view.GetOpenColumns()) > 0 {
		lines = append(lines, "Open columns: "+list(view.GetOpenColumns())+".")
	}
	return strings.Join(lines, "\n")
}

func cellText(cell *pb.Cell) string {
	return fmt.Sprintf("column %d row %d", cell.GetColumn(), cell.GetRow())
}

func (rules) Narrate(_ *pb.Config, event *pb.Event) string {
	switch kind := event.GetKind().(type) {
	case *pb.Event_Dropped:
		return fmt.Sprintf("{seat:%d} dropped a disc into column %d.", kind.Dropped.GetSeat(), kind.Dropped.GetColumn())
	case *pb.Event_Connected:
		return fmt.Sprintf("{seat:%d} made a line.", kind.Connected.GetSeat())
	case *pb.Event_Filled:
		return "The board filled up."
	}
	return ""
}
