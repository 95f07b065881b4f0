package postgres

import (
	"errors"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/parlor-games/parlor/service/internal/store"
	"github.com/parlor-games/parlor/service/internal/store/storetest"
	"github.com/parlor-games/parlor/tests/kit/pgtest"
)

// await repeats a query, each time on a new connection, until it gives true.
func await(t *testing.T, url, sql string, args ...any) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		conn, err := pgx.Connect(t.Context(), url)
		must(t, err)
		var done bool
		must(t, errors.Join(conn.QueryRow(t.Context(), sql, args...).Scan(&done), conn.Close(t.Context())))
		if done {
			return
		}
	}
	t.Fatalf("never true: %s", sql)
}

func execute(t *testing.T, url string, statements ...string) {
	t.Helper()
	conn, err := pgx.Connect(t.Context(), url)
	must(t, err)
	defer conn.Close(t.Context())
	for _, sql := range statements {
		_, err := conn.Exec(t.Context(), sql)
		must(t, err)
	}
}

func TestNothingThatASynchronousStandbyLacksIsAcknowledgedOrShown(t *testing.T) {
	t.Parallel()
	// Left alone, these settings would skip the wait and hide that it was cancelled.
	primary := pgtest.Start(t, "synchronous_commit=local", "client_min_messages=error")
	s, ctx := open(t, primary.URL), t.Context()
	standby := primary.StartStandby()
	execute(t, primary.URL, `ALTER SYSTEM SET synchronous_standby_names = '*'`, `SELECT pg_reload_conf()`)
	const synchronous = `SELECT EXISTS (SELECT FROM pg_stat_replication WHERE sync_state = 'sync')`
	await(t, primary.URL, synchronous)

	const waiting = ` FROM pg_stat_activity WHERE wait_event = 'SyncRep'`
	signal := func(function string) func() {
		return func() { execute(t, primary.URL, `SELECT `+function+`(pid)`+waiting) }
	}
	interruptions := map[string]func(){
		"timedOut":   func() {},
		"cancelled":  signal("pg_cancel_backend"),
		"terminated": signal("pg_terminate_backend"),
		"restarted":  func() { primary.Crash(); primary.Restart() },
	}
	for id := range interruptions {
		must(t, put(s, id, 1))
	}
	must(t, put(s, "deleted", 1))
	standby.Stop()

	// Each call must wait for the standby, and fail when that wait is interrupted.
	expectFailure := func(what string, interrupt func(), call func() error) {
		t.Helper()
		await(t, primary.URL, `SELECT NOT EXISTS (SELECT`+waiting+`)`)
		result := make(chan error, 1)
		go func() { result <- call() }()
		await(t, primary.URL, `SELECT EXISTS (SELECT`+waiting+`)`)
		interrupt()
		if err := <-result; !errors.Is(err, store.ErrUnavailable) {
			t.Errorf("%s: got %v", what, err)
		}
	}
	for id, interrupt := range interruptions {
		expectFailure("a commit that was "+id, interrupt, func() error { return put(s, id, 2) })
		await(t, primary.URL, `SELECT version = 2 FROM parlor_records WHERE id = $1`, id) // PostgreSQL shows it
	}
	cancel := interruptions["cancelled"]
	expectFailure("a deletion", cancel, func() error { return s.Delete(ctx, "deleted", 0) })

	const id = "timedOut"
	key := storetest.Steps(1, 2)[0].RequestKey
	for what, call := range map[string]func() error{
		"Load":                func() error { _, err := s.Load(ctx, id); return err },
		"Load of the deleted": func() error { _, err := s.Load(ctx, "deleted"); return err },
		"Steps":               func() error { _, err := s.Steps(ctx, id, store.Span{Through: 2}); return err },
		"FindRequest":         func() error { _, err := s.FindRequest(ctx, id, key); return err },
		"List":                func() error { _, err := s.List(ctx, store.Query{Limit: 9}); return err },
		"a repeated Commit":   func() error { return put(s, id, 2) },
		"a repeated Delete":   func() error { return s.Delete(ctx, "deleted", 0) },
		"List of a tag":       func() error { _, err := s.List(ctx, store.Query{Tag: "a", Limit: 9}); return err },
		"Changes":             func() error { _, err := s.Changes(ctx, store.ChangeQuery{Tag: "a", Limit: 9}); return err },
		"Now":                 func() error { _, err := s.Now(ctx); return err },
		"Value":               func() error { _, err := s.Value(ctx, "a"); return err },
		"Swap":                func() error { return s.Swap(ctx, "a", nil, []byte("a")) },
		"a refused Swap":      func() error { return s.Swap(ctx, "a", []byte("b"), nil) },
		"Ping":                func() error { return s.Ping(ctx) },
	} {
		expectFailure(what, cancel, call)
	}

	// Once a retry has found its request, the standby has it.
	standby.Restart()
	await(t, primary.URL, synchronous)
	if version, err := s.FindRequest(ctx, id, key); version != 2 || err != nil {
		t.Fatalf("with the standby back, the request has version %d, %v", version, err)
	}
	standby.Crash()
	expectFailure("the last commit", cancel, func() error { return put(s, id, 3) })
	primary.Crash()
	standby.Restart()
	standby.Promote()
	if record, err := open(t, standby.URL).Load(ctx, id); record.Version != 2 || err != nil {
		t.Errorf("after the promotion the session has version %d, %v; want the last that was shown", record.Version, err)
	}
}
