package cli

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"net"
	"os"
	"regexp"
	"strings"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/parlor-games/parlor/clients/goclient"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

const defaultServer = "127.0.0.1:9090"

// endpoint is a server, and how to reach it.
type endpoint struct {
	Server string `json:"server"`
	TLS    bool   `json:"tls,omitempty"`
	CAFile string `json:"caFile,omitempty"`
}

// command returns a command line that reaches the server.
func (e endpoint) command(words ...string) string {
	if e.Server != defaultServer || os.Getenv("PARLOR_SERVER") != "" {
		words = append(words, "--server", e.Server)
	}
	if e.CAFile != "" {
		words = append(words, "--tls-ca", e.CAFile)
	} else if e.TLS {
		words = append(words, "--tls")
	}
	line := []string{"parlor"}
	for _, word := range words {
		line = append(line, quoted(scrub(word)))
	}
	return strings.Join(line, " ")
}

var plainWord = regexp.MustCompile(`^[\w./:-]+$`)

// quoted makes text one word of a command line that is to be pasted into a shell.
func quoted(text string) string {
	if plainWord.MatchString(text) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}

func (a *app) connect() error {
	// The variable is not the flag's default, since --help would print it.
	a.apiKey = strings.TrimSpace(cmp.Or(a.apiKey, os.Getenv("PARLOR_API_KEY")))
	options := []goclient.Option{
		goclient.WithAPIKey(a.apiKey),
		goclient.WithRetryPolicy(a.shouldRetry),
		goclient.WithDialOptions(grpc.WithChainUnaryInterceptor(a.noteContact)),
	}

	a.Server = strings.TrimSuffix(strings.TrimSpace(a.Server), "/")
	if scheme, address, ok := strings.Cut(a.Server, "://"); ok {
		address, _, _ = strings.Cut(address, "/") // a link to the web client may have a path
		a.Server, a.TLS = address, a.TLS || strings.EqualFold(scheme, "https")
	}
	if a.TLS = a.TLS || a.CAFile != ""; a.TLS {
		config, err := trust(a.CAFile)
		if err != nil {
			return fmt.Errorf("--tls-ca: %w", err)
		}
		options = append(options, goclient.WithTLS(config))
	} else if _, _, err := net.SplitHostPort(a.Server); err != nil {
		return fmt.Errorf("--server is %q; give a host and its gRPC port, as in %s", a.Server, defaultServer)
	}

	var err error
	a.client, err = goclient.New(a.Server, options...)
	return err
}

func (a *app) disconnect() {
	if a.client != nil {
		a.client.Close()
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

func (a *app) noteContact(ctx context.Context, method string, request, response any, conn *grpc.ClientConn, invoke grpc.UnaryInvoker, options ...grpc.CallOption) error {
	err := invoke(ctx, method, request, response, conn, options...)
	if err == nil || goclient.Reason(err) != "" {
		a.reached.Store(true)
	}
	if screen, ok := a.console.(*screen); ok && err == nil {
		screen.reconnected()
	}
	return err
}

// startTime is how long a server may take to listen, as after `parlord &` on the line before.
const startTime = 2 * time.Second

// shouldRetry soon gives up on a server that has never answered. Otherwise it never
// gives up while a person is there to interrupt it.
func (a *app) shouldRetry(err error, failing time.Duration) bool {
	if !a.reached.Load() {
		return notListening(err) && failing < startTime
	}
	if screen, ok := a.console.(*screen); ok {
		trouble := "The connection is lost."
		if goclient.Reason(err) != "" {
			trouble = sentence(errorText(err))
		}
		screen.retrying(trouble)
		return true
	}
	return failing < time.Minute
}

// advise adds what to do about an error, where the remedy is specific to the command line.
func (a *app) advise(err error) error {
	failure, _ := status.FromError(err)
	advised := failure.Proto()
	switch reason := goclient.Reason(err); {
	case reason == parlorv1.Error_API_KEY_INVALID.String():
		advised.Message += " (use --api-key, or set PARLOR_API_KEY)"
	case reason == parlorv1.Error_TOKEN_INVALID.String() && a.player.id != "":
		advised.Message += " (put a fresh token in PARLOR_TOKEN; your games are kept)"
	case reason == parlorv1.Error_HINTS_FORBIDDEN.String():
		advised.Message = "this game allows no hints; start one with --hints allowed"
	case reason == "" && !a.reached.Load() && answeredAsHTTP(failure):
		advised.Message = fmt.Sprintf("%s is an HTTP port, for browsers and REST; give --server the gRPC address that parlord prints as it starts, such as %s",
			a.Server, defaultServer)
	case reason == "" && failure.Code() == codes.Unavailable && a.reached.Load():
		advised.Message = fmt.Sprintf("the server at %s no longer answers (%s)", a.Server, failure.Message())
	case reason == "" && failure.Code() == codes.Unavailable:
		return unreachable{server: a.Server, cause: err}
	default:
		return err
	}
	return status.ErrorProto(advised)
}

// answeredAsHTTP reports whether a call reached a web server, which gRPC tells only in
// words: over HTTP/1.1, or with TLS over HTTP/2. An UNAVAILABLE of the second kind is
// from a proxy whose server is down.
func answeredAsHTTP(failure *status.Status) bool {
	if failure.Code() == codes.Unavailable {
		return strings.Contains(failure.Message(), "HTTP/1.1")
	}
	return strings.Contains(failure.Message(), "unexpected HTTP status code") || strings.Contains(failure.Message(), "unexpected content-type")
}

// unreachable is the error of a first call that found no server.
type unreachable struct {
	server string
	cause  error
}

func (u unreachable) Unwrap() error { return u.cause }

func (u unreachable) Error() string {
	text := "no Parlor server answers at " + u.server + ".\n" +
		"Start one with `parlord` (in a checkout: `go run ./cmd/parlord`),\nor give another's gRPC address with --server."
	if notListening(u.cause) {
		return text
	}
	return text + " One that uses TLS needs --tls.\nThe attempt ended with: " + errorText(u.cause)
}

func notListening(err error) bool { return strings.Contains(errorText(err), "refused") }
