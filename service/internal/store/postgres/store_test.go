package postgres

import (
	"context"
	"errors"
	"fmt"
	"math"
	"net/url"
	"reflect"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"go.uber.org/zap"

	"github.com/parlor-games/parlor/service/internal/store"
	"github.com/parlor-games/parlor/service/internal/store/storetest"
	"github.com/parlor-games/parlor/tests/kit/pgtest"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t testing.TB, url string) *Store {
	t.Helper()
	s, err := Open(t.Context(), url, zap.NewNop())
	must(t, err)
	t.Cleanup(func() { must(t, s.Close()) })
	return s
}

func put(s *Store, id string, version int) error {
	return s.Commit(storetest.Record(id, version), storetest.Steps(version-1, version)...)
}

// listen returns, once it is listening, the changes that a store reports.
func listen(t testing.TB, s *Store) <-chan store.Change {
	changes := make(chan store.Change, 1000)
	var wg sync.WaitGroup
	ctx, cancel := context.WithCancel(context.Background())
	wg.Go(func() { s.Listen(ctx, func(change store.Change) { changes <- change }) })
	t.Cleanup(func() { cancel(); wg.Wait() })
	expectChange(t, changes, store.Change{})
	return changes
}

func expectChange(t testing.TB, changes <-chan store.Change, want store.Change) {
	t.Helper()
	select {
	case got := <-changes:
		if got != want {
			t.Fatalf("got the change %+v, want %+v", got, want)
		}
	case <-time.After(time.Minute):
		t.Fatalf("got no change, want %+v", want)
	}
}

func TestConformance(t *testing.T) {
	t.Parallel()
	server := pgtest.Start(t)
	storetest.Run(t, func(t *testing.T) func() (store.Store, error) {
		// Far quicker than a new database.
		conn, err := pgx.Connect(t.Context(), server.URL)
		must(t, err)
		defer conn.Close(t.Context())
		_, err = conn.Exec(t.Context(), `DROP SCHEMA public CASCADE; CREATE SCHEMA public`)
		must(t, err)
		return func() (store.Store, error) { return Open(t.Context(), server.URL, zap.NewNop()) }
	})
}

// These tests share a server, since starting one takes a second.
func TestDatabase(t *testing.T) {
	t.Parallel()
	server := pgtest.Start(t, "autovacuum=off", "default_transaction_isolation=serializable")
	for name, test := range map[string]func(t *testing.T, url string){
		"ReplicasStartTogether":                  replicasStartTogether,
		"ARoleThatCannotWriteFailsPing":          roleCannotWrite,
		"TheSchemaAndNewTablesAreLogged":         schemaLogged,
		"AHeldMigrationLockIsNamed":              heldMigrationLock,
		"OnlyAPoolerThatKeepsSessionsIsAccepted": behindPgBouncer,
		"ANewerFormatIsRefusedByName":            newerFormat,
		"NoErrorHoldsThePassword":                secretPassword,
		"AReplicaHearsOfOthersWritesOnly":        notifications,
		"AReplicaHearsOfOthersPresencesOnly":     announcements,
		"AReplicaReadsOthersPulsesOnly":          pulses,
		"RacingReplicasAgreeOnOneLog":            racingReplicas,
		"DeleteTakesTheStepsOfACommitUnderWay":   deleteBesideCommit,
		"PlansMadeForTinyTablesScanNothing":      plansScale,
		"SlowTransactionsAreReadOnceTheyCommit":  slowTransactions,
		"Format1MigratesAndItsReplicasFail":      migrationFromFormat1,
	} {
		t.Run(name, func(t *testing.T) { test(t, server.NewDatabase(t)) })
	}
}

func replicasStartTogether(t *testing.T, url string) {
	var wg sync.WaitGroup
	for i := range 4 {
		wg.Go(func() {
			s, err := Open(t.Context(), url, zap.NewNop())
			if err == nil {
				err = errors.Join(put(s, fmt.Sprint(i), 1), s.Close())
			}
			if err != nil {
				t.Error(err)
			}
		})
	}
	wg.Wait()
}

func newerFormat(t *testing.T, url string) {
	s := open(t, url)
	var format int
	must(t, s.pool.QueryRow(t.Context(), `SELECT max(version_id) FROM parlor_format`).Scan(&format))
	if format != store.Format {
		t.Errorf("the migrations lead to format %d, not %d", format, store.Format)
	}
	_, err := s.pool.Exec(t.Context(), `INSERT INTO parlor_format (version_id, is_applied) VALUES (4, true)`)
	must(t, err)
	if _, err := Open(t.Context(), url, zap.NewNop()); err == nil || !strings.Contains(err.Error(), "has format 4, and this Parlor reads format 3") {
		t.Errorf("got %v", err)
	}
}

func secretPassword(t *testing.T, valid string) {
	parsed, err := url.Parse(valid)
	must(t, err)
	for pattern, want := range map[string]string{
		"postgres://parlor:hunter2@%s/postgres":                  "refused the connection",
		"postgres://parlor@%s/postgres?password=hunter2":         "refused the connection",
		"postgres://parlor@%s/postgres?password=hunter2&port=x":  `option "port"`,
		"postgres://parlor:hunter2@%s/postgres?sslmode=required": "must be disable, allow, prefer, require,",
		"postgres://parlor:hunter2%%zz@%s/postgres":              "malformed",
		"postgres://parlor:a@hunter2@%s/postgres":                "malformed",
		"postgres://parlor:12/hunter2@%s/postgres":               "malformed",
		"postgres://parlor:12?hunter2@%s/postgres":               "malformed",
	} {
		_, err := Open(t.Context(), fmt.Sprintf(pattern, parsed.Host), zap.NewNop())
		if err == nil || errors.Is(err, store.ErrUnavailable) || strings.Contains(err.Error(), "hunter2") || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q and no password", pattern, err, want)
		}
	}
}

