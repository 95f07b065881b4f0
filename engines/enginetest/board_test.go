package enginetest

import (
	"context"
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/engines/board"
	pb "github.com/parlor-games/parlor/proto/parlor/connectfour/v1"
)

// drawn is a game of three moves, whose sound board is spoilt by flaw.
type drawn struct {
	faulty
	engines.Notation[*pb.Config, *pb.Action, *pb.View, *pb.Event]
	flaw func(*engines.Illustration)
	// listed are the columns that Actions lists, and read is what any text is parsed as.
	listed []int32
	read   int32
}

func newDrawn(flaw func(*engines.Illustration)) drawn {
	return drawn{faulty: faulty{moves: 3}, flaw: flaw, listed: []int32{1}, read: 1}
}

func (d drawn) Actions(*pb.Config, *pb.View, engines.Seat) (actions []*pb.Action) {
	for _, column := range d.listed {
		actions = append(actions, &pb.Action{Column: column})
	}
	return actions
}

func (drawn) Apply(_ *pb.Config, state *pb.State, _ engines.Seat, action *pb.Action, _ engines.Chance) (told engines.Effect[*pb.Event], err error) {
	if action.Column == 0 {
		return told, engines.InvalidAction("column", "give a column")
	}
	state.Moves = append(state.Moves, 1)
	told.Tell(&pb.Event{Kind: &pb.Event_Dropped{Dropped: &pb.Dropped{Column: action.Column}}})
	return told, nil
}

func (drawn) Format(*pb.Config, *pb.Action) string { return "go" }

func (d drawn) Parse(*pb.Config, []string) (*pb.Action, bool) {
	return &pb.Action{Column: d.read}, true
}

func (d drawn) Illustrate(_ *pb.Config, view *pb.View, _ engines.Seat, actions []*pb.Action) engines.Illustration {
	pieces := []board.Piece{{ID: "a", Label: fmt.Sprint(len(view.Rows))}, {ID: "b"}}
	drawing := engines.Illustration{Areas: []board.Area{{ID: "grid", Layout: board.Grid, Columns: 2, Pieces: pieces}}}
	for range actions {
		drawing.Picks = append(drawing.Picks, board.Pick("a"))
	}
	if d.flaw != nil {
		d.flaw(&drawing)
	}
	return drawing
}

// Hint and Grade disagree.
func (drawn) Hint(context.Context, engines.Turn[*pb.Config, *pb.View, *pb.Event]) (engines.Hint[*pb.Action], error) {
	return engines.Hint[*pb.Action]{Options: []engines.Option[*pb.Action]{{Action: &pb.Action{Column: 1}}}}, nil
}

func (drawn) GradeUnit(*pb.Config, int) string { return "points" }

func (drawn) Grade(context.Context, engines.Turn[*pb.Config, *pb.View, *pb.Event], *pb.Action) (engines.Grade[*pb.Action], []byte, error) {
	return engines.Grade[*pb.Action]{Verdict: engines.Inaccuracy, BestAction: &pb.Action{Column: 2}, BestValue: 1}, nil, nil
}

func (d drawn) suite() testSuite {
	s := d.faulty.suite()
	s.Game = engines.Define(testRules(d))
	s.Disguise = func(scene Scene[*pb.Config, *pb.State, *pb.Action], _ *rand.Rand) Twin[*pb.State, *pb.Action] {
		return Twin[*pb.State, *pb.Action]{Before: scene.Before, Action: scene.Action}
	}
	return s
}

func TestSoundBoardPassesTheSuite(t *testing.T) { newDrawn(nil).suite().checkBoards(t, testCase{}) }

func TestFlawedBoardFailsTheSuite(t *testing.T) {
	type drawing = *engines.Illustration
	calls := 0
	ambiguous, illegal, misread := newDrawn(nil), newDrawn(nil), newDrawn(nil)
	ambiguous.listed, illegal.read, misread.read = []int32{1, 2}, 0, 2

	for name, c := range map[string]struct {
		game drawn
		says string
	}{
		"HiddenChange": {newDrawn(func(d drawing) { d.Areas[0].Pieces[0].Label = "" }), "does not show a change"},
		"StrayPick":    {newDrawn(func(d drawing) { d.Areas[0].Pieces[0].ID = "c" }), `picks "a", which is no piece`},
		"SamePieceID":  {newDrawn(func(d drawing) { d.Areas[0].Pieces[1].ID = "a" }), `piece ID "a" is empty or used twice`},
		"SameAreaID":   {newDrawn(func(d drawing) { d.Areas = append(d.Areas, board.Area{ID: "grid"}) }), `area ID "grid" is empty or used twice`},
		"RaggedGrid":   {newDrawn(func(d drawing) { d.Areas[0].Columns = 3 }), "do not fill rows of 3"},
		"UnknownOwner": {newDrawn(func(d drawing) { d.Areas[0].Seat = 2 }), "belongs to seat 2"},
		"MoreThanView": {newDrawn(func(d drawing) { calls++; d.Areas[0].Title = fmt.Sprint(calls) }), "can tell the boards apart"},
		"SameText":     {ambiguous, `two moves have the text "go"`},
		"IllegalMove":  {illegal, `move "go" is refused`},
		"OtherMove":    {misread, `move "go" does not play`},
	} {
		t.Run(name, func(t *testing.T) {
			demandFailure(t, c.says, func(t *testing.T) { c.game.suite().checkBoards(t, testCase{}) })
		})
	}
}

func TestHintThatIsGradedAnInaccuracyFailsTheSuite(t *testing.T) {
	demandFailure(t, "the hinted", func(t *testing.T) { newDrawn(nil).suite().checkHintsGradeBest(t, testCase{}) })
}
