// Package minesweeper is Minesweeper for one seat.
//
// Mines are laid at the first uncover, away from that cell and its neighbours.
// An uncovered cell shows how many mines lie around it, and a zero opens its
// whole region. Uncovering a mine loses; uncovering every other cell wins.
package minesweeper

import (
	"slices"
	"strings"
	"time"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/engines/grid"
	pb "github.com/parlor-games/parlor/proto/parlor/minesweeper/v1"
)

// Game is Minesweeper.
var Game = engines.Define[*pb.Config, *pb.State, *pb.Action, *pb.View, *pb.Event](rules{})

type (
	rules  struct{}
	effect = engines.Effect[*pb.Event]
)

func (rules) Info() engines.Info {
	return engines.Info{
		ID:    "minesweeper",
		Title: "Minesweeper",
		Summary: "Uncover every cell that hides no mine. A number tells how many of the eight cells around it are mines, " +
			"and the first cell is always safe. Uncovering a mine loses.",
		RulesVersion: 2,
		MinSeats:     1,
		MaxSeats:     1,
		DefaultSeats: 1,
		DefaultBot:   bestBot,
	}
}

// Start uncovers the opening, if there is one. It draws layouts until one leaves
// the player something to do. There always is one: a mine on the edge next to a
// corner keeps that corner covered.
func (rules) Start(config *pb.Config, _ int, chance engines.Chance) *pb.State {
	if config.Opening == nil {
		return &pb.State{}
	}
	first, _ := gridOf(config).Parse(config.GetOpening()) // Configure has checked it
	random := chance.Stream("mines")
	for {
		b := boardOf(config, &pb.State{})
		b.layMines(first, random)
		b.spread(b.uncovered, first)
		if !b.won() {
			return b.state
		}
	}
}

func (rules) ToAct(config *pb.Config, state *pb.State) []engines.Seat {
	if b := boardOf(config, state); b.lost() || b.won() {
		return nil
	}
	return []engines.Seat{1}
}

func (rules) Standings(config *pb.Config, state *pb.State) []engines.Standing {
	if boardOf(config, state).won() {
		return []engines.Standing{{Result: engines.Win, Score: 1}}
	}
	return []engines.Standing{{Result: engines.Loss}}
}

func (rules) Pause(*pb.Config, *pb.View) time.Duration { return 0 }

func (rules) Apply(config *pb.Config, state *pb.State, _ engines.Seat, action *pb.Action, chance engines.Chance) (effect, error) {
	b := boardOf(config, state)
	switch kind := action.GetKind().(type) {
	case *pb.Action_Select:
		return b.selectCell(kind.Select.GetCell()), nil
	case *pb.Action_Uncover:
		return b.uncover(kind.Uncover.GetCell(), chance)
	case *pb.Action_Mark:
		return b.mark(kind.Mark.GetCell(), kind.Mark.GetMarker())
	case *pb.Action_Chord:
		return b.chord(kind.Chord.GetCell())
	default:
		return effect{}, engines.InvalidAction("", "the action is empty; give one of select, uncover, mark and chord")
	}
}

func (b board) selectCell(address string) effect {
	b.state.Selected = nil
	if cell, err := b.Parse(address); err == nil && !b.uncovered.has(cell) {
		b.state.Selected = new(int32(cell))
	}
	did := effect{Rearranged: true}
	did.Tell(&pb.Event{Kind: &pb.Event_Selected{Selected: &pb.Selected{Cell: b.selectedAddress()}}})
	return did
}

func (b board) uncover(address string, chance engines.Chance) (effect, error) {
	cell, err := b.target("uncover.cell", address)
	if err != nil {
		return effect{}, err
	}
	if b.detected.has(cell) {
		return effect{}, engines.Refuse(pb.Refusal_CELL_MARKED,
			"%s is flagged as a mine; take the flag off first, or uncover another cell", b.Address(cell)).With("cell", b.Address(cell))
	}
	if !b.minesLaid() {
		b.layMines(cell, chance.Stream("mines"))
	}
	return b.open(cell), nil
}

