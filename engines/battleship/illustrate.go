package battleship

import (
	"fmt"
	"strings"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/engines/board"
	"github.com/parlor-games/parlor/engines/grid"
	"github.com/parlor-games/parlor/engines/internal/notation"
	pb "github.com/parlor-games/parlor/proto/parlor/battleship/v1"
)

var _ engines.Illustrator[*pb.Config, *pb.Action, *pb.View] = rules{}

// looks has the piece for each character of a board in a view.
var looks = map[byte]board.Piece{
	markUnknown: {Description: "not fired at"},
	markShip:    {Label: "■", Description: "a ship"},
	markMiss:    {Label: "o", Color: board.Blue, Description: "a miss"},
	markHit:     {Label: "X", Color: board.Red, Description: "a hit"},
}

// Illustrate shows the viewer's own waters first.
func (rules) Illustrate(config *pb.Config, view *pb.View, viewer engines.Seat, actions []*pb.Action) engines.Illustration {
	first := max(viewer, 1)
	drawn := engines.Illustration{Prompt: "Fire at which cell?"}
	for _, seat := range []engines.Seat{first, opponent(first)} {
		drawn.Areas = append(drawn.Areas, watersArea(config, view, seat, viewer))
	}
	for _, seat := range []engines.Seat{first, opponent(first)} {
		if fleet := fleetArea(view, seat); len(fleet.Pieces) > 0 {
			drawn.Areas = append(drawn.Areas, fleet)
		}
	}
	if unplaced := view.GetBoards()[first-1].GetUnplaced(); len(unplaced) > 0 {
		next := unplaced[0]
		drawn.Prompt = fmt.Sprintf("Where does the %s go, %s long? Type %s, or auto.", spokenName(next.GetName()),
			notation.Count(next.GetLength(), "cell"), placementText(config, next.GetName(), "a1", next.GetLength() > config.GetColumns()))
	}
	for _, action := range actions {
		var picks board.Picks
		if fire := action.GetFire(); fire != nil {
			picks = board.Pick(strings.ToLower(fire.GetCell()))
		}
		drawn.Picks = append(drawn.Picks, picks)
	}
	return drawn
}

// watersArea shows the board of a seat. The cells that the viewer fires at have their
// addresses as IDs, and other cells have the seat before that, as in "1-b7".
func watersArea(config *pb.Config, view *pb.View, seat, viewer engines.Seat) board.Area {
	shown, waters := view.GetBoards()[seat-1], boardOf(config)
	marks := strings.Join(shown.GetRows(), "")
	prefix := notation.If(viewer != opponent(seat), fmt.Sprint(seat, "-"))
	area := waters.Area(fmt.Sprint("waters", seat), func(cell grid.Cell) board.Piece {
		piece, address := looks[marks[cell]], waters.Address(cell)
		piece.ID, piece.Marked = prefix+waters.ID(cell), address == shown.GetLastShot()
		piece.Description = address + ", " + piece.Description + notation.If(piece.Marked, ", the last shot")
		return piece
	})

	area.Seat = int(seat)
	switch {
	case view.GetPhase() != pb.View_PLACING:
		area.Title = "Scored " + notation.Count(shown.GetHits(), "hit")
	case shown.GetReady():
		area.Title = "Ready"
	default:
		area.Title = "Placing"
	}
	return area
}

// fleetArea lists the ships that a seat has still to place or, later, has lost.
func fleetArea(view *pb.View, seat engines.Seat) board.Area {
	shown := view.GetBoards()[seat-1]
	area := board.Area{ID: fmt.Sprint("fleet", seat), Seat: int(seat)}
	if unplaced := shown.GetUnplaced(); len(unplaced) > 0 && view.GetPhase() == pb.View_PLACING {
		ships := notation.List(unplaced, func(ship *pb.Ship) string { return fmt.Sprint(spokenName(ship.GetName()), " ", ship.GetLength()) })
		area.Pieces = append(area.Pieces, board.Note(fmt.Sprint("unplaced", seat), "To place: "+ships))
	}
	if len(shown.GetSunk()) > 0 {
		area.Pieces = append(area.Pieces, board.Note(fmt.Sprint("sunk", seat), "Sunk: "+notation.List(shown.GetSunk(), spokenName)))
	}
	return area
}
