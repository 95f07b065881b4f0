package pebble

import (
	"archive/zip"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/cockroachdb/pebble/v2/vfs"
	"github.com/cockroachdb/pebble/v2/vfs/errorfs"
	"go.uber.org/zap"
	"go.uber.org/zap/zaptest/observer"

	"github.com/parlor-games/parlor/service/internal/store"
	"github.com/parlor-games/parlor/service/internal/store/storetest"
)

// addSessions stores sessions with a step of size bytes that do not compress.
func addSessions(t *testing.T, s *Store, prefix string, count, size int) {
	random := rand.NewChaCha8([32]byte{})
	for i := range count {
		step := store.Step{Data: make([]byte, size)}
		_, _ = random.Read(step.Data)
		must(t, s.Commit(storetest.Record(fmt.Sprint(prefix, i), 1), step))
	}
}

// snapshot is the files of a database, by name.
type snapshot map[string][]byte

func takeSnapshot(t *testing.T, f folder) snapshot {
	names, err := f.files.List(f.path)
	must(t, err)
	files := snapshot{}
	for _, name := range names {
		files[name], err = f.read(name)
		must(t, err)
	}
	delete(files, "LOCK") // which any start makes
	return files
}

// restore returns a new disk, whose data folder is "data".
func (files snapshot) restore(t *testing.T) folder {
	f := folder{vfs.NewMem(), "data/" + subfolder}
	must(t, f.files.MkdirAll(f.path, 0o700))
	for name, data := range files {
		file, err := f.files.Create(f.join(name), vfs.WriteCategoryUnspecified)
		must(t, err)
		_, err = file.Write(slices.Clone(data))
		must(t, errors.Join(err, file.Close()))
	}
	return f
}

// stoppedFolder has run twice, and has tables and several logs that are not in them.
func stoppedFolder(t *testing.T) snapshot {
	disk := vfs.NewMem()
	for run := 0; ; run++ {
		s, err := open(disk, "data", zap.NewNop())
		must(t, err)
		addSessions(t, s, fmt.Sprint("run", run, "n"), 30, 30_000)
		must(t, s.Close())
		if run == 1 {
			return takeSnapshot(t, s.folder)
		}
	}
}

// releasedFolder was stopped by a Parlor that kept no inventory.
func releasedFolder(t *testing.T) snapshot {
	archive, err := zip.OpenReader("../../../../tests/testdata/format1/pebble.zip")
	must(t, err)
	defer archive.Close()
	dir := t.TempDir()
	must(t, os.CopyFS(dir, archive))
	return takeSnapshot(t, folder{vfs.Default, filepath.Join(dir, subfolder)})
}

// injuries returns what each way to harm a file leaves of it, or nil if it is deleted.
func injuries(data []byte) map[string][]byte {
	all := map[string][]byte{"deleted": nil}
	if len(data) > 0 {
		all["emptied"], all["halved"], all["a byte short"] = data[:0], data[:len(data)/2], data[:len(data)-1]
	}
	return all
}

func (files snapshot) with(name string, data []byte) snapshot {
	changed := maps.Clone(files)
	if changed[name] = data; data == nil {
		delete(changed, name)
	}
	return changed
}

// tryOpen returns the keys and the warnings of a folder that opens. It checks that a
// refusal says what to do and changes nothing, and then returns no keys.
func tryOpen(t *testing.T, what string, files snapshot) (all []string, warnings string) {
	t.Helper()
	f := files.restore(t)
	core, logs := observer.New(zap.WarnLevel)
	s, err := open(f.files, "data", zap.New(core))
	if err != nil {
		if !errors.Is(err, store.ErrDamaged) || !strings.Contains(err.Error(), "--salvage") || strings.Contains(err.Error(), "\n") {
			t.Errorf("%s: the refusal is %q", what, err)
		}
		if !maps.EqualFunc(takeSnapshot(t, f), files, slices.Equal) {
			t.Errorf("%s: the refusal changed the folder", what)
		}
		return nil, ""
	}
	defer s.Close()
	return keysButEpochs(t, s), fmt.Sprint(logs.All())
}

// keysButEpochs leaves out what differs between two migrations of one folder.
func keysButEpochs(t *testing.T, s *Store) []string {
	return slices.DeleteFunc(keys(t, s), func(key string) bool { return key[0] == epochSpace })
}

