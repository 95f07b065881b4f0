package rpc

import (
	"context"

	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service/internal/queries/query"
	"github.com/parlor-games/parlor/service/internal/referee/session"
)

type sessionService struct {
	parlorv1.UnimplementedSessionServiceServer
	api     *API
	referee *session.Referee
	queries *query.Queries
}

func (s *sessionService) CreateSession(ctx context.Context, request *parlorv1.CreateSessionRequest) (*parlorv1.CreateSessionResponse, error) {
	return s.referee.Create(ctx, callerOf(ctx).Caller, request)
}

func (s *sessionService) ListSessions(ctx context.Context, request *parlorv1.ListSessionsRequest) (*parlorv1.ListSessionsResponse, error) {
	return s.queries.List(ctx, callerOf(ctx).Caller, request)
}

func (s *sessionService) JoinSession(ctx context.Context, request *parlorv1.JoinSessionRequest) (*parlorv1.JoinSessionResponse, error) {
	return s.referee.Join(ctx, callerOf(ctx).Caller, request)
}

func (s *sessionService) MatchSession(ctx context.Context, request *parlorv1.MatchSessionRequest) (*parlorv1.MatchSessionResponse, error) {
	caller := callerOf(ctx).Caller
	caller.NoCreate = !s.api.mayCreate(callerOf(ctx))
	shown, err := s.api.options.Matcher.Match(ctx, caller, request)
	return &parlorv1.MatchSessionResponse{Session: shown}, err
}

func (s *sessionService) Act(ctx context.Context, request *parlorv1.ActRequest) (*parlorv1.ActResponse, error) {
	c := callerOf(ctx)
	if !request.Wait {
		return s.referee.Act(ctx, c.Caller, request)
	}

	release, err := s.api.limits.OpenStream(c.Client)
	if err != nil {
		return nil, err
	}
	defer release()
	played, err := s.referee.Act(ctx, c.Caller, request)
	if err != nil {
		return nil, err
	}
	ctx, cancel := untilExpiry(ctx)
	defer cancel()
	wait := &parlorv1.WaitTurnRequest{Id: request.Id, After: new(played.Steps[0].Version - 1)}
	if waited, err := s.referee.Wait(ctx, c.Caller, wait, s.api.stopping); err == nil {
		return &parlorv1.ActResponse{Session: waited.Session, Steps: waited.Steps, More: waited.More}, nil
	}
	// The move is made, and an error now would say that it was not.
	return played, nil
}

func (s *sessionService) WaitTurn(ctx context.Context, request *parlorv1.WaitTurnRequest) (*parlorv1.WaitTurnResponse, error) {
	release, err := s.api.limits.OpenStream(callerOf(ctx).Client)
	if err != nil {
		return nil, err
	}
	defer release()
	ctx, cancel := untilExpiry(ctx)
	defer cancel()
	response, err := s.referee.Wait(ctx, callerOf(ctx).Caller, request, s.api.stopping)
	return response, blameExpiry(ctx, err)
}

func (s *sessionService) ListActions(ctx context.Context, request *parlorv1.ListActionsRequest) (*parlorv1.ListActionsResponse, error) {
	reader, err := s.api.options.Readers.Read(ctx, callerOf(ctx).Caller, request.Id, nil)
	if err != nil {
		return nil, err
	}
	return reader.Actions(request)
}

func (s *sessionService) GetText(ctx context.Context, request *parlorv1.GetTextRequest) (*parlorv1.GetTextResponse, error) {
	reader, err := s.api.options.Readers.Read(ctx, callerOf(ctx).Caller, request.Id, nil)
	if err != nil {
		return nil, err
	}
	return reader.Text(ctx, request)
}

func (s *sessionService) ResignSession(ctx context.Context, request *parlorv1.ResignSessionRequest) (*parlorv1.ResignSessionResponse, error) {
	shown, err := s.referee.Resign(ctx, callerOf(ctx).Caller, request.Id)
	return &parlorv1.ResignSessionResponse{Session: shown}, err
}

func (s *sessionService) AbortSession(ctx context.Context, request *parlorv1.AbortSessionRequest) (*parlorv1.AbortSessionResponse, error) {
	shown, err := s.referee.Abort(ctx, callerOf(ctx).Caller, request.Id)
	return &parlorv1.AbortSessionResponse{Session: shown}, err
}

func (s *sessionService) RestartSession(ctx context.Context, request *parlorv1.RestartSessionRequest) (*parlorv1.RestartSessionResponse, error) {
	return s.referee.Restart(ctx, callerOf(ctx).Caller, request)
}

func (s *sessionService) DeleteSession(ctx context.Context, request *parlorv1.DeleteSessionRequest) (*parlorv1.DeleteSessionResponse, error) {
	return &parlorv1.DeleteSessionResponse{}, s.referee.Delete(ctx, request.Id)
}
