// Package refusal is the one kind of error that callers of the API see, and its
// translation into a gRPC status.
package refusal

import (
	"fmt"
	"maps"
	"strconv"
	"time"

	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/protoadapt"
	"google.golang.org/protobuf/types/known/durationpb"

	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

const domain = "parlor"

// Error tells a caller why a call failed. Its fields are those of [parlorv1.Error], except
// Problem, which is sent in the metadata together with the field.
type Error struct {
	Reason     string
	Message    string
	Field      string
	Problem    string
	Metadata   map[string]string
	RetryDelay time.Duration
}

// New returns an error with one of the reasons that all games share.
func New(reason parlorv1.Error_Reason, format string, args ...any) *Error {
	return &Error{Reason: reason.String(), Message: fmt.Sprintf(format, args...)}
}

// Invalid refuses a request because of the field with the given JSON path, which
// also starts the message. The format gives the problem. Start it with a verb, as in "must be
// from 1 to %d", since clients show it after their own label for the field.
func Invalid(field, format string, args ...any) *Error {
	problem := fmt.Sprintf(format, args...)
	return New(parlorv1.Error_INVALID_REQUEST, "%s: %s", field, problem).Of(field, problem)
}

// Of returns a copy of the error that blames a field, with a problem as in [Invalid].
func (e *Error) Of(field, problem string) *Error {
	blamed := *e
	blamed.Field, blamed.Problem = field, problem
	return &blamed
}

// With returns a copy of the error that has one more number in its metadata.
func (e *Error) With(key string, value int32) *Error {
	extended := *e
	extended.Metadata = map[string]string{key: strconv.Itoa(int(value))}
	maps.Copy(extended.Metadata, e.Metadata)
	return &extended
}

// NeedsKey refuses a field that only the operator may set.
func NeedsKey(field string) *Error {
	return New(parlorv1.Error_API_KEY_INVALID,
		`%s needs the server's API key, as "x-api-key" and without a token or "x-parlor-player"; a server has one if it is started with --api-key`, field).
		Of(field, "needs the server's API key")
}

// Later refuses a request that is worth repeating after delay.
func Later(reason parlorv1.Error_Reason, delay time.Duration, format string, args ...any) *Error {
	e := New(reason, format, args...)
	e.RetryDelay = delay
	return e
}

func (e *Error) Error() string { return e.Message }

// Code returns the gRPC code that goes with the reason.
func (e *Error) Code() codes.Code {
	switch parlorv1.Error_Reason(parlorv1.Error_Reason_value[e.Reason]) {
	case parlorv1.Error_INVALID_REQUEST, parlorv1.Error_INVALID_CONFIG, parlorv1.Error_INVALID_ACTION,
		parlorv1.Error_REQUEST_ID_REUSED, parlorv1.Error_TOO_LARGE:
		return codes.InvalidArgument
	case parlorv1.Error_VERSION_MISMATCH:
		return codes.Aborted
	case parlorv1.Error_OUT_OF_RANGE:
		return codes.OutOfRange
	case parlorv1.Error_TOKEN_MISSING, parlorv1.Error_TOKEN_INVALID, parlorv1.Error_API_KEY_INVALID:
		return codes.Unauthenticated
	case parlorv1.Error_SESSION_NOT_FOUND, parlorv1.Error_ROUTE_NOT_FOUND:
		return codes.NotFound
	case parlorv1.Error_METHOD_NOT_ALLOWED:
		return codes.Unimplemented
	case parlorv1.Error_RATE_LIMITED, parlorv1.Error_BUSY:
		return codes.ResourceExhausted
	case parlorv1.Error_STORE_UNAVAILABLE, parlorv1.Error_SHUTTING_DOWN:
		return codes.Unavailable
	case parlorv1.Error_INTERNAL:
		return codes.Internal
	default: // the state of the session, and each game's own reasons
		return codes.FailedPrecondition
	}
}

func (e *Error) metadata() map[string]string {
	if e.Field == "" || e.Problem == "" {
		return e.Metadata
	}
	all := map[string]string{"field": e.Field, "problem": e.Problem}
	maps.Copy(all, e.Metadata)
	return all
}

// GRPCStatus is how gRPC, and the gateway, send the error.
func (e *Error) GRPCStatus() *status.Status {
	details := []protoadapt.MessageV1{&errdetails.ErrorInfo{Domain: domain, Reason: e.Reason, Metadata: e.metadata()}}
	if e.Field != "" {
		violation := &errdetails.BadRequest_FieldViolation{Field: e.Field, Description: e.Message, Reason: e.Reason}
		details = append(details, &errdetails.BadRequest{FieldViolations: []*errdetails.BadRequest_FieldViolation{violation}})
	}
	if e.RetryDelay > 0 {
		details = append(details, &errdetails.RetryInfo{RetryDelay: durationpb.New(e.RetryDelay)})
	}
	plain := status.New(e.Code(), e.Message)
	detailed, err := plain.WithDetails(details...)
	if err != nil {
		return plain
	}
	return detailed
}

// Proto is how a Play stream sends the error.
func (e *Error) Proto() *parlorv1.Error {
	message := &parlorv1.Error{Code: int32(e.Code()), Message: e.Message, Reason: e.Reason, Field: e.Field, Metadata: e.metadata()}
	if e.RetryDelay > 0 {
		message.RetryDelay = durationpb.New(e.RetryDelay)
	}
	return message
}

// MaxRequestBytes is the most that a request may take, as protobuf or as JSON.
const MaxRequestBytes = 64 << 10

// MaxValues is how many values a request of at most maxBytes may have.
func MaxValues(maxBytes int) int { return maxBytes / 16 }

// TooLarge refuses a request of more than limit bytes.
func TooLarge(limit int) *Error {
	return New(parlorv1.Error_TOO_LARGE, "the request is over the limit of %d KiB", limit>>10)
}
