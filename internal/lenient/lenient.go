// Package lenient reads protobuf JSON as people really type it, and drops nothing
// silently. Beyond the standard mapping it accepts a byte order mark, empty input for {},
// enum names in any letter case and with spaces for underscores, booleans in quotes, whole numbers
// for text, and durations such as "2m" or "1d". Its errors name what is wrong.
package lenient

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
)

// Error says what is wrong with the input, and where.
type Error struct {
	// Field is a JSON path, such as "seats[1].bot"; empty for the whole input.
	Field string
	// Problem is for whoever wrote the JSON.
	Problem string
	// Plain is for whoever filled in a form: a phrase to follow the field's label, with no JSON in it.
	Plain string
	// TooLarge is set if the input is nested too deeply, or has too many values.
	TooLarge bool
}

func (e *Error) Error() string {
	if e.Field == "" {
		return e.Problem
	}
	return e.Field + ": " + e.Problem
}

func fail(field, format string, args ...any) *Error {
	problem := fmt.Sprintf(format, args...)
	return &Error{Field: field, Problem: problem, Plain: problem}
}

// plainly sets Plain, where the problem itself would not do.
func (e *Error) plainly(plain string) *Error {
	e.Plain = plain
	return e
}

// Unmarshal replaces message with what data says. Its error is an [*Error].
func Unmarshal(data []byte, message proto.Message) error {
	return UnmarshalAtMost(data, message, math.MaxInt)
}

// UnmarshalAtMost is [Unmarshal] for a stranger's input, which may have at most maxValues.
func UnmarshalAtMost(data []byte, message proto.Message, maxValues int) error {
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil || !utf8.Valid(data) {
		return fail("", "the JSON is not UTF-8")
	}
	if err := (&shape{maxValues: maxValues}).addJSON(data); err != nil {
		return err
	}
	if protojson.Unmarshal(data, message) != nil {
		proto.Reset(message) // frees what was read, which may be megabytes
		standard, err := standardize(data, message.ProtoReflect().Descriptor())
		if err != nil {
			return err
		}
		if err := protojson.Unmarshal(standard, message); err != nil {
			return fail("", "%v", err)
		}
	}
	return Check(message)
}

// standardize rewrites data in the standard mapping, or says why it cannot.
func standardize(data []byte, message protoreflect.MessageDescriptor) ([]byte, error) {
	if len(bytes.TrimSpace(data)) == 0 {
		return []byte("{}"), nil
	}
	var raw json.RawMessage
	if err := json.Unmarshal(data, &raw); err != nil {
		return nil, syntaxError(data, err)
	}
	standard, err := standardMessage(raw, message, "")
	if err != nil {
		return nil, err
	}
	return standard, checkSurrogates(raw, "") // values are checked already, but not the keys of maps
}

func standardMessage(raw json.RawMessage, message protoreflect.MessageDescriptor, path string) (json.RawMessage, error) {
	given := make(map[protoreflect.Descriptor]string)
	return rewriteObject(raw, path, func(name string, value json.RawMessage) (json.RawMessage, error) {
		field := message.Fields().ByJSONName(name)
		if field == nil {
			field = message.Fields().ByTextName(name)
		}
		if field == nil {
			return nil, fail(join(path, clip(name)), "there is no such field; %s", validFields(message)).plainly("is not a setting that the server knows")
		}
		if string(value) == "null" {
			return value, nil
		}

		var slot protoreflect.Descriptor = field
		if oneof := field.ContainingOneof(); oneof != nil {
			slot = oneof
		}
		if other, taken := given[slot]; taken {
			return nil, fail(join(path, name), "cannot be given together with %s", other).plainly("cannot go with another value that was given")
		}
		given[slot] = name
		return standardField(value, field, join(path, field.JSONName()))
	})
}

func standardField(raw json.RawMessage, field protoreflect.FieldDescriptor, path string) (json.RawMessage, error) {
	switch {
	case field.IsMap():
		return rewriteObject(raw, path, func(key string, value json.RawMessage) (json.RawMessage, error) {
			return standardValue(value, field.MapValue(), join(path, clip(key)))
		})
	case field.IsList():
		var items []json.RawMessage
		if json.Unmarshal(raw, &items) != nil {
			return nil, fail(path, "must be a list, not %s", clip(string(raw))).plainly("must be a list")
		}
		for i := range items {
			var err error
			if items[i], err = standardValue(items[i], field, fmt.Sprintf("%s[%d]", path, i)); err != nil {
				return nil, err
			}
		}
		return json.Marshal(items)
	default:
		return standardValue(raw, field, path)
	}
}

// rewriteObject passes each member of a JSON object through rewrite. It reads
// tokens, because decoding into a map would hide a name that is given twice.
func rewriteObject(raw json.RawMessage, path string, rewrite func(name string, value json.RawMessage) (json.RawMessage, error)) (json.RawMessage, error) {
	decoder := json.NewDecoder(bytes.NewReader(raw))
	if first, err := decoder.Token(); err != nil || first != json.Delim('{') {
		return nil, fail(path, "expected a JSON object, not %s", clip(string(raw))).plainly("must be a group of named values")
	}
	members := make(map[string]json.RawMessage)
	for decoder.More() {
		token, err := decoder.Token()
		name, _ := token.(string)
		var value json.RawMessage
		if err != nil || decoder.Decode(&value) != nil {
			return nil, fail(path, "malformed JSON").plainly("is malformed")
		}
		if _, twice := members[name]; twice {
			return nil, fail(join(path, clip(name)), "is given twice")
		}
		if members[name], err = rewrite(name, value); err != nil {
			return nil, err
		}
	}
	return json.Marshal(members)
}

func validFields(message protoreflect.MessageDescriptor) string {
	var names []string
	for i := range message.Fields().Len() {
		names = append(names, message.Fields().Get(i).JSONName())
	}
	if len(names) == 0 {
		return "none is valid here"
	}
	return "valid here are " + strings.Join(names, ", ")
}

func join(path, name string) string {
	if path == "" {
		return name
	}
	return path + "." + name
}

// clip keeps what an error quotes of the input short, and on one line.
func clip(text string) string {
	return fmt.Sprintf("%.64s", strings.Map(func(r rune) rune { return max(r, ' ') }, text))
}
