package standings

import (
	"context"
	"errors"
	"time"

	"go.uber.org/zap"
	"golang.org/x/sync/errgroup"
	"golang.org/x/time/rate"

	"github.com/parlor-games/parlor/service/internal/referee/session"
	"github.com/parlor-games/parlor/service/internal/store"
)

const (
	// migratedName names the value that is set once every session has the tags of [session.Results].
	migratedName = "standings-indexed"
	// migrationWriters is how many writes are under way at once, so that they share syncs.
	migrationWriters = 16
)

// migrate adds the tags of [session.Results] to the sessions that were stored without them.
// It skips those that have them, so it can be killed and run again, or run on several
// replicas at once.
//
// It reads the feed rather than a list: every session with a label is in the feed, and the
// feed passes over a damaged one.
func migrate(ctx context.Context, s store.Store, log *zap.Logger) error {
	if done, err := s.Value(ctx, migratedName); done != nil || err != nil {
		return err
	}
	progress := rate.Sometimes{Interval: 10 * time.Second}
	query := store.ChangeQuery{Limit: recordsRead}
	for read := 0; ctx.Err() == nil; {
		page, err := s.Changes(ctx, query)
		if err == nil {
			err = retag(ctx, s, page.Records, log)
		}
		switch {
		case errors.Is(err, store.ErrDamaged):
			// The sessions that are whole must still be served. The next start tries again.
			log.Error("standings lack older sessions until the store is salvaged", zap.Error(err))
			return nil
		case err != nil:
			return err
		case page.CaughtUp:
			if err := s.Swap(ctx, migratedName, nil, []byte("true")); !errors.Is(err, store.ErrConflict) {
				return err
			}
			return nil // another replica was first
		}
		query.After, read = page.Next, read+len(page.Records)
		progress.Do(func() { log.Info("indexing the stored sessions for standings", zap.Int("sessions", read)) })
	}
	return ctx.Err()
}

func retag(ctx context.Context, s store.Store, records []store.Record, log *zap.Logger) error {
	writers, ctx := errgroup.WithContext(ctx)
	writers.SetLimit(migrationWriters)
	for _, stored := range records {
		record, err := session.Retag(stored)
		if err != nil {
			log.Error("standings leave out a session that cannot be read", zap.String("session", stored.ID), zap.Error(err))
			continue
		}
		if stored.HasTags(record.Tags...) {
			continue
		}
		writers.Go(func() error {
			err := s.Reindex(ctx, record)
			if errors.Is(err, store.ErrConflict) || errors.Is(err, store.ErrNotFound) {
				return nil // a replica that serves already has tagged it with a commit, or deleted it
			}
			return err
		})
	}
	return writers.Wait()
}
