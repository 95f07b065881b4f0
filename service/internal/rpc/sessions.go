package rpc

import (
	"context"

	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service/internal/refusal"
	"github.com/parlor-games/parlor/service/internal/session"
)

type sessionService struct {
	parlorv1.UnimplementedSessionServiceServer
	api     *API
	referee *session.Referee
}

func (s *sessionService) CreateSession(ctx context.Context, request *parlorv1.CreateSessionRequest) (*parlorv1.CreateSessionResponse, error) {
	return s.referee.Create(ctx, request)
}

func (s *sessionService) GetSession(ctx context.Context, request *parlorv1.GetSessionRequest) (*parlorv1.GetSessionResponse, error) {
	shown, err := s.referee.Get(ctx, request.Id, callerOf(ctx).token)
	return &parlorv1.GetSessionResponse{Session: shown}, err
}

func (s *sessionService) ListSessions(ctx context.Context, request *parlorv1.ListSessionsRequest) (*parlorv1.ListSessionsResponse, error) {
	return s.referee.List(ctx, request, callerOf(ctx).operator)
}

func (s *sessionService) JoinSession(ctx context.Context, request *parlorv1.JoinSessionRequest) (*parlorv1.JoinSessionResponse, error) {
	return s.referee.Join(ctx, callerOf(ctx).token, request)
}

func (s *sessionService) Act(ctx context.Context, request *parlorv1.ActRequest) (*parlorv1.ActResponse, error) {
	c := callerOf(ctx)
	if !request.Wait {
		return s.referee.Act(ctx, c.token, request)
	}

	release, err := s.api.limits.openStream(c)
	if err != nil {
		return nil, err
	}
	defer release()
	played, err := s.referee.Act(ctx, c.token, request)
	if err != nil {
		return nil, err
	}
	wait := &parlorv1.WaitTurnRequest{Id: request.Id, After: new(played.Steps[0].Version - 1)}
	if waited, err := s.referee.Wait(ctx, c.token, wait, s.api.stopping); err == nil {
		return &parlorv1.ActResponse{Session: waited.Session, Steps: waited.Steps, More: waited.More}, nil
	}
	// The move is made, and an error now would say that it was not.
	return played, nil
}

func (s *sessionService) WaitTurn(ctx context.Context, request *parlorv1.WaitTurnRequest) (*parlorv1.WaitTurnResponse, error) {
	release, err := s.api.limits.openStream(callerOf(ctx))
	if err != nil {
		return nil, err
	}
	defer release()
	return s.referee.Wait(ctx, callerOf(ctx).token, request, s.api.stopping)
}

func (s *sessionService) ListSteps(ctx context.Context, request *parlorv1.ListStepsRequest) (*parlorv1.ListStepsResponse, error) {
	return s.referee.ListSteps(ctx, callerOf(ctx).token, request)
}

func (s *sessionService) ListActions(ctx context.Context, request *parlorv1.ListActionsRequest) (*parlorv1.ListActionsResponse, error) {
	return s.referee.ListActions(ctx, callerOf(ctx).token, request)
}

func (s *sessionService) ResignSession(ctx context.Context, request *parlorv1.ResignSessionRequest) (*parlorv1.ResignSessionResponse, error) {
	shown, err := s.referee.Resign(ctx, request.Id, callerOf(ctx).token)
	return &parlorv1.ResignSessionResponse{Session: shown}, err
}

func (s *sessionService) RestartSession(ctx context.Context, request *parlorv1.RestartSessionRequest) (*parlorv1.RestartSessionResponse, error) {
	return s.referee.Restart(ctx, request.Id, callerOf(ctx).token)
}

func (s *sessionService) DeleteSession(ctx context.Context, request *parlorv1.DeleteSessionRequest) (*parlorv1.DeleteSessionResponse, error) {
	if !callerOf(ctx).operator {
		return nil, refusal.New(parlorv1.Error_API_KEY_INVALID, "deleting needs an API key, and this server has none; start it with --api-key")
	}
	return &parlorv1.DeleteSessionResponse{}, s.referee.Delete(ctx, request.Id)
}
