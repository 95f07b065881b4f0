package gateway

import (
	"net/http"
	"strings"

	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service/internal/base/refusal"
)

// sessionToPlay matches the route of Play, which has no generated handler because it is a WebSocket.
func sessionToPlay(path string) (id string, ok bool) {
	id, hasPrefix := strings.CutPrefix(path, "/v1/sessions/")
	id, hasVerb := strings.CutSuffix(id, ":play")
	return id, hasPrefix && hasVerb && id != "" && !strings.ContainsAny(id, "/:")
}

func (g *gateway) servePlay(w http.ResponseWriter, r *request, id string) {
	switch {
	case r.Method != http.MethodGet && r.Method != http.MethodHead:
		refuseMethod(w, r.Request, http.MethodGet)
	case r.URL.RawQuery != "":
		writeError(w, refusal.New(parlorv1.Error_INVALID_REQUEST, `this route takes no query; put "token" and "start" in the first message`))
	default:
		if err := g.Sockets.Upgrade(w, r.Request, id, r.headers()); err != nil {
			writeError(w, err)
		}
	}
}
