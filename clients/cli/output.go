package cli

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode/utf8"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"
	"golang.org/x/term"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protopath"
	"google.golang.org/protobuf/reflect/protorange"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/parlor-games/parlor/internal/plaintext"
)

// terminal returns the terminal that a stream is, if it is one that takes escapes.
func terminal(stream any) (*os.File, bool) {
	file, ok := stream.(*os.File)
	if !ok || !term.IsTerminal(int(file.Fd())) || os.Getenv("TERM") == "dumb" {
		return nil, false
	}
	return file, true
}

func wantsColour(out io.Writer) bool {
	file, ok := terminal(out)
	if ok {
		lipgloss.EnableLegacyWindowsANSI(file)
	}
	return ok && os.Getenv("NO_COLOR") == ""
}

// finish makes styled text ready to write.
func (a *app) finish(text string) string {
	if !a.colour {
		text = ansi.Strip(text)
	}
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = strings.TrimRight(line, " ")
	}
	return strings.Join(lines, "\n")
}

func (a *app) println(text string) error {
	_, err := fmt.Fprintln(a.Stdout, a.finish(text))
	return err
}

// report prints a message of the server, as JSON or as draw has it.
func report[M proto.Message](a *app, message M, draw func(M) string) error {
	if a.json {
		return printJSON(a.Stdout, "", message)
	}
	return a.println(draw(scrubbed(message)))
}

// printJSON writes a message on one line as the REST API spells it, wrapped in
// an object if there is a key.
func printJSON(out io.Writer, key string, message proto.Message) error {
	loose, err := protojson.MarshalOptions{EmitDefaultValues: true}.Marshal(message)
	if err != nil {
		return err
	}
	if key != "" {
		loose = fmt.Appendf(nil, "{%q:%s}", key, loose)
	}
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
	_, err = fmt.Fprintln(out, &line)
	return err
}

// scrub makes text harmless to print.
func scrub(text string) string {
	return strings.Map(func(r rune) rune {
		if plaintext.IsControl(r) {
			return utf8.RuneError
		}
		return r
	}, text)
}

// scrubbed returns a copy of a message in which every string is harmless to
// print. All that is drawn comes through here, so no drawing need think of it.
// The keys of maps are left alone, and never drawn.
func scrubbed[M proto.Message](message M) M {
	message = proto.CloneOf(message)
	_ = protorange.Range(message.ProtoReflect(), func(path protopath.Values) error { // fails only if this does
		last := path.Index(-1)
		text, ok := last.Value.Interface().(string)
		if !ok {
			return nil
		}
		parent, harmless := path.Index(-2).Value, protoreflect.ValueOfString(scrub(text))
		switch last.Step.Kind() {
		case protopath.FieldAccessStep:
			parent.Message().Set(last.Step.FieldDescriptor(), harmless)
		case protopath.ListIndexStep:
			parent.List().Set(last.Step.ListIndex(), harmless)
		case protopath.MapIndexStep:
			parent.Map().Set(last.Step.MapIndex(), harmless)
		}
		return nil
	})
	return message
}

// errorText words an error for people, and makes it harmless to print.
func errorText(err error) string {
	if failure, ok := err.(interface{ GRPCStatus() *status.Status }); ok {
		return scrub(failure.GRPCStatus().Message())
	}
	lines := strings.Split(strings.ReplaceAll(strings.TrimSpace(err.Error()), "\t", "  "), "\n")
	for i, line := range lines {
		lines[i] = scrub(line)
	}
	return strings.Join(lines, "\n")
}
