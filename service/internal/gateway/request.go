package gateway

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"github.com/grpc-ecosystem/grpc-gateway/v2/runtime"
	"google.golang.org/grpc"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/peer"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/parlor-games/parlor/internal/lenient"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service/internal/refusal"
)

// request is an HTTP request as the client sent it, and the session in its path.
type request struct {
	*http.Request
	id string
}

type requestKey struct{}

// setRequestAside shows the generated handlers a bare request, and keeps the real
// one for when its call has been admitted. They would drop what they do not know,
// and flatten an error's details into text.
func setRequestAside(next runtime.HandlerFunc) runtime.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request, path map[string]string) {
		keepPrivate(w)
		bare := &http.Request{Method: r.Method, URL: &url.URL{Path: r.URL.Path}, Body: http.NoBody}
		next(w, bare.WithContext(context.WithValue(r.Context(), requestKey{}, request{r, path["id"]})), path)
	}
}

// localConn lets the generated clients call the API.
type localConn struct{ api API }

func (c localConn) Invoke(ctx context.Context, method string, _, reply any, _ ...grpc.CallOption) error {
	r := ctx.Value(requestKey{}).(request)
	response, err := c.api.Call(r.withPeer(ctx), method, r.headers(), func(message proto.Message) error { return r.read(message) })
	if err == nil {
		share(reply.(proto.Message).ProtoReflect(), response.ProtoReflect())
	}
	return err
}

func (localConn) NewStream(context.Context, *grpc.StreamDesc, string, ...grpc.CallOption) (grpc.ClientStream, error) {
	return nil, errors.New("a stream needs a handler of its own")
}

func (r request) withPeer(ctx context.Context) context.Context {
	from, _ := netip.ParseAddrPort(r.RemoteAddr)
	return peer.NewContext(ctx, &peer.Peer{Addr: net.TCPAddrFromAddrPort(from)})
}

// keepPrivate is for answers that hold tokens and secrets, and differ by the caller.
func keepPrivate(w http.ResponseWriter) {
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("X-Content-Type-Options", "nosniff")
}

func (r request) headers() metadata.MD {
	return metadata.MD{
		"authorization":   r.Header["Authorization"],
		"x-api-key":       r.Header["X-Api-Key"],
		"x-forwarded-for": r.Header["X-Forwarded-For"],
	}
}

// read fills message from the body of a POST or the query of anything else, and
// from the path. Of the query it leaves alone the parameters named in others.
func (r request) read(message proto.Message, others ...string) error {
	body, err := io.ReadAll(io.LimitReader(r.Body, refusal.MaxRequestBytes+1))
	if err != nil {
		return refusal.New(parlorv1.Error_INVALID_REQUEST, "the body was cut off, or came too slowly")
	}
	if len(body) > refusal.MaxRequestBytes {
		return refusal.TooLarge()
	}
	query, err := url.ParseQuery(r.URL.RawQuery)
	if err != nil {
		return refusal.New(parlorv1.Error_INVALID_REQUEST, "the query is malformed: %v", err)
	}

	switch {
	case r.Method == http.MethodPost && len(query) > 0:
		return refusal.Invalid(clip(slices.Min(slices.Collect(maps.Keys(query)))), "a POST takes no query parameters; put its fields in the JSON body")
	case r.Method != http.MethodPost && len(body) > 0:
		return refusal.New(parlorv1.Error_INVALID_REQUEST, "a %s takes no body; put its fields in the query", r.Method)
	case r.Method != http.MethodPost:
		if body, err = queryAsJSON(query, message.ProtoReflect().Descriptor().Fields(), others); err != nil {
			return err
		}
	}
	if err := lenient.Unmarshal(body, message); err != nil {
		return err
	}
	return r.setID(message.ProtoReflect())
}

func queryAsJSON(query url.Values, fields protoreflect.FieldDescriptors, others []string) ([]byte, error) {
	members := make(map[string]string)
	for name, values := range query {
		switch {
		case len(values) > 1:
			return nil, refusal.Invalid(clip(name), "is given twice")
		case fields.ByJSONName(name) != nil || fields.ByTextName(name) != nil:
			members[name] = values[0]
		case !slices.Contains(others, name):
			return nil, refusal.Invalid(clip(name), "there is no such query parameter; %s", validParameters(fields, others))
		}
	}
	return json.Marshal(members)
}

func validParameters(fields protoreflect.FieldDescriptors, others []string) string {
	var names []string
	for i := range fields.Len() {
		if name := fields.Get(i).JSONName(); name != "id" {
			names = append(names, name)
		}
	}
	if names = append(names, others...); len(names) == 0 {
		return "this route takes none"
	}
	return "valid here are " + strings.Join(names, ", ")
}

func (r request) setID(message protoreflect.Message) error {
	field := message.Descriptor().Fields().ByName("id")
	if field == nil {
		return nil
	}
	if message.Has(field) && message.Get(field).String() != r.id {
		return refusal.Invalid("id", "differs from the session in the path; leave it out")
	}
	message.Set(field, protoreflect.ValueOfString(r.id))
	return nil
}

// clip makes a client's text fit to quote: short, and valid UTF-8.
func clip(text string) string {
	return strings.ToValidUTF8(text[:min(len(text), 64)], "?")
}
