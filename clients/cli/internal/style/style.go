// Package style colours and arranges text for a terminal.
package style

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"
)

// Only the terminal's own palette is used, which suits its background. Without
// colour, nothing is lost.
var (
	Plain   = lipgloss.NewStyle()
	Bold    = Plain.Bold(true)
	Faint   = Plain.Faint(true)
	Red     = Plain.Foreground(lipgloss.Red)
	Green   = Plain.Foreground(lipgloss.Green)
	Yellow  = Plain.Foreground(lipgloss.Yellow)
	Blue    = Plain.Foreground(lipgloss.BrightBlue)
	Magenta = Plain.Foreground(lipgloss.Magenta)
	Cyan    = Plain.Foreground(lipgloss.Cyan)
)

// Hue returns the colour of a seat, or of anything else counted from 1.
func Hue(n int32) lipgloss.Style {
	hues := []lipgloss.Style{Red, Yellow, Cyan, Green, Magenta, Blue}
	return hues[uint32(n-1)%uint32(len(hues))]
}

// PageWidth is where prose is wrapped.
const PageWidth = 78

// Wrap breaks text into lines between words.
func Wrap(text string, width int) string { return ansi.Wrap(text, width, "") }

// Stack joins the parts that are not empty, each on lines of its own.
func Stack(parts ...string) string { return Join("\n", parts) }

// Paragraphs joins the parts that are not empty with blank lines.
func Paragraphs(parts ...string) string { return Join("\n\n", parts) }

// Dotted joins the parts that are not empty on one line.
func Dotted(parts ...string) string { return Join(Faint.Render(" · "), parts) }

// Join joins the parts that are not empty.
func Join(separator string, parts []string) string {
	var filled []string
	for _, part := range parts {
		if part != "" {
			filled = append(filled, part)
		}
	}
	return strings.Join(filled, separator)
}

// Flow is like dotted, but starts a new line rather than break an item.
func Flow(items []string) string {
	lines := []string{""}
	for _, item := range items {
		if last := &lines[len(lines)-1]; lipgloss.Width(Dotted(*last, item)) <= PageWidth {
			*last = Dotted(*last, item)
		} else {
			lines = append(lines, item)
		}
	}
	return Stack(lines...)
}

// Beside sets blocks of text next to each other.
func Beside(blocks ...string) string {
	var spaced []string
	for _, block := range blocks {
		spaced = append(spaced, block, "    ")
	}
	return lipgloss.JoinHorizontal(lipgloss.Top, spaced...)
}

// Indent moves a block of text to the right.
func Indent(text string) string { return "  " + strings.ReplaceAll(text, "\n", "\n  ") }

// Align pads the cells of a table so that its columns line up.
func Align(rows [][]string) string {
	widths := map[int]int{}
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], lipgloss.Width(cell))
		}
	}
	lines := make([]string, len(rows))
	for n, row := range rows {
		for i, cell := range row {
			lines[n] += cell + strings.Repeat(" ", widths[i]-lipgloss.Width(cell)+2)
		}
		lines[n] = strings.TrimRight(lines[n], " ")
	}
	return strings.Join(lines, "\n")
}

// Headings makes the first row of a table.
func Headings(names ...string) []string {
	for i, name := range names {
		names[i] = Faint.Render(name)
	}
	return names
}

// Count gives "1 pair" or "2 pairs".
func Count[N int | int32](n N, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// List gives "a, b and c", or "a, b or c".
func List(items []string, conjunction string) string {
	if len(items) < 2 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:len(items)-1], ", ") + " " + conjunction + " " + items[len(items)-1]
}

// Sentence starts text with a capital and ends it with a stop.
func Sentence(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	if size == 0 {
		return ""
	}
	return string(unicode.ToUpper(first)) + strings.TrimSuffix(text[size:], ".") + "."
}

// Dashed spells a name of the API as the command line does: "connect-four".
func Dashed[S ~string](name S) string {
	return strings.ToLower(strings.ReplaceAll(string(name), "_", "-"))
}

// Percent gives 0 and 100 only for a share that is so: a cell that is shown as
// wholly safe must hold no mine.
func Percent(share float64) string {
	const noise, least = 1e-12, 0.001
	if noise < share && share < 1-noise {
		share = min(max(share, least), 1-least)
	}
	return fmt.Sprintf("%.1f%%", 100*share)
}
