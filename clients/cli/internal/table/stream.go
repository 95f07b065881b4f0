package table

import (
	"context"

	"google.golang.org/grpc"

	"github.com/parlor-games/parlor/clients/goclient"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

// stream is the frames of a session, as a channel.
type stream struct {
	frames <-chan arrival
	stop   context.CancelFunc
}

// arrival is a frame that has a session or no steps, or the error that ended the stream.
type arrival struct {
	frame *parlorv1.Frame
	err   error
}

// open replaces the stream with a new one.
func (s *stream) open(ctx context.Context, client *goclient.Client, request *parlorv1.WatchSessionRequest, token grpc.CallOption) {
	if s.stop != nil {
		s.stop()
	}
	ctx, s.stop = context.WithCancel(ctx)
	frames := make(chan arrival)
	s.frames = frames
	go func() {
		var pending []*parlorv1.Step // steps whose session has not come yet
		for frame, err := range client.Watch(ctx, request, token) {
			if pending = append(pending, frame.GetSteps()...); err == nil && frame.GetSession() == nil && len(pending) > 0 {
				continue
			}
			select {
			case frames <- arrival{&parlorv1.Frame{Steps: pending, Session: frame.GetSession(), Board: frame.GetBoard(), Present: frame.GetPresent()}, err}:
				pending = nil
			case <-ctx.Done():
				return
			}
		}
	}()
}
