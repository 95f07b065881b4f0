package pebble

import (
	"errors"
	"testing"

	"github.com/cockroachdb/pebble/v2/vfs"
	"go.uber.org/zap"

	"github.com/parlor-games/parlor/service/internal/store"
	"github.com/parlor-games/parlor/service/internal/store/storetest"
)

func put(s *Store, id string, version int) error {
	return s.Commit(storetest.Record(id, version), store.Step{})
}

func TestACursorReplaysOnlyIfACopyLacksWhatItSaw(t *testing.T) {
	disk := vfs.NewCrashableMem()
	s, err := open(disk, "data", zap.NewNop())
	must(t, err)
	defer s.Close()
	must(t, errors.Join(put(s, "a", 1), put(s, "b", 1), put(s, "c", 1)))
	shared := storetest.ExpectChanges(t, s, nil, "a", "b", "c")

	backup := disk.CrashClone(vfs.CrashCloneCfg{})
	must(t, put(s, "a", 2))
	late := storetest.ExpectChanges(t, s, shared, "a")
	// This reader has passed the place that "a" gets back, and has not seen it.
	page, err := s.Changes(t.Context(), store.ChangeQuery{Limit: 1})
	must(t, err)

	restored, err := open(backup, "data", zap.NewNop())
	must(t, err)
	defer restored.Close()
	must(t, errors.Join(put(restored, "d", 1), put(restored, "e", 1)))
	after := storetest.ExpectChanges(t, restored, shared, "d", "e")
	for _, cursor := range []store.Cursor{late, page.Next} {
		storetest.ExpectChanges(t, restored, cursor, "a", "b", "c", "d", "e")
	}
	storetest.ExpectChanges(t, s, after, "a", "b", "c")
}

func TestADamagedSessionHoldsUpNoOthersChange(t *testing.T) {
	s, _ := openGated(t)
	must(t, errors.Join(put(s, "a", 1), put(s, "b", 1)))
	must(t, s.db.Set(appendRecordKey(nil, "a"), []byte("short"), nil))
	storetest.ExpectChanges(t, s, nil, "b")
}

func TestAMoveWritesOnlyTheIndexEntriesThatChange(t *testing.T) {
	s, _ := openGated(t)
	record := storetest.Record("a", 0)
	record.Listed = false
	for _, move := range []struct {
		tags   []string
		status int
		writes uint64 // beside the record and its step
	}{
		{nil, 1, 1},
		{nil, 1, 0},
		{[]string{"x", "y", "z"}, 1, 2 + 3},
		{[]string{"z", "y", "x"}, 1, 3},
		{[]string{"z", "y", "w"}, 1, 3 + 2},
		{[]string{"z", "y", "w"}, 2, 3 + 2 + 6},
	} {
		record.Version, record.Tags, record.Status = record.Version+1, move.tags, move.status
		before := sequenceNumber(t, s)
		must(t, s.Commit(record, store.Step{}))
		if got := sequenceNumber(t, s) - before - 2; got != move.writes {
			t.Errorf("version %d wrote %d further keys, want %d", record.Version, got, move.writes)
		}
	}
}

// sequenceNumber counts the keys that have been written.
func sequenceNumber(t *testing.T, s *Store) uint64 {
	batch := s.db.NewBatch()
	defer batch.Close()
	must(t, errors.Join(batch.LogData(nil, nil), batch.Commit(nil)))
	return uint64(batch.SeqNum())
}
