package postgres

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"

	"github.com/parlor-games/parlor/service/internal/store"
)

// commitSQL writes a batch, and returns the 1-based indexes of the commits whose
// conditions held. The steps of all the commits are concatenated in $11 and $12, and their
// tags in $13.
//
// The update avoids a plain "=", which would allow a hash or merge join over the whole SQL
// table. The one plan left looks up each session in the batch's order, which is that of
// the ids, so two batches never deadlock on updates.
const commitSQL = `
	WITH input AS (
		SELECT * FROM unnest($1::text[], $2::bigint[], $3::bytea[], $4::timestamptz[], $5::smallint[],
			$6::text[], $7::boolean[], $8::timestamptz[], $9::integer[], $10::integer[], $14::integer[], $15::integer[])
		WITH ORDINALITY AS i (id, previous, data, wake_time, status, game, listed, create_time, first, last, first_tag, last_tag, place)
	), this AS MATERIALIZED (
		SELECT parlor_epoch_shift() + pg_current_xact_id()::text::bigint AS change
	), updated AS (
		UPDATE parlor_records s
		SET version = i.previous + (i.last - i.first + 1), data = i.data, wake_time = i.wake_time, status = i.status,
			tags = CASE WHEN first_tag <= last_tag THEN ($13::text[])[first_tag:last_tag] END,
			change = CASE WHEN s.listed OR first_tag <= last_tag THEN (TABLE this) ELSE 0 END
		FROM input i
		WHERE s.id = ANY (ARRAY[i.id]) AND (s.version, s.create_time) IS NOT DISTINCT FROM (i.previous, i.create_time) AND (
			SELECT true FROM parlor_steps
			WHERE request_key IS NOT NULL AND int8send(session) || request_key
				= ANY (ARRAY(SELECT int8send(s.serial) || unnest(($11::bytea[])[i.first:i.last])))
			LIMIT 1) IS NULL
		RETURNING s.id, s.serial, s.version, i.first, i.last, i.place
	), created AS (
		INSERT INTO parlor_records (id, version, data, wake_time, status, game, listed, create_time, tags, change)
		SELECT id, last - first + 1, data, wake_time, status, game, listed, create_time,
			CASE WHEN first_tag <= last_tag THEN ($13)[first_tag:last_tag] END,
			CASE WHEN listed OR first_tag <= last_tag THEN (TABLE this) ELSE 0 END
		FROM input i
		WHERE previous = 0 AND (SELECT true FROM parlor_records WHERE id = i.id) IS NULL
		ON CONFLICT (id) DO NOTHING
		RETURNING id, serial, version, array_position($1, id) AS place
	), written AS (
		SELECT * FROM updated
		UNION ALL
		SELECT id, serial, version, ($9)[place], ($10)[place], place FROM created
	), appended AS (
		INSERT INTO parlor_steps (session, version, request_key, data)
		SELECT serial, generate_series(version - last + first, version),
			unnest(($11)[first:last]), unnest(($12::bytea[])[first:last])
		FROM written
	)
	SELECT array_agg(place), CASE WHEN count(*) > 0 THEN
		pg_notify('` + channel + `', $16::text || string_agg(' ' || id || ':' || version, '')) END
	FROM written`

const (
	deadlockDetected      = "40P01"
	insufficientPrivilege = "42501"
	// rowOverhead is roughly what a step takes beside its data, indexes included.
	rowOverhead = 128
)

// Commit implements [store.Store].
func (s *Store) Commit(record store.Record, steps ...store.Step) error {
	if err := store.CheckCommit(record, steps); err != nil {
		return err
	}
	c := &call{record: record, steps: steps, size: len(record.Data), err: store.ErrConflict}
	for _, step := range steps {
		c.size += rowOverhead + len(step.Data)
	}
	return s.commits.do(context.Background(), c)
}

func (s *Store) commitBatch(batch []*call) error {
	slices.SortFunc(batch, func(a, b *call) int { return strings.Compare(a.record.ID, b.record.ID) })
	args := append(commitArguments(batch), s.origin)

	// An import brings a whole session at once, so allow a second for each megabyte.
	limit := timeout + time.Duration(batch[0].size>>20)*time.Second

	var written []int64
	err := s.tryFor(context.Background(), limit, func(ctx context.Context) error {
		for {
			// Updates come before inserts, so a session that two replicas create at once
			// can still deadlock. Nothing was written then.
			var transaction pgx.Batch
			transaction.Queue(commitSQL, args...).QueryRow(func(row pgx.Row) error { return row.Scan(&written, nil) })
			if err := send(ctx, s.movePool, &transaction); errorCode(err) != deadlockDetected {
				return err
			}
		}
	})
	for _, place := range written {
		batch[place-1].err = nil
	}
	return err
}

// commitArguments turns a batch into one array for each column.
func commitArguments(batch []*call) []any {
	n := len(batch)
	var (
		ids, games          = make([]string, n), make([]string, n)
		wakes, creations    = make([]pgtype.Timestamptz, n), make([]pgtype.Timestamptz, n)
		firsts, lasts       = make([]int32, n), make([]int32, n)
		previous, statuses  = make([]int64, n), make([]int16, n)
		data, listed        = make([][]byte, n), make([]bool, n)
		keys, stepData      = make([][]byte, 0, n), make([][]byte, 0, n)
		firstTags, lastTags = make([]int32, n), make([]int32, n)
		tags                []string
	)
	for i, c := range batch {
		r := &c.record
		ids[i], games[i], statuses[i], listed[i] = r.ID, r.Game, int16(r.Status), r.Listed
		previous[i], data[i] = int64(r.Version-len(c.steps)), notNull(r.Data)
		wakes[i] = pgtype.Timestamptz{Time: r.WakeTime, Valid: !r.WakeTime.IsZero()}
		creations[i] = pgtype.Timestamptz{Time: r.CreateTime, Valid: true}
		firsts[i], lasts[i] = int32(len(keys)+1), int32(len(keys)+len(c.steps))
		firstTags[i], lastTags[i] = int32(len(tags)+1), int32(len(tags)+len(r.Tags))
		tags = append(tags, r.Tags...)
		for _, step := range c.steps {
			if len(step.RequestKey) == 0 {
				step.RequestKey = nil
			}
			keys, stepData = append(keys, step.RequestKey), append(stepData, notNull(step.Data))
		}
	}
	return []any{ids, previous, data, wakes, statuses, games, listed, creations, firsts, lasts, keys, stepData, tags, firstTags, lastTags}
}

// notNull keeps empty bytes from being sent as NULL.
func notNull(b []byte) []byte {
	if b == nil {
		return []byte{}
	}
	return b
}
