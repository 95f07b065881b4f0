package postgres

import (
	"context"
	"errors"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"
)

// awaitStandbySQL makes its transaction wait, as it commits, for the synchronous
// standbys, if there are any. It writes an empty message to the write-ahead log, which
// they receive in order: once they have that, they have all that the transaction saw.
const awaitStandbySQL = `
	SELECT pg_logical_emit_message(true, 'parlor', '') WHERE current_setting('synchronous_standby_names') <> ''`

// cancelledWait is the key of a mark in a connection's custom data.
const cancelledWait = "cancelled wait"

var errUnconfirmed = errors.New("the wait for the synchronous standby was cancelled")

// send runs a transaction in one round trip. Unless it fails, the synchronous standbys
// have all that the transaction wrote and all that it read.
//
// Reads must wait too, because PostgreSQL makes a commit visible before any standby has it
// if the commit's wait is cancelled, its backend is terminated or the primary restarts.
func send(ctx context.Context, pool *pgxpool.Pool, transaction *pgx.Batch) error {
	transaction.Queue(awaitStandbySQL)
	return pool.AcquireFunc(ctx, func(conn *pgxpool.Conn) error {
		marks := conn.Conn().PgConn().CustomData()
		delete(marks, cancelledWait)
		if err := conn.SendBatch(ctx, transaction).Close(); err != nil {
			return err
		}
		if marks[cancelledWait] != nil {
			return errUnconfirmed
		}
		return nil
	})
}

// noteCancelledWait looks for the warning that is PostgreSQL's only sign of a cancelled
// wait: the commit itself succeeds. The warning has no code of its own and its text is
// translated, so it is recognized by the function that raises it.
func noteCancelledWait(conn *pgconn.PgConn, notice *pgconn.Notice) {
	if notice.Routine == "SyncRepWaitForLSN" {
		conn.CustomData()[cancelledWait] = true
	}
}
