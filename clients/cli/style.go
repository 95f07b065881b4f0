package cli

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
	plain   = lipgloss.NewStyle()
	bold    = plain.Bold(true)
	faint   = plain.Faint(true)
	red     = plain.Foreground(lipgloss.Red)
	green   = plain.Foreground(lipgloss.Green)
	yellow  = plain.Foreground(lipgloss.Yellow)
	blue    = plain.Foreground(lipgloss.BrightBlue)
	magenta = plain.Foreground(lipgloss.Magenta)
	cyan    = plain.Foreground(lipgloss.Cyan)
)

// hue returns the colour of a seat, or of anything else counted from 1.
func hue(n int32) lipgloss.Style {
	hues := []lipgloss.Style{red, yellow, cyan, green, magenta, blue}
	return hues[uint32(n-1)%uint32(len(hues))]
}

// pageWidth is where prose is wrapped.
const pageWidth = 78

func wrap(text string, width int) string { return ansi.Wrap(text, width, "") }

// stack joins the parts that are not empty, each on lines of its own.
func stack(parts ...string) string { return joinFilled("\n", parts) }

// paragraphs joins the parts that are not empty with blank lines.
func paragraphs(parts ...string) string { return joinFilled("\n\n", parts) }

// dotted joins the parts that are not empty on one line.
func dotted(parts ...string) string { return joinFilled(faint.Render(" · "), parts) }

func joinFilled(separator string, parts []string) string {
	var filled []string
	for _, part := range parts {
		if part != "" {
			filled = append(filled, part)
		}
	}
	return strings.Join(filled, separator)
}

// flow is like dotted, but starts a new line rather than break an item.
func flow(items []string) string {
	lines := []string{""}
	for _, item := range items {
		if last := &lines[len(lines)-1]; lipgloss.Width(dotted(*last, item)) <= pageWidth {
			*last = dotted(*last, item)
		} else {
			lines = append(lines, item)
		}
	}
	return stack(lines...)
}

// beside sets blocks of text next to each other.
func beside(blocks ...string) string {
	var spaced []string
	for _, block := range blocks {
		spaced = append(spaced, block, "    ")
	}
	return lipgloss.JoinHorizontal(lipgloss.Top, spaced...)
}

func indent(text string) string { return "  " + strings.ReplaceAll(text, "\n", "\n  ") }

// align pads the cells of a table so that its columns line up.
func align(rows [][]string) string {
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

// headings makes the first row of a table.
func headings(names ...string) []string {
	for i, name := range names {
		names[i] = faint.Render(name)
	}
	return names
}

// count gives "1 pair" or "2 pairs".
func count[N int | int32](n N, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// list gives "a, b and c", or "a, b or c".
func list(items []string, conjunction string) string {
	if len(items) < 2 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:len(items)-1], ", ") + " " + conjunction + " " + items[len(items)-1]
}

// sentence starts text with a capital and ends it with a stop.
func sentence(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	if size == 0 {
		return ""
	}
	return string(unicode.ToUpper(first)) + strings.TrimSuffix(text[size:], ".") + "."
}

// dashed spells a name of the API as the command line does: "connect-four".
func dashed[S ~string](name S) string {
	return strings.ToLower(strings.ReplaceAll(string(name), "_", "-"))
}

// percent gives 0 and 100 only for a share that is so: a cell that is shown as
// wholly safe must hold no mine.
func percent(share float64) string {
	const noise, least = 1e-12, 0.001
	if noise < share && share < 1-noise {
		share = min(max(share, least), 1-least)
	}
	return fmt.Sprintf("%.1f%%", 100*share)
}
