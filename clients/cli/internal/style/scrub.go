package style

import (
	"strings"
	"unicode/utf8"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protopath"
	"google.golang.org/protobuf/reflect/protorange"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/parlor-games/parlor/internal/plaintext"
)

// Scrub makes text harmless to print.
func Scrub(text string) string {
	return strings.Map(func(r rune) rune {
		if plaintext.IsControl(r) {
			return utf8.RuneError
		}
		return r
	}, text)
}

// ScrubLines is [Scrub] for text that may have several lines.
func ScrubLines(text string) string {
	lines := strings.Split(strings.ReplaceAll(text, "\t", "  "), "\n")
	for i, line := range lines {
		lines[i] = Scrub(line)
	}
	return strings.Join(lines, "\n")
}

// Scrubbed returns a copy of a message in which every string is harmless to
// print. All that is drawn comes through here, so no drawing need think of it.
// The keys of maps are left alone, and never drawn.
func Scrubbed[M proto.Message](message M) M {
	message = proto.CloneOf(message)
	_ = protorange.Range(message.ProtoReflect(), func(path protopath.Values) error { // fails only if this does
		last := path.Index(-1)
		text, ok := last.Value.Interface().(string)
		if !ok {
			return nil
		}
		parent, harmless := path.Index(-2).Value, protoreflect.ValueOfString(Scrub(text))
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
