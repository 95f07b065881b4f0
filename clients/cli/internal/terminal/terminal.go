// Package terminal is the command's input and output: text, JSON and CSV, and a console
// for the commands that read lines.
package terminal

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"
	"golang.org/x/term"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	"github.com/parlor-games/parlor/clients/cli/internal/style"
	"github.com/parlor-games/parlor/internal/plaintext"
)

// Terminal is the streams of one run.
type Terminal struct {
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	// JSON says that a program reads the output.
	JSON bool
	// Colour says that the output takes colours.
	Colour bool
}

// New returns a terminal that has colours if its output is a person's, who wants them.
func New(stdin io.Reader, stdout, stderr io.Writer) *Terminal {
	file, seen := File(stdout)
	if seen {
		lipgloss.EnableLegacyWindowsANSI(file)
	}
	return &Terminal{Stdin: stdin, Stdout: stdout, Stderr: stderr, Colour: seen && os.Getenv("NO_COLOR") == ""}
}

// File returns the terminal that a stream is, if it is one that takes escapes.
func File(stream any) (*os.File, bool) {
	file, ok := stream.(*os.File)
	if !ok || !term.IsTerminal(int(file.Fd())) || os.Getenv("TERM") == "dumb" {
		return nil, false
	}
	return file, true
}

// finish makes styled text ready to write.
func (t *Terminal) finish(text string) string {
	if !t.Colour {
		text = ansi.Strip(text)
	}
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = strings.TrimRight(line, " ")
	}
	return strings.Join(lines, "\n")
}

// Println prints styled text.
func (t *Terminal) Println(text string) error {
	_, err := fmt.Fprintln(t.Stdout, t.finish(text))
	return err
}

// Report prints a message of the server, as JSON or as draw has it.
func Report[M proto.Message](t *Terminal, message M, draw func(M) string) error {
	if t.JSON {
		return PrintJSON(t.Stdout, "", message)
	}
	return t.Println(draw(style.Scrubbed(message)))
}

// PrintJSON writes a message on one line as the REST API spells it, wrapped in
// an object if there is a key.
func PrintJSON(out io.Writer, key string, message proto.Message) error {
	loose, err := AsJSON{message}.MarshalJSON()
	if err != nil {
		return err
	}
	if key != "" {
		loose = fmt.Appendf(nil, "{%q:%s}", key, loose)
	}
	return PrintJSONLine(out, loose)
}

// AsJSON lets encoding/json spell a message as the REST API does.
type AsJSON struct{ Message proto.Message }

// MarshalJSON implements [json.Marshaler].
func (j AsJSON) MarshalJSON() ([]byte, error) {
	return protojson.MarshalOptions{EmitDefaultValues: true}.Marshal(j.Message)
}

// PrintJSONLine writes JSON on one line, with nothing that a terminal would obey.
func PrintJSONLine(out io.Writer, loose []byte) error {
	var compact, line bytes.Buffer
	if err := json.Compact(&compact, loose); err != nil {
		return err
	}
	for _, r := range compact.String() {
		if plaintext.IsControl(r) { // JSON itself escapes only those below a space
			fmt.Fprintf(&line, `\u%04x`, r)
		} else {
			line.WriteRune(r)
		}
	}
	_, err := fmt.Fprintln(out, &line)
	return err
}

// Remark tells a person something that is no part of the output. A program is not told.
func (t *Terminal) Remark(text string) {
	if !t.JSON {
		fmt.Fprintln(t.Stderr, text)
	}
}
