// Package postgres is the store that any number of equal replicas can share.
// docs/reference/storage.md describes its tables.
package postgres

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgconn/ctxwatch"
	"github.com/jackc/pgx/v5/pgxpool"
	"go.uber.org/zap"
)

// timeout is how long the database may take to connect or to answer.
const timeout = 4 * time.Second

// sessionSettings makes a connection independent of the database's defaults.
//
// Each statement is planned once, perhaps while the tables are tiny, and must still
// be quick when they are huge. So only index scans are allowed, and the statements
// are written so that just one index can serve each look-up.
const sessionSettings = `
	SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') <> 'remote_apply';
	SET client_min_messages = warning;
	SET default_transaction_isolation = 'read committed';
	SET plan_cache_mode = force_generic_plan;
	SET enable_seqscan = off;
	SET enable_bitmapscan = off;
	SET max_parallel_workers_per_gather = 0;
	SET jit = off`

var errMalformedURL = errors.New("the PostgreSQL URL is malformed; write postgres://USER:PASSWORD@HOST:PORT/DATABASE?OPTION=VALUE, " +
	"and percent-encode any of @ / ? # % within its parts")

// Open connects to the database at url, and creates or migrates its tables. The
// error wraps store.ErrUnavailable if trying again later may help. Neither errors
// nor logs hold the password.
func Open(ctx context.Context, url string, log *zap.Logger) (*Store, error) {
	config, err := parse(url)
	if err != nil {
		return nil, err
	}
	if err := checkServer(ctx, config.ConnConfig, log); err != nil {
		return nil, err
	}
	if err := migrate(ctx, config.ConnConfig, log); err != nil {
		return nil, err
	}
	return connect(ctx, config, log)
}

// format1Views show the tables of format 1 as later formats have them. They belong to
// one connection, and end with it.
const format1Views = `
	CREATE TEMPORARY VIEW parlor_records AS SELECT *, NULL::text[] AS tags FROM parlor_sessions;
	CREATE TEMPORARY VIEW parlor_values (name, value) AS SELECT NULL::text, NULL::bytea WHERE false;`

// OpenReadOnly connects to the database at url to read its sessions and values, in
// whichever format they have. It changes nothing, so servers of an older Parlor run on.
func OpenReadOnly(ctx context.Context, url string, log *zap.Logger) (*Store, error) {
	config, err := parse(url)
	if err != nil {
		return nil, err
	}
	if err := checkServer(ctx, config.ConnConfig, log); err != nil {
		return nil, err
	}
	format, err := existingFormat(ctx, config.ConnConfig)
	if err != nil {
		return nil, err
	}
	settings := `SET default_transaction_read_only = on;` + sessionSettings
	if format == 1 {
		settings = format1Views + settings
	}
	config.AfterConnect = execOnConnect(settings)
	return connect(ctx, config, log)
}

func connect(ctx context.Context, config *pgxpool.Config, log *zap.Logger) (_ *Store, err error) {
	s := &Store{log: log, origin: rand.Text(), serverID: announce(config)}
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
	if at := strings.LastIndex(rest, "@"); at > 0 && strings.ContainsAny(rest[:at], "@/?#") {
		return nil, errMalformedURL
	}
	config, err := pgxpool.ParseConfig(url)
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, fmt.Errorf("cannot read a file that the PostgreSQL URL names: %w", pathErr)
	}
	if err != nil {
		return nil, explainURL(url)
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
	conn.OnNotice = noteCancelledWait
	// Abandoning a statement costs its connection, so let one finish if it is about to.
	conn.BuildContextWatcherHandler = func(c *pgconn.PgConn) ctxwatch.Handler {
		return &pgconn.DeadlineContextWatcherHandler{Conn: c.Conn(), DeadlineDelay: 200 * time.Millisecond}
	}
	config.AfterConnect = execOnConnect(sessionSettings)
	return config, nil
}

func execOnConnect(sql string) func(context.Context, *pgx.Conn) error {
	return func(ctx context.Context, conn *pgx.Conn) error {
		ctx, cancel := context.WithTimeout(ctx, timeout)
		defer cancel()
		_, err := conn.Exec(ctx, sql)
		return err
	}
}

// explainURL says why pgx refused a URL, without quoting any of its values.
func explainURL(address string) error {
	if _, err := pgxpool.ParseConfig(""); err != nil {
		return errors.New("a PG* environment variable, such as PGSSLMODE or PGPORT, has a wrong value")
	}
	base, query, _ := strings.Cut(address, "?")
	options := strings.Split(query, "&")
	for i, option := range options {
		others := slices.Delete(slices.Clone(options), i, i+1)
		if _, err := pgxpool.ParseConfig(base + "?" + strings.Join(others, "&")); err != nil {
			continue
		}
		switch name, _, hasValue := strings.Cut(option, "="); {
		case name == "sslmode":
			return errors.New("sslmode in the PostgreSQL URL must be disable, allow, prefer, require, verify-ca or verify-full")
		case hasValue:
			return fmt.Errorf("the option %q in the PostgreSQL URL has a wrong value, or needs another option", name)
		}
	}
	return errMalformedURL
}

// errorCode returns the SQLSTATE of an error that came from the server, or "".
func errorCode(err error) string {
	if pgErr, ok := errors.AsType[*pgconn.PgError](err); ok {
		return pgErr.Code
	}
	return ""
}
