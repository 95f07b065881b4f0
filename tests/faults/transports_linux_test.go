package faults

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"google.golang.org/genproto/googleapis/rpc/errdetails"
	statuspb "google.golang.org/genproto/googleapis/rpc/status"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/tests/kit/parlortest"
)

// The ways to reach a server.
const (
	overGRPC  = "gRPC"
	overPlay  = "Play"
	overBatch = "BatchAct"
	overREST  = "REST"
	overLines = "JSON lines"
	overSSE   = "SSE"

	overSocket     = "WebSocket"
	overJSONSocket = "WebSocket with JSON"
)

// endpoint reaches one server. Its calls make one attempt each.
type endpoint struct {
	grpc, rest parlorv1.SessionServiceClient
	players    parlorv1.PlayerServiceClient
	analysis   parlorv1.AnalysisServiceClient
	standings  parlorv1.StandingsServiceClient
	http       *http.Client
	url        string
}

func connect(t *testing.T, grpcAddress, httpAddress string) *endpoint {
	return connectFrom(t, "127.0.0.1", grpcAddress, httpAddress)
}

// connectFrom connects from the given loopback address, which limits are counted by.
func connectFrom(t *testing.T, source, grpcAddress, httpAddress string) *endpoint {
	dialer := &net.Dialer{LocalAddr: &net.TCPAddr{IP: net.ParseIP(source)}}
	e := &endpoint{url: "http://" + httpAddress, http: &http.Client{Transport: &http.Transport{DialContext: dialer.DialContext, MaxIdleConnsPerHost: 64}}}
	t.Cleanup(e.http.CloseIdleConnections)
	e.rest = parlorv1.NewSessionServiceClient(restConn{endpoint: e})
	conn := parlortest.Dial(t, grpcAddress,
		grpc.WithDefaultCallOptions(grpc.WaitForReady(false)),
		// A window that does not grow, so that a stream nobody reads soon holds up its sender.
		grpc.WithStaticStreamWindowSize(64<<10),
		grpc.WithContextDialer(func(ctx context.Context, address string) (net.Conn, error) {
			return dialer.DialContext(ctx, "tcp", address)
		}),
	)
	e.grpc, e.players = parlorv1.NewSessionServiceClient(conn), parlorv1.NewPlayerServiceClient(conn)
	e.analysis, e.standings = parlorv1.NewAnalysisServiceClient(conn), parlorv1.NewStandingsServiceClient(conn)
	return e
}

// apiKey is that of the servers which have one.
const apiKey = "the-key-of-the-fault-test"

// These are headers, as names and values.
var operator = []string{"x-api-key", apiKey}

func actingAs(player string) []string {
	return []string{"x-api-key", apiKey, "x-parlor-player", player}
}
func bearer(token string) []string { return []string{"authorization", "Bearer " + token} }

// with gives headers to the calls of a context, over any transport.
func with(ctx context.Context, headers []string) context.Context {
	return metadata.AppendToOutgoingContext(ctx, headers...)
}

// as makes the calls of a context speak for a seat or a player.
func as(ctx context.Context, token string) context.Context { return with(ctx, bearer(token)) }

