package rpc

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/parlor-games/parlor/internal/panics"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service/internal/base/player"
	"github.com/parlor-games/parlor/service/internal/base/refusal"
	"github.com/parlor-games/parlor/service/internal/referee/session"
)

type (
	receiveFunc = func() (*parlorv1.PlayRequest, error)
	sendFunc    = func(*parlorv1.PlayResponse) error
)

// follower is one stream of one session. The handler's goroutine sends what others have done.
// On Play, a second goroutine reads each action, plays it, and sends its result with its frame.
type follower struct {
	api   *API
	start *parlorv1.WatchSessionRequest
	send  sendFunc

	// mu is held while either goroutine plays or sends.
	mu        sync.Mutex
	watcher   *session.Watcher
	heartbeat *time.Timer
	// ended is set once nothing more may be played or sent, and err says why.
	ended bool
	err   error
}

// follow serves a stream until it ends. A stream that only watches has no receive.
//
// It stays on the stack of every idle watcher, so its work is in other functions: Go shrinks
// a goroutine's stack to 8 KiB only while less than about 3 KiB is in use.
func (a *API) follow(ctx context.Context, start *parlorv1.WatchSessionRequest, receive receiveFunc, send sendFunc) error {
	f, err := a.newFollower(ctx, start, send)
	if err != nil {
		return err
	}
	defer f.close()
	open := f.sendNews(ctx, false)
	if open && receive != nil {
		go f.playActions(ctx, receive)
	}
	for open {
		select {
		case <-f.watcher.Changed():
			open = f.sendNews(ctx, false)
		case <-f.heartbeat.C:
			open = f.sendNews(ctx, true)
		case <-a.stopping:
			open = f.fail(errShuttingDown)
		case <-ctx.Done():
			open = f.fail(ctx.Err())
		}
	}
	return f.err
}

func (a *API) newFollower(ctx context.Context, start *parlorv1.WatchSessionRequest, send sendFunc) (*follower, error) {
	caller := callerOf(ctx)
	watcher, err := a.options.Referee.Watch(ctx, caller.Caller, start.Id, start.After)
	if err != nil {
		return nil, err
	}
	watcher.Board, watcher.Story, watcher.Encoded = start.Board, start.Story, caller.readsProtobuf
	return &follower{api: a, start: start, send: send, watcher: watcher, heartbeat: time.NewTimer(a.options.Heartbeat)}, nil
}

func (f *follower) close() {
	f.heartbeat.Stop()
	f.watcher.Close()
}

func (f *follower) sendNews(ctx context.Context, heartbeatDue bool) (open bool) {
	return f.do(func() error { return f.sendNext(ctx, nil, heartbeatDue) })
}

func (f *follower) fail(err error) (open bool) { return f.do(func() error { return err }) }

// do runs work under the lock, unless the stream has ended. An error or a panic ends the
// stream. It reports whether the stream is still open.
func (f *follower) do(work func() error) (open bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if !f.ended {
		f.err = panics.Catch(work)
		f.ended = f.ended || f.err != nil
	}
	return !f.ended
}

// sendNext sends the next frame and the result, if there is either, in one message.
func (f *follower) sendNext(ctx context.Context, result *parlorv1.PlayResult, heartbeatDue bool) error {
	interval := f.api.options.Heartbeat
	if heartbeatDue {
		f.watcher.Recheck(interval / 2)
	}
	frame, watchErr := f.watcher.Next(ctx)
	if frame == nil && heartbeatDue && watchErr == nil {
		frame = f.watcher.Heartbeat()
	}
	if frame != nil || result != nil {
		if err := f.send(&parlorv1.PlayResponse{Result: result, Frame: frame}); err != nil {
			return err
		}
		f.heartbeat.Reset(interval)
	}
	f.ended = f.watcher.Finished() && !f.start.Follow
	return watchErr
}

// playActions plays what the client sends, until its input or the stream ends.
func (f *follower) playActions(ctx context.Context, receive receiveFunc) {
	for {
		request, err := receive()
		undecoded, ok := errors.AsType[*refusal.Error](err)
		if err != nil && !ok {
			return // at the end of input the frames go on; on any other error the transport ends the call
		}
		open := f.do(func() error {
			f.watcher.Mute()
			result := f.play(ctx, request, undecoded)
			// Only the end of the stream keeps gRPC from decompressing more such messages.
			if undecoded != nil && result.Error.GetReason() == parlorv1.Error_RATE_LIMITED.String() {
				return undecoded
			}
			return f.sendNext(ctx, result, false)
		})
		if !open {
			f.watcher.Wake() // so that the handler returns
			return
		}
	}
}

// play answers one message of the client's: a request, or why it was not decoded.
func (f *follower) play(ctx context.Context, request *parlorv1.PlayRequest, undecoded *refusal.Error) *parlorv1.PlayResult {
	result := &parlorv1.PlayResult{RequestId: request.GetAct().GetRequestId()}
	result.Error = f.api.runAction(ctx, playActionMethod, f.start.Id, func() (err error) {
		caller := callerOf(ctx)
		if caller.hasExpired() {
			return player.ErrExpired
		}
		if undecoded != nil {
			return undecoded
		}
		if err := checkPlayRequest(request); err != nil {
			return err
		}
		if request.GetAct() == nil {
			return refusal.Invalid("act", "must be set in every message after the first")
		}
		result.Version, err = f.api.options.Referee.Play(ctx, caller.Caller, f.start.Id, request.GetAct())
		return err
	})
	return result
}
