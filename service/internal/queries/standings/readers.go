package standings

import (
	"context"
	"slices"
	"strings"

	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service/internal/base/refusal"
	"github.com/parlor-games/parlor/service/internal/base/workers"
	"github.com/parlor-games/parlor/service/internal/referee/session"
	"github.com/parlor-games/parlor/service/internal/store"
)

var errNotReader = refusal.New(parlorv1.Error_API_KEY_INVALID,
	"these standings are for the API key, and for players who have had a seat under the label; only a pool's are public")

// checkReader refuses a caller who may not read the standings of one of the labels.
func (s *Standings) checkReader(ctx context.Context, job workers.Job, caller session.Caller, tags []string) error {
	for _, tag := range tags {
		if caller.Operator || strings.HasPrefix(tag, session.LabelTag(session.PoolLabel, "")) {
			continue
		}
		if caller.Player.ID == "" {
			return errNotReader
		}
		seated, err := workers.Do(ctx, s.pool, job, func(ctx context.Context) (bool, error) {
			return s.anyHasBoth(ctx, session.PlayerTag(caller.Player.ID), tag)
		})
		if err != nil {
			return err
		}
		if !seated {
			return errNotReader
		}
	}
	return nil
}

// anyHasBoth reports whether a session has two tags. It reads a page of each tag in turn,
// and goes on from where the other's page ended. So the work depends on the rarer tag, and
// a flood of sessions with only the other one hides nothing.
func (s *Standings) anyHasBoth(ctx context.Context, tag, other string) (bool, error) {
	// The first pages are small, since they often suffice.
	query := store.Query{Tag: tag, Limit: 16}
	for ctx.Err() == nil {
		records, err := s.store.List(ctx, query)
		if err != nil {
			return false, err
		}
		found := slices.ContainsFunc(records, func(r store.Record) bool { return r.HasTags(other) })
		if found || len(records) < query.Limit {
			return found, nil
		}
		last := records[len(records)-1]
		query.After = store.Position{CreateTime: last.CreateTime, ID: last.ID}
		query.Tag, other, query.Limit = other, query.Tag, min(2*query.Limit, recordsRead)
	}
	return false, ctx.Err()
}
