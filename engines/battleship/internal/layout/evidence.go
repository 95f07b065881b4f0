package layout

import (
	"slices"

	"github.com/parlor-games/parlor/engines/grid"
)

// Evidence is what a gunner knows of the other fleet.
type Evidence struct {
	Board grid.Grid
	// Lengths are those of the ships.
	Lengths []int
	// Announced reports whether a sinking would have been announced.
	Announced bool
	// Hits are in the order in which they were made.
	Hits   []Hit
	Misses []grid.Cell
}

// Hit is a shot that struck a ship.
type Hit struct {
	Cell grid.Cell
	// Sank is the ship that it was announced to sink, counted from 1; else 0.
	Sank int
}

// Untried lists the cells that have not been fired at, in reading order.
func (e Evidence) Untried() []grid.Cell {
	shots := e.shots()
	cells := make([]grid.Cell, 0, e.Board.Cells())
	for cell := range grid.Cell(e.Board.Cells()) {
		if shots.under(spot(e.Board, cell)) == 0 {
			cells = append(cells, cell)
		}
	}
	return cells
}

// Wrecks lists where the ship sunk by Hits[i] may lie: on that hit and earlier ones.
func (e Evidence) Wrecks(i int) []Berth {
	hits, last := e.chartHits(e.Hits[:i+1]), e.Hits[i]
	return slices.DeleteFunc(berthsAround(e.Board, e.Lengths[last.Sank-1], &chart{}), func(berth Berth) bool {
		return hits.under(berth) != berth.mask || !berth.Overlaps(spot(e.Board, last.Cell))
	})
}

func (e Evidence) fleetCells() (cells int) {
	for _, length := range e.Lengths {
		cells += length
	}
	return cells
}

// sinking returns the index of the hit that sank a ship, or -1.
func (e Evidence) sinking(ship int) int {
	return slices.IndexFunc(e.Hits, func(hit Hit) bool { return hit.Sank == ship+1 })
}

// candidates lists, for each ship, the berths that the evidence allows it when
// the other ships are left out of account.
func (e Evidence) candidates() [][]Berth {
	hits, misses := e.chartHits(e.Hits), e.chartMisses()
	candidates := make([][]Berth, len(e.Lengths))
	for ship, length := range e.Lengths {
		if i := e.sinking(ship); i >= 0 {
			candidates[ship] = e.Wrecks(i)
			continue
		}
		candidates[ship] = slices.DeleteFunc(berthsAround(e.Board, length, &misses), func(berth Berth) bool {
			return e.Announced && hits.under(berth) == berth.mask
		})
	}
	return candidates
}

func (e Evidence) shots() chart {
	shots := e.chartMisses()
	for _, hit := range e.Hits {
		shots.flip(spot(e.Board, hit.Cell))
	}
	return shots
}

func (e Evidence) chartHits(hits []Hit) (c chart) {
	for _, hit := range hits {
		c.flip(spot(e.Board, hit.Cell))
	}
	return c
}

func (e Evidence) chartMisses() (c chart) {
	for _, cell := range e.Misses {
		c.flip(spot(e.Board, cell))
	}
	return c
}
