package storetest

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/parlor-games/parlor/service/internal/store"
)

// Follow reads changes until it has caught up. It returns the last record that came of
// each session, by id, and the cursor then.
func Follow(t testing.TB, s store.Store, query store.ChangeQuery) (map[string]store.Record, store.Cursor) {
	t.Helper()
	records := map[string]store.Record{}
	for {
		page, err := s.Changes(t.Context(), query)
		if err != nil {
			t.Fatal(err)
		}
		if len(page.Records) > query.Limit {
			t.Fatalf("a page has %d records, over its limit of %d", len(page.Records), query.Limit)
		}
		inPage := map[string]bool{}
		for _, record := range page.Records {
			if inPage[record.ID] || record.Version < records[record.ID].Version {
				t.Fatalf("session %s came twice in a page, or went back", record.ID)
			}
			records[record.ID], inPage[record.ID] = record, true
		}
		if query.After = page.Next; page.CaughtUp {
			return records, page.Next
		}
	}
}

// ExpectChanges checks which sessions have changed after a cursor, and returns the next.
func ExpectChanges(t testing.TB, s store.Store, after store.Cursor, ids ...string) store.Cursor {
	t.Helper()
	records, next := Follow(t, s, store.ChangeQuery{After: after, Limit: 2})
	if got := slices.Sorted(maps.Keys(records)); !slices.Equal(got, ids) {
		t.Fatalf("got changes of %q, want %q", got, ids)
	}
	return next
}

func (s *subject) now() store.Cursor {
	s.t.Helper()
	cursor, err := s.Now(s.t.Context())
	expectError(s.t, err, nil)
	return cursor
}

// feedModel commits and deletes at random. After each round, every tag's list and every
// reader's changes must be just what a map of the records says.
func feedModel(t *testing.T, s *subject) {
	random := rand.New(rand.NewPCG(1, 2))
	tags := []string{"a", "ab", "a\x01", "é {\"NULL\",\\}"}
	model := map[string]store.Record{}
	cursors := map[string]store.Cursor{}
	for round := range 12 {
		before, changed := s.now(), map[string]bool{}
		for range 15 {
			n := random.IntN(12)
			id := fmt.Sprint("session", n)
			if model[id].Version > 0 && random.IntN(6) == 0 {
				expectError(t, s.Delete(t.Context(), id, 0), nil)
				delete(model, id)
				continue
			}
			record := Record(id, model[id].Version+1)
			record.Listed, record.Status, record.Tags = n%3 == 0, []int{1, 2, 255}[random.IntN(3)], model[id].Tags
			record.CreateTime = Epoch().Add(time.Duration(n%4) * time.Second)
			if random.IntN(2) == 0 {
				record.Tags = nil
				for _, i := range random.Perm(len(tags))[:random.IntN(len(tags))] {
					record.Tags = append(record.Tags, tags[i])
				}
			}
			s.put(record)
			model[id], changed[id] = record, true
		}
		if round%4 == 3 {
			s.reopen()
		}

		for _, tag := range append([]string{""}, tags...) {
			all := maps.Clone(model)
			maps.DeleteFunc(all, func(_ string, r store.Record) bool {
				return !r.InFeed() || tag != "" && !slices.Contains(r.Tags, tag)
			})
			recent := maps.Clone(all)
			maps.DeleteFunc(recent, func(id string, _ store.Record) bool { return !changed[id] })

			query := store.ChangeQuery{Tag: tag, Limit: 1 + random.IntN(5)}
			got, _ := Follow(t, s, query)
			expect(t, got, all)
			for _, query.After = range []store.Cursor{cursors[tag], before} {
				got, cursors[tag] = Follow(t, s, query)
				expect(t, got, recent)
			}
			if tag != "" {
				s.expectTagged(tag, []int{0, 1, 255}[round%3], all)
			}
		}
	}
}

// expectTagged pages through the list of a tag that just these records have.
func (s *subject) expectTagged(tag string, status int, records map[string]store.Record) {
	s.t.Helper()
	want := slices.SortedFunc(maps.Values(records), func(a, b store.Record) int {
		return cmp.Or(b.CreateTime.Compare(a.CreateTime), strings.Compare(b.ID, a.ID))
	})
	want = slices.DeleteFunc(want, func(r store.Record) bool { return status != 0 && r.Status != status })
	query := store.Query{Tag: tag, Status: status, Game: "no such game", Limit: 2}
	for {
		page, err := s.List(s.t.Context(), query)
		expectError(s.t, err, nil)
		expect(s.t, page, want[:min(len(want), query.Limit)])
		if want = want[len(page):]; len(page) == 0 {
			return
		}
		last := page[len(page)-1]
		query.After = store.Position{CreateTime: last.CreateTime, ID: last.ID}
	}
}

