package lenient

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"unicode/utf8"
)

// syntaxError explains why encoding/json refused data.
func syntaxError(data []byte, err error) error {
	syntax, ok := errors.AsType[*json.SyntaxError](err)
	if !ok {
		return fail("", "malformed JSON: %v", err)
	}
	problem := err.Error()
	// encoding/json would show the first byte of a longer character as a letter of its own.
	if r, size := utf8.DecodeRune(data[max(0, syntax.Offset-1):]); size > 1 {
		problem = fmt.Sprintf("unexpected character %#U", r)
	}
	if bytes.ContainsAny(data, "“”„‘’«»") {
		problem += `; JSON needs straight quotes ("), not curly ones`
	}
	return fail("", "malformed JSON at byte %d: %s", syntax.Offset, problem)
}

// escape matches each escape in JSON. Its group is a surrogate that has no partner.
var escape = regexp.MustCompile(`(?i)\\ud[89ab]..\\ud[c-f]..|(\\ud[89a-f]..)|\\.`)

// checkSurrogates refuses half of a character, as JavaScript leaves when it cuts a
// text inside an emoji. encoding/json would replace it silently.
func checkSurrogates(raw []byte, path string) error {
	for _, match := range escape.FindAllSubmatch(raw, -1) {
		if match[1] != nil {
			return fail(path, "%s is half of a character (a lone surrogate); was a text cut inside an emoji?", match[1])
		}
	}
	return nil
}
