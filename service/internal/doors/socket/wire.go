package socket

import (
	"bufio"
	"bytes"
	"net"
	"net/http"
	"sync"
	"time"
)

// A socket's own buffers are small, since most sockets are idle. They hold a usual action, and any
// control frame. A message borrows a larger buffer while it is read or written.
const (
	readBufferSize  = 512
	writeBufferSize = 128
	// maxPooled keeps a rare large message from holding on to its memory.
	maxPooled = 128 << 10
)

var buffers = sync.Pool{New: func() any { return bytes.NewBuffer(make([]byte, 0, 8<<10)) }}

func getBuffer() *bytes.Buffer { return buffers.Get().(*bytes.Buffer) }

func putBuffer(buffer *bytes.Buffer) {
	if buffer.Cap() <= maxPooled {
		buffer.Reset()
		buffers.Put(buffer)
	}
}

// wire is the connection under a WebSocket. It gives each write a deadline, and joins the
// pieces in which the library writes a message, so that a message is one system call.
type wire struct {
	net.Conn
	timeout time.Duration

	// mu keeps writes in order, since the goroutine that reads also answers pings.
	mu sync.Mutex
	// gathered is nil except between gather and flush.
	gathered *bytes.Buffer
}

// gather holds writes back until flush.
func (w *wire) gather() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.gathered = getBuffer()
}

func (w *wire) flush() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	buffer := w.gathered
	w.gathered = nil
	defer putBuffer(buffer)
	_, err := w.send(buffer.Bytes())
	return err
}

func (w *wire) Write(data []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.gathered != nil {
		return w.gathered.Write(data)
	}
	return w.send(data)
}

func (w *wire) send(data []byte) (int, error) {
	if err := w.SetWriteDeadline(time.Now().Add(w.timeout)); err != nil {
		return 0, err
	}
	return w.Conn.Write(data)
}

// hijacker gives the library a wire with small buffers, in place of net/http's connection and its 8 KiB.
type hijacker struct {
	http.ResponseWriter
	wire *wire
}

func (h hijacker) Hijack() (net.Conn, *bufio.ReadWriter, error) {
	conn, buffered, err := http.NewResponseController(h.ResponseWriter).Hijack()
	if err != nil {
		return nil, nil, err
	}
	h.wire.Conn = conn
	reader := buffered.Reader
	if reader.Buffered() == 0 { // or else it has a message that the client sent with its handshake
		reader = bufio.NewReaderSize(h.wire, readBufferSize)
	}
	return h.wire, bufio.NewReadWriter(reader, bufio.NewWriterSize(h.wire, writeBufferSize)), nil
}