// readerBesideCommits commits most sessions only once, so that no later commit can make up
// for one that the reader missed. A few others are committed continually.
func readerBesideCommits(t *testing.T, s *subject) {
	const writers, commits = 12, 60
	var (
		wg       sync.WaitGroup
		returned [writers]atomic.Int64
	)
	defer wg.Wait()
	nth := func(writer, n int) store.Record {
		if writer < 3 {
			return Record(fmt.Sprint("busy", writer), n)
		}
		return Record(fmt.Sprintf("w%dn%d", writer, n), 1)
	}
	cursor := s.now()
	for writer := range writers {
		wg.Go(func() {
			for n := 1; n <= commits; n++ {
				if err := s.Commit(nth(writer, n), store.Step{}); err != nil {
					t.Error(err)
					return
				}
				returned[writer].Store(int64(n))
			}
		})
	}

	seen := map[string]int{}
	for done, limit := false, 1; !done && !t.Failed(); limit = 1 + (limit+6)%50 {
		var due []store.Record
		for writer := range writers {
			for n := range int(returned[writer].Load()) {
				due = append(due, nth(writer, n+1))
			}
		}
		var records map[string]store.Record
		records, cursor = Follow(t, s, store.ChangeQuery{After: cursor, Limit: limit})
		for id, record := range records {
			seen[id] = record.Version
		}
		for _, record := range due {
			if seen[record.ID] < record.Version {
				t.Fatalf("the reader has caught up without version %d of %s", record.Version, record.ID)
			}
		}
		done = len(due) == writers*commits
	}
}

func foreignCursors(t *testing.T, s *subject) {
	s.put(Record("a", 1))
	s.put(Record("b", 1))
	own := ExpectChanges(t, s, nil, "a", "b")
	numbers, err := own.Numbers(own[0])
	expectError(t, err, nil)
	ExpectChanges(t, s, store.NewCursor(own[0]+1, numbers...), "a", "b")
	numbers[0]++ // each store's first number is its epoch
	ExpectChanges(t, s, ExpectChanges(t, s, store.NewCursor(own[0], numbers...), "a", "b"))

	bad := []store.Cursor{[]byte("cursor"), append(slices.Clone(own), 0), store.NewCursor(own[0], 1), store.NewCursor(own[0], make([]uint64, 1<<20)...)}
	for i := 1; i < len(own); i++ {
		changed := slices.Clone(own)
		changed[i] ^= 1
		bad = append(bad, own[:i], changed)
	}
	for _, cursor := range bad {
		_, err := s.Changes(t.Context(), store.ChangeQuery{After: cursor, Limit: 1})
		expectError(t, err, store.ErrBadCursor)
	}

	// No numbers make a store fail, even with the right checksum.
	numbers[0]--
	for i := range numbers {
		for _, extreme := range []uint64{0, math.MaxInt64, math.MaxUint64} {
			odd := slices.Replace(slices.Clone(numbers), i, i+1, extreme)
			if _, err := s.Changes(t.Context(), store.ChangeQuery{After: store.NewCursor(own[0], odd...), Limit: 1}); !errors.Is(err, store.ErrBadCursor) {
				expectError(t, err, nil)
			}
		}
	}
}

func cursorAfterDeletion(t *testing.T, s *subject) {
	s.put(Record("a", 1))
	s.put(Record("b", 1))
	cursor := s.now()
	expectError(t, s.Delete(t.Context(), "b", 0), nil)
	s.reopen()
	s.reopen()
	later := ExpectChanges(t, s, cursor)
	s.put(Record("c", 1))
	ExpectChanges(t, s, cursor, "c")
	ExpectChanges(t, s, later, "c")
}

// rareTag has more sessions than a store scans in one call.
func rareTag(t *testing.T, s *subject) {
	const writers, each = 200, 51
	var wg sync.WaitGroup
	for writer := range writers {
		wg.Go(func() {
			for n := range each {
				if err := s.Commit(Record(fmt.Sprint(writer*each+n), 1), store.Step{}); err != nil {
					t.Error(err)
				}
			}
		})
	}
	wg.Wait()
	record := Record("rare", 1)
	record.Tags = []string{"rare"}
	s.put(record)

	page, err := s.Changes(t.Context(), store.ChangeQuery{Tag: "rare", Limit: 10})
	expectError(t, err, nil)
	expect(t, page, store.ChangePage{Next: page.Next})
	got, _ := Follow(t, s, store.ChangeQuery{After: page.Next, Tag: "rare", Limit: 10})
	expect(t, got, map[string]store.Record{"rare": record})
}

func tagLimits(t *testing.T, s *subject) {
	record := Record("a", 1)
	random := rand.New(rand.NewPCG(3, 4))
	for range store.MaxTags {
		tag := make([]byte, 1024)
		for i := range tag {
			tag[i] = byte(1 + random.IntN(127))
		}
		record.Tags = append(record.Tags, string(tag))
	}
	s.put(record)
	s.expectSession(record, Steps(0, 1))
	s.expectTagged(record.Tags[store.MaxTags-1], 0, map[string]store.Record{"a": record})

	malformed := []string{record.Tags[0] + "x", record.Tags[0] + "\x00", "\x00", "\xff"}
	for _, tag := range malformed {
		s.expectTagged(tag, 0, nil)
		got, _ := Follow(t, s, store.ChangeQuery{Tag: tag, Limit: 1})
		expect(t, got, nil)
	}
	for _, tags := range append(slices.Collect(slices.Chunk(malformed, 1)), []string{""}, []string{"a", "a"}, append(record.Tags, "a")) {
		refused := Record("b", 1)
		refused.Tags = tags
		if err := s.Commit(refused, store.Step{}); err == nil || errors.Is(err, store.ErrUnavailable) {
			t.Errorf("the tags %.20q: got %v", tags, err)
		}
	}
	s.expectAbsent("b")
}
