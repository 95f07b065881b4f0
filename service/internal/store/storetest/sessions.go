package storetest

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/parlor-games/parlor/service/internal/store"
)

func absentSession(_ *testing.T, s *subject) {
	s.put(Record("ab", 1))
	for _, id := range []string{"a", "abc", "AB", "", "ab\x00", "\xff", "' OR ''='", strings.Repeat("a", 5000)} {
		s.expectAbsent(id)
	}
}

func survivesReopening(t *testing.T, s *subject) {
	record, steps := Record(strings.Repeat("Z", 64), 300), Steps(0, 301)
	steps[1], steps[2] = store.Step{}, store.Step{RequestKey: []byte{}}
	steps[3] = store.Step{Data: bytes.Repeat([]byte("large"), 100_000), RequestKey: make([]byte, 32)}
	expectError(t, s.Commit(record, steps[:300]...), nil)
	s.expectSession(record, steps[:300])

	record.Version, record.Data, record.Status = 301, nil, 255
	record.WakeTime = Epoch().Add(time.Hour + 999).In(time.FixedZone("", 3600))
	s.put(record)
	s.reopen()
	record.WakeTime = Epoch().Add(time.Hour)
	s.expectSession(record, steps)
	_, err := s.FindRequest(t.Context(), record.ID, nil)
	expectError(t, err, store.ErrNotFound)
}

func wrongVersion(t *testing.T, s *subject) {
	expectError(t, s.Commit(Record("a", 2), Steps(1, 2)...), store.ErrConflict)
	expectError(t, s.Commit(Record("a", 1), Steps(0, 2)...), store.ErrConflict)
	s.expectAbsent("a")

	expectError(t, s.Commit(Record("a", 2), Steps(0, 2)...), nil)
	fresh := Steps(10, 11)[0]
	for _, version := range []int{-1, 0, 1, 2, 4, math.MaxInt} {
		expectError(t, s.Commit(Record("a", version), fresh), store.ErrConflict)
	}
	// The same id and version, but a session that was deleted before this one began.
	namesake := Record("a", 3)
	namesake.CreateTime = Epoch().Add(-time.Microsecond)
	expectError(t, s.Commit(namesake, fresh), store.ErrConflict)

	s.expectSession(Record("a", 2), Steps(0, 2))
	_, err := s.FindRequest(t.Context(), "a", fresh.RequestKey)
	expectError(t, err, store.ErrNotFound)
}

func repeatedRequest(t *testing.T, s *subject) {
	steps := Steps(0, 2)
	s.put(Record("a", 1))
	expectError(t, s.Commit(Record("a", 2), steps[0]), store.ErrConflict)
	s.reopen()
	expectError(t, s.Commit(Record("a", 3), steps[1], steps[0]), store.ErrConflict)
	expectError(t, s.Commit(Record("a", 3), steps[1], steps[1]), store.ErrConflict)
	s.expectSession(Record("a", 1), steps[:1])
	s.put(Record("a", 2))

	expectError(t, s.Commit(Record("b", 2), steps[0], steps[0]), store.ErrConflict)
	s.expectAbsent("b")
	s.put(Record("b", 1)) // with a key that another session has
}

func malformedCommit(t *testing.T, s *subject) {
	for name, spoil := range map[string]func(*store.Record, *[]store.Step){
		"no id":       func(r *store.Record, _ *[]store.Step) { r.ID = "" },
		"odd id":      func(r *store.Record, _ *[]store.Step) { r.ID = "a\x00" },
		"odd game":    func(r *store.Record, _ *[]store.Step) { r.Game = "\xff" },
		"no status":   func(r *store.Record, _ *[]store.Step) { r.Status = 0 },
		"high status": func(r *store.Record, _ *[]store.Step) { r.Status = 256 },
		"far time":    func(r *store.Record, _ *[]store.Step) { r.WakeTime = time.UnixMicro(math.MinInt64) },
		"no steps":    func(_ *store.Record, steps *[]store.Step) { *steps = nil },
		"long key":    func(_ *store.Record, steps *[]store.Step) { (*steps)[0].RequestKey = make([]byte, 33) },
	} {
		record, steps := Record("a", 1), Steps(0, 1)
		spoil(&record, &steps)
		if err := s.Commit(record, steps...); err == nil || errors.Is(err, store.ErrUnavailable) {
			t.Errorf("%s: got %v, want a refusal", name, err)
		}
		s.expectAbsent(record.ID)
	}
}

