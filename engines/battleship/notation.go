package battleship

import (
	"fmt"
	"strings"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/engines/internal/notation"
	pb "github.com/parlor-games/parlor/proto/parlor/battleship/v1"
)

var _ engines.Notation[*pb.Config, *pb.Action, *pb.View, *pb.Event] = rules{}

func (rules) Explain(config *pb.Config, _ int) string {
	return "Battleship. Each seat hides a fleet on its own board, with these lengths: " + fleetText(config, config.GetFleet()) +
		". Ships are straight, and may touch. Then the seats take turns to fire at the other's board." +
		notation.If(config.GetTurns() == pb.Config_AGAIN_ON_HIT, " A hit earns another shot.") +
		notation.If(!config.GetAnnounceSunk(), " Only its owner learns that a ship has sunk.") +
		" Whoever first hits every cell of the other fleet wins."
}

func fleetText(config *pb.Config, ships []*pb.Ship) string {
	return notation.List(ships, func(ship *pb.Ship) string {
		return fmt.Sprintf("%s (%d)", shipName(config, findShip(config, ship.GetName())), ship.GetLength())
	})
}

func placedText(config *pb.Config, ships []*pb.PlacedShip) string {
	return notation.List(ships, func(ship *pb.PlacedShip) string {
		return placementText(config, ship.GetName(), ship.GetCell(), ship.GetVertical())
	})
}

func (rules) Draw(config *pb.Config, view *pb.View, viewer engines.Seat) string {
	var lines []string
	for i, board := range view.GetBoards() {
		head := fmt.Sprintf("Board of seat %d", seats[i])
		switch {
		case viewer == seats[i]:
			head += " (yours)"
		case viewer != engines.Spectator:
			head += " (you fire here)"
		}
		switch {
		case !board.GetReady():
			head += ", fleet not complete"
		case board.GetLastShot() == "":
			head += ", fleet complete"
		default:
			head += ", last shot at " + board.GetLastShot()
		}
		lines = append(lines, head+":", notation.Grid(board.GetRows(), notation.Letters))
		if len(board.GetShips()) > 0 {
			lines = append(lines, "Ships: "+placedText(config, board.GetShips())+".")
		}
		if len(board.GetUnplaced()) > 0 {
			lines = append(lines, "To place: "+fleetText(config, board.GetUnplaced())+".")
		}
		if len(board.GetSunk()) > 0 {
			lines = append(lines, "Sunk: "+strings.Join(board.GetSunk(), ", ")+".")
		}
	}
	return strings.Join(append(lines,
		". water or unknown, S ship, o miss, x hit",
		fmt.Sprintf("Hits made: seat 1 has %d, seat 2 has %d, of %d.", view.GetBoards()[0].GetHits(), view.GetBoards()[1].GetHits(), fleetCells(config)),
	), "\n")
}

// spokenName writes a ship's name in prose. Braces become brackets, so that no name is read
// as a reference to a seat.
var spokenName = strings.NewReplacer("_", " ", "{", "(", "}", ")").Replace

func (rules) Narrate(config *pb.Config, event *pb.Event) string {
	switch kind := event.GetKind().(type) {
	case *pb.Event_Placed:
		if kind.Placed.GetReady() {
			return fmt.Sprintf("{seat:%d} completed the fleet.", kind.Placed.GetSeat())
		}
		return fmt.Sprintf("{seat:%d} placed part of the fleet.", kind.Placed.GetSeat())
	case *pb.Event_Positioned:
		return "The fleet then lay as follows: " + spokenName(placedText(config, kind.Positioned.GetShips())) + "."
	case *pb.Event_Fired:
		result := "a miss"
		if kind.Fired.GetHit() {
			result = "a hit"
		}
		return fmt.Sprintf("{seat:%d} fired at %s: %s.", kind.Fired.GetSeat(), kind.Fired.GetCell(), result)
	case *pb.Event_Sank:
		return fmt.Sprintf("{seat:%d} sank the %s.", kind.Sank.GetSeat(), spokenName(kind.Sank.GetName()))
	}
	return ""
}
