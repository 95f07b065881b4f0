// Package gateway serves the API as REST, with its streams as JSON lines or as
// Server-Sent Events. It hands the WebSocket of Play to package socket.
//
// grpc-gateway generates its handlers from http.yaml, so a new RPC needs no code here. A new
// service needs a line in registerServices, and a stream that an EventSource can resume needs
// an entry in resumptions.
package gateway

import (
	"context"
	_ "embed"
	"io"
	"net/http"
	"time"

	"github.com/grpc-ecosystem/grpc-gateway/v2/runtime"
	"google.golang.org/grpc/metadata"
	"google.golang.org/protobuf/proto"

	"github.com/parlor-games/parlor/service/internal/doors/socket"
)

//go:embed openapi.json
var openAPI []byte

// API is what the gateway calls. A method has its full gRPC name, and the client's address
// is the context's gRPC peer. Once a call's headers have passed its checks, the API calls
// read to fill in the request, from a body of at most maxBytes, which pay must accept before it is parsed.
type API interface {
	Call(ctx context.Context, method string, headers metadata.MD, read func(request proto.Message, maxBytes int, pay func(bytes int) error) error) (proto.Message, error)
	Stream(ctx context.Context, method string, headers metadata.MD, read func(request proto.Message, maxBytes int, pay func(bytes int) error) error, send func(proto.Message) error) error
}

// Options are the gateway's parts and settings.
type Options struct {
	API API
	// Sockets serves the route of Play.
	Sockets *socket.Server
	// Ready says why the server cannot take calls, if it cannot.
	Ready func(context.Context) error
	// Web, unless nil, serves every path that is not the API's. It sees paths without
	// BasePath, so its links must be relative.
	Web http.Handler
	// BasePath, such as "/parlor", goes before every path. The probes also answer without it.
	BasePath string
	// CORSOrigins may call from a browser.
	CORSOrigins []string
	// WriteTimeout is how long a stream waits for its client to read a frame.
	WriteTimeout time.Duration
}

type gateway struct {
	Options
	routes *runtime.ServeMux
}

// New returns the handler of the HTTP port.
func New(options Options) (http.Handler, error) {
	g := newGateway(options)
	var err error
	if g.BasePath, err = CleanBasePath(g.BasePath); err != nil {
		return nil, err
	}
	if err := registerServices(g.routes, conn{g.API}); err != nil {
		return nil, err
	}
	document, err := withServer(openAPI, g.BasePath)
	if err != nil {
		return nil, err
	}

	mux := g.newProbeMux()
	mux.HandleFunc("/v1/", g.serveAPI)
	mux.HandleFunc("/v1", g.serveAPI) // ServeMux would redirect it, to a path without the base
	mux.HandleFunc("GET /openapi.json", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		_, _ = w.Write(document)
	})
	if g.Web != nil {
		mux.Handle("/", g.Web)
	} else {
		mux.HandleFunc("/", g.serveAPI)
	}
	return checkOrigins(g.CORSOrigins, g.underBasePath(mux))
}

func (g *gateway) newProbeMux() *http.ServeMux {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "ok\n") })
	mux.HandleFunc("GET /readyz", func(w http.ResponseWriter, r *http.Request) {
		if err := g.Ready(r.Context()); err != nil {
			writeError(w, err)
			return
		}
		_, _ = io.WriteString(w, "ok\n")
	})
	return mux
}
