package draw

import (
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"

	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

func TestGridTakesItsHeadingsFromItsCellsOrElseShowsItsMoves(t *testing.T) {
	for ids, want := range map[string]string{
		"a8 b8 a7 b7": "   A B\n 8›K ·\n 7 · ·",
		"1 2 3 4":     "›K ·\n · 4",
	} {
		area := &parlorv1.Area{Layout: parlorv1.Area_GRID, Columns: 2}
		for id := range strings.FieldsSeq(ids) {
			area.Pieces = append(area.Pieces, &parlorv1.Piece{Id: id})
		}
		area.Pieces[0].Label, area.Pieces[0].Marked = "K", true
		last := area.Pieces[3].GetId()
		board := &parlorv1.Board{Areas: []*parlorv1.Area{area}, Moves: []*parlorv1.Move{{Text: last, Picks: []string{last}}}}
		if got := ansi.Strip(Board(&Scene{Board: board, Width: 80})); got != want {
			t.Errorf("the cells %s are drawn as\n%s\nwant\n%s", ids, got, want)
		}
	}
}

// An added game's author may describe any board, and sensible or not, its labels must show.
func TestEveryKindOfAreaShowsItsLabels(t *testing.T) {
	for layout := range parlorv1.Area_Layout_name {
		for shape := range parlorv1.Piece_Shape_name {
			for _, size := range []int32{0, 1, 2, 80} {
				area := &parlorv1.Area{Title: "Title", Seat: size, Layout: parlorv1.Area_Layout(layout), Columns: size}
				for range 3 {
					area.Pieces = append(area.Pieces, &parlorv1.Piece{Shape: parlorv1.Piece_Shape(shape), Label: "label", Color: "seat99"})
				}
				drawn := Board(&Scene{Board: &parlorv1.Board{Areas: []*parlorv1.Area{{}, area}}, Width: int(size)})
				if !strings.Contains(drawn, "label") || !strings.Contains(drawn, "Title") {
					t.Errorf("%v is drawn as\n%s", area, drawn)
				}
			}
		}
	}
}
