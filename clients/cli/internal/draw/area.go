package draw

import (
	"slices"
	"strconv"
	"strings"

	"charm.land/lipgloss/v2"

	"github.com/parlor-games/parlor/clients/cli/internal/style"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

// drawArea draws the pieces of an area under its owner's name and its title.
func drawArea(s *Scene, area *parlorv1.Area) string {
	caption, pieces := style.Scrub(area.GetTitle()), area.GetPieces()
	if area.GetSeat() != 0 {
		caption = style.Dotted(style.Bold.Render(s.Name(area.GetSeat())), caption)
	}
	switch {
	case len(pieces) == 0:
		return style.Stack(caption, style.Faint.Render("empty"))
	case isRack(area):
		return style.Stack(caption, drawRack(s, area))
	case area.GetLayout() == parlorv1.Area_GRID:
		return style.Stack(caption, drawGrid(s, area))
	case area.GetLayout() == parlorv1.Area_PILE:
		return style.Stack(style.Dotted(caption, strconv.Itoa(len(pieces))), drawRow(s, pieces[len(pieces)-1:]))
	}
	var rows []string
	for row := range slices.Chunk(pieces, max(1, (s.Width-6)/(widest(s, pieces)+2))) {
		rows = append(rows, drawRow(s, row))
	}
	return style.Stack(caption, style.Stack(rows...))
}

func rowsOf(area *parlorv1.Area) [][]*parlorv1.Piece {
	return slices.Collect(slices.Chunk(area.GetPieces(), max(1, int(area.GetColumns()))))
}

// widest returns the width of the widest symbol among some pieces.
func widest(s *Scene, pieces []*parlorv1.Piece) (width int) {
	for _, piece := range pieces {
		width = max(width, lipgloss.Width(symbol(s, piece)))
	}
	return width
}

// drawRow sets pieces side by side. Cards are fanned out.
func drawRow(s *Scene, pieces []*parlorv1.Piece) string {
	var blocks []string
	for i, piece := range pieces {
		switch {
		case isCard(piece):
			blocks = append(blocks, drawCard(piece, i+1 < len(pieces) && isCard(pieces[i+1])))
		case piece.GetShape() == parlorv1.Piece_DIE:
			blocks = append(blocks, style.Plain.Border(lipgloss.RoundedBorder()).Render(pointer(piece)+painted(s, piece)+" "))
		default:
			blocks = append(blocks, pointer(piece)+painted(s, piece)+" ")
		}
	}
	return lipgloss.JoinHorizontal(lipgloss.Top, blocks...)
}

// drawCard draws a card, or only its left part if another covers it. A suit goes under the rank.
func drawCard(card *parlorv1.Piece, covered bool) string {
	label := style.Scrub(card.GetLabel())
	rank := strings.TrimRight(label, "♠♥♦♣")
	ink, frame, fill := inkOf(card).Bold(true), style.Plain, " "
	if card.GetFaceDown() {
		ink, fill = style.Blue, "░"
	}
	if card.GetMarked() {
		frame = style.Green.Bold(true)
	}
	width, right := max(3, lipgloss.Width(rank)), []string{"", "", ""}
	if !covered {
		width, right = width+2, []string{"╮", "│", "╯"}
	}
	face := func(text string) string {
		return frame.Render("│") + ink.Render(text+strings.Repeat(fill, max(0, width-lipgloss.Width(text)))) + frame.Render(right[1])
	}
	edge := strings.Repeat("─", width)
	return style.Stack(frame.Render("╭"+edge+right[0]), face(rank), face(label[len(rank):]), frame.Render("╰"+edge+right[2]))
}

func centred(text string, width int) string {
	return lipgloss.PlaceHorizontal(width, lipgloss.Center, text)
}
