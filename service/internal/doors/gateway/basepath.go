package gateway

import (
	"encoding/json"
	"fmt"
	"net/http"
	"path"
	"regexp"
	"strings"

	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service/internal/base/refusal"
)

// plainPath means the same in a URL and in a ServeMux pattern.
var plainPath = regexp.MustCompile(`^[\w./~-]*$`)

// CleanBasePath returns a base path as "/parlor", or "" for the root.
func CleanBasePath(text string) (string, error) {
	if !plainPath.MatchString(text) {
		return "", fmt.Errorf("the base path %q must look like /parlor, with only letters, digits and - . _ ~ between slashes", text)
	}
	return strings.TrimSuffix(path.Clean("/"+text), "/"), nil
}

func (g *gateway) underBasePath(handler http.Handler) http.Handler {
	if g.BasePath == "" {
		return handler
	}
	mux := g.newProbeMux()
	mux.Handle(g.BasePath+"/", http.StripPrefix(g.BasePath, handler))
	mux.Handle("GET /{$}", http.RedirectHandler(g.BasePath+"/", http.StatusTemporaryRedirect))
	mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		writeError(w, refusal.New(parlorv1.Error_ROUTE_NOT_FOUND, "there is no route %s; this server's paths start with %s/", clip(r.URL.Path), g.BasePath))
	})
	return mux
}

// withServer returns an OpenAPI document whose paths are under basePath.
func withServer(document []byte, basePath string) ([]byte, error) {
	if basePath == "" {
		return document, nil
	}
	var members map[string]any
	if err := json.Unmarshal(document, &members); err != nil {
		return nil, err
	}
	members["servers"] = []map[string]string{{"url": basePath}}
	return json.MarshalIndent(members, "", "  ")
}
