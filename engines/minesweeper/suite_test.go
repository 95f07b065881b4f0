package minesweeper

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/parlor-games/parlor/engines/enginetest"
	"github.com/parlor-games/parlor/engines/grid"
	pb "github.com/parlor-games/parlor/proto/parlor/minesweeper/v1"
)

func TestSuite(t *testing.T) {
	enginetest.Suite[*pb.Config, *pb.State, *pb.Action]{
		Game: Game,
		Cases: []enginetest.Case[*pb.Config]{
			{Name: "Beginner", Config: &pb.Config{}},
			{Name: "Expert", Config: &pb.Config{Mode: pb.Config_EXPERT}},
			{Name: "NoGuess", Config: &pb.Config{Mode: pb.Config_INTERMEDIATE, NoGuess: true}},
			{Name: "OneColumn", Config: custom(1, 30, 5)},
			{Name: "Dense", Config: custom(6, 5, 14)},
			{Name: "Opening", Config: &pb.Config{Opening: new("E5")}, StartShowsLuck: true},
		},
		Arbitrary: arbitraryAction,
		Disguise:  moveHiddenMines,
		Invariant: checkState,
	}.Run(t)
}

func arbitraryAction(config *pb.Config, random *rand.Rand) *pb.Action {
	larger := grid.Grid{Columns: int(config.GetColumns()) + 1, Rows: int(config.GetRows()) + 1}
	verbs := []string{"select", "uncover", "chord", "chord", "flag", "flag", "suspect", "clear", "scrawl", "nothing"}
	text := verbs[random.IntN(len(verbs))]
	if random.IntN(5) > 0 {
		text += " " + larger.Address(grid.Cell(random.IntN(larger.Cells())))
	}
	return action(text)
}

// moveHiddenMines swaps covered cells at random, wherever no number changes.
func moveHiddenMines(scene enginetest.Scene[*pb.Config, *pb.State, *pb.Action], random *rand.Rand) enginetest.Twin[*pb.State, *pb.Action] {
	b := boardOf(scene.Config, scene.After)
	numbers := b.numbers()
	for range 40 {
		from, to := grid.Cell(random.IntN(b.Cells())), grid.Cell(random.IntN(b.Cells()))
		if !b.mines.has(from) || b.mines.has(to) || b.uncovered.has(to) {
			continue
		}
		b.mines.remove(from)
		b.mines.add(to)
		for cell := range b.uncovered.all() {
			if b.around(cell, b.mines) != int(numbers[cell]) {
				b.mines.remove(to)
				b.mines.add(from)
				break
			}
		}
	}
	if b.minesLaid() && len(scene.Before.Mines) == 0 {
		// The move lays the mines, which only the seed decides.
		return enginetest.Twin[*pb.State, *pb.Action]{Before: scene.Before, Action: scene.Action}
	}
	scene.Before.Mines = scene.After.Mines
	return enginetest.Twin[*pb.State, *pb.Action]{Before: scene.Before, Action: scene.Action}
}

func checkState(config *pb.Config, state *pb.State) error {
	b := boardOf(config, state)
	switch {
	case b.minesLaid() != (state.UncoverActions > 0 || config.Opening != nil):
		return errors.New("mines are laid at another time than the first uncover")
	case b.minesLaid() && b.mines.count() != int(config.GetMines()):
		return fmt.Errorf("there are %d mines", b.mines.count())
	case b.minesLeft() < 0:
		return errors.New("there are more flags than mines")
	case b.detected.overlaps(*b.suspected), b.detected.overlaps(*b.uncovered), b.suspected.overlaps(*b.uncovered):
		return errors.New("a cell is two of flagged, suspected and uncovered")
	case state.Selected != nil && b.uncovered.has(grid.Cell(state.GetSelected())):
		return errors.New("an uncovered cell is selected")
	}
	for cell := range b.uncovered.all() {
		for neighbour := range b.Neighbours(cell) {
			if !b.mines.has(cell) && b.around(cell, b.mines) == 0 && !b.uncovered.has(neighbour) {
				return fmt.Errorf("%s is covered beside a zero", b.Address(neighbour))
			}
		}
	}
	return nil
}
