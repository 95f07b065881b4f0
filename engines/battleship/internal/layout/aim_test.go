package layout

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/parlor-games/parlor/engines/grid"
)

func aim(t *testing.T, e Evidence, random *rand.Rand) grid.Cell {
	t.Helper()
	cell, err := Aim(t.Context(), e, random)
	if err != nil || !slices.Contains(e.Untried(), cell) {
		t.Fatalf("%+v: aimed at %d, %v", e, cell, err)
	}
	return cell
}

func TestSearchForAShipOfTwoKeepsToOneColour(t *testing.T) {
	for seed := range 10 {
		e, random := Evidence{Board: classicBoard, Lengths: []int{2}, Announced: true}, seeded(seed)
		var colours [2]int
		for range 50 {
			cell := aim(t, e, random)
			column, row := e.Board.Locate(cell)
			colours[(column+row)%2]++
			e.Misses = append(e.Misses, cell)
		}
		if colours[0] != 0 && colours[1] != 0 {
			t.Errorf("seed %d: the shots on each colour are %v", seed, colours)
		}
	}
}

func TestASureHitComesFirst(t *testing.T) {
	e := Evidence{Board: classicBoard, Lengths: classicFleet, Announced: true, Hits: []Hit{{Cell: 0}}, Misses: []grid.Cell{1}}
	if cell := aim(t, e, seeded(1)); cell != 10 {
		t.Errorf("aimed at %s, want A2", e.Board.Address(cell))
	}
}

func TestClassicFleetTakesAboutFortyFourShots(t *testing.T) {
	fleets, limit := 120, 45.6 // two standard errors above 44
	if testing.Short() {
		fleets, limit = 10, 49.6
	}
	shots := 0
	for seed := range fleets {
		e, random := Evidence{Board: classicBoard, Lengths: classicFleet, Announced: true}, seeded(seed)
		layout := cellsOf(e.Board, arrange(t, e.Board, e.Lengths, nil, random))
		for ; len(e.Hits) < e.fleetCells(); shots++ {
			e.fire(layout, aim(t, e, random))
		}
	}
	if mean := float64(shots) / float64(fleets); mean > limit {
		t.Errorf("a fleet takes %.2f shots, want at most %.1f", mean, limit)
	}
}
