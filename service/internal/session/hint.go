package session

import (
	"context"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/internal/wire"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service/internal/refusal"
)

// Hinter values the options of one seat in one position.
type Hinter struct {
	referee *Referee
	session *session
	seat    engines.Seat
}

// Hinter refuses a caller who may have no hint now, and so needs no worker.
func (r *Referee) Hinter(ctx context.Context, caller Caller, id string) (*Hinter, error) {
	s, seat, err := r.loadAs(ctx, caller, id)
	if err != nil {
		return nil, err
	}
	if err := s.checkPlaying(seat); err != nil {
		return nil, err
	}
	if s.record.Terms.Ranked {
		return nil, refusal.New(parlorv1.Error_HINTS_FORBIDDEN, "a ranked game has no hints")
	}
	if s.record.Terms.Hints != parlorv1.Session_ALLOWED {
		return nil, refusal.New(parlorv1.Error_HINTS_FORBIDDEN, `this session allows no hints; create one with "hints": "ALLOWED"`)
	}
	return &Hinter{r, s, seat}, s.match.CheckTurn(seat)
}

// Game returns the id of the game.
func (h *Hinter) Game() string { return h.session.gameID() }

// Hint does the work, thinking for at most limit.
func (h *Hinter) Hint(ctx context.Context, limit time.Duration) (*parlorv1.GetHintResponse, error) {
	s := h.session
	history, err := h.history(ctx)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	hint, err := s.match.Hint(ctx, h.seat, history)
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

// history reads the log backwards, twice as much each time, until the game has what it needs.
func (h *Hinter) history(ctx context.Context) (events []engines.Event[proto.Message], err error) {
	s := h.session
	for through, length := s.version(), 64; through > 0 && s.match.HintNeedsEarlier(h.seat, events); length *= 2 {
		after := max(0, through-length)
		earlier, err := h.referee.gameEvents(ctx, s, after, through)
		if err != nil {
			return nil, err
		}
		events, through = append(earlier, events...), after
	}
	return events, nil
}
