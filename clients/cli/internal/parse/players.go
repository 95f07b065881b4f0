package parse

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
	"unicode"
)

const maxPlayersFileBytes = 1 << 20

var (
	// playerID is the server's rule, checked here so that an error can name its line.
	playerID = regexp.MustCompile(`^[!-~]{1,128}$`)
	// heading is what a spreadsheet's column of ids is likely to be called.
	heading = regexp.MustCompile(`(?i)^((player|student|user|entrant)s?[-_]?)?(ids?|names?)?$`)
)

// Players reads an id from each line, as an editor or a spreadsheet's one column
// saves it. It skips blank lines and comments.
func Players(in io.Reader) (ids []string, err error) {
	limited := &io.LimitedReader{R: in, N: maxPlayersFileBytes + 1}
	scanner := Lines(limited)
	for scanner.Scan() && limited.N > 0 {
		id := strings.TrimFunc(scanner.Text(), func(r rune) bool {
			return unicode.In(r, unicode.White_Space, unicode.Cf, unicode.Quotation_Mark) || strings.ContainsRune(",;\x1a", r)
		})
		switch err := CheckPlayerID(id); {
		case id == "" || id[0] == '#':
		case strings.ContainsAny(id, ",;\t|"):
			return nil, fmt.Errorf("the line %.40q has several columns; keep only the ids, one on each line", id)
		case err != nil:
			return nil, err
		case len(ids) == 0 && heading.MatchString(id):
			return nil, fmt.Errorf("the line %q looks like a heading; delete it, or enter a player of that id with --player", id)
		default:
			ids = append(ids, id)
		}
	}
	switch {
	case scanner.Err() != nil:
		return nil, scanner.Err()
	case limited.N == 0:
		return nil, fmt.Errorf("it is over the limit of %d MiB", maxPlayersFileBytes>>20)
	case len(ids) == 0:
		return nil, errors.New("it has no id; put one on each line")
	}
	return ids, nil
}

// CheckPlayerID refuses text that the server would not take as a player's id.
func CheckPlayerID(id string) error {
	if !playerID.MatchString(id) || strings.HasPrefix(id, "guest-") {
		return fmt.Errorf("%.40q is no player's id, which has 1 to 128 printable ASCII characters without spaces, and does not start with guest-", id)
	}
	return nil
}
