package gateway

import (
	"sync"

	"google.golang.org/protobuf/proto"

	"github.com/parlor-games/parlor/service/internal/fastjson"
)

// buffers are large enough for most answers, so that writing one allocates nothing.
var buffers = sync.Pool{New: func() any { return new([4 << 10]byte) }}

// withJSON calls use with a message as JSON between two texts, which it must not keep.
func withJSON(before string, message proto.Message, after string, use func([]byte) error) error {
	buffer := buffers.Get().(*[4 << 10]byte)
	defer buffers.Put(buffer)
	text, err := fastjson.Append(append(buffer[:0], before...), message)
	if err != nil {
		return err
	}
	return use(append(text, after...))
}
