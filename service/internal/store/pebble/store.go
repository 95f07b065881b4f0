package pebble

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/cockroachdb/pebble/v2"
	"go.uber.org/zap"

	"github.com/parlor-games/parlor/service/internal/store"
)

// Store implements [store.Store] on Pebble.
//
// Pebble shows a write to readers before it is on disk. So a writer keeps its
// session's lock until the sync returns, a reader of one session takes that lock,
// and a reader of many calls awaitSync.
type Store struct {
	db       *pebble.DB
	folder   folder
	readOnly bool
	damaged  sync.Map     // the paths of the damaged sstables that reads have met
	stalls   atomic.Int64 // writes that wait for flushes or compactions
	log      *zap.Logger
	locks    *locks
	unsynced atomic.Int64 // writes under way
	wakes    wakeFloor
	history  history
	values   sync.Mutex // held to read a named value, or to write one until it is on disk
}

var _ store.Store = (*Store)(nil)

// Commit implements [store.Store].
func (s *Store) Commit(record store.Record, steps ...store.Step) error {
	if err := store.CheckCommit(record, steps); err != nil {
		return err
	}
	l := s.locks.acquire(record.ID)
	defer s.locks.release(l)

	old, err := s.peek(l)
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		return err
	}
	if old.Version != record.Version-len(steps) {
		return store.ErrConflict
	}
	if old.Version > 0 {
		if record.CreateTime.UnixMicro() != old.CreateTime.UnixMicro() {
			return store.ErrConflict // the caller's session was deleted, and this one took its id
		}
		record.Game, record.Listed = old.Game, old.Listed
		for _, step := range steps {
			if _, err := s.findRequest(l, &old.Record, step.RequestKey); err == nil {
				return store.ErrConflict
			} else if !errors.Is(err, store.ErrNotFound) {
				return err
			}
		}
	} else {
		l.requests = requestFilter{complete: true}
	}

	w := s.newWrite(l)
	for i, step := range steps {
		w.addStep(&record, old.Version+1+i, step)
	}
	if record.InFeed() {
		s.applyToFeed(w, &old, &storedRecord{Record: record})
	} else {
		w.replaceRecord(&old, &storedRecord{Record: record})
		s.apply(w, pebble.Sync)
	}
	return nil
}

// Reindex implements [store.Store].
func (s *Store) Reindex(_ context.Context, record store.Record) error {
	if err := store.CheckReindex(record); err != nil {
		return err
	}
	l := s.locks.acquire(record.ID)
	defer s.locks.release(l)

	old, err := load(s.db, record.ID)
	if err != nil {
		return err
	}
	if old.Version != record.Version || old.CreateTime.UnixMicro() != record.CreateTime.UnixMicro() {
		return store.ErrConflict
	}
	next := old
	next.WakeTime, next.Tags = record.WakeTime, record.Tags
	w := s.newWrite(l)
	if !next.InFeed() {
		next.change = 0
	} else if old.change == 0 {
		s.applyToFeed(w, &old, &next)
		return nil
	}
	w.replaceRecord(&old, &next)
	s.apply(w, pebble.Sync)
	return nil
}

// Delete implements [store.Store].
func (s *Store) Delete(_ context.Context, id string, version int) error {
	l := s.locks.acquire(id)
	defer s.locks.release(l)

	old, err := s.peek(l)
	if err != nil {
		return err
	}
	if version != 0 && version != old.Version {
		return store.ErrConflict
	}

	// Key by key, since each range deletion slows all reads until the next flush.
	w := s.newWrite(l)
	err = s.scan(appendLogPrefix(nil, &old.Record), append(appendLogPrefix(nil, &old.Record), 0xff), func(key []byte) bool {
		w.erase(key)
		return true
	})
	if err != nil {
		return err
	}
	w.replaceRecord(&old, &storedRecord{})
	s.apply(w, pebble.Sync)
	return nil
}

// Load implements [store.Store].
func (s *Store) Load(_ context.Context, id string) (store.Record, error) {
	l := s.locks.acquire(id)
	defer s.locks.release(l)
	record, err := load(s.db, id)
	if err == nil {
		l.remember(record)
	}
	return record.Record, err
}

