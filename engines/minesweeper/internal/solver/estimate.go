package solver

import "context"

// A tile is counted with the clues whose cells lie within a margin around it.
const (
	tileSide   = 5
	tileMargin = 3
	tileWork   = 1 << 14
)

// estimate gives the safety of every cell of a position too tangled to count,
// by counting it a tile at a time. Leaving clues out can lose a proof, but never
// makes a false one.
func estimate(ctx context.Context, p *position, counter *counter) []float64 {
	safety := roughSafety(p)
	part := *p
	part.clues = nil
	for top := cell(1); int(top) <= p.grid.Rows; top += tileSide {
		for left := cell(1); int(left) <= p.grid.Columns && ctx.Err() == nil; left += tileSide {
			within := func(c, margin cell) bool {
				row, column := c/p.stride-top, c%p.stride-left
				return -margin <= min(row, column) && max(row, column) < tileSide+margin
			}
			part.clues = part.clues[:0]
			for _, clue := range p.clues {
				if within(clue.members[0], tileMargin) && within(clue.members[clue.size-1], tileMargin) {
					part.clues = append(part.clues, clue)
				}
			}
			odds, _ := counter.count(&part, newBudget(ctx, tileWork))
			for i := range odds.boxes {
				for _, c := range odds.boxes[i].cells() {
					if within(c, 0) {
						safety[c] = odds.boxes[i].safety()
					}
				}
			}
		}
	}
	return safety
}

// roughSafety judges a cell by the mean density of its clues, or of the board
// if it has none.
func roughSafety(p *position) []float64 {
	safety := odds{inlandSafety: 1 - float64(p.mines)/float64(p.unknown)}.byCell(p)
	clues := make([]float64, len(safety))
	for _, clue := range p.clues {
		for _, c := range clue.cells() {
			safety[c] = (safety[c]*clues[c] + 1 - float64(clue.mines)/float64(clue.size)) / (clues[c] + 1)
			clues[c]++
		}
	}
	return safety
}
