package mcpserver

import (
	"context"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

// MCP clients usually give up on a call after a minute, and the model then learns nothing.
const (
	// longestWait bounds waiting for a turn, and grading. It leaves time to answer within longestCall.
	longestWait = 30 * time.Second
	longestCall = 45 * time.Second

	probeInterval = 3 * time.Second
	probeTimeout  = 7 * time.Second
)

// limit returns the context of a tool's call. A call may rightly be silent for long, so a cheap
// request beside it finds out whether the server is lost, and then ends the context.
func (s *server) limit(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithTimeout(ctx, longestCall)
	go func() {
		defer cancel()
		for {
			select {
			case <-ctx.Done():
				return
			case <-time.After(probeInterval):
			}
			if !s.answers(ctx) {
				return
			}
		}
	}()
	return ctx, cancel
}

func (s *server) answers(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	_, err := s.ListGames(ctx, &parlorv1.ListGamesRequest{})
	return status.Code(err) != codes.DeadlineExceeded
}
