package goclient

import (
	"context"
	"errors"
	"io"
	"iter"
	"slices"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

const (
	// heartbeat is the longest that a server leaves a stream without a frame.
	heartbeat = 15 * time.Second
	// silenceLimit is how long a stream may be silent before it counts as broken.
	silenceLimit = 2*heartbeat + 5*time.Second
)

var errEndedEarly = status.Error(codes.Unavailable, "the stream ended early")

// Watch yields the frames of a session, without heartbeats. When the stream
// breaks or falls silent it resumes after the last step that it yielded, so each
// step comes once and in order. A frame with neither steps nor a session says that
// Present has changed.
//
// The sequence ends with an error or, unless the request asks to follow, with the
// finished session.
func (c *Client) Watch(ctx context.Context, request *parlorv1.WatchSessionRequest, options ...grpc.CallOption) iter.Seq2[*parlorv1.Frame, error] {
	return func(yield func(*parlorv1.Frame, error) bool) {
		request := proto.CloneOf(request)
		retries := retrier{policy: c.policy}
		finished := false
		var present []int32
		for {
			err := stream(ctx, c.WatchSession, request, options, func(frame *parlorv1.Frame) bool {
				retries.reset()
				switch session, steps := frame.GetSession(), frame.GetSteps(); {
				case session != nil:
					request.After = new(session.GetVersion())
					finished = session.GetStatus() == parlorv1.Session_FINISHED
				case len(steps) > 0:
					request.After = new(steps[len(steps)-1].GetVersion())
				case slices.Equal(frame.GetPresent(), present):
					return true
				}
				present = slices.Clone(frame.GetPresent())
				return yield(frame, nil)
			})
			switch ended := errors.Is(err, io.EOF); {
			case err == nil, ended && finished && !request.GetFollow():
				return
			case ended:
				err = errEndedEarly
			}
			if err := retries.wait(ctx, err); err != nil {
				yield(nil, err)
				return
			}
		}
	}
}

// Feed yields the frames of the feed. When the stream breaks or falls silent it resumes
// from the cursor of the last frame that it yielded, so no change is missed, though a
// session may come twice at one version. A frame without sessions still has a cursor
// that is worth storing.
//
// The sequence ends only with an error.
func (c *Client) Feed(ctx context.Context, request *parlorv1.WatchSessionsRequest, options ...grpc.CallOption) iter.Seq2[*parlorv1.WatchSessionsResponse, error] {
	return func(yield func(*parlorv1.WatchSessionsResponse, error) bool) {
		resume := new(parlorv1.WatchSessionsRequest)
		proto.Merge(resume, request)
		retries := retrier{policy: c.policy}
		for {
			err := stream(ctx, c.WatchSessions, resume, options, func(frame *parlorv1.WatchSessionsResponse) bool {
				retries.reset()
				resume.Cursor = frame.GetCursor()
				return yield(frame, nil)
			})
			if err == nil {
				return
			}
			if errors.Is(err, io.EOF) {
				err = errEndedEarly
			}
			if err := retries.wait(ctx, err); err != nil {
				yield(nil, err)
				return
			}
		}
	}
}

// streamMethod is a generated method that answers with a stream of frames.
type streamMethod[Request, Frame any] = func(context.Context, *Request, ...grpc.CallOption) (grpc.ServerStreamingClient[Frame], error)

// stream passes the frames of one stream to take, until the stream fails or ends with
// [io.EOF], or take returns false.
func stream[Request, Frame any](ctx context.Context, open streamMethod[Request, Frame], request *Request, options []grpc.CallOption, take func(*Frame) bool) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	silent := status.Error(codes.Unavailable, "the stream fell silent")
	watchdog := time.AfterFunc(silenceLimit, func() { cancel(silent) })
	defer watchdog.Stop()

	frames, err := open(ctx, request, options...)
	for err == nil {
		var frame *Frame
		if frame, err = frames.Recv(); err != nil {
			break
		}
		watchdog.Stop() // the time that the caller takes is not the server's silence
		if !take(frame) {
			return nil
		}
		watchdog.Reset(silenceLimit)
	}
	if errors.Is(context.Cause(ctx), silent) {
		return silent
	}
	return err
}

// History yields every step of a session so far, oldest first. An error ends it.
func (c *Client) History(ctx context.Context, id string, options ...grpc.CallOption) iter.Seq2[*parlorv1.Step, error] {
	return func(yield func(*parlorv1.Step, error) bool) {
		request := &parlorv1.ListStepsRequest{Id: id, PageSize: 1000}
		for {
			page, err := c.ListSteps(ctx, request, options...)
			if err != nil {
				yield(nil, err)
				return
			}
			for _, step := range page.GetSteps() {
				if !yield(step, nil) {
					return
				}
			}
			if request.PageToken = page.GetNextPageToken(); request.PageToken == "" {
				return
			}
		}
	}
}
