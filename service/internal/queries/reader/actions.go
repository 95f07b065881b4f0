package reader

import (
	"github.com/parlor-games/parlor/internal/wire"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service/internal/base/paging"
	"github.com/parlor-games/parlor/service/internal/base/refusal"
)

// Actions returns a page of the viewer's legal actions.
func (r *Reader) Actions(request *parlorv1.ListActionsRequest) (*parlorv1.ListActionsResponse, error) {
	s, viewer := r.session, r.viewer
	version, start := s.Version(), 0
	size, err := paging.Read(request.PageSize, request.PageToken, "actions", &version, &start)
	if err != nil {
		return nil, err
	}
	if version != s.Version() {
		return nil, refusal.New(parlorv1.Error_VERSION_MISMATCH, "the session has changed since the previous page; list its actions from the start")
	}

	response := &parlorv1.ListActionsResponse{Version: s.Record().Version}
	if !s.CanAct(viewer) {
		return response, nil
	}
	actions := s.Match().Actions(viewer)
	if start < 0 || start > len(actions) {
		return nil, paging.ErrToken
	}
	end := min(start+size, len(actions))
	for _, action := range actions[start:end] {
		response.Actions = append(response.Actions, wire.Wrap[*parlorv1.Action](s.GameID(), action))
	}
	if end < len(actions) {
		response.NextPageToken = paging.Token("actions", version, end)
	}
	return response, nil
}
