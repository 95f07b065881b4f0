package minesweeper

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/parlor-games/parlor/engines"
	ui "github.com/parlor-games/parlor/engines/board"
	"github.com/parlor-games/parlor/engines/grid"
	"github.com/parlor-games/parlor/engines/internal/notation"
	pb "github.com/parlor-games/parlor/proto/parlor/minesweeper/v1"
)

var _ engines.Illustrator[*pb.Config, *pb.Action, *pb.View] = rules{}

// looks has the piece for each character of a view's rows.
var looks = map[byte]ui.Piece{
	showCovered:   {FaceDown: true, Description: "covered"},
	showDetected:  {Label: "F", Color: ui.Red, Description: "flagged"},
	showSuspected: {Label: "?", Color: ui.Yellow, Description: "suspected"},
	showMine:      {Label: "*", Description: "a mine"},
	showExploded:  {Label: "X", Color: ui.Red, Marked: true, Description: "a mine that blew up"},
	showWrongFlag: {Label: "!", Color: ui.Yellow, Description: "a wrong flag"},

	'0': {Description: "no mines around"},
	'1': {Label: "1", Color: ui.Blue, Description: "1 mine around"},
	'2': {Label: "2", Color: ui.Green, Description: "2 mines around"},
	'3': {Label: "3", Color: ui.Red, Description: "3 mines around"},
	'4': {Label: "4", Color: ui.Purple, Description: "4 mines around"},
	'5': {Label: "5", Color: ui.Brown, Description: "5 mines around"},
	'6': {Label: "6", Color: ui.Orange, Description: "6 mines around"},
	'7': {Label: "7", Description: "7 mines around"},
	'8': {Label: "8", Color: ui.Gray, Description: "8 mines around"},
}

func (rules) Illustrate(config *pb.Config, view *pb.View, _ engines.Seat, actions []*pb.Action) engines.Illustration {
	s := sightOf(config, view)
	field := s.Area("field", func(cell grid.Cell) ui.Piece {
		piece, address := looks[s.picture[cell]], s.Address(cell)
		piece.Description = address + ", " + piece.Description
		if address == view.GetSelected() {
			piece.Marked, piece.Description = true, piece.Description+", selected"
		}
		return piece
	})

	drawn := engines.Illustration{Areas: []ui.Area{field, statusArea(view)}, Prompt: "Which cell? Type b7 to uncover it, flag b7 to mark it."}
	if view.GetSelected() != "" {
		drawn.Prompt = view.GetSelected() + " is selected: uncover, flag, suspect or clear?"
	}
	for _, action := range actions {
		address := cmp.Or(action.GetUncover().GetCell(), action.GetChord().GetCell())
		drawn.Picks = append(drawn.Picks, ui.Pick(strings.ToLower(address)))
	}
	return drawn
}

func statusArea(view *pb.View) ui.Area {
	status := ui.Area{ID: "status", Pieces: []ui.Piece{
		ui.Note("mines", fmt.Sprintf("%d of %s left", view.GetMinesLeft(), notation.Count(view.GetMines(), "mine"))),
		ui.Note("suspected", fmt.Sprintf("%d suspected", view.GetSuspected())),
		ui.Note("uncovers", notation.Count(view.GetUncoverActions(), "uncover action")),
	}}
	if view.ThreeBv != nil {
		status.Pieces = append(status.Pieces, ui.Note("3bv", fmt.Sprint("3BV ", view.GetThreeBv())))
	}
	return status
}
