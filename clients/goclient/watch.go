package goclient

import (
	"context"
	"errors"
	"io"
	"iter"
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

// Watch yields the frames of a session, without heartbeats. When the stream
// breaks or falls silent it resumes after the last step that it yielded, so each
// step comes once and in order.
//
// The sequence ends with an error or, unless the request asks to follow, with the
// finished session.
func (c *Client) Watch(ctx context.Context, request *parlorv1.WatchSessionRequest, options ...grpc.CallOption) iter.Seq2[*parlorv1.Frame, error] {
	return func(yield func(*parlorv1.Frame, error) bool) {
		request := proto.CloneOf(request)
		retries := retrier{policy: c.policy}
		finished := false
		for {
			err := c.stream(ctx, request, options, func(frame *parlorv1.Frame) bool {
				retries.reset()
				switch session, steps := frame.GetSession(), frame.GetSteps(); {
				case session != nil:
					request.After = new(session.GetVersion())
					finished = session.GetStatus() == parlorv1.Session_FINISHED
				case len(steps) > 0:
					request.After = new(steps[len(steps)-1].GetVersion())
				default:
					return true
				}
				return yield(frame, nil)
			})
			switch ended := errors.Is(err, io.EOF); {
			case err == nil, ended && finished && !request.GetFollow():
				return
			case ended:
				err = status.Error(codes.Unavailable, "the stream ended early")
			}
			if err := retries.wait(ctx, err); err != nil {
				yield(nil, err)
				return
			}
		}
	}
}

// stream hands on the frames of one stream until it fails, ends with [io.EOF],
// or take wants no more.
func (c *Client) stream(ctx context.Context, request *parlorv1.WatchSessionRequest, options []grpc.CallOption, take func(*parlorv1.Frame) bool) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	silent := status.Error(codes.Unavailable, "the stream fell silent")
	watchdog := time.AfterFunc(silenceLimit, func() { cancel(silent) })
	defer watchdog.Stop()

	frames, err := c.WatchSession(ctx, request, options...)
	for err == nil {
		var frame *parlorv1.Frame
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
