package rpc

import (
	"context"
	"net"

	"google.golang.org/grpc/metadata"

	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service/internal/base/refusal"
	"github.com/parlor-games/parlor/service/internal/doors/limits"
)

var errTrainingIsLocal = refusal.New(parlorv1.Error_METHOD_NOT_ALLOWED,
	"a server without an API key serves training only on loopback, and not through a proxy; start it with --api-key, or with --env-workers (Config.PublicTraining) to let anyone train")

// mayTrain keeps strangers from training on a server that was not set up for it, since
// the rate limit does not count a run's steps.
func (a *API) mayTrain(ctx context.Context, headers metadata.MD) error {
	if a.options.APIKey != "" || a.options.PublicTraining || isDirectLoopback(limits.ConnectionOf(ctx), headers) {
		return nil
	}
	return errTrainingIsLocal
}

// isDirectLoopback reports whether a call comes from this machine. A proxy on this machine
// calls from loopback too, so any sign of one counts, whether or not it is trusted.
func isDirectLoopback(connection *limits.Connection, headers metadata.MD) bool {
	for _, name := range []string{"x-forwarded-for", "forwarded", "x-real-ip", "via"} {
		if len(headers[name]) > 0 {
			return false
		}
	}
	return connection != nil && !connection.Proxy && connection.RemoteAddr().(*net.TCPAddr).IP.IsLoopback()
}
