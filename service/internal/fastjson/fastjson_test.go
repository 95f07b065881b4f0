package fastjson

import (
	"bytes"
	"encoding/json"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"

	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

func TestEveryMessageIsWrittenAsProtojsonWritesIt(t *testing.T) {
	_ = new(parlorv1.Session) // its package registers every message
	types, written := 0, 0
	protoregistry.GlobalTypes.RangeMessages(func(kind protoreflect.MessageType) bool {
		if !strings.HasPrefix(string(kind.Descriptor().FullName()), "parlor.") {
			return true
		}
		types++
		random := rand.New(rand.NewPCG(7, uint64(len(kind.Descriptor().FullName()))))
		for range 100 {
			message := kind.New()
			fill(message, random, 5)
			spaced, wantErr := protojson.MarshalOptions{EmitDefaultValues: true}.Marshal(message.Interface())
			want := bytes.NewBufferString("data: ")
			_ = json.Compact(want, spaced) // it fails only where wantErr says so
			got, err := Append([]byte("data: "), message.Interface())
			if (err == nil) != (wantErr == nil) || err == nil && !bytes.Equal(got, want.Bytes()) {
				t.Fatalf("%s:\n got %s, %v\nwant %s, %v", kind.Descriptor().FullName(), got, err, want, wantErr)
			}
			if err == nil {
				written++
			}
		}
		return true
	})
	if types < 150 || written < 80*types {
		t.Errorf("only %d messages of %d types were compared", written, types)
	}
}

func fill(message protoreflect.Message, random *rand.Rand, depth int) {
	fields := message.Descriptor().Fields()
	for _, i := range random.Perm(fields.Len()) {
		switch field := fields.Get(i); {
		case depth == 0 || random.IntN(4) == 0:
		case field.IsMap():
			for entries := message.Mutable(field).Map(); random.IntN(3) > 0; {
				entries.Set(draw(field.MapKey(), protoreflect.Value{}, random, 0).MapKey(), draw(field.MapValue(), entries.NewValue(), random, depth))
			}
		case field.IsList():
			for list := message.Mutable(field).List(); random.IntN(2) > 0; {
				list.Append(draw(field, list.NewElement(), random, depth))
			}
		default:
			message.Set(field, draw(field, message.NewField(field), random, depth))
		}
	}
}

func draw(field protoreflect.FieldDescriptor, empty protoreflect.Value, random *rand.Rand, depth int) protoreflect.Value {
	switch field.Kind() {
	case protoreflect.MessageKind:
		fill(empty.Message(), random, depth-1)
		return empty
	case protoreflect.EnumKind:
		return protoreflect.ValueOfEnum(protoreflect.EnumNumber(random.IntN(field.Enum().Values().Len() + 1)))
	case protoreflect.StringKind:
		if random.IntN(300) == 0 {
			return protoreflect.ValueOf("\xff")
		}
		return protoreflect.ValueOf(pick(random, "", "plain", "{", "[", `"\`, "<&>\x7f", "\n\t\x00", "é\u2028😀"))
	case protoreflect.BoolKind:
		return protoreflect.ValueOf(random.IntN(2) == 0)
	case protoreflect.Int32Kind:
		if field.Name() == "nanos" {
			return protoreflect.ValueOf(pick[int32](random, 0, 1, 1000, 5_000_000, 100_000_000, 123_456_000, 999_999_999))
		}
		return protoreflect.ValueOf(pick[int32](random, 0, 7, -1, math.MaxInt32, math.MinInt32))
	case protoreflect.Int64Kind:
		return protoreflect.ValueOf(pick[int64](random, 0, 60, 1_800_000_000))
	case protoreflect.DoubleKind:
		return protoreflect.ValueOf(pick(random, 0, -0.5, 1e-9, 1e21))
	default:
		return empty
	}
}

func pick[T any](random *rand.Rand, items ...T) T { return items[random.IntN(len(items))] }
