package battleship

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"google.golang.org/protobuf/proto"

	"github.com/parlor-games/parlor/engines/battleship/internal/layout"
	"github.com/parlor-games/parlor/engines/enginetest"
	"github.com/parlor-games/parlor/engines/grid"
	pb "github.com/parlor-games/parlor/proto/parlor/battleship/v1"
)

func TestSuite(t *testing.T) {
	quiet := custom(5, 7, 4, 3, 3, 1)
	quiet.Turns, quiet.AnnounceSunk = pb.Config_ALTERNATE, new(false)
	enginetest.Suite[*pb.Config, *pb.State, *pb.Action]{
		Game: Game,
		Cases: []enginetest.Case[*pb.Config]{
			{Name: "Small", Config: custom(6, 5, 3, 2)},
			{Name: "Classic", Config: &pb.Config{}},
			{Name: "UnannouncedAndAlternating", Config: quiet},
			{Name: "Full", Config: custom(5, 5, 4, 4, 3, 3, 3, 2, 2, 2, 1, 1)},
		},
		Arbitrary: arbitrary,
		Disguise:  disguise,
		Invariant: invariant,
	}.Run(t)
}

// custom returns a config whose ships are named a, b, c and so on.
func custom(columns, rows int32, lengths ...int32) *pb.Config {
	config := &pb.Config{Columns: &columns, Rows: &rows}
	for i, length := range lengths {
		config.Fleet = append(config.Fleet, &pb.Ship{Name: string(rune('a' + i)), Length: length})
	}
	return config
}

func arbitrary(config *pb.Config, random *rand.Rand) *pb.Action {
	cell := func() string {
		return fmt.Sprintf("%c%d", 'a'+random.Int32N(config.GetColumns()+1), random.Int32N(config.GetRows()+2))
	}
	switch random.IntN(8) {
	case 0:
		return &pb.Action{}
	case 1:
		return autoPlaceAction()
	case 2, 3:
		return shot(cell())
	}
	var ships []*pb.Placement
	for range random.IntN(3) {
		ships = append(ships, &pb.Placement{Name: config.Fleet[random.IntN(len(config.Fleet))].Name, Cell: cell(), Vertical: random.IntN(2) == 0})
	}
	return placing(ships...)
}

// disguise moves the ships that the viewer cannot see, to wherever every shot has
// the same outcome. A placing is played with those new berths or another seed.
func disguise(scene enginetest.Scene[*pb.Config, *pb.State, *pb.Action], random *rand.Rand) enginetest.Twin[*pb.State, *pb.Action] {
	twin := enginetest.Twin[*pb.State, *pb.Action]{Before: scene.Before, Action: scene.Action}
	for _, seat := range seats {
		if seat == scene.Viewer {
			continue
		}
		before, after := sideOf(scene.Config, scene.Before, seat), sideOf(scene.Config, scene.After, seat)
		for range 20 {
			perturb(after, random)
		}
		for ship := range before.Berths {
			if before.berth(ship).Placed() {
				before.Berths[ship] = after.Berths[ship]
			}
		}
		if seat == scene.Seat {
			twin.Reseed = true
			for _, placement := range twin.Action.GetPlace().GetShips() {
				berth := after.berth(findShip(scene.Config, placement.Name))
				placement.Cell, placement.Vertical = after.board.Address(berth.Bow(after.board)), berth.Vertical()
			}
		}
	}
	return twin
}

// perturb moves a ship or swaps two of one length, unless that breaks a rule or
// would have shown.
func perturb(s side, random *rand.Rand) {
	ship := random.IntN(len(s.Berths))
	berth, onBoard := layout.NewBerth(s.board, grid.Cell(random.IntN(s.board.Cells())), int(s.config.Fleet[ship].Length), random.IntN(2) == 0)
	if !onBoard || !s.berth(ship).Placed() {
		return
	}
	moved := s
	moved.Side = proto.CloneOf(s.Side)
	moved.setBerth(ship, berth)
	if other := random.IntN(len(s.Berths)); other != ship && s.berth(other).Placed() && s.config.Fleet[other].Length == s.config.Fleet[ship].Length {
		moved.Berths[ship], moved.Berths[other] = s.Berths[other], s.Berths[ship]
	}
	if checkSide(moved) == nil && slices.Equal(outcomes(moved), outcomes(s)) {
		copy(s.Berths, moved.Berths)
	}
}

// outcomes gives what each shot told its gunner: -1 a miss, 0 a hit, else the ship sunk.
func outcomes(s side) (told []int) {
	hits, occupants := map[int]int32{}, s.occupants()
	for _, cell := range s.Shots {
		ship := int(occupants[cell])
		switch hits[ship]++; {
		case ship == 0:
			told = append(told, -1)
		case s.config.GetAnnounceSunk() && hits[ship] == s.config.Fleet[ship-1].Length:
			told = append(told, ship)
		default:
			told = append(told, 0)
		}
	}
	return told
}

func invariant(config *pb.Config, state *pb.State) error {
	for _, seat := range seats {
		s := sideOf(config, state, seat)
		if err := checkSide(s); err != nil {
			return err
		}
		if len(slices.Compact(slices.Sorted(slices.Values(s.Shots)))) != len(s.Shots) {
			return fmt.Errorf("a cell was fired at twice: %v", s.Shots)
		}
	}
	return nil
}

func checkSide(s side) error {
	taken := map[grid.Cell]bool{}
	for ship, stored := range s.Berths {
		if stored == 0 {
			continue
		}
		column, row := s.board.Locate(grid.Cell(max(stored, -stored) - 1))
		for range s.config.Fleet[ship].Length {
			cell, onBoard := s.board.At(column, row)
			if !onBoard || taken[cell] {
				return fmt.Errorf("ship %d is off the board or on another: %v", ship, s.Berths)
			}
			if taken[cell] = true; stored < 0 {
				row++
			} else {
				column++
			}
		}
	}
	return nil
}

func shot(cell string) *pb.Action {
	return &pb.Action{Kind: &pb.Action_Fire{Fire: &pb.Fire{Cell: cell}}}
}

func placing(ships ...*pb.Placement) *pb.Action {
	return &pb.Action{Kind: &pb.Action_Place{Place: &pb.Place{Ships: ships}}}
}
