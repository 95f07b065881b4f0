package gateway

import (
	"sync"

	"google.golang.org/protobuf/proto"

	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service/internal/fastjson"
)

// buffers are large enough for most answers, so that writing one allocates nothing.
var buffers = sync.Pool{New: func() any { return new([4 << 10]byte) }}

// withJSON calls use with before, the message as JSON, and after. The bytes are valid only
// during the call.
func withJSON(before string, message proto.Message, after string, use func([]byte) error) error {
	buffer := buffers.Get().(*[4 << 10]byte)
	defer buffers.Put(buffer)
	text, err := appendJSON(append(buffer[:0], before...), message)
	if err != nil {
		return err
	}
	return use(append(text, after...))
}

// appendJSON puts a frame's session before its steps, as in every answer that has both.
func appendJSON(text []byte, message proto.Message) ([]byte, error) {
	frame, ok := message.(*parlorv1.Frame)
	if !ok || frame.Session == nil {
		return fastjson.Append(text, message)
	}
	text, err := fastjson.Append(append(text, `{"session":`...), frame.Session)
	if err != nil {
		return nil, err
	}
	brace := len(text)
	text, err = fastjson.Append(text, &parlorv1.Frame{Steps: frame.Steps})
	text[brace] = ','
	return text, err
}
