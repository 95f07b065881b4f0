package draw

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"charm.land/lipgloss/v2"

	"github.com/parlor-games/parlor/clients/cli/internal/ordinal"
	"github.com/parlor-games/parlor/clients/cli/internal/parse"
	"github.com/parlor-games/parlor/clients/cli/internal/style"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

// inks has the terminal's nearest to each named colour. Black and white are the colour of
// text, since either may be that of the background.
var inks = map[string]lipgloss.Style{
	"red": style.Red, "orange": style.Yellow, "yellow": style.Yellow, "green": style.Green, "blue": style.Blue, "purple": style.Magenta, "brown": style.Cyan, "gray": style.Faint,
}

func isCard(piece *parlorv1.Piece) bool { return piece.GetShape() == parlorv1.Piece_CARD }

// seatOf returns the seat whose colour a piece has, or 0.
func seatOf(piece *parlorv1.Piece) int32 {
	number, found := strings.CutPrefix(piece.GetColor(), "seat")
	if !found {
		return 0
	}
	seat, _ := parse.Number(number) // 0 if it is no number
	return seat
}

func inkOf(piece *parlorv1.Piece) lipgloss.Style {
	ink := inks[piece.GetColor()]
	if seat := seatOf(piece); seat != 0 {
		ink = style.Hue(seat)
	} else if piece.GetColor() == "" && piece.GetLabel() == "" {
		ink = style.Faint
	}
	return ink.Bold(piece.GetMarked())
}

// symbol returns the few characters that stand for a piece.
func symbol(s *Scene, piece *parlorv1.Piece) string {
	switch color := piece.GetColor(); {
	case piece.GetLabel() != "":
		return style.Scrub(piece.GetLabel())
	case piece.GetFaceDown():
		return "■"
	case piece.GetShape() == parlorv1.Piece_TEXT:
		return " "
	case piece.GetShape() != parlorv1.Piece_DISC, color == "":
		return "·"
	case seatOf(piece) != 0:
		return disc(s, seatOf(piece))
	case color == "white":
		return "○"
	case color == "black", s.Colour:
		return "●"
	default:
		return style.Scrub(fmt.Sprintf("%.1s", color))
	}
}

// disc returns that of a seat. Without colour, each seat has its own shape.
func disc(s *Scene, seat int32) string {
	if s.Colour {
		return "●"
	}
	return cmp.Or(ordinal.At([]string{"●", "○", "◆", "◇", "▲", "△"}, seat), strconv.Itoa(int(seat)))
}

func painted(s *Scene, piece *parlorv1.Piece) string { return inkOf(piece).Render(symbol(s, piece)) }

// pointer returns what stands in front of a piece.
func pointer(piece *parlorv1.Piece) string {
	if piece.GetMarked() {
		return style.Bold.Render("›")
	}
	return " "
}
