package goclient

import (
	"context"
	"math/rand/v2"
	"time"

	"github.com/google/uuid"
	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

// The wait between two attempts doubles from the first to the longest.
const (
	firstDelay   = 25 * time.Millisecond
	longestDelay = time.Second
)

// A RetryPolicy says whether to try again after err, given how long ago the first failure
// in a row was. It is asked only about transient errors: UNAVAILABLE, and
// RESOURCE_EXHAUSTED with a delay to wait. It must be safe for concurrent use.
type RetryPolicy func(err error, failing time.Duration) bool

// invoke makes one unary call, in as many attempts as it takes.
func (c *Client) invoke(ctx context.Context, method string, request, response any, conn *grpc.ClientConn, attempt grpc.UnaryInvoker, options ...grpc.CallOption) error {
	if message, ok := request.(proto.Message); ok {
		request = withRequestID(message)
	}
	retries := retrier{policy: c.policy}
	for {
		err := attempt(ctx, method, request, response, conn, options...)
		if err == nil {
			return nil
		}
		if err := retries.wait(ctx, err); err != nil {
			return err
		}
	}
}

// withRequestID gives a request, or each action of a batch, an id if it takes one and
// has none. It does so in a copy, since the caller may send the same message again as a new move.
func withRequestID(request proto.Message) proto.Message {
	if batch, ok := request.(*parlorv1.BatchActRequest); ok {
		identified := new(parlorv1.BatchActRequest)
		for _, action := range batch.GetRequests() {
			identified.Requests = append(identified.Requests, withRequestID(action).(*parlorv1.BatchAction))
		}
		return identified
	}
	message := request.ProtoReflect()
	field := message.Descriptor().Fields().ByName("request_id")
	if field == nil || !message.IsValid() || message.Has(field) {
		return request
	}
	request = proto.Clone(request)
	request.ProtoReflect().Set(field, protoreflect.ValueOfString(uuid.NewString()))
	return request
}

// retrier spaces out the attempts that follow failures in a row.
type retrier struct {
	policy RetryPolicy
	since  time.Time // of the first failure
	delay  time.Duration
}

// reset notes a success.
func (r *retrier) reset() { r.since, r.delay = time.Time{}, 0 }

// wait returns nil when it is time to try again after err, or else the error to
// give up with.
func (r *retrier) wait(ctx context.Context, err error) error {
	asked, passing := retryDelay(err)
	if r.since.IsZero() {
		r.since = time.Now()
	}
	if !passing || !r.policy(err, time.Since(r.since)) {
		return err
	}
	r.delay = min(max(2*r.delay, firstDelay), longestDelay)
	// The jitter keeps clients that failed together from coming back together.
	select {
	case <-time.After(asked + r.delay/2 + rand.N(r.delay/2)):
		return nil
	case <-ctx.Done():
		code := status.FromContextError(ctx.Err()).Code()
		return status.Errorf(code, "%v; the last attempt failed: %s", ctx.Err(), status.Convert(err).Message())
	}
}

// retryDelay returns how long the server asked the client to wait, and whether a later
// attempt could succeed at all.
func retryDelay(err error) (delay time.Duration, passing bool) {
	failure := status.Convert(err)
	if failure.Code() != codes.Unavailable && failure.Code() != codes.ResourceExhausted {
		return 0, false
	}
	for _, detail := range failure.Details() {
		if info, ok := detail.(*errdetails.RetryInfo); ok {
			return info.GetRetryDelay().AsDuration(), true
		}
	}
	// RESOURCE_EXHAUSTED without a delay is gRPC's word for a message too large.
	return 0, failure.Code() == codes.Unavailable
}
