package gateway

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/grpc-ecosystem/grpc-gateway/v2/runtime"
	"google.golang.org/grpc/metadata"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/encoding/prototext"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protodesc"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"
	"google.golang.org/protobuf/types/descriptorpb"
	"google.golang.org/protobuf/types/dynamicpb"
)

// A service that the gateway has never heard of, with every kind of field and route.
const (
	echoProto = `name: "echo.proto" package: "echo" syntax: "proto3" dependency: "google/protobuf/struct.proto"
		message_type { name: "Note"
			field { name: "player_id" number: 1 type: TYPE_STRING }
			field { name: "round" number: 2 type: TYPE_INT32 }
			field { name: "label" number: 3 type: TYPE_STRING label: LABEL_REPEATED }
			field { name: "tags" number: 4 type_name: "TagsEntry" label: LABEL_REPEATED }
			field { name: "value" number: 5 type_name: ".google.protobuf.Struct" }
			field { name: "inner" number: 6 type_name: "Note" }
			field { name: "cursor" number: 7 type: TYPE_STRING }
			nested_type { name: "TagsEntry" options { map_entry: true }
				field { name: "key" number: 1 type: TYPE_STRING }
				field { name: "value" number: 2 type: TYPE_STRING } } }
		service { name: "Echo"
			method { name: "Say" input_type: "Note" output_type: "Note" }
			method { name: "Watch" input_type: "Note" output_type: "Note" server_streaming: true } }`
)

var note protoreflect.MessageDescriptor

