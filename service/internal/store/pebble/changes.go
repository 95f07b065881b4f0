package pebble

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/binary"
	"errors"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/cockroachdb/pebble/v2"

	"github.com/parlor-games/parlor/service/internal/store"
)

const (
	cursorKind = 'e'
	// maxScanned bounds the entries that one call scans while it filters by tag.
	maxScanned = 10_000
)

// history numbers the commits of records that are in the feed.
//
// A folder that is restored from a copy gives out the same numbers again. So each Open
// picks a random epoch, and a cursor identifies the newest commit by epoch and number.
type history struct {
	epoch uint64
	ends  map[uint64]uint64 // the last number of each earlier epoch
	// before is the newest commit of the earlier epochs.
	before commitName

	// writing is held from taking a number until the commit is visible, but not during its
	// sync. So commits become visible in the order of their numbers.
	writing sync.Mutex
	last    atomic.Uint64 // the highest number that is visible
}

type commitName struct{ epoch, number uint64 }

func (h *history) load(db *pebble.DB) error {
	iter, err := db.NewIter(&pebble.IterOptions{LowerBound: []byte{epochSpace}, UpperBound: []byte{epochSpace + 1}})
	if err != nil {
		return err
	}
	h.ends = map[uint64]uint64{}
	for ok := iter.First(); ok; ok = iter.Next() {
		if len(iter.Key()) != 1+numberSize || len(iter.Value()) != numberSize {
			return errors.Join(errMalformed, iter.Close())
		}
		end := commitName{readNumber(iter.Key()[1:]), readNumber(iter.Value())}
		if h.ends[end.epoch] = end.number; end.number > h.before.number {
			h.before = end
		}
	}
	h.last.Store(h.before.number)
	var random [numberSize]byte
	rand.Read(random[:])
	h.epoch = binary.BigEndian.Uint64(random[:])
	return iter.Close()
}

// cursor returns the cursor that follows the commit numbered after. It also records the
// newest commit that the reader can have seen, since that commit may have replaced an
// entry that the reader would otherwise have read.
func (h *history) cursor(after, newest uint64) store.Cursor {
	epoch := h.epoch
	if newest == h.before.number {
		epoch = h.before.epoch
	}
	return store.NewCursor(cursorKind, epoch, newest, after)
}

// decodeCursor returns the number that a cursor comes after, or 0 if it is from another history.
func (h *history) decodeCursor(cursor store.Cursor) (uint64, error) {
	numbers, err := cursor.Numbers(cursorKind)
	if numbers == nil {
		return 0, err
	}
	if len(numbers) != 3 || numbers[2] > numbers[1] {
		return 0, store.ErrBadCursor
	}
	epoch, newest, after := numbers[0], numbers[1], numbers[2]
	end := h.ends[epoch]
	if epoch == h.epoch {
		end = h.last.Load()
	}
	if newest > end {
		return 0, nil
	}
	return after, nil
}

// Now implements [store.Store].
func (s *Store) Now(context.Context) (store.Cursor, error) {
	last := s.history.last.Load()
	s.awaitSync()
	return s.history.cursor(last, last), nil
}

// Changes implements [store.Store].
func (s *Store) Changes(_ context.Context, query store.ChangeQuery) (store.ChangePage, error) {
	h := &s.history
	after, err := h.decodeCursor(query.After)
	if err != nil {
		return store.ChangePage{}, err
	}
	if after == h.last.Load() {
		return store.ChangePage{Next: h.cursor(after, after), CaughtUp: true}, nil
	}

	h.writing.Lock()
	snapshot, last := s.db.NewSnapshot(), h.last.Load()
	h.writing.Unlock()
	defer snapshot.Close()
	defer s.awaitSync()

	ids, reached, err := changedIDs(snapshot, after, last, query)
	if err != nil {
		return store.ChangePage{}, readFailed(err)
	}
	page := store.ChangePage{Next: h.cursor(reached, last), CaughtUp: reached == last}
	for _, id := range ids {
		switch record, err := load(snapshot, id); {
		case errors.Is(err, store.ErrDamaged): // it must not hold up the other sessions' changes
		case err != nil:
			return store.ChangePage{}, err
		case query.Tag == "" || slices.Contains(record.Tags, query.Tag):
			page.Records = append(page.Records, record.Record)
		}
	}
	return page, nil
}

// changedIDs returns a page of the sessions that changed after a number and may have
// the query's tag, and the number that it reached. The scan starts at the cursor, so it
// meets only the tombstones of commits that came since.
func changedIDs(from pebble.Reader, after, last uint64, query store.ChangeQuery) (ids []string, reached uint64, err error) {
	iter, err := from.NewIter(&pebble.IterOptions{LowerBound: appendChangeKey(nil, after+1), UpperBound: appendChangeKey(nil, last+1)})
	if err != nil {
		return nil, 0, err
	}
	want := appendTagHash(nil, query.Tag)
	for ok, scanned := iter.First(), 0; ok; ok, scanned = iter.Next(), scanned+1 {
		if len(ids) == query.Limit || scanned == maxScanned {
			return ids, readNumber(iter.Key()[1:]) - 1, iter.Close()
		}
		id, hashes, err := readShort(iter.Value())
		if err != nil {
			return nil, 0, errors.Join(err, iter.Close())
		}
		if query.Tag == "" || bytes.Contains(hashes, want) {
			ids = append(ids, string(id))
		}
	}
	return ids, last, iter.Close()
}
