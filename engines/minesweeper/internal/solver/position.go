package solver

import (
	"slices"

	"github.com/parlor-games/parlor/engines/grid"
)

// cell indexes a board with a rim around it, so that every real cell has eight
// neighbours at fixed offsets.
type cell int16

// status is what is known of a cell.
type status uint8

const (
	rim status = iota
	unknown
	mine
	safe // but still covered
	uncovered
)

// clue says how many mines lie among some unknown cells.
type clue struct {
	members     [8]cell
	size, mines int8
}

func (c *clue) cells() []cell { return c.members[:c.size] }

func (c *clue) add(member cell) {
	c.members[c.size] = member
	c.size++
}

// position is a board reduced to what is still unknown.
type position struct {
	grid    grid.Grid
	stride  cell
	offsets [8]cell
	status  []status
	clues   []clue
	// safe lists the cells of that status.
	safe []cell
	// unknown counts the cells of that status, and mines the mines among them.
	unknown, mines int
}

func coveredPosition(g grid.Grid, mines int) *position {
	s := cell(g.Columns + 2)
	p := &position{
		grid:    g,
		stride:  s,
		offsets: [8]cell{-s - 1, -s, -s + 1, -1, 1, s - 1, s, s + 1},
		status:  make([]status, int(s)*(g.Rows+2)),
		unknown: g.Cells(),
		mines:   mines,
	}
	for row := 1; row <= g.Rows; row++ {
		for column := 1; column <= g.Columns; column++ {
			p.status[row*int(s)+column] = unknown
		}
	}
	return p
}

func newPosition(board Board) *position {
	p := coveredPosition(board.Grid, board.Mines)
	numbers := make([]int8, len(p.status))
	for row := range board.Rows {
		for column, number := range board.Numbers[row*board.Columns:][:board.Columns] {
			if c := (row+1)*int(p.stride) + column + 1; number != Covered {
				p.status[c], numbers[c] = uncovered, number
				p.unknown--
			}
		}
	}
	for c, status := range p.status {
		if status != uncovered {
			continue
		}
		if clue := p.clueAround(cell(c), int(numbers[c])); clue.size > 0 {
			p.clues = append(p.clues, clue)
		}
	}
	return p
}

func (p *position) internal(c grid.Cell) cell {
	column, row := p.grid.Locate(c)
	return cell(row+1)*p.stride + cell(column+1)
}

func (p *position) external(cells ...cell) []grid.Cell {
	converted := make([]grid.Cell, len(cells))
	for i, c := range cells {
		converted[i], _ = p.grid.At(int(c%p.stride)-1, int(c/p.stride)-1)
	}
	return converted
}

func (p *position) clone() *position {
	clone := *p
	clone.status, clone.safe = slices.Clone(p.status), slices.Clone(p.safe)
	clone.clues = append(make([]clue, 0, len(p.clues)+1), p.clues...)
	return &clone
}

func (p *position) untouched() bool { return p.unknown == p.grid.Cells() }

func (p *position) unknownCells() []cell {
	cells := make([]cell, 0, p.unknown)
	for c, status := range p.status {
		if status == unknown {
			cells = append(cells, cell(c))
		}
	}
	return cells
}

// clueAround is what a number in c says of its unknown neighbours.
func (p *position) clueAround(c cell, number int) clue {
	result := clue{mines: int8(number)}
	for _, offset := range &p.offsets {
		switch p.status[c+offset] {
		case unknown:
			result.add(c + offset)
		case mine:
			result.mines--
		}
	}
	return result
}

// settle records that an unknown cell is a mine or safe. The clues lag behind
// until they are trimmed.
func (p *position) settle(c cell, as status) {
	p.status[c] = as
	p.unknown--
	if as == mine {
		p.mines--
	} else {
		p.safe = append(p.safe, c)
	}
}

// reveal uncovers a safe cell, whose number gives a clue.
func (p *position) reveal(c cell, gives clue) {
	p.status[c] = uncovered
	p.safe = slices.DeleteFunc(p.safe, func(other cell) bool { return other == c })
	if gives.size > 0 {
		p.clues = append(p.clues, gives)
	}
}

// trim takes the settled cells out of a clue.
func (p *position) trim(c *clue) {
	members := c.cells()
	c.size = 0
	for _, member := range members {
		switch p.status[member] {
		case unknown:
			c.add(member)
		case mine:
			c.mines--
		}
	}
}

// trimClues trims them all, and drops those that have nothing more to say. An
// empty clue that still wants mines stays, as the contradiction that it is.
func (p *position) trimClues() {
	kept := p.clues[:0]
	for i := range p.clues {
		c := &p.clues[i]
		if p.trim(c); c.size > 0 || c.mines != 0 {
			kept = append(kept, *c)
		}
	}
	p.clues = kept
}

// applySingleClues settles the cells of every clue that has no mine left, or no
// room to spare, until there is none.
func (p *position) applySingleClues() {
	for before := -1; before != p.unknown; p.trimClues() {
		before = p.unknown
		for i := range p.clues {
			c := &p.clues[i]
			switch p.trim(c); c.mines {
			case 0:
				p.settleAll(c.cells(), safe)
			case c.size:
				p.settleAll(c.cells(), mine)
			}
		}
	}
}

func (p *position) settleAll(cells []cell, as status) {
	for _, c := range cells {
		p.settle(c, as)
	}
}

// applyCertainties settles the cells whose safety is 0 or 1.
func (p *position) applyCertainties(safety []float64) {
	for c, status := range p.status {
		switch {
		case status == unknown && safety[c] == 0:
			p.settle(cell(c), mine)
		case status == unknown && safety[c] == 1:
			p.settle(cell(c), safe)
		}
	}
	p.trimClues()
}
