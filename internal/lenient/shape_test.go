package lenient

import (
	"encoding/json"
	"errors"
	"math"
	"strings"
	"testing"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	pb "github.com/parlor-games/parlor/proto/parlor/v1"
)

const fewValues = 200

// playMessages are what a WebSocket may be sent, on both sides of each limit.
func playMessages() []string {
	custom := func(value string) string {
		return `{"act": {"action": {"custom": {"game": "g", "value": {"data": ` + value + `}}}}}`
	}
	nested := func(depth int) string { return custom(strings.Repeat("[", depth) + strings.Repeat("]", depth)) }
	objects := func(depth int) string {
		return custom(strings.Repeat(`{"a":`, depth) + "1" + strings.Repeat("}", depth))
	}
	return []string{
		`{"start": {"id": "a", "board": true}, "token": "t\"[{,\\"}`,
		`{"act": {"text": "é", "ifVersion": 3, "requestId": "r"}}`,
		`{"act": {"action": {"connectFour": {"column": 4}}}}`,
		custom(`[1.5, null, true, {"a": "b"}]`), custom("[" + strings.Repeat("0,", fewValues) + "0]"),
		objects(maxDepth - 5), objects(maxDepth - 4), nested(maxDepth - 5), nested(maxDepth - 4),
	}
}

// measureJSON returns how deep valid JSON nests, and how many values it has inside the outermost.
func measureJSON(t *testing.T, data []byte) (depth, values int) {
	var root any
	decoder := json.NewDecoder(strings.NewReader(string(data)))
	decoder.UseNumber()
	if err := decoder.Decode(&root); err != nil {
		t.Fatalf("%s: %v", data, err)
	}
	var visit func(value any, level int)
	visit = func(value any, level int) {
		values++
		switch value := value.(type) {
		case []any:
			depth = max(depth, level)
			for _, item := range value {
				visit(item, level+1)
			}
		case map[string]any:
			depth = max(depth, level)
			for _, member := range value {
				visit(member, level+1)
			}
		}
	}
	visit(root, 1)
	return depth, values - 1
}

func isTooLarge(t *testing.T, err error) bool {
	bad, ok := errors.AsType[*Error](err)
	if err != nil && (!ok || strings.ToValidUTF8(bad.Error(), "") != bad.Error()) {
		t.Fatalf("the error %#v cannot be sent", err)
	}
	return ok && bad.TooLarge
}

// FuzzPlayJSON demands that standard JSON is read as protojson reads it, unless it is beyond a limit.
func FuzzPlayJSON(f *testing.F) {
	for _, text := range playMessages() {
		f.Add([]byte(text))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		got, want := new(pb.PlayRequest), new(pb.PlayRequest)
		err := UnmarshalAtMost(data, got, fewValues)
		tooLarge := isTooLarge(t, err)
		if !json.Valid(data) || protojson.Unmarshal(data, want) != nil || Check(want) != nil {
			return
		}
		// An empty list or object counts as a value more, so the count may be up to twice too high.
		switch depth, values := measureJSON(t, data); {
		case depth > maxDepth || values > fewValues:
			if !tooLarge {
				t.Fatalf("%s is %d deep with %d values, but gives %v", data, depth, values, err)
			}
		case tooLarge && 2*values >= fewValues:
		case err != nil || !proto.Equal(got, want):
			t.Fatalf("%s reads as {%v}, %v; want {%v}", data, got, err, want)
		}
	})
}

// countMessages returns how many messages are inside a message, and drops their unknown fields.
func countMessages(message protoreflect.Message) (count int) {
	message.SetUnknown(nil)
	message.Range(func(field protoreflect.FieldDescriptor, value protoreflect.Value) bool {
		add := func(_ protoreflect.MapKey, value protoreflect.Value) bool {
			if inner, ok := value.Interface().(protoreflect.Message); ok {
				count += 1 + countMessages(inner)
			}
			return true
		}
		switch {
		case field.IsMap():
			value.Map().Range(add)
		case field.IsList():
			for i := range value.List().Len() {
				add(protoreflect.MapKey{}, value.List().Get(i))
			}
		default:
			add(protoreflect.MapKey{}, value)
		}
		return true
	})
	return count
}

// FuzzPlayBinary demands that protobuf is read as the standard decoder reads it, and that a
// message may nest as deep as its JSON may.
func FuzzPlayBinary(f *testing.F) {
	for _, text := range playMessages() {
		request := new(pb.PlayRequest)
		err := protojson.Unmarshal([]byte(text), request)
		data, encodeErr := proto.Marshal(request)
		if err := errors.Join(err, encodeErr); err != nil {
			f.Fatal(err)
		}
		f.Add(data)
	}
	f.Add(protowire.AppendGroup(protowire.AppendTag(nil, 9, protowire.StartGroupType), 9, nil))
	f.Fuzz(func(t *testing.T, data []byte) {
		got, want := new(pb.PlayRequest), new(pb.PlayRequest)
		err, wantErr := UnmarshalBinary(data, got, fewValues), proto.Unmarshal(data, want)
		if isTooLarge(t, err); err == nil && (wantErr != nil || !proto.Equal(got, want) || countMessages(got.ProtoReflect()) > fewValues) {
			t.Fatalf("%x reads as {%v}; want {%v}, %v, within the limit", data, got, want, wantErr)
		}
		countMessages(want.ProtoReflect())
		text, textErr := protojson.Marshal(want)
		if wantErr != nil || textErr != nil {
			return
		}
		usual, _ := proto.Marshal(want) // it was just decoded
		usualErr := UnmarshalBinary(usual, got, math.MaxInt)
		if depth, _ := measureJSON(t, text); depth > maxDepth && (err == nil || !isTooLarge(t, usualErr)) || depth <= maxDepth && usualErr != nil {
			t.Fatalf("%s is %d deep, and gives %v and %v", text, depth, err, usualErr)
		}
	})
}
