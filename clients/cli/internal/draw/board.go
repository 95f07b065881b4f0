package draw

import (
	"maps"
	"slices"
	"strings"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"

	"github.com/parlor-games/parlor/clients/cli/internal/ordinal"
	"github.com/parlor-games/parlor/clients/cli/internal/style"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

// Board arranges the areas of a board. Grids stand side by side, and so do the rows and piles
// of one owner. Areas of mere text go under their owner's grid, or else at the side.
func Board(s *Scene) string {
	var pictures, notes []*parlorv1.Area
	for _, area := range s.Board.GetAreas() {
		if slices.ContainsFunc(area.GetPieces(), isPicture) || len(area.GetPieces()) == 0 && area.GetTitle() != "" {
			pictures = append(pictures, area)
		} else {
			notes = append(notes, area)
		}
	}

	var lines []string
	for i, area := range pictures {
		block := drawArea(s, area)
		if area.GetLayout() == parlorv1.Area_GRID && area.GetSeat() != 0 {
			block, notes = withOwnNotes(block, area.GetSeat(), notes)
		}
		if last := len(lines) - 1; i > 0 && belongTogether(pictures[i-1], area) && fits(s, style.Beside(lines[last], block)) {
			lines[last] = style.Beside(lines[last], block)
		} else {
			lines = append(lines, block)
		}
	}

	ofSeats, general := drawNotes(s, notes)
	ofSeats = style.Stack(append(legend(s), ofSeats)...)
	side := style.Paragraphs(ofSeats, style.Stack(general...))
	if len(lines) == 0 || side == "" {
		return style.Stack(append(lines, side)...)
	}
	const leastWidth = 22 // so that the side stays in place while a hand grows
	first := style.Plain.Width(max(leastWidth, lipgloss.Width(lines[0]))).Render(lines[0])
	if both := style.Beside(first, "\n"+style.Wrap(side, max(leastWidth, s.Width-lipgloss.Width(first)-8))); fits(s, both) {
		return style.Stack(append([]string{both}, lines[1:]...)...)
	}
	return style.Stack(append(lines, ofSeats, style.Flow(general))...)
}

func isPicture(piece *parlorv1.Piece) bool { return piece.GetShape() != parlorv1.Piece_TEXT }

func belongTogether(a, b *parlorv1.Area) bool {
	return a.GetSeat() == b.GetSeat() || a.GetLayout() == parlorv1.Area_GRID && b.GetLayout() == parlorv1.Area_GRID
}

// fits leaves room for the margin in front of a board.
func fits(s *Scene, block string) bool { return lipgloss.Width(block)+2 <= s.Width }

// withOwnNotes puts the notes of a seat under its grid, and returns the other notes.
func withOwnNotes(grid string, seat int32, notes []*parlorv1.Area) (block string, others []*parlorv1.Area) {
	width, lines := max(lipgloss.Width(grid), 32), []string{grid}
	for _, note := range notes {
		if note.GetSeat() == seat {
			lines = append(lines, style.Wrap(style.Stack(texts(note)...), width))
		} else {
			others = append(others, note)
		}
	}
	return style.Plain.Width(width).Render(style.Stack(lines...)), others
}

// drawNotes lines up the notes of seats, pointing at who is to act, and lists the other notes.
func drawNotes(s *Scene, notes []*parlorv1.Area) (ofSeats string, general []string) {
	var rows [][]string
	for _, note := range notes {
		if note.GetSeat() == 0 {
			general = append(general, texts(note)...)
			continue
		}
		turn, state := "  ", ""
		if slices.Contains(s.GetToAct(), note.GetSeat()) {
			turn = style.Bold.Render("› ")
		}
		if ordinal.At(s.GetSeats(), note.GetSeat()).GetResigned() {
			state = style.Faint.Render("resigned")
		}
		rows = append(rows, []string{turn + s.Name(note.GetSeat()), style.Dotted(append(texts(note), state)...)})
	}
	return style.Align(rows), general
}

// texts returns the labels of an area of text, the first after the area's title.
func texts(area *parlorv1.Area) (labels []string) {
	title := style.Scrub(area.GetTitle())
	for _, piece := range area.GetPieces() {
		label := strings.TrimRight(style.ScrubLines(piece.GetLabel()), "\n")
		if !strings.Contains(label, "\n") { // a style would pad the lines of a longer text
			label = inkOf(piece).Render(label)
		}
		labels, title = append(labels, style.Join(": ", []string{title, label})), ""
	}
	return labels
}

// legend says whose the pieces in seats' colours are, where the pieces of a seat all look alike.
func legend(s *Scene) (lines []string) {
	for _, seat := range s.GetSeats() {
		looks := map[string]bool{}
		for _, area := range s.Board.GetAreas() {
			for _, piece := range area.GetPieces() {
				if seatOf(piece) == seat.GetNumber() && isPicture(piece) {
					looks[style.Hue(seat.GetNumber()).Render(symbol(s, piece))] = true
				}
			}
			if isRack(area) { // it has no other sign of who plays
				looks[style.Hue(seat.GetNumber()).Render(disc(s, seat.GetNumber()))] = true
			}
		}
		if len(looks) == 1 {
			lines = append(lines, slices.Collect(maps.Keys(looks))[0]+" "+s.Name(seat.GetNumber()))
		}
	}
	return lines
}

// Moves lists the legal moves on one line. If they are too many, it gives the first of each kind.
func Moves(board *parlorv1.Board) string {
	var all []string
	for _, move := range board.GetMoves() {
		all = append(all, style.Scrub(move.GetText()))
	}
	line := "Moves: " + strings.Join(all, ", ")
	if lipgloss.Width(line) > style.PageWidth {
		seen := map[string]bool{}
		line = "Moves such as: " + strings.Join(slices.DeleteFunc(all, func(move string) bool {
			verb, _, _ := strings.Cut(move, " ")
			repeated := seen[verb]
			seen[verb] = true
			return repeated
		}), ", ")
	}
	return style.Faint.Render(ansi.Truncate(line, style.PageWidth, "…"))
}
