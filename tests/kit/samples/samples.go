// Package samples makes random messages, for tests that compare two encoders.
package samples

import (
	"iter"
	"math"
	"math/rand/v2"
	"strings"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"

	_ "github.com/parlor-games/parlor/proto/parlor/v1" // it registers every message of the API
)

// Messages yields the same 100 messages of each of Parlor's types every time. A few have
// text that is not UTF-8.
func Messages() iter.Seq[proto.Message] {
	return func(yield func(proto.Message) bool) {
		protoregistry.GlobalTypes.RangeMessages(func(kind protoreflect.MessageType) bool {
			name := string(kind.Descriptor().FullName())
			if !strings.HasPrefix(name, "parlor.") {
				return true
			}
			random := rand.New(rand.NewPCG(7, uint64(len(name))))
			for range 100 {
				message := kind.New()
				fill(message, random, 5)
				if !yield(message.Interface()) {
					return false
				}
			}
			return true
		})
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
