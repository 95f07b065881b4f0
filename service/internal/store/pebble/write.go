package pebble

import (
	"slices"

	"github.com/cockroachdb/pebble/v2"
	"go.uber.org/zap"

	"github.com/parlor-games/parlor/service/internal/store"
)

// write gathers the changes to one locked session. It ignores the errors of its
// batch's methods, which only an indexed batch can return.
type write struct {
	*lock
	batch *pebble.Batch
	wake  []byte // the key that it adds to the wake index, if any
}

func (s *Store) newWrite(l *lock) write { return write{lock: l, batch: s.db.NewBatch()} }

// set stores head and data as one value. It copies straight into the batch, so its
// arguments can stay on the stack.
func (w *write) set(key, head, data []byte) {
	op := w.batch.SetDeferred(len(key), len(head)+len(data))
	copy(op.Key, key)
	copy(op.Value[copy(op.Value, head):], data)
	_ = op.Finish()
}

// erase removes a key that was set exactly once since it was last removed. Unlike a
// plain deletion, its tombstone vanishes as soon as it meets that entry.
func (w *write) erase(key []byte) { _ = w.batch.SingleDelete(key, nil) }

func (w *write) addStep(record *store.Record, version int, step store.Step) {
	key, head := newKey(), newKey()
	w.set(appendStepKey(key, record, version), appendStepHead(head, step), step.Data)
	if len(step.RequestKey) > 0 {
		w.set(appendRequestKey(key, record, step.RequestKey), appendVersion(head, version), nil)
		w.requests.add(step.RequestKey)
	}
}

// replaceRecord writes a record, and those of its index entries that differ from
// the old one's. The zero Record stands for none.
func (w *write) replaceRecord(old, record *storedRecord) {
	key, head := newKey(), newKey()
	w.remember(*record)
	if record.Version == 0 {
		_ = w.batch.Delete(appendRecordKey(key, w.id), nil)
	} else {
		w.set(appendRecordKey(key, w.id), appendRecordHead(head, record), record.Data)
	}
	if old.Status != record.Status {
		if old.Version > 0 {
			w.erase(appendListKey(key, &old.Record))
		}
		if record.Version > 0 {
			w.set(appendListKey(key, &record.Record), nil, nil)
		}
	}
	for _, tag := range old.Tags {
		if old.Status != record.Status || !slices.Contains(record.Tags, tag) {
			w.erase(appendTagKey(key, tag, &old.Record))
		}
	}
	for _, tag := range record.Tags {
		if old.Status != record.Status || !slices.Contains(old.Tags, tag) {
			w.set(appendTagKey(key, tag, &record.Record), nil, nil)
		}
	}
	if old.change != record.change || !slices.Equal(old.Tags, record.Tags) {
		if old.change > 0 {
			w.erase(appendChangeKey(key, old.change))
		}
		if record.change > 0 {
			w.set(appendChangeKey(key, record.change), appendChange(head, &record.Record), nil)
		}
	}
	if old.WakeTime.UnixMicro() != record.WakeTime.UnixMicro() {
		if !old.WakeTime.IsZero() {
			w.erase(appendWakeKey(key, old.WakeTime, w.id))
		}
		if !record.WakeTime.IsZero() {
			w.wake = appendWakeKey(nil, record.WakeTime, w.id)
			w.set(w.wake, nil, nil)
		}
	}
}

// endEpoch records the last change of an epoch so far. That cannot be derived from the
// feed's entries, since the newest may be deleted.
func (w *write) endEpoch(epoch, change uint64) {
	w.set(appendNumber(append(newKey(), epochSpace), epoch), appendNumber(newKey(), change), nil)
}

// applyToFeed is replaceRecord and apply for a commit that takes the feed's next number.
func (s *Store) applyToFeed(w write, old, record *storedRecord) {
	defer s.dieOnPanic()
	h := &s.history
	s.unsynced.Add(1)

	h.writing.Lock()
	record.change = h.last.Load() + 1
	w.replaceRecord(old, record)
	w.endEpoch(h.epoch, record.change)
	s.dieOn(s.db.ApplyNoSyncWait(w.batch, pebble.Sync))
	h.last.Store(record.change)
	h.writing.Unlock()

	s.dieOn(w.batch.SyncWait())
	_ = w.batch.Close()
	s.unsynced.Add(-1)
	if w.wake != nil {
		s.wakes.lower(w.wake)
	}
}

// apply commits a write. Concurrent ones share a sync.
func (s *Store) apply(w write, options *pebble.WriteOptions) {
	s.unsynced.Add(1)
	s.commitOrDie(w.batch, options)
	s.unsynced.Add(-1)
	if w.wake != nil {
		s.wakes.lower(w.wake)
	}
}

// awaitSync returns once all that has been read so far is on disk.
func (s *Store) awaitSync() {
	if s.unsynced.Load() == 0 {
		return
	}
	// The write-ahead log is synced in order, so this mark follows all that was seen.
	mark := s.db.NewBatch()
	_ = mark.LogData(nil, nil)
	s.commitOrDie(mark, pebble.Sync)
}

// commitOrDie returns only if the batch was committed. After a failure, readers
// might see what is not on disk, and only a restart can tell what is.
func (s *Store) commitOrDie(batch *pebble.Batch, options *pebble.WriteOptions) {
	defer s.dieOnPanic()
	s.dieOn(batch.Commit(options))
	_ = batch.Close() // only hands it back for reuse
}

func (s *Store) dieOn(err error) {
	if err != nil {
		s.log.Fatal("cannot write to the data folder", zap.Error(err))
	}
}

// dieOnPanic is deferred by every write, because Pebble reports some failures by
// panicking. Otherwise a caller further up would recover, and keep serving with a store
// that hangs.
func (s *Store) dieOnPanic() {
	if cause := recover(); cause != nil {
		s.log.Fatal("cannot write to the data folder", zap.Any("error", cause))
	}
}
