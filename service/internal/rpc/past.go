package rpc

import (
	"context"

	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service/internal/session"
)

// Replaying a long session is costly, so it takes its turn on the analysis workers.
const replayJob = "replay"

func (s *sessionService) GetSession(ctx context.Context, request *parlorv1.GetSessionRequest) (*parlorv1.GetSessionResponse, error) {
	reader, err := s.api.options.Readers.Read(ctx, callerOf(ctx).Caller, request.Id, request.Seat)
	if err != nil {
		return nil, err
	}
	if request.Version == nil {
		return &parlorv1.GetSessionResponse{Session: reader.Session()}, nil
	}
	past, err := analyse(ctx, s.api, replayJob, func(ctx context.Context) (*parlorv1.Session, error) {
		return reader.SessionAt(ctx, int(*request.Version))
	})
	return &parlorv1.GetSessionResponse{Session: past}, err
}

func (s *sessionService) ListSteps(ctx context.Context, request *parlorv1.ListStepsRequest) (*parlorv1.ListStepsResponse, error) {
	reader, err := s.api.options.Readers.Read(ctx, callerOf(ctx).Caller, request.Id, request.Seat)
	if err != nil {
		return nil, err
	}
	list := func(ctx context.Context) (*parlorv1.ListStepsResponse, error) { return reader.Steps(ctx, request) }
	if request.Views {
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
