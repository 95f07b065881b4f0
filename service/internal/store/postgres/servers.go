package postgres

import (
	"context"
	"fmt"
	"math/rand/v2"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/parlor-games/parlor/service/internal/store"
)

// Each connection holds an advisory lock on its server's id. PostgreSQL frees the lock when the
// server dies, but not while it is frozen. The first key, "parl" in ASCII, sets these locks apart.
const announceSQL = `SELECT pg_advisory_lock_shared(1885434476, $1)`

// exchangeSQL finds the pulses by their prefix: '0' is the character after '/'.
const exchangeSQL = `
	WITH stored AS (
		INSERT INTO parlor_values VALUES ($1, $2) ON CONFLICT (name) DO UPDATE SET value = excluded.value
	)
	SELECT name, value, name IN (
		SELECT 'pulse/' || objid FROM pg_locks WHERE locktype = 'advisory' AND classid = 1885434476 AND objsubid = 2
	)
	FROM parlor_values WHERE name > 'pulse/' AND name < 'pulse0' AND name <> $1`

var _ store.Shared = (*Store)(nil)

// announce draws a server's id, and makes each connection of config hold its lock.
func announce(config *pgxpool.Config) (serverID int32) {
	serverID, prepare := rand.Int32(), config.AfterConnect
	config.AfterConnect = func(ctx context.Context, conn *pgx.Conn) error {
		if err := prepare(ctx, conn); err != nil {
			return err
		}
		ctx, cancel := context.WithTimeout(ctx, timeout)
		defer cancel()
		_, err := conn.Exec(ctx, announceSQL, serverID)
		return err
	}
	return serverID
}

// ExchangePulses implements [store.Shared].
func (s *Store) ExchangePulses(ctx context.Context, pulse []byte) ([]store.Pulse, error) {
	return collect(ctx, s, s.pool, pgx.RowToStructByPos[store.Pulse], exchangeSQL, fmt.Sprint("pulse/", s.serverID), pulse)
}
