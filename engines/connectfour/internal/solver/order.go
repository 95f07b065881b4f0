package solver

// What makes a move worth trying early. The weights were fitted, for the fewest
// nodes, on random positions of 12 and 13 discs; no score depends on them.
const (
	weightThreat      = 72  // each threat, unless the opponent has one right beneath
	weightTimedThreat = 18  // more if it is on a row that the mover gets in the end
	weightForcing     = 18  // more if it must be answered at once
	weightSpoiling    = -60 // letting the opponent block a threat

	weightMyLine         = 2  // each line through the cell that the mover can still make
	weightTheirLine      = 4  // the same for the opponent
	weightEmptyLine      = -6 // less if it has no disc yet
	weightMyTimedLine    = 8  // more if it needs only playable cells and the mover's rows
	weightTheirTimedLine = 6  // the same for the opponent

	weightAnyLine = 2  // each line through the cell on an empty board
	weightCentre  = 9  // each column from the edge
	weightHeight  = 2  // each row from the bottom
	weightEvenRow = 10 // a cell that takes the opponent's chance to follow up

	weightHistory = 48 // a cell that has lately always worked
)

// slantedLines packs the lines within cells, but for the upright ones, into a
// bit each. They start in the four left columns, and the two kinds of diagonal
// on different rows, so none collide.
func slantedLines(cells uint64) uint64 {
	return lineStarts(cells, level) | (lineStarts(cells, falling)|lineStarts(cells, rising))<<32
}

// cellFacts holds, by the index of a cell, what is the same in every position.
var cellFacts = func() (facts [64]struct {
	lines  uint64
	weight int
}) {
	for cells := uint64(allCells); cells != 0; cells &= cells - 1 {
		i := index(cells)
		column, row := i/level, i%level
		lines := slantedLines(allCells) &^ slantedLines(allCells&^lowest(cells))
		uprightLines := min(row+1, Rows-row)
		facts[i].lines = lines
		facts[i].weight = weightAnyLine*(count(lines)+uprightLines) +
			weightCentre*min(column, Columns-1-column) + weightHeight*row + weightEvenRow*(row%2)
	}
	return facts
}()

// history is, by side and cell, a running average of how a move has fared, from
// -historyScale (tried in vain before another worked) to historyScale.
type history [2][64]int

const (
	historyScale  = 4096
	historyMemory = 64 // about how many results the average spans
)

// learn notes that one move worked after others had failed.
func (h *history) learn(discs int, failed []move, worked move) {
	if len(failed) == 0 {
		return
	}
	side := &h[discs&1]
	for _, m := range failed {
		side[index(m.cell)] -= (historyScale + side[index(m.cell)]) / historyMemory
	}
	side[index(worked.cell)] += (historyScale - side[index(worked.cell)]) / historyMemory
}

// sort puts the most promising moves first.
func (h *history) sort(n node, moves []move) {
	if len(moves) < 2 {
		return
	}
	side, empty := n.discs()&1, n.empty()
	myRows := uint64(oddRows) << side
	var (
		myLines         = slantedLines(n.mine | empty)
		theirLines      = slantedLines(n.theirs() | empty)
		emptyLines      = slantedLines(empty)
		myTimedLines    = slantedLines(n.mine | n.playable() | empty&myRows)
		theirTimedLines = slantedLines(n.theirs() | n.playable() | empty&^myRows)
		promises        [Columns]int
	)
	for i, m := range moves {
		facts, playable := &cellFacts[index(m.cell)], n.drop(m.cell).playable()
		useful := m.threats &^ (n.theirThreats << 1)
		promise := facts.weight +
			weightThreat*count(useful) +
			weightTimedThreat*count(useful&myRows&^playable) +
			weightForcing*count(m.threats&playable) +
			weightSpoiling*count(n.myThreats&(m.cell<<1)) +
			weightMyLine*count(facts.lines&myLines) +
			weightTheirLine*count(facts.lines&theirLines) +
			weightEmptyLine*count(facts.lines&emptyLines) +
			weightMyTimedLine*count(facts.lines&myTimedLines) +
			weightTheirTimedLine*count(facts.lines&theirTimedLines) +
			weightHistory*h[side][index(m.cell)]/historyScale

		j := i
		for ; j > 0 && promises[j-1] < promise; j-- {
			moves[j], promises[j] = moves[j-1], promises[j-1]
		}
		moves[j], promises[j] = m, promise
	}
}
