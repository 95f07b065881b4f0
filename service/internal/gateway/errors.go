package gateway

import (
	"errors"
	"math"
	"net/http"
	"strconv"

	"github.com/grpc-ecosystem/grpc-gateway/v2/runtime"
	"google.golang.org/grpc/status"

	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service/internal/fastjson"
	"github.com/parlor-games/parlor/service/internal/refusal"
)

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
