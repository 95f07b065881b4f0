package solver

import (
	"math"
	"math/bits"
	"slices"
)

// graph holds every way to satisfy the clues, without listing the ways.
//
// Cells that the same clues see form a box, in which only the number of mines
// matters. Boxes that clues tie together form an island. An island's boxes are
// filled one after another, and a node stands for all partial layouts that have
// used equally many mines and leave each clue equally many to find. So the
// graph grows with the length of a frontier, not with its number of layouts.
//
// Its slices are reused from one position to the next.
type graph struct {
	boxes   []box
	islands []island
	nodes   []node
	edges   []edge

	tallies []tally // by clue
	open    []int16 // the clues that are partly filled
	slots   uint32  // which slots of a node's wanted they occupy
	seenBy  []ids   // by cell, its clues; empty between builds
	table   []int32 // finds the nodes of the layer being built
}

// ids is a short list of clues or boxes.
type ids struct {
	items [8]int16
	size  int16
}

func (l *ids) all() []int16 { return l.items[:l.size] }

func (l *ids) add(id int) {
	l.items[l.size] = int16(id)
	l.size++
}

type box struct {
	clue   // its cells
	clues  ids
	island int // from 1; 0 until the box is filled
	// mines and gaps weigh the layouts by how many cells have a mine, and none.
	mines, gaps float64
}

// island has the nodes from first up to end as its last layer.
type island struct {
	first, end int
	cells      int
	// fewest and most bound its mines.
	fewest, most int
	layouts      float64
}

type node struct {
	// wanted holds the mines that each open clue has yet to find.
	wanted nibbles
	mines  int
	// before counts the ways to get here, and after weighs the ways to go on.
	before, after float64
}

// nibbles packs a small number for each of 32 slots, to be added all at once.
type nibbles struct{ low, high uint64 }

func nibble(slot uint8, value int8) nibbles {
	if slot < 16 {
		return nibbles{low: uint64(value) << (4 * slot)}
	}
	return nibbles{high: uint64(value) << (4 * (slot - 16))}
}

func (n nibbles) at(slot uint8) int8 {
	if slot < 16 {
		return int8(n.low >> (4 * slot) & 15)
	}
	return int8(n.high >> (4 * (slot - 16)) & 15)
}

func (n nibbles) plus(times int8, other nibbles) nibbles {
	return nibbles{n.low + uint64(times)*other.low, n.high + uint64(times)*other.high}
}

type edge struct {
	from, to int32
	box      int16
	mines    int8
}

// tally follows one clue while its boxes are filled.
type tally struct {
	boxes ids
	room  int8  // cells not yet filled
	slot  uint8 // its place in a node's wanted
}

// maxIslandCells keeps an island's count of layouts within a float64.
const maxIslandCells = 900

// choose[n][k] is the number of ways to put k mines in a box of n cells.
var choose = func() (table [9][9]float64) {
	for n := range table {
		table[n][0] = 1
		for k := 1; k <= n; k++ {
			table[n][k] = table[n-1][k-1] + table[n-1][k]
		}
	}
	return table
}()

// build reports false if the clues are too tangled for the budget. Clues that
// contradict each other give an island with no last layer.
func (g *graph) build(clues []clue, work *budget) bool {
	g.islands, g.nodes, g.edges, g.open, g.slots = g.islands[:0], g.nodes[:0], g.edges[:0], g.open[:0], 0
	g.formBoxes(clues)
	for start := range clues {
		if g.tallies[start].room == 0 {
			continue
		}
		g.islands = append(g.islands, island{first: len(g.nodes), end: len(g.nodes) + 1})
		g.nodes = append(g.nodes, node{before: 1})
		for next := start; next >= 0; next = g.nearestToFull() {
			for _, id := range g.tallies[next].boxes.all() {
				if g.boxes[id].island == 0 && !g.fill(id, clues, work) {
					return false
				}
			}
		}
	}
	return true
}

