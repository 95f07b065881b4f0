package pebble

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/cockroachdb/pebble/v2"
	"github.com/cockroachdb/pebble/v2/vfs"
	"github.com/cockroachdb/pebble/v2/vfs/errorfs"
	"go.uber.org/zap"
	"go.uber.org/zap/zaptest/observer"

	"github.com/parlor-games/parlor/service/internal/store"
	"github.com/parlor-games/parlor/service/internal/store/storetest"
)

// writeFormat1 stores records for several batches of a migration, and returns the listed ones.
func writeFormat1(t *testing.T, disk vfs.FS) map[string]store.Record {
	s, err := open(disk, "data", zap.NewNop())
	must(t, err)
	listed, batch := map[string]store.Record{}, s.db.NewBatch()
	for i := range 2*migrationRecords + 10 {
		record := storetest.Record(fmt.Sprint(i), 1)
		if record.Listed = i%10 == 9; record.Listed {
			listed[record.ID] = record
		}
		// Without a change or tags, a record is the same in both formats.
		w := write{lock: &lock{id: record.ID}, batch: batch}
		w.replaceRecord(&storedRecord{}, &storedRecord{Record: record})
	}
	must(t, batch.Set([]byte{formatSpace}, []byte("1"), nil))
	must(t, batch.Commit(pebble.Sync))
	must(t, s.Close())
	return listed
}

// contents returns every key and value of a data folder, which it does not migrate.
func contents(t *testing.T, disk vfs.FS, dir string) map[string]string {
	s := newStore(disk, dir, zap.NewNop())
	s.readOnly = true
	must(t, s.openDatabase())
	iter, err := s.db.NewIter(nil)
	must(t, err)
	all := map[string]string{}
	for ok := iter.First(); ok; ok = iter.Next() {
		all[string(iter.Key())] = string(iter.Value())
	}
	must(t, errors.Join(iter.Close(), s.Close()))
	return all
}

func TestEachMigrationKeepsACheckpointOfItsOwn(t *testing.T) {
	disk := vfs.NewMem()
	startTwice := func() {
		for range 2 {
			s, err := open(disk, "data", zap.NewNop())
			must(t, err)
			must(t, s.Close())
		}
	}
	writeFormat1(t, disk)
	first := contents(t, disk, "data")
	startTwice()

	s, err := open(disk, "data", zap.NewNop())
	must(t, err)
	must(t, errors.Join(put(s, "later", 1), s.db.Set([]byte{formatSpace}, []byte("2"), pebble.Sync), s.Close()))
	second := contents(t, disk, "data")
	startTwice()

	names, err := disk.List("data")
	must(t, err)
	if slices.Sort(names); !slices.Equal(names, []string{"checkpoint-1.format-1", "checkpoint-2.format-2", subfolder}) {
		t.Fatalf("the data folder has %v", names)
	}
	for i, want := range []map[string]string{first, second} {
		if !maps.Equal(contents(t, disk, "data/"+names[i]), want) {
			t.Errorf("%s is not the folder as it was", names[i])
		}
	}
}

func TestWithoutACheckpointNothingIsMigrated(t *testing.T) {
	disk := vfs.NewMem()
	writeFormat1(t, disk)
	before := contents(t, disk, "data")
	_, err := open(errorfs.Wrap(disk, errorfs.InjectorFunc(func(op errorfs.Op) error {
		if strings.Contains(op.Path, partialCheckpoint) {
			return fs.ErrPermission
		}
		return nil
	})), "data", zap.NewNop())
	if err == nil || !strings.Contains(err.Error(), "cannot keep a checkpoint") || !maps.Equal(contents(t, disk, "data"), before) {
		t.Errorf("got %v, or the folder has changed", err)
	}
}

func TestAMigrationSurvivesACrashAtAnyPoint(t *testing.T) {
	disk := vfs.NewCrashableMem()
	listed := writeFormat1(t, disk)
	before := contents(t, disk, "data")

	var mu sync.Mutex
	var crashes []vfs.FS
	random := rand.New(rand.NewPCG(1, 2))
	core, logs := observer.New(zap.InfoLevel)
	s, err := open(errorfs.Wrap(disk, errorfs.InjectorFunc(func(op errorfs.Op) error {
		// TestNoCrashIsTakenForDamage covers the rest of a start.
		if op.Kind.ReadOrWrite() == errorfs.OpIsWrite && (strings.HasSuffix(op.Path, ".log") || strings.HasSuffix(op.Path, inventoryName) ||
			strings.HasSuffix(op.Path, partialCheckpoint) || op.Path == "data") {
			mu.Lock()
			defer mu.Unlock()
			for _, kept := range []int{0, 50, 100} {
				crashes = append(crashes, disk.CrashClone(vfs.CrashCloneCfg{UnsyncedDataPercent: kept, RNG: random}))
			}
		}
		return nil
	})), "data", zap.New(core))
	must(t, err)
	want := keysButEpochs(t, s)
	must(t, s.Close())
	if logs.FilterMessageSnippet("migrated").FilterField(zap.Int("sessions", 2*migrationRecords+10)).Len() != 1 {
		t.Errorf("the log is %v", logs.All())
	}

	remaining := map[int64]bool{}
	for i, remains := range crashes {
		s, err := open(remains, "data", zap.New(core))
		if err != nil {
			t.Fatalf("crash %d: %v", i, err)
		}
		for _, entry := range logs.TakeAll() {
			if count, ok := entry.ContextMap()["sessions"].(int64); ok {
				remaining[count] = true
			}
		}
		records, cursor := storetest.Follow(t, s, store.ChangeQuery{Limit: 100})
		if !reflect.DeepEqual(records, listed) || !slices.Equal(keysButEpochs(t, s), want) {
			t.Fatalf("crash %d: the feed has %d of %d sessions, or the keys differ", i, len(records), len(listed))
		}
		must(t, put(s, "9", 2))
		storetest.ExpectChanges(t, s, cursor, "9")
		must(t, s.Close())
		if !maps.Equal(contents(t, remains, "data/checkpoint-1.format-1"), before) {
			t.Fatalf("crash %d: the checkpoint is not the folder as it was", i)
		}
	}
	if !remaining[10] || !remaining[migrationRecords+10] {
		t.Errorf("the starts migrated %v sessions, so none carried on from some batch", remaining)
	}
}
