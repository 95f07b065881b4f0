package draw

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/parlor-games/parlor/clients/cli/internal/style"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

// isRack reports whether an area is a grid of discs with its own headings, in a top row of text.
func isRack(area *parlorv1.Area) bool {
	rows := rowsOf(area)
	return area.GetLayout() == parlorv1.Area_GRID && len(rows) > 1 && !slices.ContainsFunc(rows[0], isPicture) &&
		!slices.ContainsFunc(area.GetPieces(), func(piece *parlorv1.Piece) bool { return isPicture(piece) && piece.GetLabel() != "" })
}

// drawRack draws discs in a frame, under their headings.
func drawRack(s *Scene, area *parlorv1.Area) string {
	rows := rowsOf(area)
	lines := []string{""}
	for _, heading := range rows[0] {
		lines[0] += fmt.Sprintf("%3s", symbol(s, heading))
	}
	for _, row := range rows[1:] {
		var line strings.Builder
		for _, piece := range row {
			left, right := " ", " "
			if piece.GetMarked() && s.Over() {
				left, right = style.Green.Bold(true).Render("["), style.Green.Bold(true).Render("]")
			} else if piece.GetMarked() {
				left, right = "(", ")"
			}
			line.WriteString(left + painted(s, piece) + right)
		}
		lines = append(lines, style.Blue.Render("│")+line.String()+style.Blue.Render("│"))
	}
	return style.Stack(append(lines, style.Blue.Render("╰"+strings.Repeat("─", 3*len(rows[0]))+"╯"))...)
}

// address finds a cell's column and row at the end of its id, as in "b7".
var address = regexp.MustCompile(`(?:^|[^a-z])([a-z]{1,2})(\d{1,2})$`)

// drawGrid draws cells under their columns' letters and beside their rows' numbers, if their
// ids have those. Otherwise an empty cell shows the move that picks it.
func drawGrid(s *Scene, area *parlorv1.Area) string {
	rows, width := rowsOf(area), widest(s, area.GetPieces())
	if slices.ContainsFunc(area.GetPieces(), isCard) {
		return drawCardGrid(s, rows, max(width, 3))
	}
	addressed := !slices.ContainsFunc(area.GetPieces(), func(piece *parlorv1.Piece) bool { return !address.MatchString(piece.GetId()) })
	moves := map[string]string{}
	for _, move := range s.Board.GetMoves() {
		if text := style.Scrub(move.GetText()); !addressed && len(move.GetPicks()) == 1 && len(text) <= 3 {
			moves[move.GetPicks()[0]], width = text, max(width, len(text))
		}
	}

	// Styling is slow, and a grid of thousands of cells has only a few looks.
	type look struct {
		symbol, color string
		marked, blank bool
	}
	drawn := map[look]string{}
	var lines []string
	if addressed {
		lines = columnHeadings(rows[0], width)
	}
	for _, row := range rows {
		var line strings.Builder
		if addressed {
			line.WriteString(style.Faint.Render(fmt.Sprintf("%2s", address.FindStringSubmatch(row[0].GetId())[2])))
		}
		for _, piece := range row {
			l := look{symbol(s, piece), piece.GetColor(), piece.GetMarked(), piece.GetLabel() == ""}
			if l.blank && l.color == "" {
				l.symbol = cmp.Or(moves[piece.GetId()], l.symbol)
			}
			if drawn[l] == "" {
				drawn[l] = pointer(piece) + centred(inkOf(piece).Render(l.symbol), width)
			}
			line.WriteString(drawn[l])
		}
		lines = append(lines, line.String())
	}
	return style.Stack(lines...)
}

// columnHeadings writes names of two letters downwards, so that a wide grid fits the screen.
func columnHeadings(row []*parlorv1.Piece, width int) []string {
	upper, lower := "  ", "  "
	for _, piece := range row {
		name := fmt.Sprintf("%2s", strings.ToUpper(address.FindStringSubmatch(piece.GetId())[1]))
		upper, lower = upper+" "+centred(name[:1], width), lower+" "+centred(name[1:], width)
	}
	if strings.TrimSpace(upper) == "" {
		return []string{style.Faint.Render(lower)}
	}
	return []string{style.Faint.Render(upper), style.Faint.Render(lower)}
}

func drawCardGrid(s *Scene, rows [][]*parlorv1.Piece, width int) string {
	var lines []string
	for _, row := range rows {
		var cards []string
		for _, piece := range row {
			switch face := centred(symbol(s, piece), width); {
			case piece.GetFaceDown():
				cards = append(cards, style.Blue.Render("[")+face+style.Blue.Render("]"))
			case piece.GetMarked():
				cards = append(cards, inkOf(piece).Reverse(true).Render("<"+face+">"))
			default:
				cards = append(cards, inkOf(piece).Render(" "+face+" "))
			}
		}
		lines = append(lines, strings.Join(cards, " "))
	}
	if len(rows) <= 6 {
		return style.Paragraphs(lines...)
	}
	return style.Stack(lines...)
}