// send makes an HTTP request with the context's metadata as its headers. An answer
// other than 200 becomes the error that gRPC would give.
func (e *endpoint) send(ctx context.Context, method, path string, body []byte) (io.ReadCloser, error) {
	request, err := http.NewRequestWithContext(ctx, method, e.url+path, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	headers, _ := metadata.FromOutgoingContext(ctx)
	for name, values := range headers {
		request.Header.Set(name, values[0])
	}
	response, err := e.http.Do(request)
	if err != nil {
		return nil, err
	}
	if response.StatusCode == http.StatusOK {
		return response.Body, nil
	}
	defer response.Body.Close()
	if body, err = io.ReadAll(response.Body); err != nil {
		return nil, err
	}
	return nil, errorIn(body)
}

func errorIn(text []byte) error {
	failure := new(statuspb.Status)
	if err := protojson.Unmarshal(text, failure); err != nil {
		return err
	}
	return status.ErrorProto(failure)
}

// restConn lets the generated stub make its unary calls over REST.
type restConn struct {
	grpc.ClientConnInterface
	endpoint *endpoint
}

var routes = map[string]string{
	parlorv1.SessionService_CreateSession_FullMethodName:  "POST /v1/sessions",
	parlorv1.SessionService_GetSession_FullMethodName:     "GET /v1/sessions/ID",
	parlorv1.SessionService_JoinSession_FullMethodName:    "POST /v1/sessions/ID:join",
	parlorv1.SessionService_Act_FullMethodName:            "POST /v1/sessions/ID:act",
	parlorv1.SessionService_WaitTurn_FullMethodName:       "GET /v1/sessions/ID:wait",
	parlorv1.SessionService_ListSteps_FullMethodName:      "GET /v1/sessions/ID/steps",
	parlorv1.SessionService_ListActions_FullMethodName:    "GET /v1/sessions/ID/actions",
	parlorv1.SessionService_RestartSession_FullMethodName: "POST /v1/sessions/ID:restart",
	parlorv1.SessionService_AbortSession_FullMethodName:   "POST /v1/sessions/ID:abort",
	parlorv1.SessionService_MatchSession_FullMethodName:   "POST /v1/sessions:match",
}

func (c restConn) Invoke(ctx context.Context, rpc string, request, response any, _ ...grpc.CallOption) (err error) {
	method, path, _ := strings.Cut(routes[rpc], " ")
	fields, query := proto.Clone(request.(proto.Message)).ProtoReflect(), url.Values{}
	fields.Range(func(field protoreflect.FieldDescriptor, value protoreflect.Value) bool {
		if field.Name() == "id" {
			path = strings.Replace(path, "ID", value.String(), 1)
			fields.Clear(field)
		} else if method == http.MethodGet {
			query.Set(field.JSONName(), value.String())
		}
		return true
	})
	var text []byte
	if method == http.MethodGet {
		path += "?" + query.Encode()
	} else if text, err = protojson.Marshal(fields.Interface()); err != nil {
		return err
	}

	body, err := c.endpoint.send(ctx, method, path, text)
	if err != nil {
		return err
	}
	defer body.Close()
	if text, err = io.ReadAll(body); err != nil {
		return err
	}
	return protojson.Unmarshal(text, response.(proto.Message))
}

// receiver returns a stream's next frame.
type receiver func() (*parlorv1.Frame, error)

// watch opens a stream, which lasts until it fails or ctx ends.
func (e *endpoint) watch(ctx context.Context, transport, id string, after int32) (receiver, error) {
	path := fmt.Sprintf("/v1/sessions/%s:watch?after=%d", id, after)
	switch transport {
	case overGRPC:
		frames, err := e.grpc.WatchSession(ctx, &parlorv1.WatchSessionRequest{Id: id, After: &after})
		if err != nil {
			return nil, err
		}
		return frames.Recv, nil
	case overSocket, overJSONSocket:
		stream, err := e.play(ctx, transport, &parlorv1.WatchSessionRequest{Id: id, After: &after})
		return func() (*parlorv1.Frame, error) {
			response, err := stream.Recv()
			return response.GetFrame(), err
		}, err
	case overSSE:
		// An EventSource keeps its URL, and resumes by a header.
		path = fmt.Sprintf("/v1/sessions/%s:watch?after=0", id)
		ctx = metadata.AppendToOutgoingContext(ctx, "accept", "text/event-stream", "last-event-id", fmt.Sprint(after))
	}
	return openHTTPStream[parlorv1.Frame](ctx, e, transport, path)
}

// watchFeed does the same for the feed.
func (e *endpoint) watchFeed(ctx context.Context, transport string, filter *parlorv1.WatchSessionsRequest, cursor string) (func() (*parlorv1.WatchSessionsResponse, error), error) {
	query := url.Values{"playerId": {filter.PlayerId}, "label": filter.Label, "game": {filter.Game}, "views": {fmt.Sprint(filter.Views)}}
	switch transport {
	case overGRPC:
		request := proto.CloneOf(filter)
		request.Cursor = cursor
		frames, err := e.grpc.WatchSessions(ctx, request)
		if err != nil {
			return nil, err
		}
		return frames.Recv, nil
	case overSSE:
		ctx = metadata.AppendToOutgoingContext(ctx, "accept", "text/event-stream", "last-event-id", cursor)
	default:
		query.Set("cursor", cursor)
	}
	return openHTTPStream[parlorv1.WatchSessionsResponse](ctx, e, transport, "/v1/sessions:watch?"+query.Encode())
}

// openHTTPStream returns a function that receives the next frame, as JSON lines or SSE.
func openHTTPStream[Frame any](ctx context.Context, e *endpoint, transport, path string) (func() (*Frame, error), error) {
	body, err := e.send(ctx, http.MethodGet, path, nil)
	if err != nil {
		return nil, err
	}
	context.AfterFunc(ctx, func() { body.Close() })
	lines := bufio.NewReader(body)
	return func() (*Frame, error) {
		var id string
		for {
			line, err := lines.ReadBytes('\n')
			if err != nil {
				return nil, err // with it goes a line that was cut short
			}
			var message struct{ Result, Error json.RawMessage }
			if data, ok := bytes.CutPrefix(line, []byte("data: ")); ok {
				message.Result = data
			} else if reason, ok := bytes.CutPrefix(line, []byte(": ")); ok {
				message.Error = reason // SSE reports a transient failure in a comment
			} else if text, ok := bytes.CutPrefix(line, []byte("id: ")); ok {
				id = string(bytes.TrimSpace(text))
				continue
			} else if transport == overSSE {
				continue
			} else if err := json.Unmarshal(line, &message); err != nil {
				return nil, err
			}
			if message.Error != nil {
				return nil, errorIn(message.Error)
			}
			frame := new(Frame)
			err = protojson.Unmarshal(message.Result, any(frame).(proto.Message))
			if feed, ok := any(frame).(*parlorv1.WatchSessionsResponse); ok && transport == overSSE {
				feed.Cursor = id // an EventSource resumes from that
			}
			return frame, err
		}
	}, nil
}

// drain reads a stream until the game is over or the stream fails.
func (s *stream) drain(receive receiver) error {
	for !s.finished {
		frame, err := receive()
		if err != nil {
			return err
		}
		s.take(frame)
	}
	return nil
}

// errorOf turns the refusal of an action on a Play stream into the error that Act would give.
func errorOf(refusal *parlorv1.Error) error {
	if refusal == nil {
		return nil
	}
	failure, err := status.New(codes.Code(refusal.Code), refusal.Message).WithDetails(&errdetails.ErrorInfo{Domain: "parlor", Reason: refusal.Reason})
	if err != nil {
		return err
	}
	return failure.Err()
}
