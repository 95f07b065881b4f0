package remote

import (
	"fmt"
	"strings"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/parlor-games/parlor/clients/cli/internal/refusal"
	"github.com/parlor-games/parlor/clients/cli/internal/wallet"
	"github.com/parlor-games/parlor/clients/goclient"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

// Advise adds what to do about an error, where the remedy is specific to the command line.
func (s *Server) Advise(err error) error {
	failure, _ := status.FromError(err)
	advised := failure.Proto()
	switch reason := goclient.Reason(err); {
	case refusal.Is(err, parlorv1.Error_API_KEY_INVALID):
		advised.Message += " (use --api-key, or set PARLOR_API_KEY)"
	case refusal.Is(err, parlorv1.Error_TOKEN_INVALID) && s.Player.ID != "":
		advised.Message += " (put a fresh token in PARLOR_TOKEN; your games are kept)"
	case refusal.Is(err, parlorv1.Error_HINTS_FORBIDDEN):
		advised.Message = "this game allows no hints; start one with --hints allowed"
	case reason == "" && !s.reached.Load() && answeredAsHTTP(failure):
		advised.Message = fmt.Sprintf("%s is an HTTP port, for browsers and REST; give --server the gRPC address that parlord prints as it starts, such as %s",
			s.Endpoint.Server, wallet.DefaultServer)
	case reason == "" && failure.Code() == codes.Unavailable && s.reached.Load():
		advised.Message = fmt.Sprintf("the server at %s no longer answers (%s)", s.Endpoint.Server, failure.Message())
	case reason == "" && failure.Code() == codes.Unavailable:
		return unreachable{server: s.Endpoint.Server, cause: err}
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
	return text + " One that uses TLS needs --tls.\nThe attempt ended with: " + refusal.Text(u.cause)
}

func notListening(err error) bool { return strings.Contains(refusal.Text(err), "refused") }
