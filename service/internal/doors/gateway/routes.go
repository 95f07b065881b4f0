package gateway

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"strings"

	"github.com/grpc-ecosystem/grpc-gateway/v2/runtime"
	"google.golang.org/grpc"

	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service/internal/base/refusal"
	generated "github.com/parlor-games/parlor/service/internal/doors/gateway/generated"
)

// newGateway returns a gateway that has no routes yet.
func newGateway(options Options) *gateway {
	return &gateway{options, runtime.NewServeMux(
		runtime.WithMarshalerOption(runtime.MIMEWildcard, new(marshaler)),
		runtime.WithMiddlewares(enterRoute),
		runtime.WithErrorHandler(handleError),
		// serveAPI answers instead, since it finds out which methods the path does take.
		runtime.WithRoutingErrorHandler(func(context.Context, *runtime.ServeMux, runtime.Marshaler, http.ResponseWriter, *http.Request, int) {}),
		runtime.WithDisableChunkedEncoding(), // net/http chooses the encoding
	)}
}

// registerServices adds the generated routes. The mux tries later routes first, so
// SessionService leads: its GET /v1/sessions/{id} would hide another service's {id}:verb.
func registerServices(routes *runtime.ServeMux, conn grpc.ClientConnInterface) error {
	ctx := context.Background()
	return errors.Join(
		generated.RegisterSessionServiceHandlerClient(ctx, routes, parlorv1.NewSessionServiceClient(conn)),
		generated.RegisterAnalysisServiceHandlerClient(ctx, routes, parlorv1.NewAnalysisServiceClient(conn)),
		generated.RegisterCatalogServiceHandlerClient(ctx, routes, parlorv1.NewCatalogServiceClient(conn)),
		generated.RegisterPlayerServiceHandlerClient(ctx, routes, parlorv1.NewPlayerServiceClient(conn)),
		generated.RegisterStandingsServiceHandlerClient(ctx, routes, parlorv1.NewStandingsServiceClient(conn)),
	)
}

func (g *gateway) serveAPI(w http.ResponseWriter, httpRequest *http.Request) {
	r := &request{Request: httpRequest}
	if id, ok := sessionToPlay(r.URL.Path); ok {
		g.servePlay(w, r, id)
		return
	}
	g.route(w, r.Method, r)
	switch {
	case !r.matched:
		g.refuseRoute(w, httpRequest)
	case r.streams:
		g.serveStream(w, r)
	}
}

// route runs the generated handler for a method and r's path, if there is one.
//
// The handler sees neither the headers, the query nor the body, which [conn] gives to the API.
// It would parse them before the guard had passed the call, and reduce their errors to text.
// It would also drop a header that is not ASCII, so a back end that named such a player
// would act as the operator.
func (g *gateway) route(w http.ResponseWriter, method string, r *request) {
	if method == http.MethodHead {
		method = http.MethodGet // net/http drops the body
	}
	bare := http.Request{Method: method, URL: &url.URL{Path: r.URL.Path}, Body: heldBody{http.NoBody, r}}
	ctx := context.WithoutCancel(r.Context()) // the API gets r's own context
	g.routes.ServeHTTP(quietWriter{w}, bare.WithContext(context.WithValue(ctx, requestKey{}, r)))
}

// quietWriter hides that a client has gone, which grpc-gateway would print to standard error.
type quietWriter struct{ http.ResponseWriter }

func (w quietWriter) Write(text []byte) (int, error) {
	_, _ = w.ResponseWriter.Write(text)
	return len(text), nil
}

// enterRoute is the middleware of every generated handler.
func enterRoute(next runtime.HandlerFunc) runtime.HandlerFunc {
	return func(w http.ResponseWriter, bare *http.Request, variables map[string]string) {
		for _, value := range variables {
			if strings.Contains(value, ":") {
				return // or GET /v1/sessions/ID:resign would ask for the session "ID:resign"
			}
		}
		r := requestOf(bare.Context())
		r.matched, r.variables = true, variables
		if r.probe {
			return
		}
		// Answers hold tokens and secrets, and differ by the caller.
		w.Header().Set("Cache-Control", "no-store")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		next(w, bare, variables)
	}
}

// refuseRoute answers a request that matches no route, and says what would match.
func (g *gateway) refuseRoute(w http.ResponseWriter, r *http.Request) {
	var methods []string
	for _, method := range []string{http.MethodDelete, http.MethodGet, http.MethodPatch, http.MethodPost, http.MethodPut} {
		probe := &request{Request: r, probe: true}
		if g.route(w, method, probe); probe.matched {
			methods = append(methods, method)
		}
	}
	if len(methods) == 0 {
		writeError(w, refusal.New(parlorv1.Error_ROUTE_NOT_FOUND, "there is no route %s; %s/openapi.json lists those there are", clip(g.BasePath+r.URL.Path), g.BasePath))
		return
	}
	refuseMethod(w, r, strings.Join(methods, ", "))
}

func refuseMethod(w http.ResponseWriter, r *http.Request, allowed string) {
	w.Header().Set("Allow", strings.Replace(allowed, "GET", "GET, HEAD", 1))
	writeError(w, refusal.New(parlorv1.Error_METHOD_NOT_ALLOWED, "this route takes %s, not %s", allowed, clip(r.Method)))
}
