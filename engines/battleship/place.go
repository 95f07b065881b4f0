package battleship

import (
	"fmt"
	"slices"
	"strings"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/engines/battleship/internal/layout"
	pb "github.com/parlor-games/parlor/proto/parlor/battleship/v1"
)

func place(own side, placements []*pb.Placement) (effect, error) {
	if len(placements) == 0 {
		return effect{}, engines.InvalidAction("place.ships", "give at least one ship, with its name and cell")
	}
	var given []int
	for i, placement := range placements {
		ship := findShip(own.config, placement.GetName())
		if ship < 0 {
			return effect{}, engines.InvalidAction(fieldOf("place.ships", i, "name"),
				"the fleet has no ship %.40q; its ships are %s", placement.GetName(), namesOf(own.config.Fleet))
		}
		name, length := own.config.Fleet[ship].Name, int(own.config.Fleet[ship].Length)
		if slices.Contains(given, ship) {
			return effect{}, engines.Refuse(pb.Refusal_SHIP_PLACED, "%q is in this move twice; give each ship once", name).With("ship", name)
		}
		given = append(given, ship)
		bow, err := own.board.Parse(placement.GetCell())
		if err != nil {
			return effect{}, engines.InvalidAction(fieldOf("place.ships", i, "cell"), "%v", err)
		}

		berth, onBoard := layout.NewBerth(own.board, bow, length, placement.GetVertical())
		switch {
		case own.berth(ship).Placed():
			return effect{}, engines.Refuse(pb.Refusal_SHIP_PLACED, "%q is already placed; %s", name, own.stillToPlace()).With("ship", name)
		case !onBoard:
			edge, back := "right", "left"
			if berth.Vertical() {
				edge, back = "bottom", "up"
			}
			return effect{}, engines.Refuse(pb.Refusal_SHIP_OFF_BOARD,
				"%q is %d long and would run over the %s edge from %s; move it %s or turn it", name, length, edge, own.board.Address(bow), back).
				With("ship", name).With("cell", own.board.Address(bow)).With("length", length)
		}
		for cell := range berth.Cells(own.board) {
			if other, taken := own.shipAt(cell); taken {
				otherName, address := own.config.Fleet[other].Name, own.board.Address(cell)
				return effect{}, engines.Refuse(pb.Refusal_SHIPS_OVERLAP, "%q would overlap %q at %s; move it or turn it", name, otherName, address).
					With("ship", name).With("other", otherName).With("cell", address)
			}
		}
		own.setBerth(ship, berth)
	}
	return reportPlacing(own), nil
}

func autoPlace(own side, chance engines.Chance) (effect, error) {
	if own.ready() {
		return effect{}, engines.Refuse(pb.Refusal_SHIP_PLACED, "every ship is already placed; %s", own.stillToPlace())
	}
	// A stream for each seat, so that neither fleet depends on who placed first.
	random := chance.Stream("fleet", int(own.seat))
	lengths, placed := lengthsOf(own.config), make([]layout.Berth, len(own.Berths))
	for ship := range placed {
		placed[ship] = own.berth(ship)
	}

	berths, ok := layout.Arrange(own.board, lengths, placed, random)
	if !ok {
		clear(placed)
		berths, ok = layout.Arrange(own.board, lengths, placed, random)
	}
	if !ok {
		berths, _ = provenLayout(own.config)
	}
	for ship, berth := range berths {
		own.setBerth(ship, berth)
	}
	return reportPlacing(own), nil
}

// reportPlacing tells everyone that a seat placed ships, and that seat alone where.
func reportPlacing(own side) effect {
	seat, told := int32(own.seat), effect{Rearranged: !own.ready()}
	told.Tell(&pb.Event{Kind: &pb.Event_Placed{Placed: &pb.Placed{Seat: seat, Ready: own.ready()}}})
	told.Whisper(own.seat, &pb.Event{Kind: &pb.Event_Positioned{Positioned: &pb.Positioned{Seat: seat, Ships: own.placedShips()}}})
	return told
}

// stillToPlace ends a refusal with what the seat can do instead.
func (s side) stillToPlace() string {
	if s.ready() {
		return "a complete fleet is final, and the next move is to fire"
	}
	return "still to place: " + namesOf(s.unplacedShips())
}

func namesOf(ships []*pb.Ship) string {
	names := make([]string, len(ships))
	for i, ship := range ships {
		names[i] = ship.Name
	}
	return strings.Join(names, ", ")
}

func fieldOf(list string, i int, field string) string {
	return fmt.Sprintf("%s[%d].%s", list, i, field)
}
