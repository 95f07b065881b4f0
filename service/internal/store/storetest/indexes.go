package storetest

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/parlor-games/parlor/service/internal/store"
)

func listing(_ *testing.T, s *subject) {
	random := rand.New(rand.NewPCG(1, 2))
	var all []store.Record
	for i := range 60 {
		// Times tie, and ids differ in case and length.
		record := Record(fmt.Sprintf("%c%d", "aBc"[i%3], i/3), 1)
		record.Game = []string{"a", "ab", "connect_four"}[random.IntN(3)]
		record.Status, record.Listed = 1+random.IntN(2), random.IntN(3) > 0
		record.CreateTime = Epoch().Add(time.Duration(random.IntN(8)) * time.Microsecond)
		s.put(record)
		if random.IntN(2) == 0 {
			record.Version, record.Status = 2, []int{1, 2, 255}[random.IntN(3)]
			s.put(record)
		}
		all = append(all, record)
	}
	slices.SortFunc(all, func(a, b store.Record) int {
		return cmp.Or(b.CreateTime.Compare(a.CreateTime), cmp.Compare(b.ID, a.ID))
	})

	for _, game := range []string{"", "a", "connect_four", "chess", "\x00\xff"} {
		for _, status := range []int{0, 1, 255, 9, 1 << 20} {
			for _, unlisted := range []bool{false, true} {
				query := store.Query{Game: game, Status: status, Unlisted: unlisted, Limit: 1 + random.IntN(9)}
				s.expectPages(query, slices.DeleteFunc(slices.Clone(all), func(r store.Record) bool {
					return game != "" && r.Game != game || status != 0 && r.Status != status || !unlisted && !r.Listed
				}))
			}
		}
	}
	// A position may come from a caller's page token, so it need not be a session's.
	for _, id := range []string{"\xff", "zz\x00"} {
		after := store.Position{CreateTime: all[0].CreateTime, ID: id}
		s.expectPages(store.Query{Unlisted: true, After: after, Limit: 100}, all)
	}
}

func (s *subject) expectPages(query store.Query, want []store.Record) {
	s.t.Helper()
	for {
		page, err := s.List(s.t.Context(), query)
		expectError(s.t, err, nil)
		expect(s.t, page, want[:min(query.Limit, len(want))])
		if len(page) == 0 {
			return
		}
		last := page[len(page)-1]
		want, query.After = want[len(page):], store.Position{CreateTime: last.CreateTime, ID: last.ID}
	}
}

func second(n int) time.Time { return Epoch().Add(time.Duration(n) * time.Second) }

func waking(id string, version, at int) store.Record {
	record := Record(id, version)
	record.WakeTime = second(at)
	return record
}

func (s *subject) expectClaim(now, until, limit int, wantIDs []string, wantNext int) {
	s.t.Helper()
	ids, next, err := s.Claim(s.t.Context(), second(now), second(until), limit)
	expectError(s.t, err, nil)
	expect(s.t, ids, wantIDs)
	expect(s.t, next, second(wantNext))
}

func claiming(_ *testing.T, s *subject) {
	s.expectClaim(0, 10, 5, nil, 10)
	s.put(Record("never", 1))
	for id, at := range map[string]int{"c": 1, "b": 2, "a": 3, "d": 5, "late": 500} {
		s.put(waking(id, 1, at))
	}
	s.expectClaim(0, 10, 5, nil, 1)
	s.expectClaim(3, 20, 0, nil, 1)
	s.expectClaim(3, 20, 2, []string{"c", "b"}, 3)
	s.expectClaim(3, 21, 2, []string{"a"}, 5)
	s.expectSession(waking("a", 1, 21), Steps(0, 1))

	// A commit replaces a claim, also with the time that was claimed.
	s.put(Record("d", 2))
	s.put(waking("c", 2, 1))
	s.put(Record("b", 2))
	s.expectClaim(4, 15, 5, []string{"c"}, 15)
	s.reopen()
	s.expectClaim(100, 110, 5, []string{"c", "a"}, 110)
}

func claimModel(t *testing.T, s *subject) {
	random := rand.New(rand.NewPCG(3, 4))
	versions, wakes := map[string]int{}, map[string]int{}
	for now := range 200 {
		id := fmt.Sprint(random.IntN(12))
		switch choice := random.IntN(10); {
		case choice < 5:
			versions[id]++
			wakes[id] = now - 10 + random.IntN(40)
			s.put(waking(id, versions[id], wakes[id]))
		case choice == 5 && versions[id] > 0:
			expectError(t, s.Delete(t.Context(), id, 0), nil)
			delete(versions, id)
			delete(wakes, id)
		default:
			until, limit := now+1+random.IntN(20), 1+random.IntN(3)
			ids, next, err := s.Claim(t.Context(), second(now), second(until), limit)
			expectError(t, err, nil)
			// Ties may fall either way, so compare the times that were taken.
			due := slices.DeleteFunc(slices.Sorted(maps.Values(wakes)), func(at int) bool { return at > now })
			var taken []int
			for _, id := range ids {
				taken = append(taken, wakes[id])
				wakes[id] = until
			}
			expect(t, taken, due[:min(limit, len(due))])
			expect(t, next, second(slices.Min(append(slices.Collect(maps.Values(wakes)), until))))
		}
	}
}

// claimAll has several callers claim at once until finished is closed and nothing
// is due, and returns all that they got, sorted.
func (s *subject) claimAll(finished <-chan struct{}) []string {
	var (
		wg  sync.WaitGroup
		mu  sync.Mutex
		all []string
	)
	for range 3 {
		wg.Go(func() {
			for last := false; ; {
				ids, _, err := s.Claim(s.t.Context(), second(0), second(10), 3)
				if err != nil {
					s.t.Error(err)
					return
				}
				mu.Lock()
				all = append(all, ids...)
				mu.Unlock()
				if len(ids) > 0 {
					continue
				}
				if last {
					return
				}
				select {
				case <-finished:
					last = true
				case <-time.After(time.Millisecond):
				}
			}
		})
	}
	wg.Wait()
	slices.Sort(all)
	return all
}

// commitDue starts to commit sessions that are due, each earlier than the last, and
// returns their ids and a channel that it closes at the end.
func (s *subject) commitDue() (ids []string, finished <-chan struct{}) {
	for i := range 60 {
		ids = append(ids, fmt.Sprintf("%02d", i))
	}
	done := make(chan struct{})
	go func() {
		defer close(done)
		for i, id := range ids {
			if err := s.Commit(waking(id, 1, -i), Steps(0, 1)...); err != nil {
				s.t.Error(err)
			}
		}
	}()
	return ids, done
}

func racingClaims(t *testing.T, s *subject) {
	ids, finished := s.commitDue()
	<-finished
	expect(t, s.claimAll(finished), ids)
}

func claimsBesideCommits(t *testing.T, s *subject) {
	ids, finished := s.commitDue()
	expect(t, s.claimAll(finished), ids)
}
