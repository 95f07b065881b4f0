package session

import (
	"context"
	"time"

	"github.com/parlor-games/parlor/internal/wire"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service/internal/refusal"
)

// Hint values the caller's options, thinking for at most limit.
func (r *Referee) Hint(ctx context.Context, id, token string, limit time.Duration) (*parlorv1.GetHintResponse, error) {
	s, caller, err := r.loadAs(ctx, id, token)
	if err != nil {
		return nil, err
	}
	if err := s.checkPlaying(caller); err != nil {
		return nil, err
	}
	if s.record.Terms.Hints != parlorv1.Session_ALLOWED {
		return nil, refusal.New(parlorv1.Error_HINTS_FORBIDDEN, `this session allows no hints; create one with "hints": "ALLOWED"`)
	}
	history, err := r.gameEvents(ctx, s, 0, s.version())
	if err != nil {
		return nil, err
	}

	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	hint, err := s.match.Hint(ctx, caller, history)
	if err != nil {
		return nil, err
	}
	response := &parlorv1.GetHintResponse{Exact: hint.Exact, Version: s.record.Version}
	for _, option := range hint.Options {
		action := wire.Wrap[*parlorv1.Action](s.gameID(), option.Action)
		response.Options = append(response.Options, &parlorv1.HintOption{Action: action, Value: option.Value})
	}
	response.Action = response.Options[0].Action
	return response, nil
}