func (g *graph) formBoxes(clues []clue) {
	g.boxes, g.tallies = g.boxes[:0], g.tallies[:0]
	for i := range clues {
		g.tallies = append(g.tallies, tally{room: clues[i].size})
		for _, c := range clues[i].cells() {
			g.seenBy[c].add(i)
		}
	}
	for i := range clues {
		firstNew := len(g.boxes)
		for _, c := range clues[i].cells() {
			seenBy := &g.seenBy[c]
			if seenBy.size == 0 {
				continue // an earlier clue has boxed it
			}
			id := firstNew
			for id < len(g.boxes) && g.boxes[id].clues != *seenBy {
				id++
			}
			if id == len(g.boxes) {
				g.boxes = append(g.boxes, box{clues: *seenBy})
				for _, j := range seenBy.all() {
					g.tallies[j].boxes.add(id)
				}
			}
			g.boxes[id].add(c)
			*seenBy = ids{}
		}
	}
}

// nearestToFull picks the open clue to finish next, or -1. Keeping few clues
// open keeps the layers small.
func (g *graph) nearestToFull() int {
	best := -1
	for _, i := range g.open {
		if best < 0 || g.tallies[i].room < g.tallies[best].room {
			best = int(i)
		}
	}
	return best
}

// fill adds a layer to the last island, with every number of mines in one box.
func (g *graph) fill(id int16, clues []clue, work *budget) bool {
	b, isle := &g.boxes[id], &g.islands[len(g.islands)-1]
	b.island = len(g.islands)
	isle.cells += int(b.size)

	var opened, perMine nibbles
	for _, i := range b.clues.all() {
		t := &g.tallies[i]
		if t.room == clues[i].size {
			if g.slots == math.MaxUint32 {
				return false
			}
			t.slot = uint8(bits.TrailingZeros32(^g.slots))
			g.slots |= 1 << t.slot
			g.open = append(g.open, i)
			opened = opened.plus(1, nibble(t.slot, clues[i].mines))
		}
		t.room -= b.size
		perMine = perMine.plus(1, nibble(t.slot, 1))
	}

	most := (isle.end - isle.first) * int(b.size+1)
	if isle.cells > maxIslandCells || !work.spend(most+1) {
		return false
	}
	size := 2 << bits.Len(uint(most))
	g.table = slices.Grow(g.table[:0], size)[:size]
	clear(g.table)
	for from := isle.first; from < isle.end; from++ {
		n := g.nodes[from]
		wanted := n.wanted.plus(1, opened)
		low, high := int8(0), b.size
		for _, i := range b.clues.all() {
			t := &g.tallies[i]
			want := wanted.at(t.slot)
			low, high = max(low, want-t.room), min(high, want)
		}
		for k := low; k <= high; k++ {
			to := g.nodeFor(wanted.plus(-k, perMine), n.mines+int(k))
			g.nodes[to].before += n.before * choose[b.size][k]
			g.edges = append(g.edges, edge{from: int32(from), to: to, box: id, mines: k})
		}
	}
	isle.first, isle.end = isle.end, len(g.nodes)

	for _, i := range b.clues.all() {
		if t := &g.tallies[i]; t.room == 0 {
			g.slots &^= 1 << t.slot
			at := slices.Index(g.open, i)
			g.open = append(g.open[:at], g.open[at+1:]...)
		}
	}
	return true
}

// nodeFor finds or adds a node of the layer being built. It uses an open-addressing hash
// table rather than a map, since it is cleared for every box; 0 is free, as node 0 starts
// an island.
func (g *graph) nodeFor(wanted nibbles, mines int) int32 {
	for at := int(scramble(wanted.low+wanted.high*0x10001+uint64(mines)<<54) >> 33); ; at++ {
		entry := &g.table[at&(len(g.table)-1)]
		if *entry == 0 {
			*entry = int32(len(g.nodes))
			g.nodes = append(g.nodes, node{wanted: wanted, mines: mines})
			return *entry
		}
		if n := &g.nodes[*entry]; n.wanted == wanted && n.mines == mines {
			return *entry
		}
	}
}

// weighBoxes carries the weights of the last layers back along every edge.
func (g *graph) weighBoxes() {
	for _, e := range slices.Backward(g.edges) {
		b, from := &g.boxes[e.box], &g.nodes[e.from]
		after := choose[b.size][e.mines] * g.nodes[e.to].after
		from.after += after
		b.mines += from.before * after * float64(e.mines)
		b.gaps += from.before * after * float64(b.size-e.mines)
	}
}

// scramble spreads each bit of x over all bits of the result.
func scramble(x uint64) uint64 {
	const odd = 0x9e3779b97f4a7c15
	x = (x ^ x>>32) * odd
	x = (x ^ x>>29) * odd
	return x ^ x>>32
}
