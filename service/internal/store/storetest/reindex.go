package storetest

import (
	"testing"
	"time"

	"github.com/parlor-games/parlor/service/internal/store"
)

func (s *subject) reindex(record store.Record) {
	s.t.Helper()
	expectError(s.t, s.Reindex(s.t.Context(), record), nil)
}

func (s *subject) expectFound(tag string, want ...store.Record) {
	s.t.Helper()
	s.expectPages(store.Query{Tag: tag, Limit: 10}, want)
}

func reindexing(t *testing.T, s *subject) {
	record := waking("a", 1, 5)
	record.Listed = false
	s.put(record)

	record.WakeTime, record.Tags = second(2), []string{store.FailingTag}
	s.reindex(store.Record{ID: "a", Version: 1, CreateTime: Epoch(), WakeTime: record.WakeTime, Tags: record.Tags})
	s.reopen()
	s.expectSession(record, Steps(0, 1))
	s.expectFound(store.FailingTag, record)
	ExpectChanges(t, s, nil)
	s.expectClaim(2, 9, 5, []string{"a"}, 9)

	record.WakeTime = time.Time{}
	s.reindex(record)
	s.expectClaim(100, 110, 5, nil, 110)
	s.expectFound(store.FailingTag, record)

	record.Version, record.Tags = 2, nil
	s.put(record)
	s.expectSession(record, Steps(0, 2))
	s.expectFound(store.FailingTag)
}

func reindexConditions(t *testing.T, s *subject) {
	expectError(t, s.Reindex(t.Context(), Record("a", 1)), store.ErrNotFound)
	s.put(Record("a", 1))
	s.put(Record("a", 2))
	namesake := waking("a", 2, 1)
	namesake.CreateTime = second(1)
	for _, record := range []store.Record{waking("a", 1, 1), waking("a", 3, 1), namesake} {
		expectError(t, s.Reindex(t.Context(), record), store.ErrConflict)
	}
	malformed := Record("a", 2)
	malformed.Tags = []string{"twice", "twice"}
	if s.Reindex(t.Context(), malformed) == nil {
		t.Fatal("a repeated tag was accepted")
	}
	s.expectSession(Record("a", 2), Steps(0, 2))
}

func reindexedFeed(t *testing.T, s *subject) {
	record := Record("a", 1)
	record.Listed = false
	s.put(record)
	for _, tag := range []string{"x", "y", "x"} {
		record.Tags = []string{tag}
		s.reindex(record)
		s.expectFound(tag, record)
		changed, _ := Follow(t, s, store.ChangeQuery{Tag: tag, Limit: 1})
		expect(t, changed, map[string]store.Record{"a": record})
	}
	s.expectFound("y")

	record.Tags = []string{}
	s.reindex(record)
	s.expectFound("x")
	ExpectChanges(t, s, nil)
}
