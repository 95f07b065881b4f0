// Package socket carries Play over a WebSocket. It knows the handshake, how messages are
// written, and how a stream ends. What the messages mean is up to package rpc.
package socket

import (
	"context"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/coder/websocket"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/peer"

	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service/internal/base/refusal"
)

const (
	protoSubprotocol = "parlor.proto"
	jsonSubprotocol  = "parlor.json"
)

// subprotocols are in the order of preference.
var subprotocols = []string{protoSubprotocol, jsonSubprotocol}

// Server accepts WebSockets, and runs Play on each.
type Server struct {
	// Play serves a socket for a session, given the headers of its handshake. The client is the
	// context's gRPC peer. The context ends when a read finds that the client has gone.
	Play func(ctx context.Context, id string, headers metadata.MD, conn *Conn) error
	// WriteTimeout is how long a socket waits for its client to read a message.
	WriteTimeout time.Duration

	// open is read-locked by each socket, and locked for good by Wait.
	open sync.RWMutex
}

// Upgrade answers a handshake whose origin has been checked. If it returns an error, it has written nothing.
//
// The socket is served by a new goroutine, so that net/http lets go of the request and its buffers.
func (s *Server) Upgrade(w http.ResponseWriter, r *http.Request, id string, headers metadata.MD) error {
	if err := checkHandshake(r); err != nil {
		return err
	}
	if !s.open.TryRLock() {
		return refusal.New(parlorv1.Error_SHUTTING_DOWN, "the server is stopping; connect again")
	}
	conn := &Conn{wire: wire{timeout: s.WriteTimeout}}
	var err error
	conn.socket, err = websocket.Accept(hijacker{w, &conn.wire}, r, &websocket.AcceptOptions{
		Subprotocols:       subprotocols,
		InsecureSkipVerify: true, // the gateway has one check of origins for every route
		OnPingReceived:     func(context.Context, []byte) bool { return conn.admitControl() },
		OnPongReceived:     func(context.Context, []byte) { conn.admitControl() },
	})
	if err != nil {
		s.open.RUnlock()
		return nil //nolint:nilerr // Accept has answered
	}
	conn.socket.SetReadLimit(maxMessageBytes)
	conn.JSON = conn.socket.Subprotocol() != protoSubprotocol
	go s.serve(conn, strings.Clone(id), headers)
	return nil
}

func checkHandshake(r *http.Request) error {
	if r.Method != http.MethodGet || !strings.EqualFold(r.Header.Get("Upgrade"), "websocket") {
		return refusal.Invalid("Upgrade", `must be "websocket", since this route is a WebSocket; a proxy must pass on Upgrade and Connection`)
	}
	offered := strings.Fields(strings.ReplaceAll(strings.Join(r.Header.Values("Sec-WebSocket-Protocol"), " "), ",", " "))
	if len(offered) > 0 && !slices.ContainsFunc(offered, func(name string) bool { return slices.Contains(subprotocols, name) }) {
		return refusal.Invalid("Sec-WebSocket-Protocol", "must be %s or %s", jsonSubprotocol, protoSubprotocol)
	}
	return nil
}

func (s *Server) serve(conn *Conn, id string, headers metadata.MD) {
	defer s.open.RUnlock()
	client := &peer.Peer{Addr: conn.wire.RemoteAddr(), LocalAddr: conn.wire.LocalAddr()}
	ctx, cancel := context.WithCancel(peer.NewContext(context.Background(), client))
	conn.cancel = cancel
	err := s.Play(ctx, id, headers, conn)
	cancel()
	conn.end(err)
}

// Wait returns when every socket has been closed, and refuses new ones. [http.Server.Shutdown]
// does not wait for sockets. Call it once.
func (s *Server) Wait() { s.open.Lock() }
