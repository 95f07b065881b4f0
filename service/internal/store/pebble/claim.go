package pebble

import (
	"bytes"
	"context"
	"errors"
	"sync"
	"time"

	"github.com/cockroachdb/pebble/v2"

	"github.com/parlor-games/parlor/service/internal/store"
)

// wakeFloor is a key below which the wake index holds only tombstones. A scan starts
// there, and so does not walk again over what earlier scans have passed.
type wakeFloor struct {
	scanning sync.Mutex // held from take until the scan has lowered the floor again

	mu  sync.Mutex
	key []byte // empty, the lowest of all, until the first scan
}

// lower must follow every addition to the index.
func (f *wakeFloor) lower(key []byte) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if bytes.Compare(key, f.key) < 0 {
		f.key = append(f.key[:0], key...)
	}
}

// take returns the floor and raises it above every key, so that lower records whatever is
// added during the scan.
func (f *wakeFloor) take() []byte {
	f.mu.Lock()
	defer f.mu.Unlock()
	key := f.key
	f.key = []byte{wakeSpace + 1}
	if len(key) == 0 {
		return []byte{wakeSpace}
	}
	return key
}

// Claim implements [store.Store].
func (s *Store) Claim(_ context.Context, now, until time.Time, limit int) ([]string, time.Time, error) {
	s.wakes.scanning.Lock()
	defer s.wakes.scanning.Unlock()

	floor := s.wakes.take()
	defer func() { s.wakes.lower(floor) }()

	var due []string
	next := until
	end := appendWakeKey(nil, until, "")
	if bytes.Compare(floor, end) >= 0 {
		return nil, until, nil
	}
	err := s.scan(floor, end, func(key []byte) bool {
		wake := readTime(key[1:])
		if len(due) < limit && !wake.After(now) {
			due = append(due, string(key[1+timeSize:]))
			return true
		}
		end, next = bytes.Clone(key), wake
		return false
	})
	if err != nil {
		return nil, time.Time{}, err
	}
	s.awaitSync()

	var ids []string
	for _, id := range due {
		claimed, err := s.postpone(id, now, until)
		// A damaged session must not hold up the others' wake-ups.
		if err != nil && !errors.Is(err, store.ErrDamaged) {
			return nil, time.Time{}, err
		}
		if claimed {
			ids = append(ids, id)
		}
	}
	floor = end
	return ids, next, nil
}

// postpone moves a session's wake time to until, if it is still due.
func (s *Store) postpone(id string, now, until time.Time) (bool, error) {
	l := s.locks.acquire(id)
	defer s.locks.release(l)

	old, err := load(s.db, id)
	if errors.Is(err, store.ErrNotFound) {
		return false, nil
	}
	if err != nil || old.WakeTime.IsZero() || old.WakeTime.After(now) {
		return false, err
	}
	record := old
	record.WakeTime = until
	w := s.newWrite(l)
	w.replaceRecord(&old, &record)
	s.apply(w, pebble.NoSync)
	return true, nil
}
