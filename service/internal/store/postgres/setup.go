package postgres

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"
	"go.uber.org/zap"

	"github.com/parlor-games/parlor/service/internal/store"
)

//go:embed migrations
var migrations embed.FS

var errSharedSessions = errors.New("the PostgreSQL URL names a pooler that shares sessions among its clients, as PgBouncer's transaction mode does; " +
	"Parlor needs LISTEN and settings of its own, so use pool_mode = session, or connect to PostgreSQL directly")

// checkServer refuses a server that Parlor cannot use, and logs what it found. It leaves
// nothing behind in a PostgreSQL session, not even a prepared statement, since that
// session may turn out to be shared.
func checkServer(ctx context.Context, config *pgx.ConnConfig, log *zap.Logger) error {
	config = config.Copy()
	config.DefaultQueryExecMode = pgx.QueryExecModeSimpleProtocol
	var conns [2]*pgx.Conn
	for i := range conns {
		conn, err := pgx.ConnectConfig(ctx, config)
		// These classes are a wrong user or password, and an unknown database.
		if code := errorCode(err); strings.HasPrefix(code, "28") || strings.HasPrefix(code, "3D") {
			return fmt.Errorf("PostgreSQL refused the connection; check the URL: %w", err)
		}
		if err != nil {
			return unavailable(err)
		}
		defer conn.Close(ctx)
		conns[i] = conn
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()

	// Each connection must keep one backend, and not share it with the other.
	var backends [2]int
	for _, i := range []int{0, 0, 1, 1, 0, 1} {
		var pid int
		if err := conns[i].QueryRow(ctx, `SELECT pg_backend_pid()`).Scan(&pid); err != nil {
			return unavailable(err)
		}
		if pid == backends[1-i] || backends[i] != 0 && pid != backends[i] {
			return errSharedSessions
		}
		backends[i] = pid
	}

	var schema, standbys string
	var fsync bool
	err := conns[0].QueryRow(ctx, `
		SELECT coalesce(current_schema(), ''), current_setting('synchronous_standby_names'), current_setting('fsync')::boolean`,
	).Scan(&schema, &standbys, &fsync)
	if err != nil {
		return unavailable(err)
	}
	if schema == "" {
		return fmt.Errorf("the search path names no schema of the database %q that this role may use; create one, or set search_path", config.Database)
	}
	log.Info("using PostgreSQL", zap.String("database", config.Database), zap.String("schema", schema), zap.String("synchronousStandbys", standbys))
	if !fsync {
		log.Warn("PostgreSQL runs with fsync off, so a power cut can lose acknowledged moves")
	}
	return nil
}

// migrate brings the tables to this build's format. If they have it already, it
// takes no lock and needs no right to write.
func migrate(ctx context.Context, config *pgx.ConnConfig, log *zap.Logger) error {
	// With one connection, the lock below covers all that goose does. Goose's own lock does
	// not cover creating its version table.
	db := stdlib.OpenDB(*config)
	defer db.Close()
	db.SetMaxOpenConns(1)

	format, err := readFormat(ctx, db)
	if err == nil && format < store.Format {
		if format > 0 {
			log.Info("migrating the tables; an older Parlor cannot use them afterwards", zap.Int("format", store.Format))
		}
		format, err = upgrade(ctx, db, log)
	}
	if err != nil {
		return fmt.Errorf("cannot set up the tables in the database %q: %w", config.Database, err)
	}
	return refuseNewer(config, format)
}

// existingFormat returns the format of the tables, and fails if this build can read none.
func existingFormat(ctx context.Context, config *pgx.ConnConfig) (int, error) {
	db := stdlib.OpenDB(*config)
	defer db.Close()
	format, err := readFormat(ctx, db)
	switch {
	case err != nil:
		return 0, fmt.Errorf("cannot read the tables in the database %q: %w", config.Database, err)
	case format == 0:
		return 0, fmt.Errorf("there is no store in the database %q; check the URL and its search_path", config.Database)
	}
	return format, refuseNewer(config, format)
}

func refuseNewer(config *pgx.ConnConfig, format int) error {
	if format > store.Format {
		return fmt.Errorf("the database %q has format %d, and this Parlor reads format %d; run a newer Parlor",
			config.Database, format, store.Format)
	}
	return nil
}

// readFormat returns 0 if there are no tables yet.
func readFormat(ctx context.Context, db *sql.DB) (format int, err error) {
	var exists bool
	err = db.QueryRowContext(ctx, `SELECT to_regclass(quote_ident(current_schema()) || '.parlor_format') IS NOT NULL`).Scan(&exists)
	if exists {
		err = db.QueryRowContext(ctx, `SELECT coalesce(max(version_id), 0) FROM parlor_format`).Scan(&format)
	}
	return format, err
}

// upgrade applies the migrations that are missing, and returns the format then.
func upgrade(ctx context.Context, db *sql.DB, log *zap.Logger) (int, error) {
	if err := lockMigrations(ctx, db, log); err != nil {
		return 0, unavailable(err)
	}
	// Behind a pooler, the PostgreSQL session and its lock may outlive the connection.
	defer func() { _, _ = db.ExecContext(ctx, `SELECT pg_advisory_unlock_all()`) }()

	files, err := fs.Sub(migrations, "migrations")
	if err != nil {
		return 0, err
	}
	provider, err := goose.NewProvider(goose.DialectPostgres, db, files,
		goose.WithTableName("parlor_format"), goose.WithDisableGlobalRegistry(true))
	if err != nil {
		return 0, err
	}
	applied, err := provider.Up(ctx)
	if err != nil {
		return 0, err
	}
	for _, migration := range applied {
		message := "migrated the tables"
		if migration.Source.Version == 1 {
			message = "made new, empty tables"
		}
		log.Info(message, zap.Int64("format", migration.Source.Version))
	}
	return readFormat(ctx, db)
}

func lockMigrations(ctx context.Context, db *sql.DB, log *zap.Logger) error {
	const key = `hashtext('parlor migration')`
	var locked bool
	var holder int
	err := db.QueryRowContext(ctx, `
		SELECT pg_try_advisory_lock(`+key+`), coalesce(max(pid), 0) FROM pg_locks
		WHERE locktype = 'advisory' AND granted AND objid = `+key+`::oid
			AND database = (SELECT oid FROM pg_database WHERE datname = current_database())`).Scan(&locked, &holder)
	if err != nil || locked {
		return err
	}
	log.Warn("waiting for the migration lock; if no other Parlor is starting, end its holder with pg_terminate_backend", zap.Int("holder", holder))
	_, err = db.ExecContext(ctx, `SELECT pg_advisory_lock(`+key+`)`)
	return err
}

func unavailable(err error) error { return fmt.Errorf("%w: %w", store.ErrUnavailable, err) }
