// Package remote is the server as one user reaches it: the connection, who they are, and
// the seats that they hold there.
package remote

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"os"
	"strings"
	"sync/atomic"
	"time"

	"google.golang.org/grpc"

	"github.com/parlor-games/parlor/clients/cli/internal/refusal"
	"github.com/parlor-games/parlor/clients/cli/internal/style"
	"github.com/parlor-games/parlor/clients/cli/internal/terminal"
	"github.com/parlor-games/parlor/clients/cli/internal/wallet"
	"github.com/parlor-games/parlor/clients/goclient"
)

// Server is a connection. Set the fields that flags give, and call Connect.
type Server struct {
	Endpoint wallet.Endpoint
	APIKey   string
	// Token is a player's or a seat's.
	Token string
	// ConfigDir holds the wallet; empty for the user's own folder.
	ConfigDir string

	*goclient.Client
	// Player is zero unless Token is a player's.
	Player Player
	Wallet wallet.Wallet
	// Screen, if set, is told of a lost connection, which is then retried without end.
	Screen *terminal.Screen

	reached atomic.Bool // whether the server has answered yet
}

// Connect reads the credentials and prepares the client, which dials at its first call.
func (s *Server) Connect() error {
	// The variables are not the flags' defaults, since --help would print them.
	s.Token = strings.TrimSpace(cmp.Or(s.Token, os.Getenv("PARLOR_TOKEN")))
	s.APIKey = strings.TrimSpace(cmp.Or(s.APIKey, os.Getenv("PARLOR_API_KEY")))
	// A player's token is a JWT, and a seat's has no dot.
	if s.Player = PlayerOf(s.Token); s.Player.ID == "" && strings.Contains(s.Token, ".") {
		return errors.New("--token, or PARLOR_TOKEN, is not a whole token; copy it again, with nothing around it")
	}
	s.Wallet = wallet.In(s.ConfigDir)

	options := []goclient.Option{
		goclient.WithAPIKey(s.APIKey),
		goclient.WithRetryPolicy(s.shouldRetry),
		goclient.WithDialOptions(grpc.WithChainUnaryInterceptor(s.noteContact)),
	}

	e := &s.Endpoint
	e.Server = strings.TrimSuffix(strings.TrimSpace(e.Server), "/")
	if scheme, address, ok := strings.Cut(e.Server, "://"); ok {
		address, _, _ = strings.Cut(address, "/") // a link to the web client may have a path
		e.Server, e.TLS = address, e.TLS || strings.EqualFold(scheme, "https")
	}
	if e.TLS = e.TLS || e.CAFile != ""; e.TLS {
		config, err := trust(e.CAFile)
		if err != nil {
			return fmt.Errorf("--tls-ca: %w", err)
		}
		options = append(options, goclient.WithTLS(config))
	} else if _, _, err := net.SplitHostPort(e.Server); err != nil {
		return fmt.Errorf("--server is %q; give a host and its gRPC port, as in %s", e.Server, wallet.DefaultServer)
	}

	var err error
	s.Client, err = goclient.New(e.Server, options...)
	return err
}

// Disconnect closes the connection, if there is one.
func (s *Server) Disconnect() {
	if s.Client != nil {
		s.Close()
	}
}

// trust returns a config that trusts the certificates in a file, or without a
// file those of the system.
func trust(file string) (*tls.Config, error) {
	if file == "" {
		return &tls.Config{}, nil
	}
	pem, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	roots := x509.NewCertPool()
	if !roots.AppendCertsFromPEM(pem) {
		return nil, fmt.Errorf("%s holds no PEM certificate", file)
	}
	return &tls.Config{RootCAs: roots}, nil
}

func (s *Server) noteContact(ctx context.Context, method string, request, response any, conn *grpc.ClientConn, invoke grpc.UnaryInvoker, options ...grpc.CallOption) error {
	err := invoke(ctx, method, request, response, conn, options...)
	if err == nil {
		s.Reached()
	} else if goclient.Reason(err) != "" {
		s.reached.Store(true)
	}
	return err
}

// startTime is how long a server may take to listen, as after `parlord &` on the line before.
const startTime = 2 * time.Second

// shouldRetry soon gives up on a server that has never answered. Otherwise it never
// gives up while a person is there to interrupt it.
func (s *Server) shouldRetry(err error, failing time.Duration) bool {
	if !s.reached.Load() {
		return notListening(err) && failing < startTime
	}
	if s.Screen != nil {
		trouble := "The connection is lost."
		if goclient.Reason(err) != "" {
			trouble = style.Sentence(refusal.Text(err))
		}
		s.Screen.Retrying(trouble)
		return true
	}
	return failing < time.Minute
}

// Reached notes that a stream has answered. Other calls note that themselves.
func (s *Server) Reached() {
	s.reached.Store(true)
	if s.Screen != nil {
		s.Screen.Reconnected()
	}
}
