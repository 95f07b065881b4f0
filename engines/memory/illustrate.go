package memory

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/engines/board"
	"github.com/parlor-games/parlor/engines/internal/notation"
	memoryv1 "github.com/parlor-games/parlor/proto/parlor/memory/v1"
)

var _ engines.Illustrator[*memoryv1.Config, *memoryv1.Action, *memoryv1.View] = rules{}

// Illustrate leaves the two cards of a turn open until the next card is turned.
func (rules) Illustrate(_ *memoryv1.Config, view *memoryv1.View, _ engines.Seat, actions []*memoryv1.Action) engines.Illustration {
	drawn := engines.Illustration{Areas: []board.Area{tableArea(view)}, Prompt: "Which card?"}
	if view.GetUpCard() != 0 {
		drawn.Prompt = "And the second card?"
	}
	for i := range view.GetPairs() {
		drawn.Areas = append(drawn.Areas, haulArea(view, i+1))
	}
	drawn.Areas = append(drawn.Areas, board.Area{ID: "status", Pieces: []board.Piece{board.Note("turns", notation.Count(view.GetTurns(), "turn"))}})
	for _, action := range actions {
		drawn.Picks = append(drawn.Picks, board.Pick(cardID(action.GetCard())))
	}
	return drawn
}

// cardID is the card's place, which says nothing of its face.
func cardID(card int32) string { return strconv.Itoa(int(card)) }

func tableArea(view *memoryv1.View) board.Area {
	justTurned := map[int32]int32{}
	if up := view.GetUpCard(); up != 0 {
		justTurned[up] = view.GetCards()[up-1].GetFace()
	} else {
		for _, card := range view.GetLastTurn().GetCards() {
			justTurned[card.GetCard()] = card.GetFace()
		}
	}
	// A finished game shows every face. While any is hidden, taken cards leave gaps, to be out of the way.
	allShown := len(closedCards(view)) == 0

	table := board.Area{ID: "table", Layout: board.Grid, Columns: int(view.GetColumns())}
	for i, card := range view.GetCards() {
		id := cardID(int32(i + 1))
		piece := board.Piece{ID: id, Shape: board.Card, Label: id, FaceDown: true, Description: "card " + id + ", face down"}
		switch face, turned := justTurned[int32(i+1)]; {
		case turned:
			piece = openCard(id, face)
			piece.Marked = true
		case allShown:
			piece = openCard(id, card.GetFace())
		case card.GetTakenBy() != nobody:
			piece = board.Piece{ID: id, Description: "card " + id + ", taken"}
		}
		table.Pieces = append(table.Pieces, piece)
	}
	for len(table.Pieces)%table.Columns != 0 { // fill a short last row
		table.Pieces = append(table.Pieces, board.Note(cardID(int32(len(table.Pieces)+1)), ""))
	}
	return table
}

var faceColors = [...]board.Color{board.Red, board.Green, board.Blue, board.Orange, board.Purple, board.Brown}

func openCard(id string, face int32) board.Piece {
	return board.Piece{
		ID: id, Shape: board.Card, Label: faceText(face), Color: faceColors[int(face)%len(faceColors)],
		Description: "card " + id + ", " + faceText(face),
	}
}

// haulArea gives the score of a seat, and the faces of its pairs.
func haulArea(view *memoryv1.View, seat int) board.Area {
	var faces []string
	for _, card := range view.GetCards() {
		if int(card.GetTakenBy()) == seat && !slices.Contains(faces, faceText(card.GetFace())) {
			faces = append(faces, faceText(card.GetFace()))
		}
	}
	id := fmt.Sprint("pairs", seat)
	text := notation.Count(len(faces), "pair") + notation.If(len(faces) > 0, ": "+strings.Join(faces, " "))
	return board.Area{ID: id, Seat: seat, Pieces: []board.Piece{board.Note(id, text)}}
}
