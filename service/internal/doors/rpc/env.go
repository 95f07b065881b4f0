package rpc

import (
	"cmp"
	"context"
	"errors"
	"io"

	"google.golang.org/protobuf/proto"

	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service/internal/base/refusal"
	"github.com/parlor-games/parlor/service/internal/env"
)

var errAnswerUnread = refusal.New(parlorv1.Error_INVALID_REQUEST, "requests came faster than their answers were read; read each answer before you send the next request")

type envService struct {
	parlorv1.UnimplementedEnvServiceServer
	api  *API
	host *env.Host
}

func (s *envService) GetSpec(_ context.Context, request *parlorv1.GetSpecRequest) (*parlorv1.GetSpecResponse, error) {
	return s.host.Spec(request)
}

func (s *envService) Run(stream parlorv1.EnvService_RunServer) error {
	ctx, cancel := context.WithCancelCause(stream.Context())
	defer cancel(nil)
	go func() {
		select {
		case <-s.api.stopping:
			cancel(errShuttingDown)
		case <-ctx.Done():
		}
	}()

	// A caller that reads each answer first never has a request waiting here.
	requests := make(chan *parlorv1.RunRequest, 1)
	go func() {
		defer close(requests)
		for {
			request, err := stream.Recv()
			if err != nil {
				if !errors.Is(err, io.EOF) {
					cancel(err)
				}
				return
			}
			select {
			case requests <- request:
			default:
				cancel(errAnswerUnread)
				return
			}
		}
	}()

	err := s.answer(ctx, cancel, requests, stream)
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return err
}

// answer answers requests until they end, or ctx does.
func (s *envService) answer(ctx context.Context, cancel context.CancelCauseFunc, requests <-chan *parlorv1.RunRequest, stream parlorv1.EnvService_RunServer) error {
	owner := ""
	if c := callerOf(ctx); !s.api.limits.Exempt(c.Client) {
		owner = c.Address.String()
	}
	var run *env.Run
	closeRun := func() {
		if run != nil {
			run.Close()
			run = nil
		}
	}
	defer closeRun()

	for sent := make(chan error, 1); ; {
		request, err := receive(ctx, requests)
		if request == nil {
			return err
		}
		var answer *parlorv1.RunResponse
		switch {
		case request.GetStart() != nil:
			closeRun()
			if err = checkRequest(request); err == nil {
				run, answer, err = s.host.Start(ctx, owner, request.GetStart(), cancel)
			}
		case run == nil:
			err = refusal.Invalid("start", "must be the first message, naming the game")
		case proto.Size(request) > refusal.MaxRequestBytes:
			err = refusal.TooLarge(refusal.MaxRequestBytes)
		case request.GetRestart() != nil:
			answer, err = run.Restart(ctx, request.GetRestart())
		case request.GetSearch() != nil:
			answer, err = run.Search(ctx, request.GetSearch())
		default:
			answer, err = run.Step(ctx, request.GetStep())
		}
		if err == nil {
			err = s.checkNoHelp(ctx, run)
		}
		if err != nil {
			return err
		}

		// Send blocks while the caller does not read, and only the end of the call frees it.
		go func() { sent <- stream.Send(answer) }()
		if failed, err := receive(ctx, sent); err != nil || failed != nil {
			return cmp.Or(failed, err)
		}
	}
}

// checkNoHelp keeps the moves of bots from a player who is in a ranked game. It is asked before
// every answer, since a run may have started before that game.
func (s *envService) checkNoHelp(ctx context.Context, run *env.Run) error {
	game, helps := run.Helps()
	if player := callerOf(ctx).Player.ID; helps && player != "" {
		return s.api.options.Readers.CheckNotRanked(ctx, player, game)
	}
	return nil
}

// receive waits for a value, or for ctx to end.
func receive[T any](ctx context.Context, values <-chan T) (value T, err error) {
	select {
	case value = <-values:
		return value, nil
	case <-ctx.Done():
		return value, ctx.Err()
	}
}
