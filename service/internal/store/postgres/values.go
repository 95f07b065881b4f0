package postgres

import (
	"context"

	"github.com/jackc/pgx/v5"

	"github.com/parlor-games/parlor/service/internal/store"
)

const valueSQL = `SELECT value FROM parlor_values WHERE name = $1`

// Value implements [store.Store].
func (s *Store) Value(ctx context.Context, name string) ([]byte, error) {
	if err := store.CheckValueName(name); err != nil {
		return nil, err
	}
	values, err := collect(ctx, s, s.pool, pgx.RowTo[[]byte], valueSQL, name)
	if len(values) == 0 {
		return nil, err
	}
	return values[0], nil
}

const valueNamesSQL = `SELECT name FROM parlor_values WHERE name > $1 ORDER BY name LIMIT $2`

// ValueNames implements [store.Store].
func (s *Store) ValueNames(ctx context.Context, after string, limit int) ([]string, error) {
	if err := store.CheckValueName(after); err != nil {
		return nil, err
	}
	return collect(ctx, s, s.pool, pgx.RowTo[string], valueNamesSQL, after, limit)
}

// swapSQL replaces $2 by $3, and returns a row if $2 was there. It has one part for each
// combination of $2 and $3 being empty or not.
const swapSQL = `
	WITH added AS (
		INSERT INTO parlor_values SELECT $1::text, $3::bytea WHERE $2::bytea = '' AND $3 <> '' ON CONFLICT DO NOTHING RETURNING true
	), replaced AS (
		UPDATE parlor_values SET value = $3 WHERE name = $1 AND value = $2 AND $3 <> '' RETURNING true
	), removed AS (
		DELETE FROM parlor_values WHERE name = $1 AND value = $2 AND $3 = '' RETURNING true
	)
	TABLE added UNION ALL TABLE replaced UNION ALL TABLE removed
	UNION ALL SELECT true WHERE $2 = '' AND $3 = '' AND NOT EXISTS (` + valueSQL + `)`

// Swap implements [store.Store].
func (s *Store) Swap(ctx context.Context, name string, old, value []byte) error {
	if err := store.CheckValueName(name); err != nil {
		return err
	}
	swapped, err := collect(ctx, s, s.pool, pgx.RowTo[bool], swapSQL, name, notNull(old), notNull(value))
	if err == nil && len(swapped) == 0 {
		return store.ErrConflict
	}
	return err
}
