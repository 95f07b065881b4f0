package roster

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// The usual headings, as [squash] gives them.
var (
	idHeading = regexp.MustCompile(`^((sis|orgdefined)?(player|student|user|entrant|login|net)?s?id(s|number)?|` +
		`student(number|no)|(student)?e?mail(s|address)?|logins?|usernames?)$`)
	nameHeading      = regexp.MustCompile(`^((player|student|entrant|full|display)?names?|(player|student|entrant|user)s?)$`)
	firstNameHeading = regexp.MustCompile(`^(first|given|fore)name$`)
	lastNameHeading  = regexp.MustCompile(`^(last|family|sur)name$`)
)

// squash keeps the letters and digits of a heading, in lower case.
func squash(heading string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, heading)
}

// isHeading reports whether a row names the column of ids. A column that stands alone has the
// ids, even if it is called "name".
func isHeading(cells []string, idColumn string) bool {
	if len(cells) == 1 && isComment(cells) {
		return false
	}
	if _, err := strconv.Atoi(idColumn); err != nil && idColumn != "" {
		return slices.ContainsFunc(cells, func(cell string) bool { return squash(cell) == squash(idColumn) })
	}
	return slices.ContainsFunc(cells, func(cell string) bool {
		return idHeading.MatchString(squash(cell)) || len(cells) == 1 && nameHeading.MatchString(squash(cell))
	})
}

func (s sheet) idColumn(given string) (int, error) {
	if given != "" {
		return s.column("--id-column", given)
	}
	found := s.columnsLike(idHeading)
	wide := slices.IndexFunc(s.rows, func(r row) bool { return len(r.cells) > 1 })
	switch {
	case len(found) == 1:
		return found[0], nil
	case len(found) > 1:
		return 0, fmt.Errorf("the ids may be under %s; choose with --id-column", s.describe(found))
	case wide >= 0:
		return 0, fmt.Errorf("line %d has several columns, and no heading tells which has the ids; give its heading or number as --id-column", s.rows[wide].line)
	}
	return 0, nil
}

func (s sheet) nameColumns(given []string) (columns []int, _ error) {
	for _, part := range given {
		column, err := s.column("--name-column", part)
		if err != nil {
			return nil, err
		}
		columns = append(columns, column)
	}
	if len(given) > 0 || len(s.heading) == 1 {
		return columns, nil
	}
	first, last := s.columnsLike(firstNameHeading), s.columnsLike(lastNameHeading)
	if len(first) == 1 && len(last) == 1 {
		return append(first, last...), nil
	}
	if columns = slices.Concat(s.columnsLike(nameHeading), first, last); len(columns) > 1 {
		return nil, fmt.Errorf("the names may be under %s; choose with --name-column", s.describe(columns))
	}
	return columns, nil
}

// column finds the column that a flag gives by its heading or its number.
func (s sheet) column(flag, given string) (int, error) {
	if number, err := strconv.Atoi(given); err == nil && number > 0 && s.isFilled(number-1) {
		return number - 1, nil
	}
	found := s.columnsLike(regexp.MustCompile("^" + squash(given) + "$"))
	if len(found) != 1 {
		return 0, fmt.Errorf("%s: %d columns with entries have the heading or number %q, and one must", flag, len(found), given)
	}
	return found[0], nil
}

// columnsLike returns the columns with some heading. It leaves out the empty ones, which platforms often export.
func (s sheet) columnsLike(heading *regexp.Regexp) (columns []int) {
	filled := make([]bool, len(s.heading))
	for _, r := range s.rows {
		for i, cell := range r.cells[:min(len(r.cells), len(filled))] {
			filled[i] = filled[i] || cell != ""
		}
	}
	for i, cell := range s.heading {
		if filled[i] && heading.MatchString(squash(cell)) {
			columns = append(columns, i)
		}
	}
	return columns
}

func (s sheet) isFilled(column int) bool {
	return slices.ContainsFunc(s.rows, func(r row) bool { return r.cell(column) != "" })
}

func (s sheet) describe(columns []int) string {
	var headings []string
	for _, column := range columns {
		headings = append(headings, strconv.Quote(s.heading[column]))
	}
	return strings.Join(headings, " or ")
}
