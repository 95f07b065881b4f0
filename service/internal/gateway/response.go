package gateway

import (
	"bytes"
	"encoding/json"
	"errors"
	"math"
	"net/http"
	"strconv"

	"github.com/grpc-ecosystem/grpc-gateway/v2/runtime"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service/internal/refusal"
)

// marshaler writes the generated handlers' responses.
type marshaler struct{ runtime.JSONPb }

func (*marshaler) Marshal(response any) ([]byte, error) {
	return appendJSON(nil, "", response.(proto.Message), "\n")
}

// appendJSON appends a message between two texts. It has its zero scalars and
// empty lists, but not its unset messages, nor the spaces that protojson varies
// from build to build.
func appendJSON(out []byte, before string, message proto.Message, after string) ([]byte, error) {
	loose, err := protojson.MarshalOptions{EmitDefaultValues: true}.Marshal(message)
	if err != nil {
		return nil, err
	}
	buffer := bytes.NewBuffer(append(out, before...))
	if err := json.Compact(buffer, loose); err != nil {
		return nil, err
	}
	return append(buffer.Bytes(), after...), nil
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
	body, err := appendJSON(nil, "", failure.Proto(), "\n")
	if err != nil {
		http.Error(w, failure.Message(), code)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(code)
	_, _ = w.Write(body)
}
