package gateway

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"

	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service/internal/refusal"
)

// route is one rule of http.yaml.
type route struct {
	method string
	// path has a group for each of variables, which name fields of the request.
	path      *regexp.Regexp
	variables []string
	hasBody   bool
	// rpc is the full gRPC name of the method to call.
	rpc     string
	streams bool
}

var pathVariable = regexp.MustCompile(`\{(.*?)\}`)

func readRoutes(openAPI []byte) ([]route, error) {
	var document struct {
		Paths map[string]map[string]struct {
			RPC         protoreflect.FullName `json:"x-rpc"`
			RequestBody json.RawMessage
		}
	}
	if err := json.Unmarshal(openAPI, &document); err != nil {
		return nil, fmt.Errorf("read the OpenAPI document: %w", err)
	}
	var routes []route
	// "{" sorts after letters, so a fixed segment is tried before a variable in its place.
	for _, template := range slices.Sorted(maps.Keys(document.Paths)) {
		path, variables := compilePath(template)
		for _, method := range slices.Sorted(maps.Keys(document.Paths[template])) {
			operation := document.Paths[template][method]
			found, _ := protoregistry.GlobalFiles.FindDescriptorByName(operation.RPC)
			rpc, ok := found.(protoreflect.MethodDescriptor)
			if !ok || rpc.IsStreamingClient() {
				return nil, fmt.Errorf("the route %s needs a unary or server-streaming RPC, not %q", template, operation.RPC)
			}
			routes = append(routes, route{
				method: strings.ToUpper(method), path: path, variables: variables, hasBody: operation.RequestBody != nil,
				rpc: fmt.Sprintf("/%s/%s", rpc.Parent().FullName(), rpc.Name()), streams: rpc.IsStreamingServer(),
			})
		}
	}
	return routes, nil
}

// compilePath reads a template such as "/v1/sessions/{id}:act". A variable stops at
// a colon, or GET /v1/sessions/ID:resign would ask for the session "ID:resign".
func compilePath(template string) (path *regexp.Regexp, variables []string) {
	for _, match := range pathVariable.FindAllStringSubmatch(template, -1) {
		variables = append(variables, match[1])
	}
	fixed := pathVariable.Split(template, -1)
	for i := range fixed {
		fixed[i] = regexp.QuoteMeta(fixed[i])
	}
	return regexp.MustCompile("^" + strings.Join(fixed, "([^/:]*)") + "$"), variables
}

// findRoute returns the route of a request, or nil, and the values of its variables.
func (g *gateway) findRoute(r *http.Request) (*route, []string) {
	method := r.Method
	if method == http.MethodHead {
		method = http.MethodGet // net/http drops the body
	}
	for i := range g.routes {
		if route := &g.routes[i]; route.method == method {
			if match := route.path.FindStringSubmatch(r.URL.Path); match != nil {
				return route, match[1:]
			}
		}
	}
	return nil, nil
}

// refuseRoute answers a request that matches no route, and says what would match.
func (g *gateway) refuseRoute(w http.ResponseWriter, r *http.Request) {
	var methods []string
	for _, route := range g.routes {
		if route.path.MatchString(r.URL.Path) {
			methods = append(methods, route.method)
		}
	}
	if len(methods) == 0 {
		writeError(w, refusal.New(parlorv1.Error_ROUTE_NOT_FOUND, "there is no route %s; %s/openapi.json lists those there are", clip(g.BasePath+r.URL.Path), g.BasePath))
		return
	}
	allowed := strings.Join(methods, ", ")
	w.Header().Set("Allow", strings.Replace(allowed, "GET", "GET, HEAD", 1))
	writeError(w, refusal.New(parlorv1.Error_METHOD_NOT_ALLOWED, "this route takes %s, not %s", allowed, clip(r.Method)))
}
