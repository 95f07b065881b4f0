// Package goclient is the Go client of a Parlor server.
//
// A [Client] has every method of the generated stubs, and makes them safe on a
// network that fails. A call that changes something gets a request id and is
// repeated until the server answers, so a move is neither lost nor played twice.
// [Client.Watch] yields each step once and in order, however often it has to
// reconnect, and [Client.Feed] misses no change of many sessions.
package goclient

import (
	"context"
	"crypto/tls"
	"fmt"
	"time"

	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/grpc"
	"google.golang.org/grpc/backoff"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/keepalive"
	"google.golang.org/grpc/status"

	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

// window is how much a server may send unacknowledged. If gRPC sizes the window itself, it
// answers every frame with a ping, which costs the server two system calls.
const window = 1 << 20

// Client is a connection to a server. It is safe for concurrent use, for any
// number of sessions and seats.
//
// Its unary methods retry. Its streams are passed on as they are; [Client.Watch] and
// [Client.Feed] are the ones that resume.
type Client struct {
	parlorv1.CatalogServiceClient
	parlorv1.SessionServiceClient
	parlorv1.AnalysisServiceClient
	parlorv1.PlayerServiceClient
	parlorv1.StandingsServiceClient

	conn   *grpc.ClientConn
	policy RetryPolicy
}

// An Option is a setting of [New].
type Option func(*settings)

type settings struct {
	policy RetryPolicy
	dial   []grpc.DialOption
}

// WithAPIKey sends the operator's API key with every call. An empty key is not sent.
// A call with [Token] or [AsPlayer] does not have the operator's rights.
func WithAPIKey(key string) Option {
	if key == "" {
		return WithDialOptions()
	}
	return WithDialOptions(grpc.WithPerRPCCredentials(headers{"x-api-key": key}))
}

// WithTLS encrypts the connection. A nil config trusts the system's authorities.
func WithTLS(config *tls.Config) Option {
	return WithDialOptions(grpc.WithTransportCredentials(credentials.NewTLS(config)))
}

// WithRetryPolicy replaces the default policy, which is to try for a minute.
func WithRetryPolicy(policy RetryPolicy) Option {
	return func(s *settings) { s.policy = policy }
}

// WithDialOptions passes options on to [grpc.NewClient], after the client's own.
func WithDialOptions(options ...grpc.DialOption) Option {
	return func(s *settings) { s.dial = append(s.dial, options...) }
}

// New returns a client of the server whose gRPC port is at address, such as
// "127.0.0.1:9090". It connects at the first call.
func New(address string, options ...Option) (*Client, error) {
	client := &Client{}
	s := settings{
		policy: func(_ error, failing time.Duration) bool { return failing < time.Minute },
		dial: []grpc.DialOption{
			grpc.WithTransportCredentials(insecure.NewCredentials()),
			grpc.WithChainUnaryInterceptor(client.invoke),
			grpc.WithStaticStreamWindowSize(window),
			grpc.WithStaticConnWindowSize(window),
			// By itself gRPC waits up to two minutes to reconnect, while a turn clock runs.
			grpc.WithConnectParams(grpc.ConnectParams{
				Backoff:           backoff.Config{BaseDelay: firstDelay, Multiplier: 1.6, Jitter: 0.2, MaxDelay: longestDelay},
				MinConnectTimeout: 5 * time.Second,
			}),
			// Without pings, retries would all go down a connection that died in silence.
			grpc.WithKeepaliveParams(keepalive.ClientParameters{Time: heartbeat + 5*time.Second, Timeout: 10 * time.Second}),
		},
	}
	for _, option := range options {
		option(&s)
	}
	conn, err := grpc.NewClient(address, s.dial...)
	if err != nil {
		return nil, fmt.Errorf("connect to %s: %w", address, err)
	}
	client.CatalogServiceClient = parlorv1.NewCatalogServiceClient(conn)
	client.SessionServiceClient = parlorv1.NewSessionServiceClient(conn)
	client.AnalysisServiceClient = parlorv1.NewAnalysisServiceClient(conn)
	client.PlayerServiceClient = parlorv1.NewPlayerServiceClient(conn)
	client.StandingsServiceClient = parlorv1.NewStandingsServiceClient(conn)
	client.conn, client.policy = conn, s.policy
	return client, nil
}

// Close ends the connection and every call on it.
func (c *Client) Close() error { return c.conn.Close() }

// Token makes a call speak for the seat or the player with this token. Without it,
// or with an empty token, the caller is a spectator.
func Token(token string) grpc.CallOption {
	if token == "" {
		return grpc.EmptyCallOption{}
	}
	return grpc.PerRPCCredentials(headers{"authorization": "Bearer " + token})
}

// AsPlayer makes a call speak for the player with this id, and have that player's
// rights alone. It needs [WithAPIKey], and takes the place of [Token].
func AsPlayer(id string) grpc.CallOption {
	return grpc.PerRPCCredentials(headers{"x-parlor-player": id})
}

// Reason returns the reason that the server gave for an error, such as
// "NOT_YOUR_TURN" or "COLUMN_FULL": the name of a [parlorv1.Error_Reason] or of
// a game's own. It is empty if the error is not the server's.
func Reason(err error) string { return errorInfo(err).GetReason() }

// Metadata returns the values that the server gave with an error, such as "field" and
// "problem". docs/api.md lists the keys of each reason. It is nil if there are none.
func Metadata(err error) map[string]string { return errorInfo(err).GetMetadata() }

func errorInfo(err error) *errdetails.ErrorInfo {
	for _, detail := range status.Convert(err).Details() {
		if info, ok := detail.(*errdetails.ErrorInfo); ok && info.GetDomain() == "parlor" {
			return info
		}
	}
	return nil
}

// headers are credentials that never change.
type headers map[string]string

func (h headers) GetRequestMetadata(context.Context, ...string) (map[string]string, error) {
	return h, nil
}

// RequireTransportSecurity is false, since a server on loopback needs no TLS.
func (headers) RequireTransportSecurity() bool { return false }
