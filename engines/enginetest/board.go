package enginetest

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"

	"google.golang.org/protobuf/proto"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/engines/board"
)

// checkBoards checks that a client can draw and play the game from its boards alone, and
// learns no more from them than from views.
func (s Suite[C, S, A]) checkBoards(t tester, c Case[C]) {
	random := engines.NewChance(c.Name).Stream("boards")
	for _, seed := range []string{"game 0", "game 1"} {
		game := s.play(t, c, seed)
		for i := range game.moves {
			s.checkBoardsAt(t, game, i, random)
		}
	}
}

func (s Suite[C, S, A]) checkBoardsAt(t tester, game record, i int, random *rand.Rand) {
	text, before, move := s.textOf(t, game), game.before(i), game.moves[i]
	for _, viewer := range game.viewers() {
		shown := boardOf(t, game, before, viewer)
		demandLegalMoves(t, text, before, viewer, shown.Moves, random)
		if s.Disguise != nil && !move.After.Over() {
			twin, _ := s.twinOf(t, game, i, viewer, random)
			if other := twin.Board(viewer); !reflect.DeepEqual(shown, other) {
				t.Fatalf("viewer %d can tell the boards apart:\n%+v\n%+v", viewer, shown, other)
			}
		}

		// The last move may change only what is allowed, which areas need not show.
		next, a, b := boardOf(t, game, move.After, viewer), before.View(viewer), move.After.View(viewer)
		if !move.After.Over() && !proto.Equal(a, b) && reflect.DeepEqual(shown.Areas, next.Areas) {
			t.Fatalf("the board of viewer %d does not show a change of its view:\n%s\n%s", viewer, compact(t, a), compact(t, b))
		}
		if i == len(game.moves)/2 {
			boardOf(t, game, before.CallOff(), viewer)
		}
	}
}

// boardOf returns a board, and demands that it is well formed.
func boardOf(t tester, game record, match engines.Match, viewer engines.Seat) board.Board {
	t.Helper()
	b := match.Board(viewer)
	if err := validateBoard(b, game.setup.Seats); err != nil {
		t.Fatalf("the board of viewer %d at {%v}: %v", viewer, match.View(viewer), err)
	}
	return b
}

func validateBoard(b board.Board, seats int) error {
	areas, pieces := map[string]bool{}, map[string]bool{}
	for _, area := range b.Areas {
		switch {
		case area.ID == "" || areas[area.ID]:
			return fmt.Errorf("the area ID %q is empty or used twice", area.ID)
		case area.Seat < 0 || area.Seat > seats:
			return fmt.Errorf("area %q belongs to seat %d, which the game does not have", area.ID, area.Seat)
		case area.Layout == board.Grid && (area.Columns < 1 || len(area.Pieces)%area.Columns != 0):
			return fmt.Errorf("the %d pieces of grid %q do not fill rows of %d columns", len(area.Pieces), area.ID, area.Columns)
		}
		areas[area.ID] = true
		for _, piece := range area.Pieces {
			if piece.ID == "" || pieces[piece.ID] {
				return fmt.Errorf("the piece ID %q is empty or used twice", piece.ID)
			}
			pieces[piece.ID] = true
		}
	}

	texts := map[string]bool{}
	for _, move := range b.Moves {
		if texts[move.Text] {
			return fmt.Errorf("two moves have the text %q", move.Text)
		}
		texts[move.Text] = true
		if i := slices.IndexFunc(move.IDs, func(id string) bool { return !pieces[id] }); i >= 0 {
			return fmt.Errorf("move %q picks %q, which is no piece", move.Text, move.IDs[i])
		}
	}
	return nil
}

// demandLegalMoves checks that the text of a board's move plays the listed action that it
// stands for. It tries one move of each board, which keeps the suite quick.
func demandLegalMoves(t tester, text engines.Text, match engines.Match, seat engines.Seat, moves []board.Move, random *rand.Rand) {
	t.Helper()
	if len(moves) == 0 {
		return
	}
	actions, i := match.Actions(seat), random.IntN(len(moves))
	action, err := text.Parse(moves[i].Text)
	var got engines.Effect[proto.Message]
	if err == nil {
		_, got, err = match.Act(seat, action)
	}
	if err != nil {
		t.Fatalf("the board's move %q is refused: %v", moves[i].Text, err)
	}
	if _, want, err := match.Act(seat, actions[i]); err != nil || !sameEvents(got.Events, want.Events) {
		t.Fatalf("the board's move %q does not play {%v}: %v", moves[i].Text, actions[i], err)
	}
}