func (b board) mark(address string, marker pb.Mark_Marker) (effect, error) {
	if marker != pb.Mark_DETECTED && marker != pb.Mark_SUSPECTED && marker != pb.Mark_NONE {
		return effect{}, engines.InvalidAction("mark.marker", "the marker must be detected, suspected or none")
	}
	cell, err := b.target("mark.cell", address)
	if err != nil {
		return effect{}, err
	}
	b.unmark(cell)
	switch {
	case marker == pb.Mark_DETECTED && b.minesLeft() == 0:
		return effect{}, engines.Refuse(pb.Refusal_TOO_MANY_FLAGS,
			"there are as many flags as mines (%d); take one off before you flag %s", b.config.GetMines(), b.Address(cell)).
			With("cell", b.Address(cell)).With("mines", b.config.GetMines())
	case marker == pb.Mark_DETECTED:
		b.detected.add(cell)
	case marker == pb.Mark_SUSPECTED:
		b.suspected.add(cell)
	}
	b.state.Selected = nil
	did := effect{Rearranged: true}
	did.Tell(&pb.Event{Kind: &pb.Event_Marked{Marked: &pb.Marked{Cell: b.Address(cell), Marker: marker}}})
	return did, nil
}

func (b board) chord(address string) (effect, error) {
	cell, err := b.Parse(address)
	if err != nil {
		return effect{}, engines.InvalidAction("chord.cell", "%v", err)
	}
	if !b.uncovered.has(cell) {
		return effect{}, engines.Refuse(pb.Refusal_CELL_COVERED,
			"%s is covered; choose an uncovered number to open around", b.Address(cell)).With("cell", b.Address(cell))
	}
	if number, flags := b.around(cell, b.mines), b.around(cell, b.detected); flags != number {
		return effect{}, engines.Refuse(pb.Refusal_WRONG_FLAG_COUNT,
			"%s shows %d, but the flags around it number %d; make the two agree to open around it", b.Address(cell), number, flags).
			With("cell", b.Address(cell)).With("number", number).With("flags", flags)
	}
	var others []grid.Cell
	for neighbour := range b.Neighbours(cell) {
		if !b.uncovered.has(neighbour) && !b.detected.has(neighbour) {
			others = append(others, neighbour)
		}
	}
	if len(others) == 0 {
		return effect{}, engines.Refuse(pb.Refusal_NOTHING_TO_UNCOVER,
			"every cell around %s is uncovered or flagged; choose another number", b.Address(cell)).With("cell", b.Address(cell))
	}
	return b.open(others...), nil
}

// target returns the covered cell that an uncover or mark is aimed at.
func (b board) target(field, address string) (grid.Cell, error) {
	if strings.TrimSpace(address) == "" {
		if b.state.Selected == nil {
			return 0, engines.Refuse(pb.Refusal_NO_CELL_SELECTED, "no cell is selected; name a cell, or select a covered one first")
		}
		return grid.Cell(b.state.GetSelected()), nil
	}
	cell, err := b.Parse(address)
	if err != nil {
		return 0, engines.InvalidAction(field, "%v", err)
	}
	if b.uncovered.has(cell) {
		return 0, engines.Refuse(pb.Refusal_CELL_UNCOVERED, "%s is uncovered already; choose a covered cell", b.Address(cell)).With("cell", b.Address(cell))
	}
	return cell, nil
}

// open uncovers cells all at once, as one action.
func (b board) open(cells ...grid.Cell) effect {
	b.state.Selected = nil
	b.state.UncoverActions++

	var safe, hit []grid.Cell
	for _, cell := range cells {
		if b.mines.has(cell) {
			hit = append(hit, cell)
		} else {
			safe = append(safe, cell)
		}
	}

	var did effect
	if opened := b.spread(b.uncovered, safe...); len(opened) > 0 {
		event := &pb.Uncovered{Cells: b.addresses(opened), Numbers: make([]int32, len(opened))}
		for i, cell := range opened {
			b.unmark(cell)
			event.Numbers[i] = int32(b.around(cell, b.mines))
		}
		did.Tell(&pb.Event{Kind: &pb.Event_Uncovered{Uncovered: event}})
	}
	for _, mine := range hit {
		b.unmark(mine)
		b.uncovered.add(mine)
	}
	switch {
	case b.lost():
		did.Tell(&pb.Event{Kind: &pb.Event_Exploded{Exploded: &pb.Exploded{Cells: b.addresses(hit), Mines: b.mineAddresses()}}})
	case b.won():
		did.Tell(&pb.Event{Kind: &pb.Event_Cleared{Cleared: &pb.Cleared{Mines: b.mineAddresses()}}})
	}
	return did
}

func (b board) unmark(cell grid.Cell) {
	b.detected.remove(cell)
	b.suspected.remove(cell)
}

func (b board) mineAddresses() []string { return b.addresses(slices.Collect(b.mines.all())) }

func (b board) selectedAddress() string {
	if b.state.Selected == nil {
		return ""
	}
	return b.Address(grid.Cell(b.state.GetSelected()))
}
