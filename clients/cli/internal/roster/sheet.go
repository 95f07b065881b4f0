package roster

import (
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	textunicode "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const maxBytes = 1 << 20

// sheet is a roster as a table, without its title, comments and empty rows.
type sheet struct {
	// heading is nil if there is none.
	heading []string
	rows    []row
}

// row has at least one cell, and its last cell is not empty.
type row struct {
	line  int
	cells []string
}

func (r row) cell(column int) string {
	if column < len(r.cells) {
		return r.cells[column]
	}
	return ""
}

// readSheet splits a file at the separator that gives the widest heading or, without a
// heading, the most rows of several cells.
func readSheet(in io.Reader, idColumn string) (best sheet, _ error) {
	data, err := io.ReadAll(io.LimitReader(transform.NewReader(in, textunicode.BOMOverride(transform.Nop)), maxBytes+1))
	switch {
	case err != nil:
		return best, err
	case len(data) > maxBytes:
		return best, fmt.Errorf("it is over the limit of %d MiB", maxBytes>>20)
	case !utf8.Valid(data):
		return best, errors.New(`it is not text in UTF-8; in a spreadsheet, save it as "CSV UTF-8"`)
	}
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(data))
	var title []row
	mostSplit := -1
	for _, separator := range ",;\t|" {
		rows, err := split(text, separator)
		if err != nil {
			return best, err
		}
		s, above := underHeading(rows, idColumn)
		several := 0
		for _, r := range s.rows {
			several += min(len(r.cells)-1, 1)
		}
		if cmp.Or(cmp.Compare(len(s.heading), len(best.heading)), cmp.Compare(several, mostSplit)) > 0 {
			best, title, mostSplit = s, above, several
		}
	}
	for _, r := range title {
		if len(best.heading) == 1 && len(r.cells) == 1 && CheckID(r.cells[0]) == nil {
			return best, fmt.Errorf("line %d: %q may be a title or an id, since %q below it looks like a heading; make the heading the first line", r.line, r.cells[0], best.heading[0])
		}
	}
	return best, nil
}

func split(text string, separator rune) (rows []row, _ error) {
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma, reader.FieldsPerRecord, reader.LazyQuotes, reader.TrimLeadingSpace = separator, -1, true, separator != '\t'
	for {
		cells, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return rows, nil
		} else if err != nil {
			return nil, err
		}
		width := 0
		for i := range cells {
			if cells[i] = strings.TrimFunc(cells[i], isPadding); cells[i] != "" {
				width = i + 1
			}
		}
		if line, _ := reader.FieldPos(0); width > 0 {
			rows = append(rows, row{line, cells[:width]})
		}
	}
}

func isPadding(r rune) bool {
	return unicode.In(r, unicode.White_Space, unicode.Cf, unicode.Quotation_Mark) || strings.ContainsRune(",;\x1a", r)
}

// underHeading finds the heading, and returns the sheet that it begins and the rows above it.
func underHeading(rows []row, idColumn string) (s sheet, above []row) {
	at := slices.IndexFunc(rows, func(r row) bool { return isHeading(r.cells, idColumn) })
	if at >= 0 {
		s.heading, above = rows[at].cells, rows[:at]
	}
	s.rows = slices.DeleteFunc(rows[at+1:], func(r row) bool {
		// Canvas puts the second of these under its heading.
		return isComment(r.cells) || r.cells[0] == "Points Possible"
	})
	return s, above
}

func isComment(cells []string) bool { return cells[0] == "#" || strings.HasPrefix(cells[0], "# ") }
