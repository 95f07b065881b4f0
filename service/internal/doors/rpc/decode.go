package rpc

import (
	"context"

	"google.golang.org/grpc/codes"
	_ "google.golang.org/grpc/encoding/gzip" // requests may be compressed
	"google.golang.org/grpc/mem"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/parlor-games/parlor/internal/lenient"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service/internal/base/refusal"
)

var errMalformed = refusal.New(parlorv1.Error_INVALID_REQUEST, "the request is not valid protobuf of this method's type, with its text in UTF-8")

// rawRequest is a gRPC message that has not been decoded. The codec leaves decoding to us,
// because gRPC would report any error of the codec's as INTERNAL.
type rawRequest struct{ data mem.BufferSlice }

// receiveRaw returns the message that recv gets from gRPC. Call done when it has been handled.
//
// With gzip, a megabyte is sent in a kilobyte, so the caller pays for what a message has beyond
// the usual limit. It pays last, so that a large batch leaves the caller's share to its actions.
func (a *API) receiveRaw(ctx context.Context, recv func(any) error) (raw rawRequest, done func(), err error) {
	err = recv(&raw)
	size := raw.data.Len()
	if status.Code(err) == codes.ResourceExhausted {
		size = maxMessageBytes
	}
	return raw, func() {
		raw.data.Free()
		a.limits.Charge(callerOf(ctx).Client, size-refusal.MaxRequestBytes)
	}, err
}

// decode fills in request, unless that would cost more than a request may. Its error is a refusal.
func (a *API) decode(ctx context.Context, raw rawRequest, request proto.Message) error {
	limit := maxBytes(request)
	switch size := raw.data.Len(); {
	case size > limit:
		return refusal.TooLarge(limit)
	case size > refusal.MaxRequestBytes:
		// Calls that arrived together have all passed checkHeaders before the first of them has paid.
		if err := a.limits.Spend(callerOf(ctx).Client, 1); err != nil {
			return err
		}
	}
	buffer := raw.data.MaterializeToBuffer(mem.DefaultBufferPool())
	defer buffer.Free()
	return translate(ctx, unmarshal(buffer.ReadOnlyData(), request))
}

// unmarshal decodes protobuf that is within the limits of values and of nesting.
func unmarshal(data []byte, request proto.Message) error {
	shape := lenient.Shape{MaxValues: refusal.MaxValues(maxBytes(request))}
	if err := measure(&shape, data, request.ProtoReflect().Descriptor(), 1); err != nil {
		return err
	}
	// Unlike the generated decoder, the standard one checks that text is UTF-8.
	if proto.Unmarshal(data, request) != nil {
		return errMalformed
	}
	return nil
}

// measure adds to shape the messages and texts in an encoded message. Numbers cost too little to count.
func measure(shape *lenient.Shape, data []byte, message protoreflect.MessageDescriptor, depth int) error {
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
			if err := measureField(shape, value, message.Fields().ByNumber(number), depth); err != nil {
				return err
			}
		}
		data = data[size:]
	}
	return nil
}

func measureField(shape *lenient.Shape, value []byte, field protoreflect.FieldDescriptor, depth int) error {
	if field == nil || field.Message() == nil {
		return shape.Add(depth)
	}
	// Levels are counted as JSON shows them, and it shows neither of these.
	if !field.IsMap() && field.Message().FullName() != "google.protobuf.Value" {
		depth++
	}
	if err := shape.Add(depth); err != nil {
		return err
	}
	return measure(shape, value, field.Message(), depth)
}
