package gateway

import (
	"context"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"
)

// methodNamer refuses every call from its headers, and names its method and its player.
type methodNamer struct{}

func (methodNamer) Call(_ context.Context, method string, headers metadata.MD, _ func(proto.Message, int, func(int) error) error) (proto.Message, error) {
	return nil, status.Errorf(codes.Unauthenticated, "%s for %s", method, headers["x-parlor-player"])
}

func (n methodNamer) Stream(ctx context.Context, method string, headers metadata.MD, read func(proto.Message, int, func(int) error) error, _ func(proto.Message) error) error {
	_, err := n.Call(ctx, method, headers, read)
	return err
}

func TestEveryDocumentedRouteReachesItsRPCWithItsHeadersAndAnUnreadBody(t *testing.T) {
	var document struct {
		Paths map[string]map[string]struct{ OperationID string }
	}
	check(json.Unmarshal(openAPI, &document))
	if len(document.Paths) == 0 {
		t.Fatal("the document has no routes")
	}
	handler, err := New(Options{API: methodNamer{}})
	check(err)
	for path, operations := range document.Paths {
		for method, operation := range operations {
			body, response := strings.NewReader("{"), httptest.NewRecorder()
			request := httptest.NewRequestWithContext(t.Context(), strings.ToUpper(method), path, body)
			request.Header = http.Header{"X-Parlor-Player": {"zoë"}, "Grpc-Timeout": {"soon"}}
			handler.ServeHTTP(response, request)
			if want := "/" + operation.OperationID + " for [zoë]"; !strings.Contains(response.Body.String(), want) || body.Len() == 0 {
				t.Errorf("%s %s: got %s with %d bytes unread, want %q and 1", method, path, response.Body, body.Len(), want)
			}
		}
	}
}
