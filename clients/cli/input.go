package cli

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	textunicode "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"
)

// maxLineBytes is the most that the server takes in a request.
const maxLineBytes = 64 << 10

var errLongLine = fmt.Errorf("that line was skipped, since it is over the limit of %d KiB; give one move a line", maxLineBytes>>10)

// scanLines reads text as any system saves it: in UTF-8 or, after a byte order
// mark, UTF-16, and with any line ends. It cuts a line off at maxLineBytes.
func scanLines(in io.Reader) *bufio.Scanner {
	// The decoder waits for three bytes, which a first line such as "4\n" does not
	// have, so it is only asked where a mark of UTF-16 begins.
	buffered := bufio.NewReader(in)
	in = buffered
	if first, err := buffered.Peek(1); err == nil && first[0] >= 0xfe {
		in = transform.NewReader(buffered, textunicode.BOMOverride(transform.Nop))
	}
	scanner := bufio.NewScanner(in)
	scanner.Buffer(nil, maxLineBytes)
	cutOff := false // whether what comes is the rest of a line that was cut off
	scanner.Split(func(data []byte, atEOF bool) (advance int, line []byte, err error) {
		end, isRest := bytes.IndexAny(data, "\r\n"), cutOff
		switch {
		case end >= 0:
			advance, line, cutOff = end+1, data[:end], false // the rest of a CR LF is a blank line
		case len(data) >= maxLineBytes, atEOF && len(data) > 0:
			advance, line, cutOff = len(data), data, true
		default:
			return 0, nil, nil
		}
		if isRest {
			line = line[:0]
		}
		return advance, line, nil
	})
	return scanner
}

// words splits a line into lower-case words, without the quotes, commas, final
// stops and invisible characters that come along when text is typed or pasted.
// A number such as 1,000 stays one word.
func words(line string) []string {
	line = strings.Map(func(r rune) rune {
		switch {
		case unicode.In(r, unicode.Cc, unicode.Quotation_Mark), r == ';', r == '`':
			return ' '
		case unicode.Is(unicode.Cf, r):
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKC.String(line))
	var found []string
	for field := range strings.FieldsSeq(line) {
		parts := strings.Split(field, ",")
		if number := strings.TrimRight(field, ",.!"); groupedNumber.MatchString(number) {
			parts = []string{number}
		}
		for _, word := range parts {
			if word = strings.TrimRight(word, ".!"); word != "" {
				found = append(found, word)
			}
		}
	}
	return found
}

var groupedNumber = regexp.MustCompile(`^\$?[1-9]\d{0,2}(,\d{3})+$`)

// splitAtCommas is for words that are a list of numbers, where 7,120 is two of them.
func splitAtCommas(words []string) []string {
	return strings.Fields(strings.ReplaceAll(strings.Join(words, " "), ",", " "))
}

// without returns words less those that add nothing.
func without(words []string, fillers ...string) []string {
	return slices.DeleteFunc(slices.Clone(words), func(word string) bool { return slices.Contains(fillers, word) })
}

// squash reduces a name to what matters in it, so that "Connect Four" and
// "connect_four" are the same.
func squash(name string) string {
	return strings.ReplaceAll(strings.ReplaceAll(strings.Join(words(name), ""), "-", ""), "_", "")
}

func parseNumber(word string) (int32, bool) {
	if word = strings.TrimSpace(word); groupedNumber.MatchString(word) {
		word = strings.ReplaceAll(word, ",", "")
	}
	n, err := strconv.ParseInt(word, 10, 32)
	return int32(n), err == nil
}

// address is a cell of a board, both numbers counted from 1.
type address struct{ column, row int }

func (a address) String() string { return letters(a.column) + strconv.Itoa(a.row) }

// letters counts as columns are named: A to Z, then AA.
func letters(n int) string {
	name := ""
	for ; n > 0; n = (n - 1) / 26 {
		name = string(rune('A'+(n-1)%26)) + name
	}
	return name
}

var idPattern = regexp.MustCompile(`/sessions/([\w-]+)|([\w-]+)[^\w-]*$`)

// parseID finds the session id in an argument, which may be a link to the session.
func parseID(text string) string {
	if parts := idPattern.FindStringSubmatch(text); parts != nil {
		return parts[1] + parts[2]
	}
	return text
}
