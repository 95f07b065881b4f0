package minesweeper

import (
	"cmp"
	"context"
	"strings"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/engines/grid"
	"github.com/parlor-games/parlor/engines/minesweeper/internal/solver"
	pb "github.com/parlor-games/parlor/proto/parlor/minesweeper/v1"
)

type grade = engines.Grade[*pb.Action]

// The least regret of each verdict.
const (
	mistake = 0.05
	blunder = 0.25
)

func (rules) GradeUnit(*pb.Config, int) string { return "chance of surviving" }

func (rules) Grade(ctx context.Context, turn turn, action *pb.Action) (grade, []byte, error) {
	s := sightOf(turn.Config, turn.View)
	cells, err := s.opens(action, turn.View.Selected)
	if err != nil {
		return grade{}, nil, err
	}
	board := s.withoutMarks()
	g := grade{BestAction: action, BestValue: 1}
	if g.Value, g.Exact = solver.Survival(ctx, board, cells); g.Value < 1 {
		analysis := solver.Analyse(ctx, board)
		best := s.firstChoice(analysis)
		g.BestAction, g.BestValue = s.stepToUncover(best), analysis.Safety[best]
		g.Exact = g.Exact && (analysis.Exact || g.BestValue == 1)
	}
	certainMine := g.Value == 0
	if g = g.Judged(mistake, blunder); certainMine {
		g.Verdict = engines.Blunder
	}
	return g, nil, ctx.Err()
}

// opens returns the cells that an uncover or a chord would open, any of which may lose the game.
func (s sight) opens(action *pb.Action, selected string) ([]grid.Cell, error) {
	if chord := action.GetChord(); chord != nil {
		number, err := s.Parse(chord.Cell)
		var cells []grid.Cell
		for cell := range s.Neighbours(number) {
			if s.covered(cell) && !s.flagged(cell) {
				cells = append(cells, cell)
			}
		}
		return cells, err
	}
	cell, err := s.Parse(cmp.Or(strings.TrimSpace(action.GetUncover().GetCell()), selected))
	return []grid.Cell{cell}, err
}
