package rpc

import (
	"context"

	"google.golang.org/protobuf/proto"

	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service/internal/queries/reader"
	"github.com/parlor-games/parlor/service/internal/referee/session"
)

// Replaying a long session is costly, so it takes its turn on the analysis workers.
const replayJob = "replay"

func (s *sessionService) GetSession(ctx context.Context, request *parlorv1.GetSessionRequest) (*parlorv1.GetSessionResponse, error) {
	r, err := s.readAt(ctx, request.Id, request.Seat, request.Version)
	if err != nil {
		return nil, err
	}
	return &parlorv1.GetSessionResponse{Session: r.Session()}, nil
}

func (s *sessionService) GetBoard(ctx context.Context, request *parlorv1.GetBoardRequest) (*parlorv1.Board, error) {
	r, err := s.readAt(ctx, request.Id, request.Seat, request.Version)
	if err != nil {
		return nil, err
	}
	// A board may have ten thousand pieces, so a large one costs more of the rate limit.
	board := r.Board()
	s.api.limits.Charge(callerOf(ctx).Client, proto.Size(board)/4)
	return board, nil
}

// readAt returns a reader of a version of a session, or for nil of the present.
func (s *sessionService) readAt(ctx context.Context, id string, seat, version *int32) (*reader.Reader, error) {
	present, err := s.api.options.Readers.Read(ctx, callerOf(ctx).Caller, id, seat)
	if err != nil || version == nil {
		return present, err
	}
	return analyse(ctx, s.api, replayJob, func(ctx context.Context) (*reader.Reader, error) { return present.At(ctx, int(*version)) })
}

func (s *sessionService) ListSteps(ctx context.Context, request *parlorv1.ListStepsRequest) (*parlorv1.ListStepsResponse, error) {
	reader, err := s.api.options.Readers.Read(ctx, callerOf(ctx).Caller, request.Id, request.Seat)
	if err != nil {
		return nil, err
	}
	list := func(ctx context.Context) (*parlorv1.ListStepsResponse, error) { return reader.Steps(ctx, request) }
	if request.Views || request.Boards {
		return analyse(ctx, s.api, replayJob, list)
	}
	return list(ctx)
}

func (s *sessionService) ForkSession(ctx context.Context, request *parlorv1.ForkSessionRequest) (*parlorv1.ForkSessionResponse, error) {
	c := callerOf(ctx)
	fork, err := analyse(ctx, s.api, replayJob, func(ctx context.Context) (*session.Fork, error) {
		return s.referee.DraftFork(ctx, c.Caller, request)
	})
	if err != nil {
		return nil, err
	}
	created, err := s.referee.StoreFork(ctx, c.Caller, fork)
	return &parlorv1.ForkSessionResponse{Session: created.GetSession(), Tokens: created.GetTokens()}, err
}
