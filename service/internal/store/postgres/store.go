package postgres

import (
	"context"
	"fmt"
	"strings"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"
	"github.com/jackc/pgx/v5/pgxpool"
	"go.uber.org/zap"

	"github.com/parlor-games/parlor/service/internal/store"
)

// Store implements [store.Store] on PostgreSQL.
type Store struct {
	pool *pgxpool.Pool
	// movePool serves the two batchers alone, so that no flood of lists delays a move.
	movePool       *pgxpool.Pool
	commits, loads *batcher

	// origin marks this replica's notifications, so that it can skip them.
	origin   string
	serverID int32
	log      *zap.Logger
	failing  atomic.Bool // only to log an outage once
}

var _ store.Store = (*Store)(nil)

// The row is locked by a statement of its own, so that the next one sees, and
// deletes, the steps of a commit that it had to wait for.
const (
	lockSQL   = `SELECT FROM parlor_records WHERE id = $1 FOR UPDATE`
	deleteSQL = `
		WITH deleted AS (
			DELETE FROM parlor_records WHERE id = $1 AND $2::bigint IN (0, version) RETURNING id, serial
		), steps AS (
			DELETE FROM parlor_steps WHERE session = (SELECT serial FROM deleted)
		)
		SELECT pg_notify('` + channel + `', $3::text || ' ' || id || ':0') FROM deleted`
)

// Delete implements [store.Store].
func (s *Store) Delete(ctx context.Context, id string, version int) error {
	return s.writeLocked(ctx, id, deleteSQL, version, s.origin)
}

const reindexSQL = `
	UPDATE parlor_records SET wake_time = $4, tags = nullif($5::text[], '{}')
	WHERE id = $1 AND (version, create_time) IS NOT DISTINCT FROM ($2::bigint, $3::timestamptz) RETURNING true`

// Reindex implements [store.Store].
func (s *Store) Reindex(ctx context.Context, record store.Record) error {
	if err := store.CheckReindex(record); err != nil {
		return err
	}
	wake := pgtype.Timestamptz{Time: record.WakeTime, Valid: !record.WakeTime.IsZero()}
	return s.writeLocked(ctx, record.ID, reindexSQL, record.Version, record.CreateTime, wake, record.Tags)
}

// writeLocked locks a session, and runs a statement that takes its id and then args, and
// that returns a row if its condition held.
func (s *Store) writeLocked(ctx context.Context, id, sql string, args ...any) error {
	if !store.ValidID(id) {
		return store.ErrNotFound
	}
	var found, written bool
	var transaction pgx.Batch
	transaction.Queue(lockSQL, id).Query(func(rows pgx.Rows) error { found = rows.Next(); return nil })
	transaction.Queue(sql, append([]any{id}, args...)...).Query(func(rows pgx.Rows) error { written = rows.Next(); return nil })
	err := s.try(ctx, func(ctx context.Context) error { return send(ctx, s.pool, &transaction) })
	switch {
	case err != nil || written:
		return err
	case found:
		return store.ErrConflict
	default:
		return store.ErrNotFound
	}
}

// claimSQL cannot see its own update, so it leaves the claimed sessions out by id when it
// looks for the next. A crash may undo a claim, so it does not wait for a sync.
const claimSQL = `
	WITH due AS (
		SELECT ARRAY(
			SELECT id FROM parlor_records WHERE wake_time <= $1
			ORDER BY wake_time LIMIT $3 FOR NO KEY UPDATE SKIP LOCKED) AS ids
	), claimed AS (
		UPDATE parlor_records SET wake_time = $2 WHERE id = ANY ((SELECT ids FROM due)::text[])
	)
	SELECT ids,
		coalesce((SELECT wake_time FROM parlor_records WHERE wake_time < $2 AND id <> ALL (ids) ORDER BY wake_time LIMIT 1), $2),
		set_config('synchronous_commit', 'off', true)
	FROM due`

// Claim implements [store.Store].
func (s *Store) Claim(ctx context.Context, now, until time.Time, limit int) ([]string, time.Time, error) {
	var ids []string
	var next time.Time
	err := s.try(ctx, func(ctx context.Context) error {
		return s.pool.QueryRow(ctx, claimSQL, now, until, max(limit, 0)).Scan(&ids, &next, nil)
	})
	if err != nil {
		return nil, time.Time{}, err
	}
	if len(ids) < limit && !next.After(now) {
		// Someone has that row locked. Asking again at once would be a busy loop.
		next = now.Add(20 * time.Millisecond)
	}
	return ids, next.UTC(), nil
}

// otherWritesSQL writes nothing, but needs the same privileges as the database's functions.
const otherWritesSQL = `
	WITH tagged AS (INSERT INTO parlor_tags SELECT * FROM parlor_tags WHERE false),
		untagged AS (DELETE FROM parlor_tags WHERE false),
		begun AS (INSERT INTO parlor_epochs SELECT * FROM parlor_epochs WHERE false)
	UPDATE parlor_epochs SET last_change = NULL WHERE false`

// Ping implements [store.Store]. It runs each kind of write on no rows, which needs the
// same privileges as a real write.
func (s *Store) Ping(ctx context.Context) error {
	return s.try(ctx, func(ctx context.Context) error {
		var transaction pgx.Batch
		transaction.Queue(commitSQL, append(commitArguments(nil), s.origin)...)
		transaction.Queue(deleteSQL, "", 0, s.origin)
		transaction.Queue(swapSQL, "", []byte{}, []byte{})
		transaction.Queue(otherWritesSQL)
		return send(ctx, s.pool, &transaction)
	})
}

// Close implements [store.Store].
func (s *Store) Close() error {
	closed := make(chan struct{})
	go func() {
		s.commits.stop()
		s.loads.stop()
		s.pool.Close()
		s.movePool.Close()
		close(closed)
	}()
	select {
	case <-closed:
	case <-time.After(timeout): // closing a pool blocks while the database hangs
	}
	return nil
}

// try gives work its time limit, and translates its error into the contract's terms.
func (s *Store) try(ctx context.Context, work func(context.Context) error) error {
	return s.tryFor(ctx, timeout, work)
}

func (s *Store) tryFor(ctx context.Context, limit time.Duration, work func(context.Context) error) error {
	limited, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	err := work(limited)
	switch {
	case err == nil:
		if s.failing.CompareAndSwap(true, false) {
			s.log.Info("PostgreSQL answers again")
		}
		return nil
	case ctx.Err() != nil:
		return fmt.Errorf("%w: %w", store.ErrUnavailable, ctx.Err())
	case errorCode(err) == insufficientPrivilege: // no outage: reads may well work
		return fmt.Errorf("%w: grant Parlor's role SELECT, INSERT, UPDATE and DELETE on its tables: %w", store.ErrUnavailable, err)
	}
	if !s.failing.Swap(true) {
		s.log.Error("PostgreSQL is unavailable", zap.Error(err))
	}
	// A server that is short of connections, memory or disk is still there.
	if !strings.HasPrefix(errorCode(err), "53") {
		s.dropConnections()
	}
	// The cause is not wrapped, so that our own timeout is not mistaken for the caller's.
	return fmt.Errorf("%w: %s", store.ErrUnavailable, err.Error())
}

// dropConnections is called when one connection fails. The others are probably dead too,
// and each would otherwise fail one call after the database is back.
func (s *Store) dropConnections() {
	s.pool.Reset()
	s.movePool.Reset()
}
