package session

import (
	"context"
	"slices"

	"github.com/parlor-games/parlor/internal/wire"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service/internal/paging"
	"github.com/parlor-games/parlor/service/internal/refusal"
)

// Get returns a session as the caller may know it.
func (r *Referee) Get(ctx context.Context, caller Caller, id string) (*parlorv1.Session, error) {
	s, viewer, err := r.loadAs(ctx, caller, id)
	if err != nil {
		return nil, err
	}
	return s.show(viewer), nil
}

// ListSteps returns a page of history.
func (r *Referee) ListSteps(ctx context.Context, caller Caller, request *parlorv1.ListStepsRequest) (*parlorv1.ListStepsResponse, error) {
	s, viewer, err := r.loadAs(ctx, caller, request.Id)
	if err != nil {
		return nil, err
	}
	after := int(request.After)
	size, err := paging.Read(request.PageSize, request.PageToken, "steps", &after)
	if err != nil {
		return nil, err
	}
	if err := s.checkAfter(after); err != nil {
		return nil, err
	}
	steps, err := r.readSteps(ctx, s.id, after, min(after+size, s.version()))
	if err != nil {
		return nil, err
	}
	response := &parlorv1.ListStepsResponse{Steps: s.showSteps(steps, viewer)}
	if !s.endsWith(steps) {
		response.NextPageToken = paging.Token("steps", after+len(steps))
	}
	return response, nil
}

// ListActions returns a page of the caller's legal actions.
func (r *Referee) ListActions(ctx context.Context, caller Caller, request *parlorv1.ListActionsRequest) (*parlorv1.ListActionsResponse, error) {
	s, viewer, err := r.loadAs(ctx, caller, request.Id)
	if err != nil {
		return nil, err
	}
	version, start := s.version(), 0
	size, err := paging.Read(request.PageSize, request.PageToken, "actions", &version, &start)
	if err != nil {
		return nil, err
	}
	if version != s.version() {
		return nil, refusal.New(parlorv1.Error_VERSION_MISMATCH, "the session has changed since the previous page; list its actions from the start")
	}

	response := &parlorv1.ListActionsResponse{Version: s.record.Version}
	if !slices.Contains(s.peopleToAct(), viewer) {
		return response, nil
	}
	actions := s.match.Actions(viewer)
	if start < 0 || start > len(actions) {
		return nil, paging.ErrToken
	}
	end := min(start+size, len(actions))
	for _, action := range actions[start:end] {
		response.Actions = append(response.Actions, wire.Wrap[*parlorv1.Action](s.gameID(), action))
	}
	if end < len(actions) {
		response.NextPageToken = paging.Token("actions", version, end)
	}
	return response, nil
}
