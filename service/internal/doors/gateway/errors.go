package gateway

import (
	"context"
	"errors"
	"math"
	"net/http"
	"strconv"

	"github.com/grpc-ecosystem/grpc-gateway/v2/runtime"
	"google.golang.org/grpc/status"

	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service/internal/base/refusal"
	"github.com/parlor-games/parlor/service/internal/doors/gateway/fastjson"
)

// handleError answers for a generated handler that has failed.
func handleError(ctx context.Context, _ *runtime.ServeMux, _ runtime.Marshaler, w http.ResponseWriter, _ *http.Request, err error) {
	// Before it calls the API, a handler can fail only on a path's variable of the wrong type.
	if requestOf(ctx).method == "" {
		err = refusal.New(parlorv1.Error_INVALID_REQUEST, "the path is malformed: %.200s", status.Convert(err).Message())
	}
	writeError(w, err)
}

func writeError(w http.ResponseWriter, err error) {
	failure := status.Convert(err)
	code := runtime.HTTPStatusFromCode(failure.Code())
	if refused, ok := errors.AsType[*refusal.Error](err); ok {
		if refused.RetryDelay > 0 {
			w.Header().Set("Retry-After", strconv.Itoa(int(math.Ceil(refused.RetryDelay.Seconds()))))
		}
		if refused.Reason == parlorv1.Error_METHOD_NOT_ALLOWED.String() {
			code = http.StatusMethodNotAllowed
		}
	}
	if code == http.StatusUnauthorized {
		w.Header().Set("WWW-Authenticate", "Bearer")
	}
	body, err := fastjson.Append(nil, failure.Proto())
	if err != nil {
		http.Error(w, failure.Message(), code)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(code)
	_, _ = w.Write(append(body, '\n'))
}
