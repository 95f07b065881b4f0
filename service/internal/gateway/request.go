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

	"github.com/grpc-ecosystem/grpc-gateway/v2/runtime"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/peer"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/parlor-games/parlor/internal/lenient"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service/internal/refusal"
)

// request is an HTTP request that matched a route.
type request struct {
	*http.Request
	route *route
	// values are those of the route's variables.
	values []string
}

func (r request) contextWithPeer() context.Context {
	from, _ := netip.ParseAddrPort(r.RemoteAddr)
	return peer.NewContext(r.Context(), &peer.Peer{Addr: net.TCPAddrFromAddrPort(from)})
}

func (r request) headers() metadata.MD {
	return metadata.MD{
		"authorization":   r.Header["Authorization"],
		"x-api-key":       r.Header["X-Api-Key"],
		"x-forwarded-for": r.Header["X-Forwarded-For"],
		"x-parlor-player": r.Header["X-Parlor-Player"],
	}
}

// read fills message from the body or the query, whichever the route takes, and from the path.
func (r request) read(message proto.Message, maxBytes int, pay func(bytes int) error) error {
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
	case r.route.hasBody && len(query) > 0:
		return refusal.Invalid(clip(slices.Min(slices.Collect(maps.Keys(query)))), "a %s takes no query parameters; put its fields in the JSON body", r.Method)
	case !r.route.hasBody && len(body) > 0:
		return refusal.New(parlorv1.Error_INVALID_REQUEST, "a %s takes no body; put its fields in the query", r.Method)
	case !r.route.hasBody:
		if body, err = r.route.queryAsJSON(query, message.ProtoReflect().Descriptor()); err != nil {
			return err
		}
	}
	if err := lenient.UnmarshalAtMost(body, message, refusal.MaxValues(maxBytes)); err != nil {
		return err
	}
	for i, name := range r.route.variables {
		if err := setVariable(message.ProtoReflect(), name, r.values[i]); err != nil {
			return err
		}
	}
	return nil
}

// setVariable sets the field that a variable of the path names. The body or the query
// may have given it already, but not with another value.
func setVariable(message protoreflect.Message, name, value string) error {
	fields := findFields(message.Descriptor(), name)
	for _, outer := range fields[:len(fields)-1] {
		message = message.Mutable(outer).Message()
	}
	field := fields[len(fields)-1]
	given, earlier := message.Has(field), message.Get(field)
	if err := runtime.PopulateFieldFromPath(message.Interface(), string(field.Name()), value); err != nil {
		return refusal.Invalid(name, "%q in the path is not a valid %s", clip(value), field.Kind())
	}
	if given && !earlier.Equal(message.Get(field)) {
		what := "value"
		if name == "id" {
			what = "session"
		}
		return refusal.Invalid(name, "differs from the %s in the path; leave it out", what)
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
