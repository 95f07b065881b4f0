package session

import (
	"context"

	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service/internal/refusal"
	"github.com/parlor-games/parlor/service/internal/store"
)

// CheckNoHelp refuses to analyse a session that its players could have steered into the
// position of a ranked game which one of them is still playing.
func (r *Reader) CheckNoHelp(ctx context.Context) error {
	s := r.session
	if s.record.Terms.Ranked && !s.matched() {
		return nil // only the operator arranges these
	}
	for _, seat := range s.record.Seats {
		if seat.PlayerId == "" {
			continue
		}
		query := store.Query{Tag: PlayerTag(seat.PlayerId), Status: int(parlorv1.Session_ACTIVE), Limit: 100}
		for more := true; more; {
			running, err := r.referee.store.List(ctx, query)
			if err != nil {
				return err
			}
			for _, other := range running {
				if r.referee.couldBeCopied(&other, s) {
					return refusal.New(parlorv1.Error_RANKED, "a player of this session is in a ranked game of %s, which it could help; ask again when that game is over", s.match.Game().Info().Title)
				}
				query.After = store.Position{CreateTime: other.CreateTime, ID: other.ID}
			}
			more = len(running) == query.Limit
		}
	}
	return nil
}

// couldBeCopied reports whether a running session is ranked, and s could repeat its moves.
func (r *Referee) couldBeCopied(running *store.Record, s *session) bool {
	if running.Game != s.gameID() || s.finished() && s.record.UpdateTime < running.CreateTime.UnixMicro() {
		return false
	}
	record, err := r.unmarshal(running)
	return err == nil && record.Terms.Ranked
}
