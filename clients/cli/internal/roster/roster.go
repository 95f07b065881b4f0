// Package roster reads a class list, as an editor, a spreadsheet or a learning platform saves
// it. A wrong guess would cost a student their marks, so it refuses whatever is ambiguous.
package roster

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/parlor-games/parlor/internal/plaintext"
)

// maxNameLength and playerID are the server's rules, checked here so that an error can name its line.
const maxNameLength = 64

var (
	playerID = regexp.MustCompile(`^[!-~]{1,128}$`)
	// mangled matches what a spreadsheet leaves of a long number, or of a formula that failed.
	mangled = regexp.MustCompile(`^(\d([.,]\d+)?[Ee]\+\d+|\d+[.,]0+|#N/A|#[A-Z/0]+[!?]|#+)$`)
)

// Student is one row of a roster. The name may be empty.
type Student struct{ ID, Name string }

// Columns says where the ids and the names are, each by its heading or its number from 1.
// What is left out is found by the usual headings.
type Columns struct {
	ID string
	// Name has the parts of a name, in order.
	Name []string
}

// Read returns a roster's students, in its order.
func Read(in io.Reader, columns Columns) ([]Student, error) {
	sheet, err := readSheet(in, columns.ID)
	if err != nil {
		return nil, err
	}
	if len(sheet.rows) == 0 {
		return nil, errors.New("it has no id; put one on each line")
	}
	idColumn, err := sheet.idColumn(columns.ID)
	if err != nil {
		return nil, err
	}
	nameColumns, err := sheet.nameColumns(columns.Name)
	if err != nil {
		return nil, err
	}
	var students []Student
	lines := map[string]int{}
	for _, r := range sheet.rows {
		var parts []string
		for _, column := range nameColumns {
			parts = append(parts, strings.Fields(r.cell(column))...)
		}
		student := Student{r.cell(idColumn), strings.Join(parts, " ")}
		if err := sheet.check(r, student); err != nil {
			return nil, fmt.Errorf("line %d: %w", r.line, err)
		}
		folded := strings.ToLower(student.ID)
		if first, twice := lines[folded]; twice {
			return nil, fmt.Errorf("line %d: %s is on line %d too, perhaps in other capitals; keep one", r.line, student.ID, first)
		}
		lines[folded], students = r.line, append(students, student)
	}
	if first := students[0].ID; sheet.heading == nil && standsOut(students) {
		return nil, fmt.Errorf("%q may be a heading; if it is, give --id-column %[1]q, and if not, put the heading id above it", first)
	}
	return students, nil
}

// check refuses a row that may not say what it seems to.
func (s sheet) check(r row, student Student) error {
	switch id := student.ID; {
	case s.heading != nil && len(r.cells) > len(s.heading):
		return fmt.Errorf("it has %d columns, but the heading has %d; put quotes around a cell that holds the separator", len(r.cells), len(s.heading))
	case id == "":
		return errors.New("it has no id; give it one, or delete the line")
	case mangled.MatchString(id):
		return fmt.Errorf("a spreadsheet has turned an id into %s; format the column as text, and fill it in again", id)
	case s.heading == nil && id[0] == '#':
		return fmt.Errorf("%.40q may be an id or a comment; put the heading id above the ids, or a space after the # of a comment", id)
	case idHeading.MatchString(squash(id)) && slices.Equal(r.cells, s.heading):
		return errors.New("it repeats the heading; delete it")
	case strings.ContainsFunc(student.Name, plaintext.IsControl):
		return errors.New("the name holds a control character")
	case utf8.RuneCountInString(student.Name) > maxNameLength:
		return fmt.Errorf("the name is over the limit of %d characters", maxNameLength)
	}
	return CheckID(student.ID)
}

// standsOut reports whether the first id is a word, where all the others are numbers or addresses.
func standsOut(students []Student) bool {
	isWord := func(s Student) bool { return !strings.ContainsAny(s.ID, "@0123456789") }
	return len(students) > 2 && isWord(students[0]) && !slices.ContainsFunc(students[1:], isWord)
}

// CheckID refuses text that the server would not take as a player's id.
func CheckID(id string) error {
	if !playerID.MatchString(id) || strings.HasPrefix(id, "guest-") {
		return fmt.Errorf("%.40q is no player's id, which has 1 to 128 printable ASCII characters without spaces, and does not start with guest-", id)
	}
	return nil
}
