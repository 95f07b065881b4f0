// Package gateway serves the API as REST. The generated gateway routes; this
// package adds strict reading of requests, errors of one shape, Server-Sent
// Events and CORS.
package gateway

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/grpc-ecosystem/grpc-gateway/v2/runtime"
	"github.com/rs/cors"
	"google.golang.org/grpc/metadata"
	"google.golang.org/protobuf/proto"

	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

//go:embed openapi.json
var openAPI []byte

// API is what the gateway calls. Each method has read fill in its request, and
// takes the client's address from the context's gRPC peer.
type API interface {
	Call(ctx context.Context, method string, headers metadata.MD, read func(proto.Message) error) (proto.Message, error)
	Watch(ctx context.Context, headers metadata.MD, read func(*parlorv1.WatchSessionRequest) error, send func(*parlorv1.Frame) error) error
}

// Options are the gateway's parts and settings.
type Options struct {
	API API
	// Ready says why the server cannot take calls, if it cannot.
	Ready func(context.Context) error
	// Web, unless nil, serves every path that is not the API's.
	Web http.Handler
	// CORSOrigins may call from a browser.
	CORSOrigins []string
	// WriteTimeout is how long a stream waits for its client to take a frame.
	WriteTimeout time.Duration
}

// New returns the handler of the HTTP port.
func New(options Options) (http.Handler, error) {
	routes, err := readRoutes(openAPI)
	if err != nil {
		return nil, err
	}
	json := newEncoder()
	api, err := newAPIMux(options.API, json, routes)
	if err != nil {
		return nil, err
	}

	mux := http.NewServeMux()
	mux.Handle("/v1/", api)
	watch := &watchHandler{options.API, json, options.WriteTimeout}
	mux.HandleFunc("GET /v1/sessions/{name}", func(w http.ResponseWriter, r *http.Request) {
		// Streams go round the generated gateway, which knows no Server-Sent Events, and
		// whose deep stack each of them would hold on to.
		if id, ok := strings.CutSuffix(r.PathValue("name"), ":watch"); ok && r.Method == http.MethodGet {
			watch.serve(w, request{r, id})
		} else {
			api.ServeHTTP(w, r)
		}
	})
	mux.Handle("/", cmp.Or[http.Handler](options.Web, routes))
	mux.HandleFunc("GET /openapi.json", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		_, _ = w.Write(openAPI)
	})
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "ok\n") })
	mux.HandleFunc("GET /readyz", func(w http.ResponseWriter, r *http.Request) {
		if err := options.Ready(r.Context()); err != nil {
			writeError(w, err)
			return
		}
		_, _ = io.WriteString(w, "ok\n")
	})

	if len(options.CORSOrigins) == 0 {
		return mux, nil // given no origin, the cors package would allow all
	}
	return cors.New(cors.Options{
		AllowedOrigins: options.CORSOrigins,
		AllowedMethods: []string{http.MethodGet, http.MethodPost, http.MethodDelete},
		AllowedHeaders: []string{"Authorization", "Content-Type", "Last-Event-ID", "X-Api-Key", "Cache-Control"},
		ExposedHeaders: []string{"Retry-After"},
		MaxAge:         int((2 * time.Hour).Seconds()),
	}).Handler(mux), nil
}

func newAPIMux(api API, json *encoder, routes routes) (*runtime.ServeMux, error) {
	mux := runtime.NewServeMux(
		runtime.WithMarshalerOption(runtime.MIMEWildcard, json),
		runtime.WithMiddlewares(routes.refuseUnknownVerb, setRequestAside),
		// Otherwise the POST of a bare `curl -d` would fall back to a GET route.
		runtime.WithDisablePathLengthFallback(),
		runtime.WithErrorHandler(func(_ context.Context, _ *runtime.ServeMux, _ runtime.Marshaler, w http.ResponseWriter, _ *http.Request, err error) {
			writeError(w, err)
		}),
		runtime.WithRoutingErrorHandler(func(_ context.Context, _ *runtime.ServeMux, _ runtime.Marshaler, w http.ResponseWriter, r *http.Request, _ int) {
			routes.ServeHTTP(w, r)
		}),
	)
	ctx, conn := context.Background(), localConn{api}
	return mux, errors.Join(
		parlorv1.RegisterCatalogServiceHandlerClient(ctx, mux, parlorv1.NewCatalogServiceClient(conn)),
		parlorv1.RegisterSessionServiceHandlerClient(ctx, mux, parlorv1.NewSessionServiceClient(conn)),
		parlorv1.RegisterAnalysisServiceHandlerClient(ctx, mux, parlorv1.NewAnalysisServiceClient(conn)),
	)
}
