package battleship

import (
	"context"
	"fmt"
	"math/rand/v2"

	"google.golang.org/protobuf/proto"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/engines/battleship/internal/layout"
	"github.com/parlor-games/parlor/engines/grid"
	pb "github.com/parlor-games/parlor/proto/parlor/battleship/v1"
)

type (
	bot  = engines.Bot[*pb.Config, *pb.Action, *pb.View, *pb.Event]
	turn = engines.Turn[*pb.Config, *pb.View, *pb.Event]
)

func (rules) Bots(*pb.Config) []bot {
	return []bot{
		{Name: engines.RandomBot, Description: "Fires at random.", Move: moveAtRandom},
		{Name: "hunter", Description: "Fires at random until it hits, then follows the ship.", Move: moveBy(hunt)},
		{Name: "best", Description: "Weighs every layout that the shots so far allow, and plans its search.", Move: moveBy(layout.Aim)},
	}
}

// moveAtRandom needs no notes, so it can take over a seat at any point.
func moveAtRandom(_ context.Context, t turn) (*pb.Action, []byte, error) {
	if t.View.Phase == pb.View_PLACING {
		return autoPlaceAction(), nil, nil
	}
	untried := cellsShowing(t.View.Boards[opponent(t.Seat)-1], markUnknown)
	return fireAction(t.Config, untried[t.Rand.IntN(len(untried))]), nil, nil
}

// moveBy makes a bot from an aiming function.
func moveBy(aim func(context.Context, layout.Evidence, *rand.Rand) (grid.Cell, error)) func(context.Context, turn) (*pb.Action, []byte, error) {
	return func(ctx context.Context, t turn) (*pb.Action, []byte, error) {
		if t.View.Phase == pb.View_PLACING {
			return autoPlaceAction(), nil, nil
		}
		notes, err := catchUp(t)
		if err != nil {
			return nil, nil, err
		}
		cell, err := aim(ctx, evidenceOf(t, notes), t.Rand)
		if err != nil {
			return nil, nil, err
		}
		stored, err := proto.Marshal(notes)
		return fireAction(t.Config, cell), stored, err
	}
}

// catchUp returns the notes of a turn, with its events added.
func catchUp(t turn) (*pb.Notes, error) {
	notes := &pb.Notes{}
	if err := proto.Unmarshal(t.Notes, notes); err != nil {
		return nil, fmt.Errorf("decode notes: %w", err)
	}
	for _, event := range t.Events {
		if fired := event.GetFired(); fired.GetSeat() == int32(t.Seat) && fired.GetHit() {
			cell, err := boardOf(t.Config).Parse(fired.Cell)
			if err != nil {
				return nil, fmt.Errorf("read a shot: %w", err)
			}
			notes.Hits, notes.Sank = append(notes.Hits, int32(cell)), append(notes.Sank, 0)
		}
		if sank := event.GetSank(); sank.GetSeat() == int32(t.Seat) {
			notes.Sank[len(notes.Sank)-1] = int32(findShip(t.Config, sank.Name) + 1)
		}
	}
	return notes, nil
}

func evidenceOf(t turn, notes *pb.Notes) layout.Evidence {
	evidence := layout.Evidence{
		Board:     boardOf(t.Config),
		Lengths:   lengthsOf(t.Config),
		Announced: t.Config.GetAnnounceSunk(),
		Misses:    cellsShowing(t.View.Boards[opponent(t.Seat)-1], markMiss),
	}
	for i, cell := range notes.Hits {
		evidence.Hits = append(evidence.Hits, layout.Hit{Cell: grid.Cell(cell), Sank: int(notes.Sank[i])})
	}
	return evidence
}
