package gateway

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/grpc-ecosystem/grpc-gateway/v2/runtime"

	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service/internal/refusal"
)

// routes answers the requests that match no route, by saying what would.
type routes []route

type route struct {
	path    *regexp.Regexp
	methods string
}

func readRoutes(openAPI []byte) (routes, error) {
	var document struct {
		Paths map[string]map[string]json.RawMessage
	}
	if err := json.Unmarshal(openAPI, &document); err != nil {
		return nil, fmt.Errorf("read the OpenAPI document: %w", err)
	}
	var all routes
	for path, operations := range document.Paths {
		all = append(all, route{
			path:    regexp.MustCompile("^" + strings.ReplaceAll(regexp.QuoteMeta(path), `\{id\}`, "[^/:]*") + "$"),
			methods: strings.ToUpper(strings.Join(slices.Sorted(maps.Keys(operations)), ", ")),
		})
	}
	return all, nil
}

func (all routes) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	for _, route := range all {
		if route.path.MatchString(r.URL.Path) && !strings.Contains(route.methods, r.Method) {
			w.Header().Set("Allow", route.methods)
			writeError(w, refusal.New(parlorv1.Error_METHOD_NOT_ALLOWED, "this route takes %s, not %s", route.methods, clip(r.Method)))
			return
		}
	}
	writeError(w, refusal.New(parlorv1.Error_ROUTE_NOT_FOUND, "there is no route %s; /openapi.json lists those there are", clip(r.URL.Path)))
}

// refuseUnknownVerb stops `GET /v1/sessions/ID:resign` from reading as a request
// for the session "ID:resign".
func (all routes) refuseUnknownVerb(next runtime.HandlerFunc) runtime.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request, path map[string]string) {
		if strings.Contains(path["id"], ":") {
			all.ServeHTTP(w, r)
			return
		}
		next(w, r, path)
	}
}
