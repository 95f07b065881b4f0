package layout

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/parlor-games/parlor/engines/grid"
)

var (
	classicBoard = grid.Grid{Columns: 10, Rows: 10}
	classicFleet = []int{5, 4, 3, 3, 2}
)

func seeded(seed int) *rand.Rand { return rand.New(rand.NewPCG(uint64(seed), 1)) }

// ships is a layout as plain cells, so that it can check berths and charts.
type ships [][]grid.Cell

func cellsOf(board grid.Grid, berths []Berth) (layout ships) {
	for _, berth := range berths {
		layout = append(layout, slices.Collect(berth.Cells(board)))
	}
	return layout
}

// everyLayout lists all layouts, the slow and obvious way.
func everyLayout(board grid.Grid, lengths []int) []ships {
	if len(lengths) == 0 {
		return []ships{nil}
	}
	var layouts []ships
	for _, others := range everyLayout(board, lengths[:len(lengths)-1]) {
		taken, length := slices.Concat(others...), lengths[len(lengths)-1]
		for bow := range grid.Cell(board.Cells()) {
			for down := range min(2, length) {
				var ship []grid.Cell
				column, row := board.Locate(bow)
				for i := range length {
					if cell, ok := board.At(column+i*(1-down), row+i*down); ok && !slices.Contains(taken, cell) {
						ship = append(ship, cell)
					}
				}
				if len(ship) == length {
					layouts = append(layouts, append(slices.Clone(others), ship))
				}
			}
		}
	}
	return layouts
}

func arrange(t testing.TB, board grid.Grid, lengths []int, fixed []Berth, random *rand.Rand) []Berth {
	t.Helper()
	if fixed == nil {
		fixed = make([]Berth, len(lengths))
	}
	berths, ok := Arrange(board, lengths, fixed, random)
	if !ok {
		t.Fatalf("found no room for %v on %v around %v", lengths, board, fixed)
	}
	taken := map[grid.Cell]bool{}
	for ship, berth := range berths {
		_, onBoard := NewBerth(board, berth.Bow(board), lengths[ship], berth.Vertical())
		if !onBoard || berth.length() != lengths[ship] || fixed[ship].Placed() && berth != fixed[ship] {
			t.Fatalf("ship %d of %v on %v lies at %v", ship, lengths, board, cellsOf(board, berths)[ship])
		}
		for cell := range berth.Cells(board) {
			if taken[cell] {
				t.Fatalf("%v overlap on %v", cellsOf(board, berths), board)
			}
			taken[cell] = true
		}
	}
	return berths
}

func TestEveryLayoutIsEquallyLikely(t *testing.T) {
	board, lengths, random := grid.Grid{Columns: 4, Rows: 3}, []int{3, 2, 2}, seeded(1)
	layouts := everyLayout(board, lengths)
	const each = 40
	counts := map[string]float64{}
	for range each * len(layouts) {
		counts[fmt.Sprint(cellsOf(board, arrange(t, board, lengths, nil, random)))]++
	}
	chiSquare := 0.0
	for _, layout := range layouts {
		chiSquare += math.Pow(counts[fmt.Sprint(layout)]-each, 2) / each
	}
	if freedom := float64(len(layouts) - 1); chiSquare > freedom+4*math.Sqrt(2*freedom) {
		t.Errorf("chi-square is %.0f with %.0f degrees of freedom", chiSquare, freedom)
	}
}

// carve cuts long ships out of a board until it is full, so they are known to fit.
func carve(board grid.Grid, random *rand.Rand) (lengths []int, berths []Berth) {
	var taken chart
	for range MaxShips {
		side := max(board.Columns, board.Rows)
		for length := 1 + max(random.IntN(side), random.IntN(side)); length > 0; length-- {
			if free := berthsAround(board, length, &taken); len(free) > 0 {
				berth := free[random.IntN(len(free))]
				lengths, berths = append(lengths, length), append(berths, berth)
				taken.flip(berth)
				break
			}
		}
	}
	return lengths, berths
}

func TestTightFleetsFindRoom(t *testing.T) {
	random := seeded(2)
	for i := range 400 {
		board := grid.Grid{Columns: 5 + random.IntN(5), Rows: 5 + random.IntN(5)}
		if i%3 == 0 {
			board.Columns += random.IntN(18)
		}
		lengths, berths := carve(board, random)
		arrange(t, board, lengths, nil, random)
		for ship := range berths {
			if random.IntN(3) > 0 {
				berths[ship] = Berth{}
			}
		}
		arrange(t, board, lengths, berths, random)
	}
}

func TestPackedFleetsVary(t *testing.T) {
	board, lengths := grid.Grid{Columns: 8, Rows: 9}, []int{9, 9, 8, 8, 7, 5, 5, 5, 5, 3}
	seen := map[string]bool{}
	for seed := range 20 {
		seen[fmt.Sprint(arrange(t, board, lengths, nil, seeded(seed)))] = true
	}
	if len(seen) < 20 {
		t.Errorf("20 seeds give %d layouts", len(seen))
	}
}

func BenchmarkRefusingAFleet(b *testing.B) {
	lengths := []int{14, 14, 14, 14, 14, 14, 4, 3, 2, 1}
	for b.Loop() {
		if _, ok := Arrange(grid.Grid{Columns: 26, Rows: 5}, lengths, make([]Berth, len(lengths)), seeded(1)); ok {
			b.Fatal("found room where there is none")
		}
	}
}
