package script

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/engines/board"
)

// illustration is a board as a script gives it: with the JSON names of the API.
type illustration struct {
	Areas []struct {
		ID, Title     text
		Layout        string
		Seat, Columns int
		Pieces        []struct {
			ID, Label, Description text
			Shape, Color           string
			FaceDown, Marked       bool
		}
	}
	Moves []struct {
		Picks    []text
		AnyOrder bool
	}
	Prompt text
}

// text is a string, for which a script may give a number.
type text string

func (t *text) UnmarshalJSON(data []byte) error {
	if data[0] == '-' || '0' <= data[0] && data[0] <= '9' {
		*t = text(data)
		return nil
	}
	return json.Unmarshal(data, (*string)(t))
}

var (
	layouts = map[string]board.Layout{"": board.Row, "ROW": board.Row, "GRID": board.Grid, "PILE": board.Pile}
	shapes  = map[string]board.Shape{"": board.Cell, "CELL": board.Cell, "DISC": board.Disc, "CARD": board.Card, "DIE": board.Die, "TEXT": board.Text}
)

func readIllustration(answer string) (drawn engines.Illustration, err error) {
	var given illustration
	decoder := json.NewDecoder(strings.NewReader(answer))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&given); err != nil {
		if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
			return drawn, fmt.Errorf("%s cannot be a JSON %s", strings.ToLower(wrong.Field), wrong.Value)
		}
		return drawn, err
	}

	drawn.Prompt = string(given.Prompt)
	for _, a := range given.Areas {
		layout, ok := layouts[strings.ToUpper(a.Layout)]
		if !ok {
			return drawn, fmt.Errorf("a layout is %.40q; it must be ROW, GRID or PILE", a.Layout)
		}
		area := board.Area{ID: string(a.ID), Title: string(a.Title), Seat: a.Seat, Layout: layout, Columns: a.Columns}
		for _, p := range a.Pieces {
			shape, ok := shapes[strings.ToUpper(p.Shape)]
			if !ok {
				return drawn, fmt.Errorf("a shape is %.40q; it must be CELL, DISC, CARD, DIE or TEXT", p.Shape)
			}
			area.Pieces = append(area.Pieces, board.Piece{
				ID: string(p.ID), Shape: shape, Label: string(p.Label), Color: board.Color(strings.ToLower(p.Color)),
				FaceDown: p.FaceDown, Marked: p.Marked, Description: string(p.Description),
			})
		}
		drawn.Areas = append(drawn.Areas, area)
	}
	for _, move := range given.Moves {
		picks := board.Picks{AnyOrder: move.AnyOrder}
		for _, id := range move.Picks {
			picks.IDs = append(picks.IDs, string(id))
		}
		drawn.Picks = append(drawn.Picks, picks)
	}
	return drawn, nil
}
