package script

import (
	"encoding/base64"
	"fmt"
	"net/url" //nolint:depguard // only to decode the names in a source map
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/go-sourcemap/sourcemap"
	"modernc.org/quickjs"

	"github.com/parlor-games/parlor/internal/plaintext"
)

const (
	// linesBeforeBundle is how far down a VM has the bundle, so that no line of it is the driver's.
	linesBeforeBundle = 2
	maxCallers        = 4
	maxCauseRunes     = 500
)

// framePosition finds the line and the column in a frame of a stack.
var framePosition = regexp.MustCompile(`(?m):(\d+):(\d+)\)?$`)

func splitSourceMap(bundle string) (code, encodedMap string) {
	const marker = "\n//# sourceMappingURL=data:application/json;base64,"
	if i := strings.LastIndex(bundle, marker); i >= 0 {
		return bundle[:i], bundle[i+len(marker):]
	}
	return bundle, ""
}

func isTimeout(thrown *quickjs.Error) bool {
	return thrown.Name == "InternalError" && thrown.Message == "interrupted"
}

// explain words an exception for the author, with the places in their files where it was thrown.
func (p *program) explain(thrown *quickjs.Error) error {
	cause := thrown.Error()
	switch {
	case isTimeout(thrown):
		cause = fmt.Sprintf("it has not returned after %v; look for a loop that does not end", timeLimit)
	// Without memory for an error, the engine throws null.
	case thrown.Message == "out of memory" || cause == "null" || cause == "":
		cause = fmt.Sprintf("it needs more than %d MiB of memory", vmBytes>>20)
	case thrown.Message == "stack overflow":
		cause = "its calls nest too deeply; look for recursion that does not end"
	case thrown.Name == "Error":
		cause = thrown.Message
	case thrown.Name == "TypeError" && (strings.HasSuffix(cause, "not extensible") || strings.HasSuffix(cause, "read-only")):
		cause += " (globals and built-ins cannot be changed; keep what changes in the state)"
	}
	cause = oneLine(cause)

	switch places := p.locate(thrown.Stack); len(places) {
	case 0:
		return fmt.Errorf("%s: %s", p.file(), cause)
	case 1:
		return fmt.Errorf("%s: %s", places[0], cause)
	default:
		return fmt.Errorf("%s: %s (called from %s)", places[0], cause, strings.Join(places[1:], ", "))
	}
}

// oneLine makes a script's message fit to be shown, since it may quote a player's text.
func oneLine(message string) string {
	return strings.Join(strings.FieldsFunc(fmt.Sprintf("%.*s", maxCauseRunes, message), plaintext.IsControl), " ")
}

// locate returns the author's places in a stack, innermost first.
// The source map is read only now, so that a game holds none of it decoded.
func (p *program) locate(stack string) (places []string) {
	_, encoded := splitSourceMap(p.code)
	data, err := base64.StdEncoding.DecodeString(strings.TrimSpace(encoded))
	if err != nil {
		return nil
	}
	sources, err := sourcemap.Parse("", data)
	if err != nil {
		return nil
	}
	for _, frame := range framePosition.FindAllStringSubmatch(stack, -1) {
		line, _ := strconv.Atoi(frame[1]) // the pattern admits only digits
		column, _ := strconv.Atoi(frame[2])
		if line <= linesBeforeBundle {
			continue
		}
		source, _, line, _, ok := sources.Source(line-linesBeforeBundle, column-1)
		if name, err := url.PathUnescape(source); err == nil {
			source = name
		}
		place := fmt.Sprintf("%s:%d", source, line)
		if ok && source != entryName && len(places) <= maxCallers && !slices.Contains(places, place) {
			places = append(places, place)
		}
	}
	return places
}

// file returns the name of the file that the bundle was built from.
func (p *program) file() string {
	line, _, _ := strings.Cut(p.code, "\n")
	if name, err := strconv.Unquote(strings.TrimPrefix(line, "// ")); err == nil {
		return name
	}
	return "script"
}
