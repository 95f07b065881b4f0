package load

import (
	"context"
	"fmt"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/metadata"

	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

// Path is a way to send moves and to hear of them.
type Path string

// The paths.
const (
	Play  Path = "play"  // one two-way gRPC stream
	Act   Path = "act"   // gRPC calls, with WatchSession
	REST  Path = "rest"  // HTTP/1.1 calls, with Server-Sent Events
	Batch Path = "batch" // BatchAct and the feed, for 1,000 games over one connection

	WebSocket     Path = "websocket"      // a WebSocket with protobuf for each game, which is created over REST
	WebSocketJSON Path = "websocket-json" // the same with JSON
)

// client is one person's connection. It never retries, so that every failure shows.
type client interface {
	create(context.Context, *parlorv1.CreateSessionRequest) (*parlorv1.CreateSessionResponse, error)
	// open streams a session from the present. Without a token it is a spectator's stream.
	open(ctx context.Context, id, token string) (stream, error)
	close()
}

// stream is one viewer's line to one session.
type stream interface {
	send(action *parlorv1.Action, requestID string) error
	// receive returns the next frame, or io.EOF after the last.
	receive() (*parlorv1.Frame, error)
}

// crowd has the client of each of some people.
type crowd []client

// withClients calls use with clients for n people, so many to a connection, and then hangs up.
func (s *server) withClients(path Path, n, sharing int, use func(crowd) error) (err error) {
	clients := make(crowd, n)
	for i := range clients {
		if i%sharing > 0 {
			clients[i] = clients[i-1]
			continue
		}
		if clients[i], err = s.connect(path); err != nil {
			return err
		}
		defer clients[i].close()
	}
	return use(clients)
}

func (s *server) connect(path Path) (client, error) {
	switch path {
	case REST:
		return newRESTClient(s.addresses.HTTP), nil
	case WebSocket, WebSocketJSON:
		return socketClient{newRESTClient(s.addresses.HTTP), path == WebSocketJSON}, nil
	default:
		return s.dial(path)
	}
}

func (s *server) dial(path Path) (*grpcClient, error) {
	options := []grpc.DialOption{
		grpc.WithTransportCredentials(insecure.NewCredentials()), grpc.WithNoProxy(), grpc.WithDisableRetry(),
		// Messages are small, and there may be thousands of connections.
		grpc.WithReadBufferSize(4096), grpc.WithWriteBufferSize(4096),
	}
	if s.staticWindow {
		options = append(options, grpc.WithStaticStreamWindowSize(1<<20), grpc.WithStaticConnWindowSize(1<<20))
	}
	conn, err := grpc.NewClient("passthrough:///"+s.addresses.GRPC, options...)
	if err != nil {
		return nil, err
	}
	return &grpcClient{conn: conn, sessions: parlorv1.NewSessionServiceClient(conn), path: path, key: s.key}, nil
}

type grpcClient struct {
	conn     *grpc.ClientConn
	sessions parlorv1.SessionServiceClient
	path     Path
	key      string
}

func (c *grpcClient) close() { c.conn.Close() }

func (c *grpcClient) create(ctx context.Context, request *parlorv1.CreateSessionRequest) (*parlorv1.CreateSessionResponse, error) {
	return c.sessions.CreateSession(c.withKey(ctx), request)
}

func (c *grpcClient) open(ctx context.Context, id, token string) (stream, error) {
	ctx, start := withToken(ctx, token), &parlorv1.WatchSessionRequest{Id: id}
	if c.path == Act {
		frames, err := c.sessions.WatchSession(ctx, start)
		return &actStream{ctx: ctx, id: id, sessions: c.sessions, frames: frames}, err
	}
	play, err := c.sessions.Play(ctx)
	if err != nil {
		return nil, err
	}
	return &playStream{play: play}, play.Send(&parlorv1.PlayRequest{Kind: &parlorv1.PlayRequest_Start{Start: start}})
}

func withToken(ctx context.Context, token string) context.Context {
	if token == "" {
		return ctx
	}
	return metadata.AppendToOutgoingContext(ctx, "authorization", "Bearer "+token)
}

type actStream struct {
	ctx      context.Context
	id       string
	sessions parlorv1.SessionServiceClient
	frames   parlorv1.SessionService_WatchSessionClient
}

func (s *actStream) send(action *parlorv1.Action, requestID string) error {
	_, err := s.sessions.Act(s.ctx, &parlorv1.ActRequest{Id: s.id, Action: action, RequestId: requestID})
	return err
}

func (s *actStream) receive() (*parlorv1.Frame, error) { return s.frames.Recv() }

type playStream struct {
	play interface {
		Send(*parlorv1.PlayRequest) error
		Recv() (*parlorv1.PlayResponse, error)
	}
	// unanswered is the request id of the action whose result is due.
	unanswered string
}

func (s *playStream) send(action *parlorv1.Action, requestID string) error {
	if s.unanswered != "" {
		return fmt.Errorf("the action %s got no result", s.unanswered)
	}
	s.unanswered = requestID
	return s.play.Send(&parlorv1.PlayRequest{Kind: &parlorv1.PlayRequest_Act{Act: &parlorv1.PlayAction{Action: action, RequestId: requestID}}})
}

func (s *playStream) receive() (*parlorv1.Frame, error) {
	response, err := s.play.Recv()
	if err != nil {
		return nil, err
	}
	if result := response.Result; result != nil {
		if result.Error != nil || result.RequestId != s.unanswered {
			return nil, fmt.Errorf("the action %s got the result %v", s.unanswered, result)
		}
		s.unanswered = ""
	}
	return response.Frame, nil
}
