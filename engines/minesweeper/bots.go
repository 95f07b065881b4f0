package minesweeper

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"google.golang.org/protobuf/proto"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/engines/grid"
	"github.com/parlor-games/parlor/engines/minesweeper/internal/solver"
	pb "github.com/parlor-games/parlor/proto/parlor/minesweeper/v1"
)

const bestBot = "best"

type (
	bot  = engines.Bot[*pb.Config, *pb.Action, *pb.View, *pb.Event]
	turn = engines.Turn[*pb.Config, *pb.View, *pb.Event]
)

func (rules) Bots(*pb.Config) []bot {
	return []bot{
		{Name: engines.RandomBot, Description: "Uncovers any cell.", Move: moveAtRandom},
		{Name: bestBot, Description: "Uncovers what logic proves safe, and else takes the guess most likely to win the game.", Move: moveBest},
	}
}

func moveAtRandom(_ context.Context, turn turn) (*pb.Action, []byte, error) {
	s := sightOf(turn.Config, turn.View)
	cells := s.uncoverable()
	return s.stepToUncover(cells[turn.Rand.IntN(len(cells))]), nil, nil
}

// moveBest thinks only when it has used up the safe cells in its notes.
func moveBest(ctx context.Context, turn turn) (*pb.Action, []byte, error) {
	s := sightOf(turn.Config, turn.View)
	var notes pb.Notes
	if err := proto.Unmarshal(turn.Notes, &notes); err != nil {
		return nil, nil, fmt.Errorf("decode the bot's notes: %w", err)
	}
	notes.Safe = slices.DeleteFunc(notes.Safe, func(cell int32) bool { return !s.covered(grid.Cell(cell)) })

	var next grid.Cell
	if len(notes.Safe) > 0 {
		next = grid.Cell(notes.Safe[0])
	} else {
		cells := solver.Next(ctx, s.withoutMarks())
		next = cells[0]
		for _, cell := range cells[1:] {
			notes.Safe = append(notes.Safe, int32(cell))
		}
	}
	if err := ctx.Err(); err != nil {
		return nil, nil, err
	}
	encoded, err := proto.Marshal(&notes)
	return s.stepToUncover(next), encoded, err
}

// Hint values every covered cell by the probability that it is safe. The cell
// to play comes first even if another is safer, and the rest follow by value.
func (rules) Hint(ctx context.Context, turn turn) (engines.Hint[*pb.Action], error) {
	s := sightOf(turn.Config, turn.View)
	analysis := solver.Analyse(ctx, s.withoutMarks())

	first := s.firstChoice(analysis)
	cells := []grid.Cell{first}
	for cell := range grid.Cell(s.Cells()) {
		if s.covered(cell) && cell != first {
			cells = append(cells, cell)
		}
	}
	slices.SortStableFunc(cells[1:], func(a, b grid.Cell) int { return cmp.Compare(analysis.Safety[b], analysis.Safety[a]) })

	hint := engines.Hint[*pb.Action]{Exact: analysis.Exact}
	for _, cell := range cells {
		hint.Options = append(hint.Options, engines.Option[*pb.Action]{Action: s.stepToUncover(cell), Value: analysis.Safety[cell]})
	}
	return hint, nil
}

// firstChoice is one of the best cells, without a flag if there is such.
func (s sight) firstChoice(analysis solver.Analysis) grid.Cell {
	if i := slices.IndexFunc(analysis.Best, func(cell grid.Cell) bool { return !s.flagged(cell) }); i >= 0 {
		return analysis.Best[i]
	}
	return analysis.Best[0]
}
