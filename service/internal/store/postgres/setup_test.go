package postgres

import (
	"errors"
	"fmt"
	"net/url"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"go.uber.org/zap"
	"go.uber.org/zap/zaptest/observer"

	"github.com/parlor-games/parlor/service/internal/store"
	"github.com/parlor-games/parlor/tests/kit/pgtest"
)

func roleCannotWrite(t *testing.T, owner string) {
	open(t, owner)
	execute(t, owner, `CREATE ROLE limited LOGIN PASSWORD 'secret'`, `GRANT ALL ON ALL TABLES IN SCHEMA public TO limited`)
	address, err := url.Parse(owner)
	must(t, err)
	address.User = url.UserPassword("limited", "secret")
	s := open(t, address.String())
	for _, right := range []string{
		"INSERT ON parlor_records", "UPDATE ON parlor_records", "DELETE ON parlor_records", "INSERT ON parlor_steps", "DELETE ON parlor_steps",
		"INSERT ON parlor_tags", "DELETE ON parlor_tags", "INSERT ON parlor_epochs", "UPDATE ON parlor_epochs", "UPDATE ON parlor_values",
	} {
		must(t, s.Ping(t.Context()))
		execute(t, owner, "REVOKE "+right+" FROM limited")
		if err := s.Ping(t.Context()); !errors.Is(err, store.ErrUnavailable) || !strings.Contains(err.Error(), "permission denied") {
			t.Errorf("without %s: got %v", right, err)
		}
		execute(t, owner, "GRANT "+right+" TO limited")
	}
}

func schemaLogged(t *testing.T, url string) {
	url += "&search_path=games"
	if _, err := Open(t.Context(), url, zap.NewNop()); err == nil || !strings.Contains(err.Error(), "names no schema") {
		t.Errorf("before the schema exists: got %v", err)
	}
	execute(t, url, `CREATE SCHEMA games`)
	for _, made := range []int{1, 0} {
		core, logs := observer.New(zap.InfoLevel)
		s, err := Open(t.Context(), url, zap.New(core))
		must(t, err)
		must(t, s.Close())
		if logs.FilterField(zap.String("schema", "games")).Len() != 1 || logs.FilterMessageSnippet("made new").Len() != made {
			t.Errorf("want the schema, and %d entries about new tables, in %v", made, logs.All())
		}
	}
}

func heldMigrationLock(t *testing.T, url string) {
	const lock = `SELECT pg_advisory_lock(hashtext('parlor migration'))`
	holder, err := pgx.Connect(t.Context(), url)
	must(t, err)
	defer holder.Close(t.Context())
	_, err = holder.Exec(t.Context(), lock)
	must(t, err)

	core, logs := observer.New(zap.WarnLevel)
	opened := make(chan error)
	go func() {
		s, err := Open(t.Context(), url, zap.New(core))
		if err == nil {
			err = s.Close()
		}
		opened <- err
	}()
	await(t, url, `SELECT EXISTS (SELECT FROM pg_locks WHERE locktype = 'advisory' AND NOT granted)`)
	if logs.FilterField(zap.Int("holder", int(holder.PgConn().PID()))).Len() != 1 {
		t.Errorf("the holder is not named in %v", logs.All())
	}
	_, err = holder.Exec(t.Context(), `SELECT pg_advisory_unlock_all()`)
	must(t, errors.Join(err, <-opened))

	_, err = holder.Exec(t.Context(), lock)
	must(t, err)
	open(t, url) // with nothing to migrate, it does not wait
}

func behindPgBouncer(t *testing.T, url string) {
	for _, roundRobin := range []int{0, 1} {
		pooled := pgtest.StartPgBouncer(t, url, "pool_mode=transaction", "min_pool_size=3", fmt.Sprint("server_round_robin=", roundRobin))
		for range 2 {
			if _, err := Open(t.Context(), pooled, zap.NewNop()); err == nil || !strings.Contains(err.Error(), "pool_mode = session") {
				t.Fatalf("in transaction mode: got %v", err)
			}
		}
	}
	s := open(t, pgtest.StartPgBouncer(t, url, "pool_mode=session"))
	changes := listen(t, s)
	must(t, put(open(t, url), "a", 1))
	expectChange(t, changes, store.Change{ID: "a", Version: 1})
	must(t, put(s, "a", 2))
	await(t, url, `SELECT NOT EXISTS (SELECT FROM pg_locks WHERE locktype = 'advisory' AND mode = 'ExclusiveLock')`)
}

func TestAReadOnlyStoreReadsBesideAStandbyAndRefusesWritesAndNewerFormats(t *testing.T) {
	t.Parallel()
	primary := pgtest.Start(t)
	must(t, put(open(t, primary.URL), "a", 1))
	primary.StartStandby()
	primary.SetSynchronous(true) // which makes each read write to the log

	s, err := OpenReadOnly(t.Context(), primary.URL, zap.NewNop())
	must(t, err)
	defer s.Close()
	_, err = s.Load(t.Context(), "a")
	must(t, err)
	if err := put(s, "a", 2); err == nil || !strings.Contains(err.Error(), "read-only") {
		t.Errorf("a commit: got %v", err)
	}

	execute(t, primary.URL, fmt.Sprintf(`INSERT INTO parlor_format (version_id, is_applied) VALUES (%d, true)`, store.Format+1))
	if _, err := OpenReadOnly(t.Context(), primary.URL, zap.NewNop()); err == nil || !strings.Contains(err.Error(), "run a newer Parlor") {
		t.Errorf("a newer format: got %v", err)
	}
}
