// Package postgres is the store that any number of equal replicas can share.
// docs/storage.md describes its tables.
package postgres

import (
	"context"
	"crypto/rand"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgconn/ctxwatch"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"
	"go.uber.org/zap"

	"github.com/parlor-games/parlor/service/internal/store"
)

// timeout is how long the database may take to connect or to answer.
const timeout = 4 * time.Second

// sessionSettings makes a connection independent of the database's defaults.
//
// Each statement is planned once, perhaps while the tables are tiny, and must still
// be quick when they are huge. So only index scans are allowed, and the statements
// are written so that just one index can serve each look-up.
const sessionSettings = `
	SELECT set_config('synchronous_commit',
		coalesce(nullif(current_setting('synchronous_commit'), 'off'), 'on'), false);
	SET default_transaction_isolation = 'read committed';
	SET plan_cache_mode = force_generic_plan;
	SET enable_seqscan = off;
	SET enable_bitmapscan = off;
	SET max_parallel_workers_per_gather = 0;
	SET jit = off`

//go:embed migrations
var migrations embed.FS

// Open connects to the database at url, and creates or migrates its tables. The
// error wraps [store.ErrUnavailable] if trying again later may help. Neither errors
// nor logs hold the password.
func Open(ctx context.Context, url string, log *zap.Logger) (*Store, error) {
	config, err := parse(url)
	if err != nil {
		return nil, err
	}
	if err := migrate(ctx, config.ConnConfig, log); err != nil {
		return nil, err
	}

	s := &Store{log: log, origin: rand.Text()}
	if s.pool, err = pgxpool.NewWithConfig(context.WithoutCancel(ctx), config); err != nil {
		return nil, err
	}
	if s.movePool, err = pgxpool.NewWithConfig(context.WithoutCancel(ctx), config.Copy()); err != nil {
		s.pool.Close()
		return nil, err
	}
	s.commits, s.loads = startBatcher(s.commitBatch), startBatcher(s.loadBatch)
	return s, nil
}

func parse(url string) (*pgxpool.Config, error) {
	// A parser's own error may quote the URL. And where a password holds a bare
	// delimiter, part of it would be taken for a name, which errors do quote.
	_, rest, _ := strings.Cut(url, "://")
	at := strings.LastIndex(rest, "@")
	config, err := pgxpool.ParseConfig(url)
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, fmt.Errorf("cannot read a file that the PostgreSQL URL names: %w", pathErr)
	}
	if err != nil || at > 0 && strings.ContainsAny(rest[:at], "@/?#") {
		return nil, errors.New("the PostgreSQL URL is malformed; write postgres://USER:PASSWORD@HOST:PORT/DATABASE?OPTION=VALUE, " +
			"and percent-encode any of @ / ? # % within its parts")
	}

	conn := config.ConnConfig
	if conn.ConnectTimeout == 0 {
		conn.ConnectTimeout = timeout
	}
	if conn.RuntimeParams["application_name"] == "" {
		conn.RuntimeParams["application_name"] = "parlor"
	}
	// A standby would serve stale reads.
	conn.ValidateConnect = pgconn.ValidateConnectTargetSessionAttrsReadWrite
	// Abandoning a statement costs its connection, so let one finish if it is about to.
	conn.BuildContextWatcherHandler = func(c *pgconn.PgConn) ctxwatch.Handler {
		return &pgconn.DeadlineContextWatcherHandler{Conn: c.Conn(), DeadlineDelay: 200 * time.Millisecond}
	}
	config.AfterConnect = func(ctx context.Context, conn *pgx.Conn) error {
		ctx, cancel := context.WithTimeout(ctx, timeout)
		defer cancel()
		_, err := conn.Exec(ctx, sessionSettings)
		return err
	}
	return config, nil
}

func migrate(ctx context.Context, config *pgx.ConnConfig, log *zap.Logger) error {
	// With one connection, the lock below covers all that goose does. Its own lock
	// leaves out the making of its table.
	db := stdlib.OpenDB(*config)
	defer db.Close()
	db.SetMaxOpenConns(1)

	var fsync bool
	if err := db.QueryRowContext(ctx, `SELECT current_setting('fsync')::boolean`).Scan(&fsync); err != nil {
		// These classes are a wrong user or password, and an unknown database.
		if code := errorCode(err); strings.HasPrefix(code, "28") || strings.HasPrefix(code, "3D") {
			return fmt.Errorf("PostgreSQL refused the connection; check the URL: %w", err)
		}
		return fmt.Errorf("%w: %w", store.ErrUnavailable, err)
	}
	if !fsync {
		log.Warn("PostgreSQL runs with fsync off, so a power cut can lose acknowledged moves")
	}
	if _, err := db.ExecContext(ctx, `SELECT pg_advisory_lock(hashtext('parlor migration'))`); err != nil {
		return fmt.Errorf("%w: %w", store.ErrUnavailable, err)
	}

	files, err := fs.Sub(migrations, "migrations")
	if err != nil {
		return err
	}
	provider, err := goose.NewProvider(goose.DialectPostgres, db, files,
		goose.WithTableName("parlor_format"), goose.WithDisableGlobalRegistry(true))
	if err != nil {
		return err
	}
	format, err := provider.GetDBVersion(ctx)
	if format > store.Format {
		return fmt.Errorf("the database %q has format %d, and this Parlor reads format %d; run a newer Parlor",
			config.Database, format, store.Format)
	}
	if err == nil {
		_, err = provider.Up(ctx)
	}
	if err != nil {
		return fmt.Errorf("cannot set up the tables in the database %q: %w", config.Database, err)
	}
	return nil
}

// errorCode returns the SQLSTATE of an error that came from the server, or "".
func errorCode(err error) string {
	if pgErr, ok := errors.AsType[*pgconn.PgError](err); ok {
		return pgErr.Code
	}
	return ""
}
