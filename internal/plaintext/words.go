package plaintext

import (
	"regexp"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Words splits text into lower-case words, without the quotes, brackets, asterisks,
// commas, final stops and invisible characters that come along when a move is typed
// or pasted. A number such as 1,000 stays one word.
func Words(text string) []string {
	text = strings.Map(func(r rune) rune {
		switch {
		case unicode.In(r, unicode.Cc, unicode.Quotation_Mark, unicode.Ps, unicode.Pe), strings.ContainsRune(";`*<>", r):
			return ' '
		case unicode.Is(unicode.Cf, r):
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKC.String(text))
	var words []string
	for field := range strings.FieldsSeq(text) {
		parts := strings.Split(field, ",")
		if number := strings.TrimRight(field, ",.!"); groupedNumber.MatchString(number) {
			parts = []string{number}
		}
		for _, word := range parts {
			if word = strings.TrimRight(word, ".!。"); word != "" {
				words = append(words, word)
			}
		}
	}
	return words
}

var groupedNumber = regexp.MustCompile(`^\$?[1-9]\d{0,2}(,\d{3})+$`)

// Move returns a move in lower case, without the quotes, brackets, asterisks and commas that
// come along when it is typed or pasted. A move that has nothing else is returned as it is.
func Move(move string) string {
	if words := Words(move); len(words) > 0 {
		return strings.Join(words, " ")
	}
	return move
}
