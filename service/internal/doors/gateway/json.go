package gateway

import (
	"bytes"
	"io"
	"sync"

	"github.com/grpc-ecosystem/grpc-gateway/v2/runtime"
	"google.golang.org/protobuf/proto"

	"github.com/parlor-games/parlor/service/internal/doors/gateway/fastjson"
)

// buffers are large enough for most answers, so that writing one allocates nothing.
var buffers = sync.Pool{New: func() any { return new([4 << 10]byte) }}

// withJSON calls use with before, the message as JSON, and after. The bytes are valid only
// during the call.
func withJSON(before string, message proto.Message, after string, use func([]byte) error) error {
	buffer := buffers.Get().(*[4 << 10]byte)
	defer buffers.Put(buffer)
	text, err := fastjson.Append(append(buffer[:0], before...), message)
	if err != nil {
		return err
	}
	return use(append(text, after...))
}

// marshaler is how the generated handlers read and write JSON, whatever the Content-Type.
type marshaler struct{ runtime.JSONPb }

func (*marshaler) Marshal(message any) (text []byte, err error) {
	err = withJSON("", message.(proto.Message), "\n", func(pooled []byte) error {
		text = bytes.Clone(pooled)
		return nil
	})
	return text, err
}

// NewDecoder leaves the body for [request.read], which runs once the guard has passed the headers.
func (*marshaler) NewDecoder(body io.Reader) runtime.Decoder {
	return runtime.DecoderFunc(func(any) error {
		body.(heldBody).request.hasBody = true
		return nil
	})
}

// heldBody stands in for a body that may not be read yet.
type heldBody struct {
	io.ReadCloser
	request *request
}
