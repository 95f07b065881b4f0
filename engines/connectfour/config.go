package connectfour

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/parlor-games/parlor/engines"
	pb "github.com/parlor-games/parlor/proto/parlor/connectfour/v1"
)

const (
	classicColumns, classicRows, classicConnect = 7, 6, 4

	minSide, maxSide = 4, 16
	minConnect       = 3
	// An opening has one digit a move.
	maxOpeningColumns = 9
)

func (rules) Configure(config *pb.Config, _ engines.Table) error {
	if config.Columns == nil {
		config.Columns = new(int32(classicColumns))
	}
	if config.Rows == nil {
		config.Rows = new(int32(classicRows))
	}
	if config.Connect == nil {
		config.Connect = new(int32(classicConnect))
	}
	config.Opening = withoutSeparators(config.GetOpening())

	columns, rows, connect := config.GetColumns(), config.GetRows(), config.GetConnect()
	switch {
	case columns < minSide || columns > maxSide:
		return engines.InvalidConfig("columns", "must be from %d to %d, not %d", minSide, maxSide, columns)
	case rows < minSide || rows > maxSide:
		return engines.InvalidConfig("rows", "must be from %d to %d, not %d", minSide, maxSide, rows)
	case connect < minConnect || connect > max(columns, rows):
		return engines.InvalidConfig("connect", "must be from %d to %d, the longer side of the board, not %d",
			minConnect, max(columns, rows), connect)
	case config.GetOpening() != "" && columns > maxOpeningColumns:
		return engines.InvalidConfig("opening", "has one digit a move, so it needs a board of at most %d columns, not %d",
			maxOpeningColumns, columns)
	}
	if refusal := checkMoves(config, config.GetOpening()); refusal != nil {
		return engines.InvalidConfig("opening", "%s", refusal.Problem)
	}
	return nil
}

func isClassic(config *pb.Config) bool {
	return config.GetColumns() == classicColumns && config.GetRows() == classicRows && config.GetConnect() == classicConnect
}

// withoutSeparators makes "4453" of "44 53" and of "4, 4, 5, 3".
func withoutSeparators(moves string) string {
	return strings.Join(strings.FieldsFunc(moves, func(r rune) bool { return unicode.IsSpace(r) || r == ',' }), "")
}

// checkMoves refuses digits unless they are legal moves that leave the game
// unfinished.
func checkMoves(config *pb.Config, digits string) *engines.Refusal {
	b := boardAfter(config, nil)
	for i, digit := range digits {
		refuse := func(reason, format string, args ...any) *engines.Refusal {
			message := fmt.Sprintf("move %d ", i+1) + fmt.Sprintf(format, args...)
			return &engines.Refusal{Reason: reason, Field: "moves", Problem: "cannot be played: " + message, Message: message}
		}
		column := int(digit - '1')
		if column < 0 || column >= b.Columns {
			return refuse(engines.ReasonInvalidAction, "is %q; give each move as a digit from 1 to %d", digit, b.Columns)
		}
		if !b.hasRoom(column) {
			return refuse(pb.Refusal_COLUMN_FULL.String(), "is in column %c, which is full; open columns are %s", digit, list(b.openColumns())).
				With("column", column+1).With("open", b.openColumns())
		}
		b.drop(column, seatOf(i))
		if b.winningLine() != nil {
			return refuse(engines.ReasonGameOver, "wins the game; stop before it")
		}
		if b.full() {
			return refuse(engines.ReasonGameOver, "fills the board, for a draw; stop before it")
		}
	}
	return nil
}
