package fastjson

import (
	"reflect"
	"strconv"
	"strings"
	"sync"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
)

// plan says how to write one generated struct.
type plan struct {
	// fields are in the order of the .proto file; a oneof is one of them.
	fields []*field
	// members are those of the oneofs, by the type that wraps each.
	members map[reflect.Type]*field
}

type field struct {
	index     int    // in the struct
	label     string // the JSON name, with its quotes and colon
	isMessage bool
	enum      map[int64]string // the quoted names of its values
}

// plans has a *plan for each type that has been written.
var plans sync.Map

// planOf returns nil for a message that is left to protojson.
func planOf(pointer reflect.Value) *plan {
	known, ok := plans.Load(pointer.Type())
	if !ok {
		known, _ = plans.LoadOrStore(pointer.Type(), newPlan(pointer.Interface().(proto.Message)))
	}
	return known.(*plan)
}

func newPlan(message proto.Message) *plan {
	descriptor, structType := message.ProtoReflect().Descriptor(), reflect.TypeOf(message).Elem()
	if !strings.HasPrefix(string(descriptor.FullName()), "parlor.") {
		return nil // well-known types have forms of their own
	}
	p := &plan{members: make(map[reflect.Type]*field)}
	for i := range descriptor.Fields().Len() {
		described := descriptor.Fields().Get(i)
		if !isSupported(described) {
			return nil
		}
		f, oneof := newField(described), described.ContainingOneof()
		if oneof == nil || oneof.IsSynthetic() {
			f.index = findField(structType, "protobuf", ",name="+string(described.Name())+",")
			p.fields = append(p.fields, f)
			continue
		}

		f.index = findField(structType, "protobuf_oneof", ","+string(oneof.Name())+",")
		if described == oneof.Fields().Get(0) {
			p.fields = append(p.fields, f)
		}
		// Setting the member shows which type wraps it.
		sample := message.ProtoReflect().New()
		sample.Set(described, sample.NewField(described))
		p.members[reflect.ValueOf(sample.Interface()).Elem().Field(f.index).Elem().Type()] = f
	}
	return p
}

func isSupported(described protoreflect.FieldDescriptor) bool {
	if described.IsMap() {
		return described.MapKey().Kind() == protoreflect.StringKind && described.MapValue().Kind() == protoreflect.StringKind
	}
	switch described.Kind() {
	case protoreflect.BoolKind, protoreflect.Int32Kind, protoreflect.StringKind, protoreflect.EnumKind, protoreflect.MessageKind:
		return true
	}
	return false
}

func newField(described protoreflect.FieldDescriptor) *field {
	f := &field{label: strconv.Quote(described.JSONName()) + ":", isMessage: described.Kind() == protoreflect.MessageKind}
	if enum := described.Enum(); enum != nil {
		f.enum = make(map[int64]string)
		for i := range enum.Values().Len() {
			f.enum[int64(enum.Values().Get(i).Number())] = strconv.Quote(string(enum.Values().Get(i).Name()))
		}
	}
	return f
}

// findField returns the index of the struct field whose tag has the given item.
func findField(structType reflect.Type, key, item string) int {
	for i := range structType.NumField() {
		if strings.Contains(","+structType.Field(i).Tag.Get(key)+",", item) {
			return i
		}
	}
	panic("generated code has no field " + item)
}