func spans(t *testing.T, s *subject) {
	expectError(t, s.Commit(Record("a", 700), Steps(0, 700)...), nil)
	s.put(Record("aa", 1))
	size := len(Steps(0, 1)[0].Data)
	for span, want := range map[store.Span][]store.Step{
		{After: 2, Through: 5}:                       Steps(2, 5),
		{After: -3, Through: 1}:                      Steps(0, 1),
		{After: 698, Through: 900}:                   Steps(698, 700),
		{After: 5, Through: 5}:                       nil,
		{After: 6, Through: 2}:                       nil,
		{After: 0, Through: -1}:                      nil,
		{After: math.MaxInt, Through: math.MaxInt}:   nil,
		{After: 1, Through: 9, MaxBytes: 1}:          Steps(1, 2),
		{After: 1, Through: 9, MaxBytes: 2 * size}:   Steps(1, 3),
		{After: 1, Through: 9, MaxBytes: 2*size + 1}: Steps(1, 4),
		{Through: math.MaxInt, MaxBytes: 600 * size}: Steps(0, 600),
	} {
		t.Run(fmt.Sprint(span), func(t *testing.T) {
			got, err := s.Steps(t.Context(), "a", span)
			expectError(t, err, nil)
			expect(t, got, want)
		})
	}
}

func announcing(t *testing.T, s *subject) {
	s.put(Record("a", 1))
	cursor := ExpectChanges(t, s, nil, "a")
	expectError(t, s.Announce(t.Context(), nil), nil)
	expectError(t, s.Announce(t.Context(), []store.Presence{{SessionID: "a", Holder: "ann"}, {SessionID: "b", Holder: "bob"}}), nil)
	ExpectChanges(t, s, cursor)
	s.expectSession(Record("a", 1), Steps(0, 1))
	s.expectAbsent("b")
}

func deletion(t *testing.T, s *subject) {
	ctx := t.Context()
	record := Record("a", 3)
	record.WakeTime = Epoch()
	expectError(t, s.Commit(record, Steps(0, 3)...), nil)
	s.put(Record("aa", 1))

	expectError(t, s.Delete(ctx, "a", 2), store.ErrConflict)
	s.expectSession(record, Steps(0, 3))
	expectError(t, s.Delete(ctx, "a", 3), nil)
	s.reopen()
	s.expectAbsent("a")
	s.expectClaim(0, 10, 5, nil, 10)
	listed, err := s.List(ctx, store.Query{Limit: 5})
	expectError(t, err, nil)
	expect(t, listed, []store.Record{Record("aa", 1)})
	expectError(t, s.Commit(Record("a", 4), Steps(3, 4)...), store.ErrConflict)

	// The id and its request keys are free again.
	s.put(Record("a", 1))
	s.put(Record("a", 2))
	s.expectSession(Record("a", 2), Steps(0, 2))
	expectError(t, s.Delete(ctx, "a", 0), nil)
	s.expectAbsent("a")
	s.expectSession(Record("aa", 1), Steps(0, 1))
}

func racingCommits(t *testing.T, s *subject) {
	const sessions, rivals, versions = 4, 4, 15
	var (
		wg      sync.WaitGroup
		mu      sync.Mutex
		winners [sessions][versions][]store.Step
	)
	for writer := range sessions * rivals {
		wg.Go(func() {
			session := writer % sessions
			for i := range versions {
				step := store.Step{Data: fmt.Append(nil, writer), RequestKey: fmt.Append(nil, writer, i)}
				switch err := s.Commit(Record(fmt.Sprint(session), i+1), step); {
				case err == nil:
					mu.Lock()
					winners[session][i] = append(winners[session][i], step)
					mu.Unlock()
				case !errors.Is(err, store.ErrConflict):
					t.Error(err)
				}
				// Whoever won, this version is stored now.
				record, err := s.Load(t.Context(), fmt.Sprint(session))
				if err != nil || record.Version <= i || !bytes.Equal(record.Data, Record(record.ID, record.Version).Data) {
					t.Errorf("after version %d, loaded %+v, %v", i+1, record, err)
				}
			}
		})
	}
	wg.Wait()
	for session := range sessions {
		var log []store.Step
		for _, acknowledged := range winners[session] {
			expect(t, len(acknowledged), 1)
			log = append(log, acknowledged...)
		}
		s.expectSession(Record(fmt.Sprint(session), versions), log)
	}
}
