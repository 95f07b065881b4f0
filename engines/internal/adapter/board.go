package adapter

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/engines/board"
	"github.com/parlor-games/parlor/internal/plaintext"
)

const (
	// maxPieces counts areas too, so that empty ones are bounded.
	maxPieces = 10_000
	// maxBoardBytes bounds the text of the areas, and separately that of the picks.
	maxBoardBytes = 512 << 10
)

func (r *rules) Illustrate(_, view object, viewer engines.Seat, actions []object) engines.Illustration {
	if !r.has.Board {
		return engines.Illustration{}
	}
	data := fromObject(view)
	return must(ask(r, input{method: "illustrate", seat: int(viewer), move: fmt.Sprint(len(actions)), data: string(data)}, func() (engines.Illustration, error) {
		drawn, err := r.front.Illustrate(data, int(viewer), len(actions) > 0)
		if err != nil {
			return drawn, err
		}
		return r.complete(drawn, actions)
	}))
}

func (r *rules) complete(given engines.Illustration, actions []object) (drawn engines.Illustration, err error) {
	check := boardCheck{seats: r.info.MaxSeats, areas: map[string]bool{}, pieces: map[string]bool{}}
	if drawn.Areas, err = check.complete(given.Areas); err != nil {
		return drawn, fmt.Errorf("the method Board returned %w", err)
	}
	if drawn.Prompt = printable(given.Prompt, false); len(drawn.Prompt) > maxMoveBytes {
		return drawn, fmt.Errorf("the method Prompt returned more than %d bytes", maxMoveBytes)
	}
	check.size = 0
	for i, action := range actions {
		name := r.Format(nil, action)
		var picks board.Picks
		if given.Picks == nil {
			picks = check.piecesNamed(name)
		} else if picks, err = check.copyPicks(given.Picks[i]); err != nil {
			return drawn, fmt.Errorf("for the move %q, the method Picks returned %w", name, err)
		}
		drawn.Picks = append(drawn.Picks, picks)
	}
	return drawn, nil
}

// boardCheck fills in what an author left out of a board, and refuses what a client could
// not draw. It works on copies, since an author may return the same slice to every call.
// Its errors complete the sentence "the method returned".
type boardCheck struct {
	seats int
	// areas and pieces have the IDs seen so far, and size is their text in bytes.
	areas, pieces map[string]bool
	size          int
}

func (c *boardCheck) complete(areas []board.Area) ([]board.Area, error) {
	count := len(areas)
	for _, area := range areas {
		count += len(area.Pieces)
	}
	if count > maxPieces {
		return nil, fmt.Errorf("%d areas and pieces, over the limit of %d", count, maxPieces)
	}
	areas = slices.Clone(areas)
	for i := range areas {
		area := &areas[i]
		area.ID, area.Pieces = cmp.Or(area.ID, fmt.Sprint("area", i+1)), slices.Clone(area.Pieces)
		if err := c.completeArea(area); err != nil {
			return nil, err
		}
	}
	return areas, nil
}

func (c *boardCheck) completeArea(area *board.Area) error {
	area.ID, area.Title = printable(area.ID, false), printable(area.Title, false)
	if area.Layout != board.Grid {
		area.Columns = 0
	}
	switch {
	case c.areas[area.ID]:
		return fmt.Errorf("two areas with the ID %.64q", area.ID)
	case area.Seat < 0 || area.Seat > c.seats:
		return fmt.Errorf("the area %.64q for seat %d, but the seats are 1 to %d", area.ID, area.Seat, c.seats)
	case area.Layout < board.Row || area.Layout > board.Pile:
		return fmt.Errorf("the area %.64q with the unknown layout %d", area.ID, area.Layout)
	case area.Layout == board.Grid && (area.Columns < 1 || area.Columns > maxPieces || len(area.Pieces)%area.Columns != 0):
		return fmt.Errorf("the grid %.64q, whose %d pieces do not fill rows of %d columns", area.ID, len(area.Pieces), area.Columns)
	}
	c.areas[area.ID] = true
	for i := range area.Pieces {
		if err := c.completePiece(area, i); err != nil {
			return err
		}
	}
	return c.count(area.ID, area.Title)
}