func notifications(t *testing.T, url string) {
	writer, listener := open(t, url), open(t, url)
	changes := listen(t, listener)
	must(t, put(listener, "a", 1))
	if err := put(writer, "a", 1); !errors.Is(err, store.ErrConflict) {
		t.Fatal(err)
	}
	must(t, put(writer, "a", 2))
	expectChange(t, changes, store.Change{ID: "a", Version: 2})
	must(t, writer.Delete(t.Context(), "a", 0))
	expectChange(t, changes, store.Change{ID: "a"})

	// The largest notification there can be.
	var batch []*call
	for i := range maxBatch {
		id := fmt.Sprintf("%064d", i)
		must(t, put(listener, id, 1))
		batch = append(batch, &call{record: storetest.Record(id, math.MaxInt-9), steps: []store.Step{{}}})
	}
	_, err := writer.pool.Exec(t.Context(), `UPDATE parlor_records SET version = $1`, math.MaxInt-10)
	must(t, err)
	must(t, writer.commitBatch(batch))
	for _, c := range batch {
		expectChange(t, changes, store.Change{ID: c.record.ID, Version: c.record.Version})
	}
}

func announcements(t *testing.T, url string) {
	announcer, listener := open(t, url), open(t, url)
	changes := listen(t, listener)
	must(t, listener.Announce(t.Context(), []store.Presence{{SessionID: "a", Holder: "own"}}))

	// The longest names there can be, for several notifications.
	var present []store.Presence
	for i := range 2*presencesPerNotification + 1 {
		present = append(present, store.Presence{SessionID: fmt.Sprintf("%064d", i), Holder: fmt.Sprintf("%064d", i+1)})
	}
	must(t, announcer.Announce(t.Context(), present))
	for _, who := range present {
		expectChange(t, changes, store.Change{ID: who.SessionID, Holder: who.Holder})
	}

	// An announcement does not wait for the disk, which must not carry over to other writes.
	for _, conn := range announcer.pool.AcquireAllIdle(t.Context()) {
		var setting string
		err := conn.QueryRow(t.Context(), `SHOW synchronous_commit`).Scan(&setting)
		if conn.Release(); setting != "on" {
			t.Errorf("synchronous_commit is %q afterwards, %v", setting, err)
		}
	}
}

func racingReplicas(t *testing.T, url string) {
	const sessions, versions = 2 * maxBatch, 5
	replicas := []*Store{open(t, url), open(t, url)}
	var wg sync.WaitGroup
	var wins [sessions][versions]atomic.Int32
	for i := range sessions {
		for _, s := range replicas {
			wg.Go(func() {
				for version := range versions {
					if err := put(s, fmt.Sprint(i), version+1); err == nil {
						wins[i][version].Add(1)
					} else if !errors.Is(err, store.ErrConflict) {
						t.Error(err)
					}
				}
			})
		}
	}
	wg.Wait()
	for i := range sessions {
		steps, err := replicas[i%2].Steps(t.Context(), fmt.Sprint(i), store.Span{Through: 99})
		if err != nil || !reflect.DeepEqual(steps, storetest.Steps(0, versions)) {
			t.Fatalf("session %d has the steps %q, %v", i, steps, err)
		}
		for version := range versions {
			if n := wins[i][version].Load(); n != 1 {
				t.Fatalf("version %d of session %d was acknowledged %d times", version+1, i, n)
			}
		}
	}
}

func deleteBesideCommit(t *testing.T, url string) {
	s, ctx := open(t, url), t.Context()
	record := storetest.Record("a", 1)
	record.WakeTime = storetest.Epoch()
	must(t, s.Commit(record, store.Step{}))
	record.Version++
	tx, err := s.movePool.Begin(ctx)
	must(t, err)
	defer tx.Rollback(ctx) //nolint:errcheck // it fails after the commit
	_, err = tx.Exec(ctx, commitSQL, append(commitArguments([]*call{{record: record, steps: []store.Step{{}}}}), "other")...)
	must(t, err)

	// A claim meanwhile neither waits for the row nor asks to be repeated at once.
	now := storetest.Epoch()
	if ids, next, err := s.Claim(ctx, now, now.Add(time.Minute), 5); len(ids) > 0 || !next.After(now) || err != nil {
		t.Errorf("claimed %v, with the next at %v, %v", ids, next, err)
	}

	deleted := make(chan error, 1)
	go func() { deleted <- s.Delete(ctx, "a", 0) }()
	for waiting := false; !waiting && len(deleted) == 0; {
		must(t, s.pool.QueryRow(ctx, `SELECT EXISTS (SELECT FROM pg_locks WHERE NOT granted)`).Scan(&waiting))
	}
	must(t, tx.Commit(ctx))
	must(t, <-deleted)
	var left int
	must(t, s.pool.QueryRow(ctx, `SELECT count(*) FROM parlor_steps`).Scan(&left))
	if left != 0 {
		t.Errorf("%d steps outlived their session", left)
	}
}
