package connectfour

import (
	"context"

	"github.com/parlor-games/parlor/engines/connectfour/internal/solver"
	pb "github.com/parlor-games/parlor/proto/parlor/connectfour/v1"
)

// Solution is the value of a position on the classic board.
type Solution struct {
	// Score is for the side to move, with the fastest win and the slowest loss. It
	// is 0 for a draw, and otherwise 22 less the winner's discs when the line is
	// made, negative for the loser.
	Score int
	// Exact is false if time ran out on any score of the solution. Such a score is
	// what was proven: a positive one is the least that the true score can be, a
	// negative one the most, and 0 leaves the winner open.
	Exact bool
	// Columns has each open column, from the left, if they were asked for.
	Columns []ColumnScore
	// Nodes counts the positions searched. It falls when earlier calls have done
	// some of the work.
	Nodes int64
}

// ColumnScore is the score that the side to move gets by playing a column.
type ColumnScore struct {
	// Column counts from 1.
	Column int
	Score  int
	// Exact is false if time ran out on this column.
	Exact bool
}

// Solve scores the position after moves on the classic board, such as "4453",
// and with perColumn each move from it too. Spaces and commas are ignored.
//
// At the deadline of ctx it returns what it has proven; if ctx is cancelled it
// fails. A malformed, illegal or finished position gets an
// [github.com/parlor-games/parlor/engines.Refusal].
func Solve(ctx context.Context, moves string, perColumn bool) (Solution, error) {
	classic := &pb.Config{Columns: new(int32(classicColumns)), Rows: new(int32(classicRows)), Connect: new(int32(classicConnect))}
	digits := withoutSeparators(moves)
	if refusal := checkMoves(classic, digits); refusal != nil {
		return Solution{}, refusal
	}

	analyse := solver.Score
	if perColumn {
		analyse = solver.ScoreColumns
	}
	analysis := analyse(ctx, solver.FromMoves(digits))
	if err := cancellation(ctx); err != nil {
		return Solution{}, err
	}
	solution := Solution{Score: analysis.Score(), Exact: analysis.Exact(), Nodes: analysis.Nodes}
	for _, option := range analysis.Options {
		solution.Columns = append(solution.Columns, ColumnScore{Column: option.Column + 1, Score: option.Score(), Exact: option.Exact()})
		solution.Exact = solution.Exact && option.Exact()
	}
	return solution, nil
}
