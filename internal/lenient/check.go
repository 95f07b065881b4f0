package lenient

import (
	"fmt"
	"strings"

	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
)

// Check refuses what protobuf itself lets through: an enum number or a field number
// that the message does not define. Its error is an [*Error].
func Check(message proto.Message) error {
	if err := checkMessage(message.ProtoReflect()); err != nil {
		err.Field = strings.TrimPrefix(err.Field, ".")
		return err
	}
	return nil
}

// checkMessage builds its error's path as the recursion returns, so that a valid message,
// such as every move, allocates no strings.
func checkMessage(message protoreflect.Message) (err *Error) {
	if unknown := message.GetUnknown(); len(unknown) > 0 {
		number, _, _ := protowire.ConsumeTag(unknown)
		return fail("", "there is no field number %d; %s", number, validFields(message.Descriptor())).plainly("has a setting that the server does not know")
	}
	message.Range(func(field protoreflect.FieldDescriptor, value protoreflect.Value) bool {
		if err = checkField(field, value); err != nil {
			err.Field = "." + field.JSONName() + err.Field
		}
		return err == nil
	})
	return err
}

func checkField(field protoreflect.FieldDescriptor, value protoreflect.Value) *Error {
	switch {
	case field.IsMap():
		return checkMap(field.MapValue(), value.Map())
	case field.IsList():
		for i := range value.List().Len() {
			if err := checkValue(field, value.List().Get(i)); err != nil {
				err.Field = fmt.Sprintf("[%d]%s", i, err.Field)
				return err
			}
		}
		return nil
	default:
		return checkValue(field, value)
	}
}

func checkMap(field protoreflect.FieldDescriptor, entries protoreflect.Map) (err *Error) {
	entries.Range(func(key protoreflect.MapKey, value protoreflect.Value) bool {
		if err = checkValue(field, value); err != nil {
			err.Field = "." + clip(key.String()) + err.Field
		}
		return err == nil
	})
	return err
}

func checkValue(field protoreflect.FieldDescriptor, value protoreflect.Value) *Error {
	switch {
	case field.Kind() == protoreflect.MessageKind:
		return checkMessage(value.Message())
	case field.Kind() == protoreflect.EnumKind && field.Enum().Values().ByNumber(value.Enum()) == nil:
		return notOfEnum("", field.Enum(), fmt.Sprint(value.Enum()))
	}
	return nil
}
