package battleship

import (
	"slices"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/engines/battleship/internal/layout"
	"github.com/parlor-games/parlor/engines/grid"
	pb "github.com/parlor-games/parlor/proto/parlor/battleship/v1"
)

// side reads and changes one seat's part of a state. It knows a ship by its index
// in the fleet.
type side struct {
	*pb.Side
	config *pb.Config
	board  grid.Grid
	seat   engines.Seat
}

func sideOf(config *pb.Config, state *pb.State, seat engines.Seat) side {
	return side{Side: state.Sides[seat-1], config: config, board: boardOf(config), seat: seat}
}

func (s side) ready() bool { return !slices.Contains(s.Berths, 0) }

func (s side) firedAt(cell grid.Cell) bool { return slices.Contains(s.Shots, int32(cell)) }

func (s side) berth(ship int) layout.Berth {
	stored := s.Berths[ship]
	if stored == 0 {
		return layout.Berth{}
	}
	bow := grid.Cell(max(stored, -stored) - 1)
	berth, _ := layout.NewBerth(s.board, bow, int(s.config.Fleet[ship].Length), stored < 0)
	return berth
}

func (s side) setBerth(ship int, berth layout.Berth) {
	s.Berths[ship] = int32(berth.Bow(s.board)) + 1
	if berth.Vertical() {
		s.Berths[ship] *= -1
	}
}

// occupants holds for each cell the ship on it, counted from 1, or 0 for water.
type occupants [maxSide * maxSide]uint8

func (s side) occupants() (o occupants) {
	for ship := range s.Berths {
		for cell := range s.berth(ship).Cells(s.board) {
			o[cell] = uint8(ship + 1)
		}
	}
	return o
}

func (s side) shipAt(cell grid.Cell) (ship int, ok bool) {
	ship = int(s.occupants()[cell]) - 1
	return ship, ship >= 0
}

func (s side) hitsTaken() (hits int) {
	occupants := s.occupants()
	for _, cell := range s.Shots {
		if occupants[cell] != 0 {
			hits++
		}
	}
	return hits
}

// sunk returns the ships that are hit in every cell, in the order in which they sank.
func (s side) sunk() (ships []int) {
	var hits [layout.MaxShips]int32
	occupants := s.occupants()
	for _, cell := range s.Shots {
		if ship := int(occupants[cell]) - 1; ship >= 0 {
			if hits[ship]++; hits[ship] == s.config.Fleet[ship].Length {
				ships = append(ships, ship)
			}
		}
	}
	return ships
}
