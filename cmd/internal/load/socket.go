package load

import (
	"context"
	"fmt"
	"io"
	"net/http"

	"github.com/coder/websocket"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

// socketClient creates sessions over REST, and opens a new connection for each, as a browser would.
type socketClient struct {
	*restClient
	json bool
}

func (c socketClient) open(ctx context.Context, id, token string) (stream, error) {
	play := &playSocket{kind: websocket.MessageBinary, marshal: proto.Marshal, unmarshal: proto.Unmarshal}
	subprotocol := "parlor.proto"
	if c.json {
		play, subprotocol = &playSocket{kind: websocket.MessageText, marshal: protojson.Marshal, unmarshal: protojson.Unmarshal}, "parlor.json"
	}
	var err error
	if play.conn, play.release, err = dialSocket(ctx, c.sessionsURL+"/"+id+":play", subprotocol); err != nil {
		return nil, err
	}
	first := &parlorv1.PlayRequest{Kind: &parlorv1.PlayRequest_Start{Start: &parlorv1.WatchSessionRequest{}}}
	if token != "" {
		first.Token = &token
	}
	return &playStream{play: play}, play.Send(first)
}

// socketDialer has no idle connection to reuse.
var socketDialer = &http.Client{Transport: &http.Transport{}}

// dialSocket opens a WebSocket that is closed when ctx ends, unless release is called first. Its
// reads and writes then need no context, which keeps the driver cheap.
func dialSocket(ctx context.Context, url string, subprotocols ...string) (conn *websocket.Conn, release func() bool, err error) {
	conn, _, err = websocket.Dial(ctx, url, &websocket.DialOptions{HTTPClient: socketDialer, Subprotocols: subprotocols}) //nolint:bodyclose // Dial has closed it
	if err != nil {
		return nil, nil, err
	}
	return conn, context.AfterFunc(ctx, func() { _ = conn.CloseNow() }), nil
}

// playSocket is a Play stream on a WebSocket.
type playSocket struct {
	conn      *websocket.Conn
	release   func() bool
	kind      websocket.MessageType
	marshal   func(proto.Message) ([]byte, error)
	unmarshal func([]byte, proto.Message) error
}

func (s *playSocket) Send(request *parlorv1.PlayRequest) error {
	data, err := s.marshal(request)
	if err != nil {
		return err
	}
	return s.conn.Write(context.Background(), s.kind, data)
}

func (s *playSocket) Recv() (*parlorv1.PlayResponse, error) {
	kind, data, err := s.conn.Read(context.Background())
	if websocket.CloseStatus(err) == websocket.StatusNormalClosure {
		s.release() // the library has closed it
		return nil, io.EOF
	} else if err != nil {
		return nil, err
	}
	response := new(parlorv1.PlayResponse)
	if kind != s.kind || s.unmarshal(data, response) != nil {
		return nil, fmt.Errorf("the server sent %q", data)
	}
	return response, nil
}
