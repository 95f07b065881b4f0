package postgres

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/parlor-games/parlor/service/internal/store"
	"github.com/parlor-games/parlor/service/internal/store/storetest"
	"github.com/parlor-games/parlor/tests/kit/pgtest"
)

// beginCommit creates sessions in a transaction that it leaves open.
func beginCommit(t *testing.T, url string, ids ...string) pgx.Tx {
	conn, err := pgx.Connect(t.Context(), url)
	must(t, err)
	t.Cleanup(func() { must(t, conn.Close(context.Background())) })
	tx, err := conn.BeginTx(t.Context(), pgx.TxOptions{IsoLevel: pgx.ReadCommitted})
	must(t, err)
	var batch []*call
	for _, id := range ids {
		batch = append(batch, &call{record: storetest.Record(id, 1), steps: []store.Step{{}}})
	}
	_, err = tx.Exec(t.Context(), commitSQL, append(commitArguments(batch), "other")...)
	must(t, err)
	return tx
}

func slowTransactions(t *testing.T, url string) {
	s, ctx := open(t, url), t.Context()
	must(t, put(s, "first", 1))
	slow, failed, slowest := beginCommit(t, url, "a", "b", "c"), beginCommit(t, url, "never"), beginCommit(t, url, "z")
	must(t, put(s, "quick", 1))
	now, err := s.Now(ctx)
	must(t, err)

	// They neither hold the reader up nor make it repeat.
	cursor := storetest.ExpectChanges(t, s, nil, "first", "quick")
	must(t, put(s, "quick", 2))
	cursor = storetest.ExpectChanges(t, s, storetest.ExpectChanges(t, s, cursor, "quick"))

	must(t, errors.Join(slow.Commit(ctx), failed.Rollback(ctx), put(s, "later", 1)))
	cursor = storetest.ExpectChanges(t, s, cursor, "a", "b", "c", "later")
	must(t, slowest.Commit(ctx))
	cursor = storetest.ExpectChanges(t, s, cursor, "z")
	storetest.ExpectChanges(t, s, now, "a", "b", "c", "later", "quick", "z")
	if decoded, err := decodeCursor(cursor); err != nil || len(decoded.pending) > 0 {
		t.Errorf("the cursor still remembers %v, %v", decoded.pending, err)
	}
}

func TestACursorOutlivesARestartAndReplaysWhatAPromotionTookBack(t *testing.T) {
	t.Parallel()
	primary := pgtest.Start(t)
	s := open(t, primary.URL)
	must(t, errors.Join(put(s, "a", 1), put(s, "b", 1)))
	early := storetest.ExpectChanges(t, s, nil, "a", "b")
	primary.Crash()
	primary.Restart()
	s = open(t, primary.URL)
	must(t, put(s, "c", 1))
	shared := storetest.ExpectChanges(t, s, early, "c")

	standby := primary.StartStandby()
	standby.Stop()
	for version := 2; version < 10; version++ {
		must(t, put(s, "a", version))
	}
	late := storetest.ExpectChanges(t, s, shared, "a")
	// This reader has passed the place that "a" gets back, and has not seen it.
	page, err := s.Changes(t.Context(), store.ChangeQuery{Limit: 1})
	must(t, err)

	primary.Crash()
	standby.Restart()
	standby.Promote()
	s = open(t, standby.URL)
	for version := 1; version < 20; version++ { // with the ids of the transactions that were lost
		must(t, put(s, fmt.Sprint("new", min(version, 2)), max(version-1, 1)))
	}
	storetest.ExpectChanges(t, s, shared, "new1", "new2")
	for _, cursor := range []store.Cursor{late, page.Next} {
		storetest.ExpectChanges(t, s, cursor, "a", "b", "c", "new1", "new2")
	}
}

func TestADumpKeepsItsFeedInAClusterWithEarlierTransactionIDs(t *testing.T) {
	t.Parallel()
	source := pgtest.Start(t)
	execute(t, source.URL, `DO $$ BEGIN FOR i IN 1..1000 LOOP PERFORM pg_current_xact_id(); COMMIT; END LOOP; END $$`)
	s := open(t, source.URL)
	must(t, put(s, "a", 1))
	early := storetest.ExpectChanges(t, s, nil, "a")
	must(t, put(s, "b", 1))
	dump := source.Dump()
	must(t, put(s, "lost", 1))
	late := storetest.ExpectChanges(t, s, early, "b", "lost")

	for _, url := range []string{pgtest.Start(t).URL, source.NewDatabase(t)} {
		execute(t, url, dump)
		restored := open(t, url)
		must(t, put(restored, "c", 1))
		storetest.ExpectChanges(t, restored, early, "b", "c")
		storetest.ExpectChanges(t, restored, late, "a", "b", "c")
	}
}

// migrationFromFormat1 keeps a connection of format 1 open, with its statements prepared.
func migrationFromFormat1(t *testing.T, url string) {
	dump, err := os.ReadFile("../../../../tests/testdata/format1/postgres.sql")
	must(t, err)
	execute(t, url, string(dump), `UPDATE public.parlor_sessions SET listed = serial % 3 = 0`)
	old, err := pgx.Connect(t.Context(), url)
	must(t, err)
	defer old.Close(t.Context())
	rows, _ := old.Query(t.Context(), `SELECT id FROM parlor_sessions WHERE listed ORDER BY id`)
	listed, err := pgx.CollectRows(rows, pgx.RowTo[string])
	if err != nil || len(listed) == 0 {
		t.Fatalf("%d sessions are listed, %v", len(listed), err)
	}
	writes := []string{
		`UPDATE parlor_sessions SET version = version + 1, data = '' WHERE id = $1`,
		`UPDATE parlor_sessions SET wake_time = now() WHERE id = $1`,
		`DELETE FROM parlor_sessions WHERE id = $1`,
		`INSERT INTO parlor_sessions (id, version, data, status, game, listed, create_time) VALUES ($1, 1, '', 1, 'memory', false, now())`,
	}
	for _, sql := range writes {
		_, err := old.Exec(t.Context(), sql, "old")
		must(t, err)
	}

	s := open(t, url)
	cursor := storetest.ExpectChanges(t, s, nil, listed...)
	for _, sql := range writes {
		if _, err := old.Exec(t.Context(), sql, listed[0]); errorCode(err) != "42P01" {
			t.Errorf("%s: got %v, want no such table", sql, err)
		}
	}
	must(t, put(s, "new", 1))
	storetest.ExpectChanges(t, s, cursor, "new")
}

func TestReplicaOfFormat2CannotCommitAfterTheMigration(t *testing.T) {
	t.Parallel()
	url := pgtest.Start(t).URL
	dump, err := os.ReadFile("../../../../tests/testdata/format2/postgres.sql")
	must(t, err)
	execute(t, url, string(dump))
	old, err := pgx.Connect(t.Context(), url)
	must(t, err)
	defer old.Close(t.Context())
	commit := func(id string) error {
		arguments := commitArguments([]*call{{record: storetest.Record(id, 1), steps: storetest.Steps(0, 1)}})
		_, err := old.Exec(t.Context(), strings.Replace(commitSQL, "parlor_epoch_shift", "parlor_shift", 1), append(arguments, "old")...)
		return err
	}
	must(t, commit("before"))
	open(t, url)
	if err := commit("after"); errorCode(err) != "42883" {
		t.Errorf("got %v, want no such function", err)
	}
}