func TestAStoppedFolderWithAHarmedFileOpensWholeOrIsRefusedUntouched(t *testing.T) {
	if testing.Short() {
		t.Skip("it opens the store many times over, which is left out under -short")
	}
	files := stoppedFolder(t)
	whole, warnings := tryOpen(t, "unharmed", files)
	if len(whole) < 180 || warnings != "[]" {
		t.Fatalf("the unharmed folder has %d keys, and warns %s", len(whole), warnings)
	}
	for name, data := range files {
		all := injuries(data)
		if len(data) > 0 && !strings.HasSuffix(name, ".sst") { // a table is checked as it is read
			all["flipped"] = slices.Clone(data)
			all["flipped"][len(data)/2] ^= 1
		}
		for injury, harmed := range all {
			if got, _ := tryOpen(t, name+" "+injury, files.with(name, harmed)); got != nil && !slices.Equal(got, whole) {
				t.Errorf("%s %s: it opens with %d of %d keys", name, injury, len(got), len(whole))
			}
		}
	}

	maps.DeleteFunc(files, func(_ string, data []byte) bool { return len(data) == 0 })
	if got, _ := tryOpen(t, "no empty files", files); got != nil {
		t.Errorf("without its empty files, it opens with %d keys", len(got))
	}
}

func TestWithoutAnInventoryOnlyTheNewestLogCanBeLostUnrefused(t *testing.T) {
	if testing.Short() {
		t.Skip("it opens the store many times over, which is left out under -short")
	}
	for _, files := range []snapshot{releasedFolder(t), stoppedFolder(t).with(inventoryName, nil)} {
		whole, warnings := tryOpen(t, "unharmed", files)
		if len(whole) < 180 || warnings != "[]" {
			t.Fatalf("the unharmed folder has %d keys, and warns %s", len(whole), warnings)
		}
		logs := slices.DeleteFunc(slices.Sorted(maps.Keys(files)), func(name string) bool { return !strings.HasSuffix(name, ".log") })
		for name, data := range files {
			for injury, harmed := range injuries(data) {
				got, warnings := tryOpen(t, name+" "+injury, files.with(name, harmed))
				// A crash can cut the newest log short, or come before it is made.
				likeACrash := name == logs[len(logs)-1] && (strings.Contains(warnings, name) || harmed == nil && len(logs) > 1)
				if got != nil && !slices.Equal(got, whole) && !likeACrash {
					t.Errorf("%s %s: it opens with %d of %d keys", name, injury, len(got), len(whole))
				}
			}
		}
	}
}

func TestAHarmedTableIsNamedWithoutAnInventory(t *testing.T) {
	files := stoppedFolder(t).with(inventoryName, nil)
	names := slices.Sorted(maps.Keys(files))
	table := names[slices.IndexFunc(names, func(name string) bool { return strings.HasSuffix(name, ".sst") })]
	for injury, harmed := range injuries(files[table]) {
		_, err := open(files.with(table, harmed).restore(t).files, "data", zap.NewNop())
		if !errors.Is(err, store.ErrDamaged) || !strings.Contains(err.Error(), strings.TrimSuffix(table, ".sst")) {
			t.Errorf("%s %s: the refusal is %v", table, injury, err)
		}
	}
}

func TestAnInventoryThatAnOlderParlorIgnoredIsNoObstacle(t *testing.T) {
	before := stoppedFolder(t)
	s, err := open(before.restore(t).files, "data", zap.NewNop())
	must(t, err)
	addSessions(t, s, "later", 1, 10)
	want := keysButEpochs(t, s)
	must(t, s.Close())
	if got, _ := tryOpen(t, "stale", takeSnapshot(t, s.folder).with(inventoryName, before[inventoryName])); !slices.Equal(got, want) {
		t.Errorf("got %d of %d keys", len(got), len(want))
	}
}

func TestNumbersThatACompactionTookDuringAStartAreNoMissingLogs(t *testing.T) {
	files := releasedFolder(t)
	whole, _ := tryOpen(t, "as it was", files)
	files = files.with("OPTIONS-000021", files["OPTIONS-000018"]).with("OPTIONS-000018", nil)
	if got, _ := tryOpen(t, "renumbered", files); len(got) == 0 || !slices.Equal(got, whole) {
		t.Errorf("got %d of %d keys", len(got), len(whole))
	}
}

