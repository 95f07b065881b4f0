// Package battleship is Battleship for two seats.
//
// Each seat hides a fleet of straight ships on a board of its own. Ships may
// touch but not overlap. Both seats place at the same time, and a fleet is final
// with its last ship. Then they fire at each other's board, seat 1 first, and
// whoever first hits every cell of the other fleet wins.
//
// By default a hit earns another shot, and a ship's sinking is announced with
// its name. The config can change both, and the board and the fleet.
package battleship

import (
	"slices"
	"time"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/engines/grid"
	pb "github.com/parlor-games/parlor/proto/parlor/battleship/v1"
)

// Game is Battleship.
var Game = engines.Define[*pb.Config, *pb.State, *pb.Action, *pb.View, *pb.Event](rules{})

type (
	rules  struct{}
	effect = engines.Effect[*pb.Event]
)

var seats = [...]engines.Seat{1, 2}

func opponent(seat engines.Seat) engines.Seat { return 3 - seat }

func (rules) Info() engines.Info {
	return engines.Info{
		ID:    "battleship",
		Title: "Battleship",
		Summary: "Hide a fleet on your board, then take turns firing at the other seat's. " +
			"A hit earns another shot. Whoever first hits every cell of the other fleet wins.",
		RulesVersion: 1,
		MinSeats:     len(seats),
		MaxSeats:     len(seats),
		DefaultSeats: len(seats),
		DefaultBot:   "hunter",
	}
}

func (rules) Start(config *pb.Config, _ int, _ engines.Chance) *pb.State {
	state := &pb.State{Gunner: 1}
	for range seats {
		state.Sides = append(state.Sides, &pb.Side{Berths: make([]int32, len(config.Fleet))})
	}
	return state
}

func (rules) ToAct(config *pb.Config, state *pb.State) []engines.Seat {
	var placing []engines.Seat
	for _, seat := range seats {
		switch side := sideOf(config, state, seat); {
		case !side.ready():
			placing = append(placing, seat)
		case side.hitsTaken() == fleetCells(config):
			return nil
		}
	}
	if len(placing) > 0 {
		return placing
	}
	return []engines.Seat{engines.Seat(state.Gunner)}
}

func (rules) Apply(config *pb.Config, state *pb.State, seat engines.Seat, action *pb.Action, chance engines.Chance) (effect, error) {
	own := sideOf(config, state, seat)
	switch kind := action.GetKind().(type) {
	case *pb.Action_Place:
		return place(own, kind.Place.GetShips())
	case *pb.Action_AutoPlace:
		return autoPlace(own, chance)
	case *pb.Action_Fire:
		return fire(config, state, seat, kind.Fire.GetCell())
	default:
		return effect{}, engines.InvalidAction("", "the action is empty; place ships, have them placed for you, or fire")
	}
}

func fire(config *pb.Config, state *pb.State, seat engines.Seat, address string) (effect, error) {
	own, target := sideOf(config, state, seat), sideOf(config, state, opponent(seat))
	cell, err := target.board.Parse(address)
	if err != nil {
		return effect{}, engines.InvalidAction("fire.cell", "%v", err)
	}
	address = target.board.Address(cell)
	switch {
	case !own.ready():
		return effect{}, engines.Refuse(pb.Refusal_FLEET_INCOMPLETE, "place your fleet before you fire; %s", own.stillToPlace()).
			With("unplaced", len(own.unplacedShips()))
	case target.firedAt(cell):
		return effect{}, engines.Refuse(pb.Refusal_ALREADY_FIRED, "you have already fired at %s; pick a cell that you have not tried", address).With("cell", address)
	}

	target.Shots = append(target.Shots, int32(cell))
	ship, hit := target.shipAt(cell)
	if !hit || config.Turns == pb.Config_ALTERNATE {
		state.Gunner = int32(opponent(seat))
	}

	var told effect
	told.Tell(&pb.Event{Kind: &pb.Event_Fired{Fired: &pb.Fired{Seat: int32(seat), Cell: address, Hit: hit}}})
	if hit && slices.Contains(target.sunk(), ship) {
		sank := &pb.Event{Kind: &pb.Event_Sank{Sank: &pb.Sank{Seat: int32(seat), Name: config.Fleet[ship].Name}}}
		if config.GetAnnounceSunk() {
			told.Tell(sank)
		} else {
			told.Whisper(target.seat, sank)
		}
	}
	return told, nil
}

// Actions leaves out placing by hand, which has thousands of variants.
func (rules) Actions(config *pb.Config, view *pb.View, seat engines.Seat) []*pb.Action {
	if view.Phase == pb.View_PLACING {
		return []*pb.Action{autoPlaceAction()}
	}
	var actions []*pb.Action
	for _, cell := range cellsShowing(view.Boards[opponent(seat)-1], markUnknown) {
		actions = append(actions, fireAction(config, cell))
	}
	return actions
}

func autoPlaceAction() *pb.Action {
	return &pb.Action{Kind: &pb.Action_AutoPlace{AutoPlace: &pb.AutoPlace{}}}
}

func fireAction(config *pb.Config, cell grid.Cell) *pb.Action {
	return &pb.Action{Kind: &pb.Action_Fire{Fire: &pb.Fire{Cell: boardOf(config).Address(cell)}}}
}

func (rules) Standings(config *pb.Config, state *pb.State) []engines.Standing {
	var standings []engines.Standing
	for _, seat := range seats {
		made, taken := sideOf(config, state, opponent(seat)).hitsTaken(), sideOf(config, state, seat).hitsTaken()
		result := engines.Draw
		if made > taken {
			result = engines.Win
		} else if made < taken {
			result = engines.Loss
		}
		standings = append(standings, engines.Standing{Result: result, Score: made})
	}
	return standings
}

func (rules) Pause(*pb.Config, *pb.View) time.Duration { return 0 }
