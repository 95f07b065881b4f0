package reader

import (
	"context"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/internal/wire"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service/internal/base/refusal"
	"github.com/parlor-games/parlor/service/internal/referee/session"
)

// CheckHint returns a refusal unless the viewer may have a hint now.
func (r *Reader) CheckHint() error {
	s := r.session
	switch err := s.CheckPlaying(r.viewer); {
	case err != nil:
		return err
	case s.Record().Terms.Ranked:
		return refusal.New(parlorv1.Error_HINTS_FORBIDDEN, "a ranked game has no hints")
	case s.Record().Terms.Hints != parlorv1.Session_ALLOWED:
		return refusal.New(parlorv1.Error_HINTS_FORBIDDEN, `this session allows no hints; create one with "hints": "ALLOWED"`)
	}
	return s.Match().CheckTurn(r.viewer)
}

// Hint rates the viewer's options, thinking for at most limit. Call [Reader.CheckHint] first.
func (r *Reader) Hint(ctx context.Context, limit time.Duration) (*parlorv1.GetHintResponse, error) {
	s := r.session
	history, err := r.LatestEvents(ctx, s.Version())
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	hint, err := s.Match().Hint(ctx, r.viewer, history)
	if err != nil {
		return nil, err
	}
	response := &parlorv1.GetHintResponse{Exact: hint.Exact, Version: s.Record().Version}
	for _, option := range hint.Options {
		action := wire.Wrap[*parlorv1.Action](s.GameID(), option.Action)
		response.Options = append(response.Options, &parlorv1.HintOption{Action: action, Value: option.Value, Text: r.Format(option.Action)})
	}
	response.Action = response.Options[0].Action
	return response, nil
}

// GradeUnit names what the game's grades are counted in.
func (r *Reader) GradeUnit() string { return r.session.Match().GradeUnit() }

// LatestEvents returns as many of the game's events up to a version as a hint or a grade
// needs there, secret ones included. It reads backwards, twice as much each time.
func (r *Reader) LatestEvents(ctx context.Context, through int) (events []engines.Event[proto.Message], err error) {
	s := r.session
	for length := 64; through > 0 && needsEarlier(s, events); length *= 2 {
		after := max(0, through-length)
		earlier, err := r.referee.GameEvents(ctx, s, after, through)
		if err != nil {
			return nil, err
		}
		events, through = append(earlier, events...), after
	}
	return events, nil
}

func needsEarlier(s *session.Session, latest []engines.Event[proto.Message]) bool {
	for i := range s.Record().Seats {
		if s.Match().HintNeedsEarlier(engines.Seat(i+1), latest) {
			return true
		}
	}
	return false
}
