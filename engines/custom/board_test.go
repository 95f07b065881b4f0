package custom_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/engines/board"
	"github.com/parlor-games/parlor/engines/custom"
	"github.com/parlor-games/parlor/tests/kit/testgames"
)

// drawn shows whatever areas its state holds.
type drawn struct {
	bare
	Areas []board.Area
}

func (*drawn) Actions() []string        { return []string{"a1", "a1 b1", "take a1"} }
func (d *drawn) Board(int) []board.Area { return d.Areas }

type picked struct {
	drawn
	Picked board.Picks
}

func (p *picked) Picks(string) board.Picks { return p.Picked }

// oversized makes its board, since a state could not hold it.
type oversized struct {
	drawn
	Pieces, Label int
}

func (o *oversized) Board(int) []board.Area {
	pieces := make([]board.Piece, o.Pieces)
	pieces[0].Label = strings.Repeat("x", o.Label)
	return []board.Area{{Pieces: pieces}}
}

func matchOf[S custom.State[string]](state S) engines.Match {
	return begin(custom.Define(custom.Info{ID: "a", Rules: "None."}, func(struct{}, int) S { return state }), "{}", "")
}

func TestBoardIsCompletedWithDefaults(t *testing.T) {
	got := matchOf(&drawn{Areas: []board.Area{
		{Layout: board.Grid, Columns: 3, Pieces: []board.Piece{{ID: "a1", Label: "X\x1b"}, {ID: "b1"}, {ID: "c1", Shape: board.Disc, Color: board.SeatColor(2)}}},
		{ID: "hand", Pieces: []board.Piece{{Shape: board.Card, FaceDown: true}, {Shape: board.Card, Color: board.Red, Label: "7"}, {Description: "mine"}}},
	}}).Board(1)
	want := board.Board{
		Areas: []board.Area{
			{ID: "area1", Layout: board.Grid, Columns: 3, Pieces: []board.Piece{
				{ID: "a1", Label: "X ", Description: "a1: X "},
				{ID: "b1", Description: "b1: empty"},
				{ID: "c1", Shape: board.Disc, Color: "seat2", Description: "c1: seat 2 disc"},
			}},
			{ID: "hand", Pieces: []board.Piece{
				{ID: "hand-1", Shape: board.Card, FaceDown: true, Description: "face-down card"},
				{ID: "hand-2", Shape: board.Card, Color: board.Red, Label: "7", Description: "red card 7"},
				{ID: "hand-3", Description: "mine"},
			}},
		},
		Moves: []board.Move{
			{Text: "a1", Picks: board.Picks{IDs: []string{"a1"}}},
			{Text: "a1 b1", Picks: board.Picks{IDs: []string{"a1", "b1"}}},
			{Text: "take a1"},
		},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestMistakeInABoardNamesItsMethod(t *testing.T) {
	with := func(areas ...board.Area) engines.Match { return matchOf(&drawn{Areas: areas}) }
	row := func(pieces ...board.Piece) board.Area { return board.Area{ID: "row", Pieces: pieces} }
	picking := func(picks board.Picks) engines.Match {
		return matchOf(&picked{drawn{Areas: []board.Area{row(board.Piece{ID: "x"})}}, picks})
	}
	for want, match := range map[string]engines.Match{
		`Board returned two areas with the ID "row"`:              with(row(), row()),
		`Board returned two pieces with the ID "x"`:               with(row(board.Piece{ID: "x"}), board.Area{Pieces: []board.Piece{{ID: "x"}}}),
		`Board returned the grid "area1", whose 3 pieces`:         with(board.Area{Layout: board.Grid, Columns: 2, Pieces: make([]board.Piece, 3)}),
		"do not fill rows of 0 columns":                           with(board.Area{Layout: board.Grid}),
		`Board returned the area "area1" for seat 3`:              with(board.Area{Seat: 3}),
		"unknown layout 9":                                        with(board.Area{Layout: 9}),
		"unknown shape 9":                                         with(row(board.Piece{Shape: 9})),
		`Board returned a piece in "row" with the unknown colour`: with(row(board.Piece{Color: "#f00"})),
		"Board returned 10001 areas and pieces":                   matchOf(&oversized{Pieces: 10_000}),
		"Board returned text that takes the board over its limit": matchOf(&oversized{Pieces: 1, Label: 512 << 10}),
		"at fault: panic: runtime error: index":                   matchOf(&oversized{}),
		`move "a1", the method Picks returned "y", which is not`:  picking(board.Picks{IDs: []string{"x", "y"}}),
		"Picks returned a piece twice, though the order is free":  picking(board.Picks{IDs: []string{"x", "x"}, AnyOrder: true}),
	} {
		if got := panicOf(func() { match.Board(1) }); !strings.Contains(got, want) {
			t.Errorf("got %.200q, want %q", got, want)
		}
	}
}

type (
	seatless  struct{ bare }
	listPicks struct{ drawn }
	// helpers uses the names of the optional methods for its own ends.
	helpers struct{ bare }
)

func (*seatless) Board() []board.Area    { return nil }
func (*listPicks) Picks(string) []string { return nil }
func (*helpers) Actions() []string       { return []string{"pass"} }
func (*helpers) Board() string           { return "" }
func (*helpers) Picks() int              { return 0 }

func TestBoardMethodsAreCheckedOnlyInAGameWithABoard(t *testing.T) {
	for want, mistake := range map[string]func(){
		"must be a func(int) []board.Area":   func() { matchOf(&seatless{}) },
		"must be a func(string) board.Picks": func() { matchOf(&listPicks{}) },
	} {
		if got := panicOf(mistake); !strings.Contains(got, want) {
			t.Errorf("got %.200q, want %q", got, want)
		}
	}
	if b := matchOf(&helpers{}).Board(1); b.Areas[0].Pieces[0].Shape != board.Text || b.Moves[0].Text != "pass" {
		t.Errorf("got %+v, want the text and a button", b)
	}
}

func TestStoredEventsAreToldWithReferences(t *testing.T) {
	for _, c := range []struct {
		game        *engines.Game
		event, want string
	}{
		{stones, "Seat 2 plays 1 from a.", "[{ 2} { played 1 from a. 0}]"},
		{stones, "Seat 1 plays x{seat:2}x.", "[{ 1} { played x{seat: 2}x. 0}]"},
		{testgames.Auction, "Seat 3 moves.", "[{ 3} { moved. 0}]"},
		{testgames.Auction, "Seat 1 plays high and wins.", "[{Seat 1 plays high and wins. 0}]"},
		{testgames.Auction, "It went to {seat:2}.", "[{It went to  0} { 2} {. 0}]"},
	} {
		text, _ := c.game.Text(must(c.game.Configure(nil, engines.Table{})))
		if got := fmt.Sprint([]engines.Part(text.Narrate(object(fmt.Sprintf(`{"text": %q}`, c.event))))); got != c.want {
			t.Errorf("%q is told as %s, want %s", c.event, got, c.want)
		}
	}
}
