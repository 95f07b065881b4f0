package gateway

import (
	"encoding/json"
	"io"
	"net/http"
	"strings"

	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service/internal/base/refusal"
)

// readBody returns a request's body, if it has at most maxBytes and is not compressed.
func readBody(r *http.Request, maxBytes int) ([]byte, error) {
	if r.Body == http.NoBody {
		return nil, nil
	}
	body, err := io.ReadAll(io.LimitReader(r.Body, int64(maxBytes)+1))
	switch coding := r.Header.Get("Content-Encoding"); {
	case err != nil:
		return nil, refusal.New(parlorv1.Error_INVALID_REQUEST, "the body was cut off, or came too slowly")
	case len(body) > maxBytes:
		return nil, refusal.TooLarge(maxBytes)
	// Some programs put a charset in this header, and their plain JSON can be read all the same.
	case coding != "" && !strings.EqualFold(coding, "identity") && len(body) > 0 && !json.Valid(body):
		return nil, refusal.Invalid("Content-Encoding", "this server does not decode %q; send plain JSON, without this header", clip(coding))
	}
	return body, nil
}
