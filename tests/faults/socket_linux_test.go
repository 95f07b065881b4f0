package faults

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"strings"

	"github.com/coder/websocket"
	"google.golang.org/grpc/metadata"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

// playStream is Play, over gRPC or a WebSocket.
type playStream interface {
	Send(*parlorv1.PlayRequest) error
	Recv() (*parlorv1.PlayResponse, error)
}

func isSocket(transport string) bool { return transport == overSocket || transport == overJSONSocket }

// play opens a Play stream, which lasts until it fails or ctx ends. When a send fails, the next
// receive says why.
func (e *endpoint) play(ctx context.Context, transport string, start *parlorv1.WatchSessionRequest) (stream playStream, err error) {
	first := &parlorv1.PlayRequest{Kind: &parlorv1.PlayRequest_Start{Start: start}}
	if isSocket(transport) {
		stream, err = e.dial(ctx, transport, first)
	} else {
		stream, err = e.grpc.Play(ctx)
	}
	if err == nil {
		_ = stream.Send(first)
	}
	return stream, err
}

// dial opens a WebSocket. The context's token goes in the first message, and its other metadata in the handshake.
func (e *endpoint) dial(ctx context.Context, transport string, first *parlorv1.PlayRequest) (playStream, error) {
	options := &websocket.DialOptions{HTTPClient: e.http, HTTPHeader: http.Header{}, Subprotocols: []string{"parlor.proto"}}
	if transport == overJSONSocket {
		options.Subprotocols = []string{"parlor.json"}
	}
	headers, _ := metadata.FromOutgoingContext(ctx)
	for name, values := range headers {
		if name == "authorization" {
			first.Token = new(strings.TrimPrefix(values[0], "Bearer "))
		} else {
			options.HTTPHeader.Set(name, values[0])
		}
	}
	conn, _, err := websocket.Dial(ctx, e.url+"/v1/sessions/"+first.GetStart().Id+":play", options) //nolint:bodyclose // Dial has closed it
	if err != nil {
		return nil, err
	}
	conn.SetReadLimit(-1)
	context.AfterFunc(ctx, func() { _ = conn.CloseNow() })
	return socket{conn}, nil
}

type socket struct{ *websocket.Conn }

func (s socket) Send(request *parlorv1.PlayRequest) error {
	kind, marshal := websocket.MessageBinary, proto.Marshal
	if s.Subprotocol() == "parlor.json" {
		kind, marshal = websocket.MessageText, protojson.Marshal
	}
	data, err := marshal(request)
	if err != nil {
		return err
	}
	return s.Write(context.Background(), kind, data)
}

func (s socket) Recv() (_ *parlorv1.PlayResponse, err error) {
	defer func() {
		if err != nil {
			_ = s.CloseNow()
		}
	}()
	kind, data, err := s.Read(context.Background())
	response := new(parlorv1.PlayResponse)
	switch {
	case websocket.CloseStatus(err) == websocket.StatusNormalClosure:
		return nil, io.EOF
	case err != nil:
		return nil, errors.New(err.Error()) // a broken connection must not pass for io.EOF
	case kind == websocket.MessageBinary:
		return response, proto.Unmarshal(data, response)
	}
	var last struct{ Error json.RawMessage }
	if json.Unmarshal(data, &last) == nil && last.Error != nil {
		return nil, errorIn(last.Error)
	}
	return response, protojson.Unmarshal(data, response)
}

// hangUp closes the client's WebSocket.
func (c *client) hangUp() { _ = c.playing.(socket).CloseNow() }
