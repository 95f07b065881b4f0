// Package connectfourlab lets parlor-lab measure Connect Four's solver and generate its
// opening book. It may change in any release.
package connectfourlab

import (
	"context"
	"io"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/engines/connectfour"
	"github.com/parlor-games/parlor/engines/connectfour/internal/solver"
	pb "github.com/parlor-games/parlor/proto/parlor/connectfour/v1"
)

// SolveUnaided is [connectfour.Solve] without the opening book and without what earlier
// calls have learned, so that its count of nodes measures the search alone. It fails if
// ctx ends.
func SolveUnaided(ctx context.Context, moves string) (connectfour.Solution, error) {
	config, err := connectfour.Game.Configure(&pb.Config{Opening: moves}, engines.Table{})
	if err != nil {
		return connectfour.Solution{}, err
	}
	analysis := solver.ScoreUnaided(ctx, solver.FromMoves(config.(*pb.Config).GetOpening()))
	return connectfour.Solution{Score: analysis.Score(), Exact: analysis.Exact(), Nodes: analysis.Nodes}, ctx.Err()
}

// ExtendBook generates the opening book, on the given number of goroutines and in 2 GiB of
// memory. It reads what file holds and appends the rest line by line, so an interrupted
// run can be resumed. It writes its progress to log.
func ExtendBook(ctx context.Context, file io.ReadWriter, workers int, log io.Writer) error {
	return solver.ExtendBook(ctx, file, workers, log)
}
