// Package notation is what the games' notations share: reading words, numbers
// and cells, and drawing boards.
package notation

import (
	"regexp"
	"strconv"
	"strings"
)

// Join runs words together, so that spacing does not matter. It keeps a space
// between two digits, since "1 2" is not 12.
func Join(words []string) string {
	var text []byte
	for _, word := range words {
		if len(text) > 0 && isDigit(text[len(text)-1]) && word != "" && isDigit(word[0]) {
			text = append(text, ' ')
		}
		text = append(text, word...)
	}
	return string(text)
}

func isDigit(b byte) bool { return '0' <= b && b <= '9' }

// Number reads the number that is the first group of pattern in the joined words.
func Number(pattern *regexp.Regexp, words []string) (int32, bool) {
	groups := pattern.FindStringSubmatch(Join(words))
	if groups == nil {
		return 0, false
	}
	number, err := strconv.ParseInt(groups[1], 10, 32)
	return int32(number), err == nil
}

var cellPattern = regexp.MustCompile(`^(?:([a-z]{1,2})[-:]?0*(\d{1,4})|0*(\d{1,4})[-:]?([a-z]{1,2}))$`)

// Cell reads words such as "b7", "b 7", "b-7" or "7b" as the address "B7". Whether
// the board has that cell is for the rules to say.
func Cell(words ...string) (address string, ok bool) {
	groups := cellPattern.FindStringSubmatch(Join(words))
	if groups == nil {
		return "", false
	}
	return strings.ToUpper(groups[1]+groups[4]) + groups[2] + groups[3], true
}

// Address gives the usual spelling of an action's cell, or "" if it is none.
func Address(cell string) string {
	address, _ := Cell(strings.Fields(strings.ToLower(cell))...)
	return address
}
