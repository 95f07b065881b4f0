package lenient

import (
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
)

var errMalformed = &Error{Problem: "the request is not valid protobuf of this method's type, with its text in UTF-8"}

// UnmarshalBinary reads protobuf's own encoding, within the limits that [UnmarshalAtMost] sets
// for JSON. It does not [Check] the message. Its error is an [*Error].
func UnmarshalBinary(data []byte, message proto.Message, maxValues int) error {
	if err := (&shape{maxValues: maxValues}).addBinary(data, message.ProtoReflect().Descriptor(), 1); err != nil {
		return err
	}
	// Unlike the generated decoder, the standard one checks that text is UTF-8.
	if proto.Unmarshal(data, message) != nil {
		return errMalformed
	}
	return nil
}

// addBinary counts the messages and texts in an encoded message. Numbers cost too little to count.
func (s *shape) addBinary(data []byte, message protoreflect.MessageDescriptor, depth int) error {
	for len(data) > 0 {
		number, kind, tagSize := protowire.ConsumeTag(data)
		// No message of ours has a group, and groups can nest without being counted here.
		if tagSize < 0 || kind == protowire.StartGroupType {
			return errMalformed
		}
		data = data[tagSize:]
		size := protowire.ConsumeFieldValue(number, kind, data)
		if size < 0 {
			return errMalformed
		}
		if kind == protowire.BytesType {
			value, _ := protowire.ConsumeBytes(data)
			if err := s.addField(value, message.Fields().ByNumber(number), depth); err != nil {
				return err
			}
		}
		data = data[size:]
	}
	return nil
}

func (s *shape) addField(value []byte, field protoreflect.FieldDescriptor, depth int) error {
	if field == nil || field.Message() == nil {
		return s.add(depth)
	}
	// Levels are counted as JSON shows them, and it shows neither of these.
	if !field.IsMap() && field.Message().FullName() != "google.protobuf.Value" {
		depth++
	}
	if err := s.add(depth); err != nil {
		return err
	}
	return s.addBinary(value, field.Message(), depth)
}
