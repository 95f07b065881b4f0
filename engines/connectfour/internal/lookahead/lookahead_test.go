package lookahead

import (
	"context"
	"math/rand/v2"
	"slices"
	"testing"
)

// plain is a board with no bookkeeping, to check the real one by.
type plain struct {
	rows    [][]byte
	connect int
	discs   int
}

// try plays a column, and reports whether it had room and whether that made a line.
func (p *plain) try(column int) (undo func(), wins bool) {
	row := len(p.rows) - 1
	for row >= 0 && p.rows[row][column] != '.' {
		row--
	}
	if row < 0 {
		return nil, false
	}
	disc := byte('1' + p.discs%2)
	p.rows[row][column] = disc
	p.discs++
	run := func(down, right int) (n int) {
		for r, c := row+down, column+right; 0 <= r && r < len(p.rows) && 0 <= c && c < len(p.rows[r]) && p.rows[r][c] == disc; r, c = r+down, c+right {
			n++
		}
		return n
	}
	for _, step := range [][2]int{{0, 1}, {1, 0}, {1, 1}, {1, -1}} {
		wins = wins || run(step[0], step[1])+1+run(-step[0], -step[1]) >= p.connect
	}
	return func() { p.rows[row][column] = '.'; p.discs-- }, wins
}

// scores tries every game, and returns the score of each open column.
func (p *plain) scores() []int {
	var scores []int
	cells := len(p.rows) * len(p.rows[0])
	for column := range p.rows[0] {
		undo, wins := p.try(column)
		switch {
		case undo == nil:
			continue
		case wins:
			scores = append(scores, (cells+1)/2+1-(p.discs+1)/2)
		case p.discs == cells:
			scores = append(scores, 0)
		default:
			scores = append(scores, -slices.Max(p.scores()))
		}
		undo()
	}
	return scores
}

func (p *plain) board() *Board {
	var rows []string
	for _, row := range p.rows {
		rows = append(rows, string(row))
	}
	return FromRows(rows, p.connect)
}

func randomPlain(random *rand.Rand, columns, rows, connect, empty int) *plain {
	for {
		p := &plain{connect: connect}
		for range rows {
			p.rows = append(p.rows, slices.Repeat([]byte{'.'}, columns))
		}
		for range 20 * columns * rows {
			if p.discs == columns*rows-empty {
				return p
			}
			if undo, wins := p.try(random.IntN(columns)); wins {
				undo()
			}
		}
	}
}

func TestScoresAgreeWithBruteForce(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for i := range 400 {
		size := [][3]int{{4, 4, 3}, {5, 5, 4}, {7, 6, 4}, {4, 7, 5}, {16, 16, 9}}[i%5]
		p := randomPlain(random, size[0], size[1], size[2], 1+i%9)
		want := p.scores()
		for _, depth := range []int{1, 2, 3, 5, 9} {
			for j, o := range p.board().Rate(t.Context(), Effort{Depth: depth, Nodes: 1 << 30}) {
				got, want := o.Score(), want[j]
				claimsTooMuch := got > 0 && got > want || got < 0 && got < want
				if claimsTooMuch || o.Exact && got != want || depth == 9 && !o.Exact {
					t.Fatalf("connect %d on %s, depth %d: got %+v, which scores %d; want %d", p.connect, p.rows, depth, o, got, want)
				}
			}
		}
	}
}

// The depth alone would let these searches run for ever.
func TestLargestBoardIsRatedWithinItsLimits(t *testing.T) {
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	b := randomPlain(rand.New(rand.NewPCG(2, 2)), 16, 16, 8, 256).board()
	for _, options := range [][]Option{
		b.Rate(t.Context(), Effort{Depth: 256, Nodes: 5000}),
		b.Rate(ended, Effort{Depth: 256, Nodes: 1 << 30}),
	} {
		if len(options) != 16 || options[7].Exact || options[7].Rating <= options[0].Rating {
			t.Errorf("got %+v, want 16 estimates that favour the centre", options)
		}
	}
}