func TestNoCrashIsTakenForDamage(t *testing.T) {
	if testing.Short() {
		t.Skip("it opens the store many times over, which is left out under -short")
	}
	disk := vfs.NewCrashableMem()
	type crash struct {
		remains vfs.FS
		before  string
		stored  int
	}
	var mu sync.Mutex
	var crashes []crash
	stored := 0
	random := rand.New(rand.NewPCG(1, 2))
	watched := errorfs.Wrap(disk, errorfs.InjectorFunc(func(op errorfs.Op) error {
		if op.Kind.ReadOrWrite() == errorfs.OpIsWrite {
			mu.Lock()
			defer mu.Unlock()
			for _, kept := range []int{0, 100} { // a power cut, and a kill
				remains := disk.CrashClone(vfs.CrashCloneCfg{UnsyncedDataPercent: kept, RNG: random})
				crashes = append(crashes, crash{remains, fmt.Sprintf("operation %d on %s, with %d%% kept", op.Kind, op.Path, kept), stored})
			}
		}
		return nil
	}))
	// Enough starts for one to begin a compaction.
	for run, count := range []int{1, 0, 2, 1, 1, 1, 1, 1, 1, 1, 1} {
		s, err := open(watched, "data", zap.NewNop())
		must(t, err)
		for i := range count {
			addSessions(t, s, fmt.Sprint("run", run, "n", i), 1, 10)
			mu.Lock()
			stored++
			mu.Unlock()
			if run == 2 {
				must(t, s.db.Flush())
			}
		}
		must(t, s.Close())
	}
	for _, c := range crashes {
		s, err := open(c.remains, "data", zap.NewNop())
		if err != nil {
			t.Fatalf("after a crash before %s: %v", c.before, err)
		}
		if records, err := s.List(t.Context(), store.Query{Unlisted: true, Limit: 99}); err != nil || len(records) < c.stored {
			t.Errorf("after a crash before %s: %d of %d sessions, %v", c.before, len(records), c.stored, err)
		}
		must(t, s.Close())
	}
}

func TestASalvageReadsWhatAHarmedFileLeavesAndChangesNothing(t *testing.T) {
	files := stoppedFolder(t)
	for name, data := range files {
		for injury, harmed := range injuries(data) {
			if injury != "deleted" && injury != "halved" || name == inventoryName || strings.HasPrefix(name, manifestPrefix) {
				continue
			}
			dir := t.TempDir()
			f, before := folder{vfs.Default, filepath.Join(dir, subfolder)}, files.with(name, harmed)
			must(t, os.Mkdir(f.path, fs.ModePerm))
			for name, data := range before {
				must(t, os.WriteFile(f.join(name), data, 0o600))
			}
			s, err := OpenSalvage(dir, zap.NewNop())
			if err != nil {
				t.Fatalf("%s %s: %v", name, injury, err)
			}
			ids, err := s.IDs()
			want := 60
			if strings.HasSuffix(name, ".log") {
				want = 30 // those of the first run
			}
			if damage := fmt.Sprint(s.Damage()); err != nil || len(ids) < want || !strings.Contains(damage, name) {
				t.Errorf("%s %s: found %d sessions and the damage %s, %v", name, injury, len(ids), damage, err)
			}
			must(t, s.Close())
			if !reflect.DeepEqual(takeSnapshot(t, f), before) {
				t.Errorf("%s %s: the salvage changed the folder", name, injury)
			}
		}
	}
}

func TestADamagedSessionHoldsUpNoOthersWakeUp(t *testing.T) {
	s, _ := openGated(t)
	now := storetest.Epoch()
	for _, id := range []string{"a", "b"} {
		record := storetest.Record(id, 1)
		record.WakeTime = now
		must(t, s.Commit(record, store.Step{}))
	}
	must(t, s.db.Set(appendRecordKey(nil, "a"), []byte("short"), nil))
	if ids, _, err := s.Claim(t.Context(), now, now.Add(time.Second), 5); err != nil || !slices.Equal(ids, []string{"b"}) {
		t.Errorf("claimed %v, %v", ids, err)
	}
}
