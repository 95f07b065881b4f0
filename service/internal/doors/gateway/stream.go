package gateway

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/grpc-ecosystem/grpc-gateway/v2/runtime"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	"github.com/parlor-games/parlor/service/internal/base/refusal"
)

// tokenParameter carries the token for EventSource, which cannot set headers.
const tokenParameter = "access_token"

// reconnectDelay is how soon an EventSource comes back; browsers default to 3 s or more.
const reconnectDelay = time.Second

const (
	eventsType = "text/event-stream"
	linesType  = "application/x-ndjson"
)

// errStreamClosed stops the sender of a stream whose response can take nothing more.
var errStreamClosed = status.Error(codes.Canceled, "the client has gone, or has stopped reading")

// stream is one call of a server-streaming RPC, as JSON lines or as Server-Sent Events.
type stream struct {
	*gateway
	w           http.ResponseWriter
	r           *request
	contentType string
	resumption  resumption

	message proto.Message // the request, once it is read
	// lastID is where the client would resume, or "" for where its URL says.
	lastID          string
	started, closed bool
}

// serveStream stays on the stack of every idle watcher, so its set-up is in other functions:
// Go shrinks a goroutine's stack to 8 KiB only while less than about 3 KiB is in use.
func (g *gateway) serveStream(w http.ResponseWriter, r *request) {
	s := g.newStream(w, r)
	if err := g.API.Stream(r.contextWithPeer(), r.method, s.headers(), s.read, s.send); err != nil && !s.closed {
		s.fail(err)
	}
}

func (g *gateway) newStream(w http.ResponseWriter, r *request) *stream {
	s := &stream{gateway: g, w: w, r: r, contentType: "application/json", resumption: resumptions[r.method]}
	if accept := r.Header.Get("Accept"); strings.Contains(accept, eventsType) {
		s.contentType = eventsType
	} else if strings.Contains(accept, linesType) {
		s.contentType = linesType
	}
	if s.resumption.field != "" {
		s.lastID = r.Header.Get("Last-Event-ID")
	}
	return s
}

func (s *stream) headers() metadata.MD {
	headers := s.r.headers()
	if query := s.r.URL.Query(); query.Has(tokenParameter) {
		headers.Append("authorization", "Bearer "+query.Get(tokenParameter))
	}
	return headers
}

func (s *stream) read(message proto.Message, maxBytes int, pay func(bytes int) error) error {
	if err := s.r.read(message, maxBytes, pay); err != nil {
		return err
	}
	if s.lastID != "" && runtime.PopulateFieldFromPath(message, s.resumption.field, s.lastID) != nil {
		return refusal.Invalid("Last-Event-ID", "must be the id of an event of this stream")
	}
	s.message, s.r.variables, s.r.fromPath = message, nil, nil // an idle watcher need not hold the path
	return nil
}

func (s *stream) send(frame proto.Message) error {
	if s.contentType != eventsType {
		return s.write(`{"result":`, frame, "}\n")
	}
	if !s.started && s.resumption.exhausted != nil && s.resumption.exhausted(s.message, frame) {
		// An EventSource reconnects after every 200, even at the end of the game.
		s.w.WriteHeader(http.StatusNoContent)
		return nil
	}
	if s.resumption.id != nil {
		s.lastID = cmp.Or(s.resumption.id(frame), s.lastID)
	}
	before := s.idField() + "data: "
	if !s.started {
		before = retryField(reconnectDelay) + before
	}
	return s.write(before, frame, "\n\n")
}

func (s *stream) fail(err error) {
	failure := status.Convert(err)
	retryable := failure.Code() == codes.Unavailable || failure.Code() == codes.ResourceExhausted
	switch events := s.contentType == eventsType; {
	case events && retryable:
		// Any status but 200 would stop an EventSource for good, and a first block without an id
		// may make it forget its position. The error goes in an SSE comment, for people to read.
		delay := reconnectDelay
		if refused, ok := errors.AsType[*refusal.Error](err); ok {
			delay = max(delay, refused.RetryDelay)
		}
		_ = s.write(retryField(delay)+s.idField()+": ", failure.Proto(), "\n\n")
	case !s.started:
		writeError(s.w, err)
	case events:
		_ = s.write("event: failure\ndata: ", failure.Proto(), "\n\n")
	default:
		_ = s.write(`{"error":`, failure.Proto(), "}\n")
	}
}

func (s *stream) idField() string {
	if s.lastID == "" {
		return ""
	}
	return "id: " + s.lastID + "\n"
}

func retryField(delay time.Duration) string { return fmt.Sprintf("retry: %d\n", delay.Milliseconds()) }

// write sends before, the message and after, and flushes them.
func (s *stream) write(before string, message proto.Message, after string) error {
	return withJSON(before, message, after, s.flush)
}

func (s *stream) flush(text []byte) error {
	if !s.started {
		s.started = true
		s.w.Header().Set("X-Accel-Buffering", "no") // asks nginx not to hold frames back
		s.w.Header().Set("Content-Type", s.contentType)
	}

	control := http.NewResponseController(s.w)
	err := control.SetWriteDeadline(time.Now().Add(s.WriteTimeout))
	if err == nil {
		_, err = s.w.Write(text)
	}
	if err == nil {
		err = errors.Join(control.Flush(), control.SetWriteDeadline(time.Time{}))
	}
	// The answer to HEAD is complete with its headers.
	if s.closed = err != nil || s.r.Method == http.MethodHead; s.closed {
		return errStreamClosed
	}
	return nil
}
