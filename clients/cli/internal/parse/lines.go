package parse

import (
	"bufio"
	"bytes"
	"fmt"
	"io"

	textunicode "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxLineBytes is the most that the server takes in a request.
const MaxLineBytes = 64 << 10

// ErrLongLine refuses a line that was cut off.
var ErrLongLine = fmt.Errorf("that line was skipped, since it is over the limit of %d KiB; give one move a line", MaxLineBytes>>10)

// Lines reads text as any system saves it: in UTF-8 or, after a byte order
// mark, UTF-16, and with any line ends. It cuts a line off at [MaxLineBytes].
func Lines(in io.Reader) *bufio.Scanner {
	// The decoder waits for three bytes, which a first line such as "4\n" does not
	// have, so it is only asked where a mark of UTF-16 begins.
	buffered := bufio.NewReader(in)
	in = buffered
	if first, err := buffered.Peek(1); err == nil && first[0] >= 0xfe {
		in = transform.NewReader(buffered, textunicode.BOMOverride(transform.Nop))
	}
	scanner := bufio.NewScanner(in)
	scanner.Buffer(nil, MaxLineBytes)
	cutOff := false // whether what comes is the rest of a line that was cut off
	scanner.Split(func(data []byte, atEOF bool) (advance int, line []byte, err error) {
		end, isRest := bytes.IndexAny(data, "\r\n"), cutOff
		switch {
		case end >= 0:
			advance, line, cutOff = end+1, data[:end], false // the rest of a CR LF is a blank line
		case len(data) >= MaxLineBytes, atEOF && len(data) > 0:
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
