package postgres

import (
	"bytes"
	"cmp"
	"context"
	"math"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/parlor-games/parlor/service/internal/store"
)

const recordColumns = `id, version, data, wake_time, game, status, listed, create_time, tags`

func scanRecord(row pgx.CollectableRow) (store.Record, error) {
	var r store.Record
	var wake, creation pgtype.Timestamptz
	err := row.Scan(&r.ID, &r.Version, &r.Data, &wake, &r.Game, &r.Status, &r.Listed, &creation, &r.Tags)
	r.WakeTime, r.CreateTime = wake.Time.UTC(), creation.Time.UTC()
	return r, err
}

const loadSQL = `SELECT ` + recordColumns + ` FROM parlor_records WHERE id = ANY ($1)`

// Load implements [store.Store].
func (s *Store) Load(ctx context.Context, id string) (store.Record, error) {
	if !store.ValidID(id) {
		return store.Record{}, store.ErrNotFound
	}
	c := &call{record: store.Record{ID: id}, err: store.ErrNotFound}
	if err := s.loads.do(ctx, c); err != nil {
		return store.Record{}, err
	}
	return c.record, nil
}

func (s *Store) loadBatch(batch []*call) error {
	ids, calls := make([]string, len(batch)), make(map[string][]*call, len(batch))
	for i, c := range batch {
		ids[i], calls[c.record.ID] = c.record.ID, append(calls[c.record.ID], c)
	}
	records, err := collect(context.Background(), s, s.movePool, scanRecord, loadSQL, ids)
	for _, record := range records {
		for i, c := range calls[record.ID] {
			if c.record, c.err = record, nil; i > 0 {
				c.record.Data = bytes.Clone(record.Data)
			}
		}
	}
	return err
}

// stepsSQL goes from step to step, so that it reads none beyond the byte limit.
const stepsSQL = `
	WITH RECURSIVE log (session, version, request_key, data, size) AS (
		SELECT serial, $2::bigint, NULL::bytea, NULL::bytea, 0::bigint FROM parlor_records WHERE id = $1
		UNION ALL
		SELECT step.session, step.version, step.request_key, step.data, log.size + length(step.data)
		FROM log, LATERAL (
			SELECT * FROM parlor_steps WHERE session = log.session AND version = log.version + 1 LIMIT 1) step
		WHERE log.version < $3 AND log.size < $4
	)
	SELECT data, request_key FROM log WHERE version > $2 ORDER BY version`

// Steps implements [store.Store].
func (s *Store) Steps(ctx context.Context, id string, span store.Span) ([]store.Step, error) {
	if span.After = max(span.After, 0); span.After >= span.Through || !store.ValidID(id) {
		return nil, nil
	}
	if span.MaxBytes == 0 {
		span.MaxBytes = math.MaxInt
	}
	scan := func(row pgx.CollectableRow) (step store.Step, err error) {
		err = row.Scan(&step.Data, &step.RequestKey)
		return step, err
	}
	return collect(ctx, s, s.pool, scan, stepsSQL, id, span.After, span.Through, span.MaxBytes)
}

const findRequestSQL = `
	SELECT version FROM parlor_steps
	WHERE request_key IS NOT NULL
		AND int8send(session) || request_key = (SELECT int8send(serial) || $2 FROM parlor_records WHERE id = $1)`

// FindRequest implements [store.Store].
func (s *Store) FindRequest(ctx context.Context, id string, key []byte) (int, error) {
	if !store.ValidID(id) {
		return 0, store.ErrNotFound
	}
	versions, err := collect(ctx, s, s.pool, pgx.RowTo[int], findRequestSQL, id, key)
	if len(versions) == 0 {
		return 0, cmp.Or(err, store.ErrNotFound)
	}
	return versions[0], nil
}

// listSQL serves every filter from one index. It visits each partition (the sessions that
// agree on every field that List filters by) and reads at most a page from it.
const listSQL = `
	WITH RECURSIVE partitions AS (
		(SELECT game, status, listed FROM parlor_records ORDER BY 1, 2, 3 LIMIT 1)
		UNION ALL
		SELECT next.* FROM partitions, LATERAL (
			SELECT game, status, listed FROM parlor_records
			WHERE (game, status, listed) > (partitions.game, partitions.status, partitions.listed)
			ORDER BY 1, 2, 3 LIMIT 1) next
	)
	SELECT page.* FROM partitions, LATERAL (
		SELECT ` + recordColumns + ` FROM parlor_records
		WHERE game = partitions.game AND status = partitions.status AND listed = partitions.listed
			AND (create_time, id) < ($4, $5)
		ORDER BY create_time DESC, id DESC LIMIT $6) page
	WHERE $1::text IN ('', partitions.game) AND $2::bigint IN (0, partitions.status) AND ($3 OR partitions.listed)
	ORDER BY create_time DESC, id DESC LIMIT $6`

// listTagSQL reads at most a page for each status that the tag has, as listSQL does.
const listTagSQL = `
	WITH RECURSIVE statuses AS (
		(SELECT status FROM parlor_tags WHERE tag = $1 ORDER BY status LIMIT 1)
		UNION ALL
		SELECT next.status FROM statuses, LATERAL (
			SELECT status FROM parlor_tags WHERE tag = $1 AND status > statuses.status ORDER BY status LIMIT 1) next
	), page AS (
		SELECT part.* FROM statuses, LATERAL (
			SELECT create_time, id FROM parlor_tags
			WHERE tag = $1 AND status = statuses.status AND (create_time, id) < ($3, $4)
			ORDER BY create_time DESC, id DESC LIMIT $5) part
		WHERE $2::bigint IN (0, statuses.status)
		ORDER BY create_time DESC, id DESC LIMIT $5
	)
	SELECT record.* FROM page, LATERAL (SELECT ` + recordColumns + ` FROM parlor_records WHERE id = page.id LIMIT 1) record
	ORDER BY page.create_time DESC, page.id DESC`

// List implements [store.Store].
func (s *Store) List(ctx context.Context, query store.Query) ([]store.Record, error) {
	// A position may come from a page token, so it may hold values that PostgreSQL rejects,
	// which would look like an outage. Clamp them in a way that keeps the position's order
	// among real sessions.
	before := pgtype.Timestamptz{Time: query.After.CreateTime, Valid: true}
	switch year := before.Time.Year(); {
	case query.Tag == "" && query.Game != "" && !store.ValidGame(query.Game), query.Tag != "" && !store.ValidTag(query.Tag), year < 0:
		return nil, nil
	case query.After == store.Position{}, year > 10000:
		before.InfinityModifier = pgtype.Infinity
	}
	id := []byte(query.After.ID)
	for i, c := range id {
		id[i] = min(max(c, 1), 0x7f)
	}
	if query.Tag != "" {
		return collect(ctx, s, s.pool, scanRecord, listTagSQL, query.Tag, query.Status, before, string(id), query.Limit)
	}
	return collect(ctx, s, s.pool, scanRecord, listSQL, query.Game, query.Status, query.Unlisted, before, string(id), query.Limit)
}

// collect runs a query and scans all of its rows. After an error it returns none.
func collect[T any](ctx context.Context, s *Store, pool *pgxpool.Pool, scan pgx.RowToFunc[T], sql string, args ...any) ([]T, error) {
	var all []T
	var transaction pgx.Batch
	transaction.Queue(sql, args...).Query(func(rows pgx.Rows) (err error) {
		all, err = pgx.CollectRows(rows, scan)
		return err
	})
	if err := s.try(ctx, func(ctx context.Context) error { return send(ctx, pool, &transaction) }); err != nil {
		return nil, err
	}
	return all, nil
}
