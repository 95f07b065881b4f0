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

// wholeText matches JSON up to its first surrogate that has no partner. It is one match,
// because a list of all the escapes would be fifty times the size of the JSON.
var wholeText = regexp.MustCompile(`(?i)^(?:[^\\]|\\[^u]|\\u[^d]|\\ud[0-7]|\\ud[89ab]..\\ud[c-f])*`)

// checkSurrogates refuses half of a character, as JavaScript leaves when it cuts a
// text inside an emoji. encoding/json would replace it silently. The JSON must be well formed.
func checkSurrogates(raw []byte, path string) error {
	if !bytes.Contains(raw, []byte(`\u`)) {
		return nil
	}
	if rest := raw[len(wholeText.Find(raw)):]; len(rest) > 0 {
		return fail(path, "%.6s is half of a character (a lone surrogate); was a text cut inside an emoji?", rest).plainly("has half of a character, such as an emoji that was cut")
	}
	return nil
}