func init() {
	file := new(descriptorpb.FileDescriptorProto)
	check(prototext.Unmarshal([]byte(echoProto), file))
	descriptor, err := protodesc.NewFile(file, protoregistry.GlobalFiles)
	check(err)
	check(protoregistry.GlobalFiles.RegisterFile(descriptor))
	note = descriptor.Messages().Get(0)
	resumptions["/echo.Echo/Watch"] = resumption{field: "cursor", id: func(frame proto.Message) string {
		return frame.ProtoReflect().Get(note.Fields().ByName("cursor")).String() + "+"
	}}
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

// echo answers with its request, in which x-parlor-player sets the player.
type echo struct{}

func (echo) Call(_ context.Context, _ string, headers metadata.MD, read func(proto.Message, int, func(int) error) error) (proto.Message, error) {
	message := dynamicpb.NewMessage(note)
	err := read(message, 1<<20, func(int) error { return nil })
	for _, player := range headers["x-parlor-player"] {
		message.Set(note.Fields().ByName("player_id"), protoreflect.ValueOfString(player))
	}
	return message, err
}

func (e echo) Stream(ctx context.Context, method string, headers metadata.MD, read func(proto.Message, int, func(int) error) error, send func(proto.Message) error) error {
	message, err := e.Call(ctx, method, headers, read)
	if err != nil {
		return err
	}
	return send(message)
}

// fetch sends "METHOD /path" and follows redirects.
func fetch(t *testing.T, handler http.Handler, route, body string, header http.Header) string {
	server := httptest.NewServer(handler)
	defer server.Close()
	method, path, _ := strings.Cut(route, " ")
	request, err := http.NewRequestWithContext(t.Context(), method, server.URL+path, strings.NewReader(body))
	check(err)
	request.Header = header
	response, err := server.Client().Do(request)
	check(err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	check(err)
	return string(text)
}

// echoGateway has handlers that do for the service what generated ones would.
func echoGateway() http.Handler {
	g := newGateway(Options{API: echo{}, WriteTimeout: time.Minute})
	for _, route := range []string{"GET /v1/notes", "GET /v1/notes:watch", "POST /v1/notes/{player_id}/{inner.round}:say"} {
		method, path, _ := strings.Cut(route, " ")
		check(g.routes.HandlePath(method, path, func(w http.ResponseWriter, r *http.Request, variables map[string]string) {
			ctx, request, reply := r.Context(), dynamicpb.NewMessage(note), dynamicpb.NewMessage(note)
			in, out := runtime.MarshalerForRequest(g.routes, r)
			if method == http.MethodPost {
				check(in.NewDecoder(r.Body).Decode(request))
			}
			for name, value := range variables {
				if err := runtime.PopulateFieldFromPath(request, name, value); err != nil {
					runtime.HTTPError(ctx, g.routes, out, w, r, err)
					return
				}
			}
			if strings.HasSuffix(path, ":watch") {
				stream, err := conn{g.API}.NewStream(ctx, nil, "/echo.Echo/Watch")
				check(err)
				check(stream.SendMsg(request))
			} else if err := (conn{g.API}).Invoke(ctx, "/echo.Echo/Say", request, reply); err != nil {
				runtime.HTTPError(ctx, g.routes, out, w, r, err)
			} else {
				runtime.ForwardResponseMessage(ctx, g.routes, out, w, r, reply)
			}
		}))
	}
	return http.HandlerFunc(g.serveAPI)
}

func TestNewRouteNeedsNoCode(t *testing.T) {
	const say = "POST /v1/notes/ann/3:say"
	long := strings.Repeat("x", 1<<19)
	for _, c := range []struct{ route, body, want string }{
		{"GET /v1/notes?label=a:1&label=b:2&player_id=ann", "", `{"label": ["a:1", "b:2"], "playerId": "ann"}`},
		{"GET /v1/notes?label=a&tags[k.1]=v&inner.round=2&inner.cursor=c", "", `{"label": ["a"], "tags": {"k.1": "v"}, "inner": {"round": 2, "cursor": "c"}}`},
		{say, `{"playerId": "ann", "inner": {"cursor": "c"}}`, `{"playerId": "ann", "inner": {"round": 3, "cursor": "c"}}`},
		{say, `{"tags": {"k": 1}, "value": {"a": [1, null, {"b": "2"}]}}`, `{"playerId": "ann", "inner": {"round": 3}, "tags": {"k": "1"}, "value": {"a": [1, null, {"b": "2"}]}}`},
		{say, `{"cursor": "` + long + `"}`, `{"playerId": "ann", "inner": {"round": 3}, "cursor": "` + long + `"}`},
	} {
		text, got, want := fetch(t, echoGateway(), c.route, c.body, nil), dynamicpb.NewMessage(note), dynamicpb.NewMessage(note)
		check(protojson.Unmarshal([]byte(c.want), want))
		if protojson.Unmarshal([]byte(text), got) != nil || !proto.Equal(got, want) {
			t.Errorf("%s %.80s\n got %.200s\nwant %.200s", c.route, c.body, text, c.want)
		}
	}
	for _, c := range []struct{ route, body, says string }{
		{"GET /v1/notes?tags=v", "", "label, tags[KEY], value"},
		{"GET /v1/notes?inner=1&inner.round=2", "", "inner.round: is given twice"},
		{"GET /v1/notes?access_token=t", "", "no such query parameter"},
		{"POST /v1/notes/ann/x:say", "", "the path is malformed"},
		{say, `{"inner": {"round": 4}}`, "inner.round: differs from the value in the path"},
		{say, `{"value": [1]}`, "value: must be a JSON object"},
		{say, `{"value": {"a": ["\ud83d"]}}`, "half of a character"},
		{say, long + long + " ", "over the limit of 1024 KiB"},
	} {
		if got := fetch(t, echoGateway(), c.route, c.body, nil); !strings.Contains(got, c.says) {
			t.Errorf("%s %.80s: got %s, want an error that says %q", c.route, c.body, got, c.says)
		}
	}
}

func TestNewStreamResumesByItsEntry(t *testing.T) {
	header := http.Header{"Accept": {eventsType}, "Last-Event-Id": {"later"}, "X-Parlor-Player": {"ann"}}
	got := fetch(t, echoGateway(), "GET /v1/notes:watch?cursor=earlier&access_token=t", "", header)
	if !strings.HasPrefix(got, "retry: 1000\nid: later+\ndata: {") || !strings.Contains(got, `"ann"`) {
		t.Errorf("got %q", got)
	}
}

func TestEverythingIsServedUnderTheBasePath(t *testing.T) {
	page := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { _, _ = io.WriteString(w, "the page at "+r.URL.Path+".") })
	for _, written := range []string{"/a/parlor", "a/parlor/"} {
		handler, err := New(Options{API: methodNamer{}, Web: page, BasePath: written})
		check(err)
		for route, says := range map[string]string{
			"GET /a/parlor/v1/games":     "/ListGames",
			"GET /a/parlor/v1/chess":     "no route /a/parlor/v1/chess; /a/parlor/openapi.json lists",
			"GET /a/parlor/openapi.json": `"url": "/a/parlor"`,
			"GET /a/parlor/sessions/x":   "the page at /sessions/x.",
			"GET /a/parlor":              "the page at /.",
			"GET /":                      "the page at /.",
			"GET /a/parlor/healthz":      "ok\n",
			"GET /healthz":               "ok\n",
			"GET /v1/games":              "paths start with /a/parlor/",
			"GET /a/parlor/v1":           "no route /a/parlor/v1",
		} {
			if got := fetch(t, handler, route, "", nil); !strings.Contains(got, says) {
				t.Errorf("%s under %q: got %.200s, want %q", route, written, got, says)
			}
		}
	}
	if _, err := New(Options{BasePath: "/{game}"}); err == nil {
		t.Error("a base path with a wildcard was taken")
	}
}

func TestOriginIsCleanedOrRefused(t *testing.T) {
	for written, want := range map[string]string{
		"HTTPS://B.Example:443/": "https://b.example", "http://[::1]:80": "http://[::1]", "http://b.example:8080": "http://b.example:8080", "*": "*",
		"b.example": "", "https://b.example/app": "", "https://b.example?x": "", "https://ann@b.example": "",
	} {
		if got, err := CleanOrigin(written); got != want || (err != nil) != (want == "") {
			t.Errorf("%q: got %q, %v; want %q", written, got, err, want)
		}
	}
}
