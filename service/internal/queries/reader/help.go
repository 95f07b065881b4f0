package reader

import (
	"context"

	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service/internal/base/refusal"
	"github.com/parlor-games/parlor/service/internal/referee/session"
	"github.com/parlor-games/parlor/service/internal/store"
)

// CheckNoHelp refuses to analyse a session that its players could have steered into the
// position of a ranked game which one of them is still playing.
func (r *Reader) CheckNoHelp(ctx context.Context) error {
	s := r.session
	if s.Record().Terms.Ranked && s.Record().Terms.MatchKey == "" {
		return nil // only the operator arranges these
	}
	for _, seat := range s.Record().Seats {
		if seat.PlayerId == "" {
			continue
		}
		query := store.Query{Tag: session.PlayerTag(seat.PlayerId), Status: int(parlorv1.Session_ACTIVE), Limit: 100}
		for more := true; more; {
			running, err := r.store.List(ctx, query)
			if err != nil {
				return err
			}
			for _, other := range running {
				if r.couldBeCopied(&other, s) {
					return refusal.New(parlorv1.Error_RANKED, "a player of this session is in a ranked game of %s, which it could help; ask again when that game is over", s.Match().Game().Info().Title)
				}
				query.After = store.Position{CreateTime: other.CreateTime, ID: other.ID}
			}
			more = len(running) == query.Limit
		}
	}
	return nil
}

// couldBeCopied reports whether a running session is ranked, and s could repeat its moves.
func (r *Reader) couldBeCopied(running *store.Record, s *session.Session) bool {
	if running.Game != s.GameID() || s.Finished() && s.Record().UpdateTime < running.CreateTime.UnixMicro() {
		return false
	}
	other, err := r.referee.Decode(*running)
	return err == nil && other.Show(session.Caller{}, false).Ranked
}