func (c *boardCheck) completePiece(area *board.Area, i int) error {
	piece := &area.Pieces[i]
	piece.Label = printable(piece.Label, piece.Shape == board.Text)
	switch {
	case piece.Shape < board.Cell || piece.Shape > board.Text:
		return fmt.Errorf("a piece in %.64q with the unknown shape %d", area.ID, piece.Shape)
	case !c.isColor(piece.Color):
		return fmt.Errorf("a piece in %.64q with the unknown colour %.64q; use a colour of the package board, or SeatColor", area.ID, piece.Color)
	}
	piece.Description = printable(cmp.Or(piece.Description, describe(*piece, area.Layout)), false)
	piece.ID = printable(cmp.Or(piece.ID, fmt.Sprintf("%s-%d", area.ID, i+1)), false)
	if c.pieces[piece.ID] {
		return fmt.Errorf("two pieces with the ID %.64q", piece.ID)
	}
	c.pieces[piece.ID] = true
	return c.count(piece.ID, piece.Label, piece.Description)
}

var colors = []board.Color{
	board.Red, board.Orange, board.Yellow, board.Green, board.Blue, board.Purple, board.Brown, board.Black, board.White, board.Gray,
}

func (c *boardCheck) isColor(color board.Color) bool {
	for seat := range c.seats + 1 {
		if color == board.SeatColor(seat) {
			return true
		}
	}
	return slices.Contains(colors, color)
}

var shapeNames = [...]string{board.Cell: "cell", board.Disc: "disc", board.Card: "card", board.Die: "die", board.Text: "text"}

// describe words a piece for screen readers, as in "b2: X", "red card 7" or "face-down card".
func describe(piece board.Piece, layout board.Layout) string {
	color, shape := strings.Replace(string(piece.Color), "seat", "seat ", 1), shapeNames[piece.Shape]
	words := strings.TrimSpace(color + " " + shape + " " + piece.Label)
	switch {
	case piece.FaceDown:
		words = "face-down " + shape
	case piece.Shape == board.Cell || piece.Shape == board.Text:
		words = cmp.Or(piece.Label, color, "empty")
	}
	if layout == board.Grid && piece.ID != "" {
		return piece.ID + ": " + words
	}
	return words
}

func (c *boardCheck) count(texts ...string) error {
	for _, text := range texts {
		c.size += len(text)
	}
	if c.size > maxBoardBytes {
		return fmt.Errorf("text that takes the board over its limit of %d KiB", maxBoardBytes>>10)
	}
	return nil
}

// piecesNamed gives the picks of a game without the method Picks. A move such as "b2" or
// "e2 e4", whose every word is the ID of a piece, picks those. Any other is a button.
func (c *boardCheck) piecesNamed(move string) board.Picks {
	for _, spelling := range []string{move, plaintext.Move(move)} {
		if words := strings.Fields(spelling); !slices.ContainsFunc(words, func(word string) bool { return !c.pieces[word] }) {
			return board.Picks{IDs: words}
		}
	}
	return board.Picks{}
}

func (c *boardCheck) copyPicks(picks board.Picks) (board.Picks, error) {
	for _, id := range picks.IDs {
		if !c.pieces[id] {
			return picks, fmt.Errorf("%.64q, which is not the ID of a piece on the board", id)
		}
	}
	if picks.AnyOrder && len(slices.Compact(slices.Sorted(slices.Values(picks.IDs)))) < len(picks.IDs) {
		return picks, fmt.Errorf("a piece twice, though the order is free: %.64q", strings.Join(picks.IDs, " "))
	}
	picks.IDs = slices.Clone(picks.IDs)
	return picks, c.count(picks.IDs...)
}
