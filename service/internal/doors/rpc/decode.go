package rpc

import (
	"context"

	"google.golang.org/grpc/codes"
	_ "google.golang.org/grpc/encoding/gzip" // requests may be compressed
	"google.golang.org/grpc/mem"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	"github.com/parlor-games/parlor/internal/lenient"
	"github.com/parlor-games/parlor/service/internal/base/refusal"
)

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
	return lenient.UnmarshalBinary(data, request, refusal.MaxValues(maxBytes(request)))
}
