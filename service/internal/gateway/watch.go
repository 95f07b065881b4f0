package gateway

import (
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service/internal/refusal"
)

// tokenParameter carries the token for EventSource, which cannot set headers.
const tokenParameter = "access_token"

// reconnectDelay is how soon an EventSource comes back; browsers default to 3 s or more.
const reconnectDelay = time.Second

// watchHandler serves WatchSession as JSON lines or as Server-Sent Events.
type watchHandler struct {
	api          API
	json         *encoder
	writeTimeout time.Duration
}

func (h *watchHandler) serve(w http.ResponseWriter, r request) {
	keepPrivate(w)
	headers := r.headers()
	if query := r.URL.Query(); query.Has(tokenParameter) {
		headers.Append("authorization", "Bearer "+query.Get(tokenParameter))
	}

	out := &frameWriter{w: w, json: h.json, timeout: h.writeTimeout, events: strings.Contains(r.Header.Get("Accept"), "text/event-stream")}
	read := func(watch *parlorv1.WatchSessionRequest) error {
		if err := r.read(watch, tokenParameter); err != nil {
			return err
		}
		if last := r.Header.Get("Last-Event-ID"); last != "" {
			version, err := strconv.ParseInt(last, 10, 32)
			if err != nil {
				return refusal.Invalid("Last-Event-ID", "must be the id of an event of this stream")
			}
			watch.After = new(int32(version))
		}
		out.request, out.cursor = watch, watch.GetAfter()
		return nil
	}
	if err := h.api.Watch(r.withPeer(r.Context()), headers, read, out.frame); err != nil {
		out.fail(err)
	}
}

// frameWriter writes one stream.
type frameWriter struct {
	w       http.ResponseWriter
	json    *encoder
	timeout time.Duration
	// events selects Server-Sent Events.
	events  bool
	request *parlorv1.WatchSessionRequest
	// cursor is the last version written.
	cursor  int32
	started bool
}

func (f *frameWriter) frame(frame *parlorv1.Frame) error {
	if !f.events {
		return f.write(`{"result":`, frame, "}\n")
	}

	over := frame.GetSession().GetStatus() == parlorv1.Session_FINISHED
	if !f.started && over && len(frame.Steps) == 0 && f.request.After != nil && !f.request.Follow {
		// An EventSource reconnects after every 200, even at the end of the game.
		f.w.WriteHeader(http.StatusNoContent)
		return nil
	}
	if frame.Session != nil {
		f.cursor = frame.Session.Version
	} else if len(frame.Steps) > 0 {
		f.cursor = frame.Steps[len(frame.Steps)-1].Version
	}
	before := "id: " + strconv.Itoa(int(f.cursor)) + "\ndata: "
	if !f.started {
		before = retryField(reconnectDelay) + before
	}
	return f.write(before, frame, "\n\n")
}

func (f *frameWriter) fail(err error) {
	failure := status.Convert(err)
	retryable := failure.Code() == codes.Unavailable || failure.Code() == codes.ResourceExhausted
	switch {
	case f.events && retryable:
		// Any status but 200 would stop an EventSource for good. The comment is for people.
		delay := reconnectDelay
		if refused, ok := errors.AsType[*refusal.Error](err); ok {
			delay = max(delay, refused.RetryDelay)
		}
		_ = f.write(retryField(delay)+": ", failure.Proto(), "\n\n")
	case !f.started:
		writeError(f.w, err)
	case f.events:
		_ = f.write("event: failure\ndata: ", failure.Proto(), "\n\n")
	default:
		_ = f.write(`{"error":`, failure.Proto(), "}\n")
	}
}

func retryField(delay time.Duration) string { return fmt.Sprintf("retry: %d\n", delay.Milliseconds()) }

// write sends a message between two texts, at once.
func (f *frameWriter) write(before string, message proto.Message, after string) error {
	text, err := f.json.encode(before, message, after)
	if err != nil {
		return err
	}
	if !f.started {
		f.started = true
		f.w.Header().Set("X-Accel-Buffering", "no") // asks nginx not to hold frames back
		f.w.Header().Set("Content-Type", "application/json")
		if f.events {
			f.w.Header().Set("Content-Type", "text/event-stream")
		}
	}

	control := http.NewResponseController(f.w)
	err = control.SetWriteDeadline(time.Now().Add(f.timeout))
	if err == nil {
		_, err = f.w.Write(text)
	}
	if err == nil {
		err = errors.Join(control.Flush(), control.SetWriteDeadline(time.Time{}))
	}
	if err != nil {
		return status.Error(codes.Canceled, "the client has gone, or has stopped reading")
	}
	return nil
}
