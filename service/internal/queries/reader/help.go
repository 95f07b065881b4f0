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
		// A session that ended before the ranked game began cannot have repeated its moves.
		ranked, err := r.inRankedGame(ctx, seat.PlayerId, func(running *store.Record) bool {
			return running.Game == s.GameID() && (!s.Finished() || s.Record().UpdateTime >= running.CreateTime.UnixMicro())
		})
		if err != nil {
			return err
		}
		if ranked {
			return refusal.New(parlorv1.Error_RANKED, "a player of this session is in a ranked game of %s, which it could help; ask again when that game is over", s.Match().Game().Info().Title)
		}
	}
	return nil
}

// CheckNotRanked refuses the help of a game's bots to a player who is in a ranked session of it.
func (r *Readers) CheckNotRanked(ctx context.Context, playerID, game string) error {
	ranked, err := r.inRankedGame(ctx, playerID, func(running *store.Record) bool { return running.Game == game })
	if ranked {
		return refusal.New(parlorv1.Error_RANKED, "you are in a ranked game, which hints or a bot could help; train without them until it is over")
	}
	return err
}

// inRankedGame reports whether one of a player's running sessions is ranked, among those that count.
func (r *Readers) inRankedGame(ctx context.Context, playerID string, counts func(*store.Record) bool) (bool, error) {
	query := store.Query{Tag: session.PlayerTag(playerID), Status: int(parlorv1.Session_ACTIVE), Limit: 100}
	for {
		running, err := r.store.List(ctx, query)
		if err != nil {
			return false, err
		}
		for _, record := range running {
			if counts(&record) {
				if s, err := r.referee.Decode(record); err == nil && s.Show(session.Caller{}, false).Ranked {
					return true, nil
				}
			}
			query.After = store.Position{CreateTime: record.CreateTime, ID: record.ID}
		}
		if len(running) < query.Limit {
			return false, nil
		}
	}
}
