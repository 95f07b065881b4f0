package postgres

import (
	"fmt"
	"testing"
	"time"

	"github.com/parlor-games/parlor/service/internal/store"
	"github.com/parlor-games/parlor/service/internal/store/storetest"
)

// plansScale has every statement planned while the tables are tiny, grows them, and
// counts the rows and index entries that the same plans then read.
func plansScale(t *testing.T, url string) {
	ctx, now := t.Context(), storetest.Epoch()
	for _, analyzedAt := range []int{-1, 0, 1, 20} {
		// One connection for all, so that its plans and its counters are the only ones.
		s := open(t, url+"&pool_max_conns=1")
		s.movePool.Close()
		s.movePool = s.pool
		exec := func(sql string, args ...any) {
			t.Helper()
			_, err := s.pool.Exec(ctx, sql, args...)
			must(t, err)
		}
		exec(`TRUNCATE parlor_records, parlor_steps, parlor_tags`)
		for i := range analyzedAt {
			must(t, put(s, fmt.Sprint("early", i), 1))
		}
		if analyzedAt >= 0 {
			exec(`VACUUM ANALYZE`)
		}

		useAll := func(id string, version int) {
			must(t, put(s, id+"new", 1))
			must(t, put(s, id, version))
			private, tagged := storetest.Record("private", 1), storetest.Record("tagged", 1)
			private.Listed, tagged.Tags = false, []string{"common", "rare"}
			for _, record := range []store.Record{private, tagged} {
				must(t, s.Commit(record, store.Step{}))
				record.Version++
				record.Tags = record.Tags[:len(record.Tags)/2]
				must(t, s.Commit(record, store.Step{}))
				must(t, s.Delete(ctx, record.ID, 0))
			}
			_, err := s.Load(ctx, id)
			must(t, err)
			_, err = s.Steps(ctx, id, store.Span{Through: version, MaxBytes: 1})
			must(t, err)
			_, err = s.FindRequest(ctx, id, storetest.Steps(version-1, version)[0].RequestKey)
			must(t, err)
			middle := store.Position{CreateTime: now.Add(-1000 * time.Second), ID: "x"}
			for _, query := range []store.Query{{}, {Game: "rare"}, {Status: 2}, {Unlisted: true, After: middle}, {Tag: "common"}, {Tag: "common", Status: 1, After: middle}} {
				query.Limit = 3
				_, err = s.List(ctx, query)
				must(t, err)
			}
			present, err := s.Now(ctx)
			must(t, err)
			for _, query := range []store.ChangeQuery{{Limit: 3}, {After: present, Tag: "rare", Limit: 3}} {
				_, err = s.Changes(ctx, query)
				must(t, err)
			}
			_, _, err = s.Claim(ctx, now, now.Add(time.Second), 3)
			must(t, err)
			must(t, s.Delete(ctx, id+"new", 0))
		}
		useAll("a", 1)
		exec(`INSERT INTO parlor_records (id, version, create_time, wake_time, status, listed, game, data, tags)
			SELECT n, 1, $1::timestamptz - n * interval '1 s', $1::timestamptz - n * interval '1 s', 1, true, 'memory', '', '{common}'
			FROM generate_series(1, 2000) n`, now)
		must(t, s.Commit(storetest.Record("a", 2000), storetest.Steps(1, 2000)...))

		readBefore, hotBefore := counters(t, s)
		useAll("a", 2001)
		read, hot := counters(t, s)
		if read -= readBefore; read < 10 || read > 400 {
			t.Errorf("analyzed at %d sessions: the statements read %d rows", analyzedAt, read)
		}
		if hot == hotBefore {
			t.Errorf("analyzed at %d sessions: a move outside the feed was not a heap-only update", analyzedAt)
		}
	}
}

func counters(t *testing.T, s *Store) (rowsRead, hotUpdates int) {
	var version int
	must(t, s.pool.QueryRow(t.Context(), `SELECT current_setting('server_version_num')::integer`).Scan(&version))
	if version < 150000 {
		t.Skip("exact counters need PostgreSQL 15")
	}
	_, err := s.pool.Exec(t.Context(), `SELECT pg_stat_force_next_flush()`)
	must(t, err)
	must(t, s.pool.QueryRow(t.Context(), `
		SELECT sum(pg_stat_get_tuples_returned(oid))::bigint, sum(pg_stat_get_tuples_hot_updated(oid))::bigint
		FROM pg_class WHERE relname LIKE 'parlor%'`).Scan(&rowsRead, &hotUpdates))
	return rowsRead, hotUpdates
}
