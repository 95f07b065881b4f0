package socket

import (
	"context"
	"errors"
	"io"
	"time"

	"github.com/coder/websocket"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service/internal/base/refusal"
	"github.com/parlor-games/parlor/service/internal/doors/gateway/fastjson"
)

const (
	// maxMessageBytes is where a message ends the socket, as it ends a gRPC stream.
	maxMessageBytes = 2 << 20
	// errorCodes, plus a gRPC code, is the close code of a stream that has failed.
	errorCodes = 4000
	// closeTimeout is how long a client has to answer the close. Without that wait, a message of
	// the client's that is under way would reset the connection, and could destroy our last ones.
	closeTimeout = time.Second
)

var errGone = status.Error(codes.Canceled, "the client has gone, or has stopped reading")

// Conn is one WebSocket. One goroutine may receive while another sends.
//
// Its calls of the library have no context, since watching one costs more than a deadline does.
type Conn struct {
	// JSON is set if the messages are JSON, and not protobuf.
	JSON bool
	// AllowControl is asked at each ping or pong, and ends the socket by saying no. Set it before Receive.
	AllowControl func() bool

	socket *websocket.Conn
	wire   wire
	cancel context.CancelFunc
}

// Receive calls use with the next message and its size. Of a message over maxBytes, use gets
// only the start. The bytes are valid only during the call.
func (c *Conn) Receive(maxBytes int, use func(data []byte, size int) error) error {
	_, message, err := c.socket.Reader(context.Background())
	if err != nil {
		return c.gone()
	}
	buffer := getBuffer()
	defer putBuffer(buffer)
	size, err := buffer.ReadFrom(io.LimitReader(message, int64(maxBytes)+1))
	if err == nil && size > int64(maxBytes) {
		var rest int64
		rest, err = io.Copy(io.Discard, message)
		size += rest
	}
	if err != nil {
		_ = use(nil, max(int(size), maxBytes+1)) // what was read is still paid for
		return c.gone()
	}
	return use(buffer.Bytes(), int(size))
}

func (c *Conn) admitControl() bool {
	allowed := c.AllowControl == nil || c.AllowControl()
	if !allowed {
		_ = c.wire.Close()
	}
	return allowed
}

func (c *Conn) gone() error {
	c.cancel()
	return errGone
}

// Send writes a message. It fails if the client leaves its buffers full for too long.
func (c *Conn) Send(response *parlorv1.PlayResponse) error {
	buffer := getBuffer()
	defer putBuffer(buffer)
	if c.JSON {
		text, err := fastjson.Append(buffer.AvailableBuffer(), response)
		if err != nil {
			return err
		}
		return c.write(websocket.MessageText, text)
	}
	data, err := proto.MarshalOptions{}.MarshalAppend(buffer.AvailableBuffer(), response)
	if err != nil {
		return err
	}
	return c.write(websocket.MessageBinary, data)
}

func (c *Conn) write(kind websocket.MessageType, data []byte) error {
	c.wire.gather()
	err := c.socket.Write(context.Background(), kind, data)
	if errors.Join(err, c.wire.flush()) != nil {
		_ = c.wire.Close() // nothing may follow half a message
		return c.gone()
	}
	return nil
}

// end tells the client how its stream has ended, and closes the socket.
func (c *Conn) end(err error) {
	code, reason := websocket.StatusNormalClosure, ""
	if refused, ok := errors.AsType[*refusal.Error](err); ok {
		code, reason = errorCodes+websocket.StatusCode(refused.Code()), refused.Reason
		// A close frame has no room for the error. Should this fail, the code still says enough.
		if text, err := fastjson.Append([]byte(`{"error":`), refused.GRPCStatus().Proto()); err == nil {
			_ = c.write(websocket.MessageText, append(text, '}'))
		}
	} else if err != nil {
		_ = c.socket.CloseNow() // the client has gone
		return
	}
	_ = c.wire.SetReadDeadline(time.Now().Add(closeTimeout))
	_ = c.socket.Close(code, reason)
}
