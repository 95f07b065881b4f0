package gateway

import (
	"context"
	"maps"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/peer"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/parlor-games/parlor/internal/lenient"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service/internal/base/refusal"
)

// request is an HTTP request, and what its generated handler has found out about it.
type request struct {
	*http.Request
	// method is the full gRPC name of the method to call.
	method string
	// variables has the path's variables by name, and fromPath has them as fields of the RPC's request.
	variables map[string]string
	fromPath  proto.Message
	hasBody   bool
	streams   bool
	// probe asks only whether there is a route, and matched is the answer.
	probe, matched bool
}

type requestKey struct{}

func requestOf(ctx context.Context) *request { return ctx.Value(requestKey{}).(*request) }

func (r *request) contextWithPeer() context.Context {
	from, _ := netip.ParseAddrPort(r.RemoteAddr)
	return peer.NewContext(r.Context(), &peer.Peer{Addr: net.TCPAddrFromAddrPort(from)})
}

func (r *request) headers() metadata.MD {
	return metadata.MD{
		"authorization":   r.Header["Authorization"],
		"x-api-key":       r.Header["X-Api-Key"],
		"x-forwarded-for": r.Header["X-Forwarded-For"],
		"x-parlor-player": r.Header["X-Parlor-Player"],
	}
}

// read fills message from the body or the query, whichever the route takes, and from the path.
func (r *request) read(message proto.Message, maxBytes int, pay func(bytes int) error) error {
	body, err := readBody(r.Request, maxBytes)
	if err != nil {
		return err
	}
	if err := pay(len(body)); err != nil {
		return err
	}
	query, err := url.ParseQuery(r.URL.RawQuery)
	if err != nil {
		return refusal.New(parlorv1.Error_INVALID_REQUEST, "the query is malformed: %v", err)
	}

	switch {
	case r.hasBody && len(query) > 0:
		return refusal.Invalid(clip(slices.Min(slices.Collect(maps.Keys(query)))), "a %s takes no query parameters; put its fields in the JSON body", r.Method)
	case !r.hasBody && len(body) > 0:
		return refusal.New(parlorv1.Error_INVALID_REQUEST, "a %s takes no body; put its fields in the query", r.Method)
	case !r.hasBody:
		if body, err = r.queryAsJSON(query, message.ProtoReflect().Descriptor()); err != nil {
			return err
		}
	}
	if err := lenient.UnmarshalAtMost(body, message, refusal.MaxValues(maxBytes)); err != nil {
		return err
	}
	return mergePath(message.ProtoReflect(), r.fromPath.ProtoReflect(), "")
}

// mergePath sets the fields that the path gives. The body or the query may have given one
// already, but not with another value.
func mergePath(message, fromPath protoreflect.Message, prefix string) error {
	for field, value := range fromPath.Range {
		switch name := prefix + field.JSONName(); {
		case field.Message() != nil:
			if err := mergePath(message.Mutable(field).Message(), value.Message(), name+"."); err != nil {
				return err
			}
		case message.Has(field) && !message.Get(field).Equal(value):
			return refusal.Invalid(name, "differs from the value in the path; leave it out")
		default:
			message.Set(field, value)
		}
	}
	return nil
}

// findFields returns the fields along a name such as "config.memory.pairs", or nil
// if there is no such field.
func findFields(message protoreflect.MessageDescriptor, name string) (fields []protoreflect.FieldDescriptor) {
	for part := range strings.SplitSeq(name, ".") {
		if message == nil {
			return nil
		}
		field := message.Fields().ByJSONName(part)
		if field == nil {
			field = message.Fields().ByTextName(part)
		}
		if field == nil {
			return nil
		}
		fields, message = append(fields, field), field.Message()
	}
	return fields
}

// clip makes a client's text safe to quote: short, and valid UTF-8.
func clip(text string) string {
	return strings.ToValidUTF8(text[:min(len(text), 64)], "?")
}