// Steps implements [store.Store].
func (s *Store) Steps(_ context.Context, id string, span store.Span) ([]store.Step, error) {
	iter, err := s.openLog(id, span)
	if iter == nil {
		return nil, err
	}
	var steps []store.Step
	size := 0
	for ok := iter.First(); ok && (span.MaxBytes == 0 || size < span.MaxBytes); ok = iter.Next() {
		step, err := readStep(bytes.Clone(iter.Value()))
		if err != nil {
			return nil, readFailed(errors.Join(err, iter.Close()))
		}
		steps = append(steps, step)
		size += len(step.Data)
	}
	return steps, readFailed(iter.Close())
}

// openLog returns an iterator over a span, or nil if that is empty. An iterator sees
// no later write, so a long read holds up no commit.
func (s *Store) openLog(id string, span store.Span) (*pebble.Iterator, error) {
	l := s.locks.acquire(id)
	defer s.locks.release(l)

	record, err := s.peek(l)
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		return nil, err
	}
	after, through := max(span.After, 0), min(span.Through, record.Version)
	if after >= through {
		return nil, nil
	}
	iter, err := s.db.NewIter(&pebble.IterOptions{
		LowerBound: appendStepKey(nil, &record.Record, after+1),
		UpperBound: appendStepKey(nil, &record.Record, through+1),
	})
	return iter, readFailed(err)
}

// FindRequest implements [store.Store].
func (s *Store) FindRequest(_ context.Context, id string, key []byte) (int, error) {
	l := s.locks.acquire(id)
	defer s.locks.release(l)

	record, err := s.peek(l)
	if err != nil {
		return 0, err
	}
	return s.findRequest(l, &record.Record, key)
}

// Listen returns at once, since the store has no replicas.
func (*Store) Listen(context.Context, func(store.Change)) {}

// Ping succeeds, since a store that cannot write has ended the process.
func (*Store) Ping(context.Context) error { return nil }

// Announce implements [store.Store]. There is no replica to tell.
func (*Store) Announce(context.Context, []store.Presence) error { return nil }

// Close implements [store.Store].
func (s *Store) Close() error {
	if err := s.db.Close(); err != nil || s.readOnly {
		return err
	}
	// Nothing is lost without the inventory, so its failure does not fail the stop.
	if err := s.folder.writeInventory(); err != nil {
		s.log.Warn("cannot write the inventory of the data folder", zap.Error(err))
	}
	return nil
}

func (s *Store) findRequest(l *lock, record *store.Record, key []byte) (int, error) {
	if len(key) == 0 || l.requests.rulesOut(key) {
		return 0, store.ErrNotFound
	}
	value, closer, err := s.db.Get(appendRequestKey(newKey(), record, key))
	if err != nil {
		return 0, readFailed(err)
	}
	defer closer.Close()
	if len(value) != versionSize {
		return 0, readFailed(errMalformed)
	}
	return readVersion(value), nil
}

// peek returns a locked session's record without its Data.
func (s *Store) peek(l *lock) (storedRecord, error) {
	if l.head.Version == 0 {
		record, err := load(s.db, l.id)
		if err != nil {
			return storedRecord{}, err
		}
		l.remember(record)
	}
	return l.head, nil
}

func load(from pebble.Reader, id string) (storedRecord, error) {
	value, closer, err := from.Get(appendRecordKey(make([]byte, 0, 1+len(id)), id))
	if err != nil {
		return storedRecord{}, readFailed(err)
	}
	defer closer.Close()
	record, err := readRecord(id, bytes.Clone(value))
	return record, readFailed(err)
}

// scan calls visit for each key with lower <= key < upper, until it returns false. The key
// is valid only during the call.
func (s *Store) scan(lower, upper []byte, visit func(key []byte) bool) error {
	iter, err := s.db.NewIter(&pebble.IterOptions{LowerBound: lower, UpperBound: upper})
	if err != nil {
		return readFailed(err)
	}
	for ok := iter.First(); ok && visit(iter.Key()); {
		ok = iter.Next()
	}
	return readFailed(iter.Close())
}

// readFailed translates the result of a read into the contract's terms.
func readFailed(err error) error {
	switch {
	case err == nil:
		return nil
	case errors.Is(err, pebble.ErrNotFound):
		return store.ErrNotFound
	case isDamage(err):
		return damaged(err)
	default:
		return fmt.Errorf("%w: %w", store.ErrUnavailable, err)
	}
}
