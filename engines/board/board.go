// Package board describes a game as something to draw and press. A client that can draw
// these types can play any game.
package board

import "strconv"

// Board is what one viewer sees, and can do.
type Board struct {
	Areas []Area
	// Moves are the viewer's legal moves.
	Moves []Move
	// Prompt is what to ask of a viewer who has moves, such as "Which column?". It may be empty.
	Prompt string
}

// Area is pieces that belong together, such as a grid, a hand or a deck.
type Area struct {
	// ID is unique on its board.
	ID string
	// Title is a caption, such as "Hand". It does not name the owner, and may be empty.
	Title string
	// Seat owns the area; 0 if no seat does.
	Seat   int
	Layout Layout
	// Columns is the width of a [Grid].
	Columns int
	Pieces  []Piece
}

// Layout is how an area's pieces are arranged.
type Layout int

// The layouts.
const (
	Row  Layout = iota // side by side
	Grid               // in rows, from the top left
	Pile               // on each other, with the last on top
)

// Piece is one thing on a board.
type Piece struct {
	// ID is unique on its board. A piece that keeps its ID glides when it moves.
	ID    string
	Shape Shape
	// Label is written on the piece, such as "X" or "10♥".
	Label    string
	Color    Color
	FaceDown bool
	// Marked makes the piece stand out, as the last move or a winning line does.
	Marked bool
	// Description is the piece in words, for screen readers.
	Description string
}

// Shape is what a piece looks like.
type Shape int

// The shapes.
const (
	Cell Shape = iota // a square of a board
	Disc              // a round counter
	Card              // a playing card
	Die               // a die, whose label is its number
	Text              // only its label, which may have several lines
)

// Color is a named colour, a seat's, or empty for none.
type Color string

// The named colours.
const (
	Red    Color = "red"
	Orange Color = "orange"
	Yellow Color = "yellow"
	Green  Color = "green"
	Blue   Color = "blue"
	Purple Color = "purple"
	Brown  Color = "brown"
	Black  Color = "black"
	White  Color = "white"
	Gray   Color = "gray"
)

// SeatColor returns the colour that clients give a seat, or none for 0.
func SeatColor(seat int) Color {
	if seat == 0 {
		return ""
	}
	return Color("seat" + strconv.Itoa(seat))
}

// Move is a legal move, and how to make it on the board.
type Move struct {
	// Text is the move as players type it.
	Text string
	Picks
}

// Picks are the pieces to press for a move. A move without any is a button.
type Picks struct {
	IDs []string
	// AnyOrder lets them be pressed in any order.
	AnyOrder bool
}

// Pick returns the picks of a move that is made by pressing these pieces in order.
func Pick(ids ...string) Picks { return Picks{IDs: ids} }

// Note returns a piece that is only words, such as a score.
func Note(id, text string) Piece { return Piece{ID: id, Shape: Text, Label: text} }
