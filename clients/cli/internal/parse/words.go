// Package parse reads what people type, paste and save.
package parse

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/parlor-games/parlor/clients/cli/internal/ordinal"
)

// Words splits a line into lower-case words, without the quotes, commas, final
// stops and invisible characters that come along when text is typed or pasted.
func Words(line string) []string {
	line = strings.Map(func(r rune) rune {
		switch {
		case unicode.In(r, unicode.Cc, unicode.Quotation_Mark), r == ',', r == ';', r == '`':
			return ' '
		case unicode.Is(unicode.Cf, r):
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKC.String(line))
	var found []string
	for word := range strings.FieldsSeq(line) {
		if word = strings.TrimRight(word, ".!"); word != "" {
			found = append(found, word)
		}
	}
	return found
}

var groupedNumber = regexp.MustCompile(`^[1-9]\d{0,2}(,\d{3})+$`)

// Without returns words less those that add nothing.
func Without(words []string, fillers ...string) []string {
	return slices.DeleteFunc(slices.Clone(words), func(word string) bool { return slices.Contains(fillers, word) })
}

// Squash reduces a name to what matters in it, so that "Connect Four" and
// "connect_four" are the same.
func Squash(name string) string {
	return strings.ReplaceAll(strings.ReplaceAll(strings.Join(Words(name), ""), "-", ""), "_", "")
}

// Number reads a whole number, which may have commas between its thousands.
func Number(word string) (int32, bool) {
	if word = strings.TrimSpace(word); groupedNumber.MatchString(word) {
		word = strings.ReplaceAll(word, ",", "")
	}
	n, err := strconv.ParseInt(word, 10, 32)
	return int32(n), err == nil
}

var idPattern = regexp.MustCompile(`/sessions/([\w-]+)|([\w-]+)[^\w-]*$`)

// ID finds the session id in an argument, which may be a link to the session.
func ID(text string) string {
	if parts := idPattern.FindStringSubmatch(text); parts != nil {
		return parts[1] + parts[2]
	}
	return text
}

// Duration reads "90s", "1m 30s", "2d", or a bare number of seconds.
func Duration(text string) (time.Duration, error) {
	text = strings.ToLower(strings.Join(strings.Fields(text), ""))
	if _, err := strconv.ParseFloat(text, 64); err == nil {
		text += "s"
	} else if days, err := strconv.ParseFloat(strings.TrimSuffix(text, "d"), 64); err == nil {
		text = fmt.Sprintf("%fh", 24*days)
	}
	duration, err := time.ParseDuration(text)
	if err != nil {
		return 0, errors.New("give a time such as 0.5s, 30s, 5m, 12h or 2d")
	}
	return duration, nil
}

// IsYes goes by the first word, as in "sure, why not".
func IsYes(said []string) bool {
	return slices.Contains([]string{"y", "yes", "yeah", "yep", "yup", "sure", "ok", "okay"}, ordinal.At(said, 1))
}

// IsNo goes by the first word, as in "no thanks".
func IsNo(said []string) bool {
	return slices.Contains([]string{"n", "no", "nope", "nah", "not"}, ordinal.At(said, 1))
}
