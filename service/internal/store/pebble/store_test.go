package pebble

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/cockroachdb/pebble/v2"
	"github.com/cockroachdb/pebble/v2/vfs"
	"github.com/cockroachdb/pebble/v2/vfs/errorfs"
	"go.uber.org/zap"

	"github.com/parlor-games/parlor/service/internal/store"
	"github.com/parlor-games/parlor/service/internal/store/storetest"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestConformance(t *testing.T) {
	storetest.Run(t, func(t *testing.T) func() (store.Store, error) {
		dir := t.TempDir()
		return func() (store.Store, error) { return Open(dir, zap.NewNop()) }
	})
}

func TestAnUnusableFolderIsRefusedByName(t *testing.T) {
	locked, newer, file := t.TempDir(), t.TempDir(), filepath.Join(t.TempDir(), "file")
	must(t, os.WriteFile(file, nil, 0o600))
	holder, err := Open(locked, zap.NewNop())
	must(t, err)
	defer holder.Close()
	s, err := Open(newer, zap.NewNop())
	must(t, err)
	must(t, s.db.Set([]byte{formatSpace}, []byte("4"), pebble.Sync))
	must(t, s.Close())

	// Permissions do not stop root, so the file system has to pretend.
	refusing := func(kind errorfs.OpKind, cause error) vfs.FS {
		return errorfs.Wrap(vfs.NewMem(), errorfs.InjectorFunc(func(op errorfs.Op) error {
			if op.Kind == kind {
				return &os.PathError{Op: "open", Path: op.Path, Err: cause}
			}
			return nil
		}))
	}
	for _, test := range []struct {
		files     vfs.FS
		dir, want string
	}{
		{vfs.Default, locked, "in use by another server"},
		{vfs.Default, newer, "has format 4, and this Parlor reads format 3"},
		{vfs.Default, newer, "has format 4"}, // and a refusal left it unlocked
		{vfs.Default, file, "is a file"},
		{vfs.Default, "", "no name"},
		{refusing(errorfs.OpMkdirAll, syscall.EROFS), "volume", "not writable"},
		{refusing(errorfs.OpLock, syscall.EACCES), "theirs", "not writable"},
	} {
		_, err := open(test.files, test.dir, zap.NewNop())
		if err == nil || !strings.Contains(err.Error(), test.want) || !strings.Contains(err.Error(), filepath.Base(test.dir)) && test.dir != "" {
			t.Errorf("%q: got %v, want its name and %q", test.dir, err, test.want)
		}
	}
}

func TestTheFolderIsPrivate(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no modes")
	}
	dir := filepath.Join(t.TempDir(), "data")
	for range 2 {
		s, err := Open(dir, zap.NewNop())
		must(t, err)
		must(t, s.Close())
		for _, path := range []string{dir, filepath.Join(dir, subfolder)} {
			info, err := os.Stat(path)
			must(t, err)
			if info.Mode().Perm() != 0o700 {
				t.Errorf("%s has mode %v", path, info.Mode())
			}
		}
		must(t, os.Chmod(filepath.Join(dir, subfolder), 0o755))
	}
}

// keys returns all that a store holds.
func keys(t *testing.T, s *Store) []string {
	var all []string
	must(t, s.scan(nil, nil, func(key []byte) bool {
		all = append(all, string(key))
		return true
	}))
	return all
}

func TestTheFormatHasItsDocumentedKeysAndADeletedSessionLeavesNone(t *testing.T) {
	s, _ := openGated(t)
	record := store.Record{ID: "id", Game: "go", Listed: true, CreateTime: time.UnixMicro(5), Tags: []string{"tag"}}
	// Index entries that come and go and come again, with flushes between some.
	for version := 1; version <= 9; version++ {
		record.Version, record.Status, record.WakeTime = version, 1+version%2, time.UnixMicro(int64(6+version%2))
		must(t, s.Commit(record, store.Step{RequestKey: fmt.Append(nil, version)}))
		if version%3 == 0 {
			must(t, s.db.Flush())
		}
	}
	const seven = "\x00\x00\x00\x00\x00\x00\x00"
	const position = "\x80\x00\x00\x00\x00\x00\x00\x05id"
	epoch := string(appendNumber([]byte("e"), s.history.epoch))
	want := []string{"c" + seven + "\x09", epoch, "f", "ttag\x00\x02" + position, "l\x02go\x02\x01" + position, "rid", "w\x80\x00\x00\x00\x00\x00\x00\x07id"}
	for version := 1; version <= 9; version++ {
		want = append(want, fmt.Sprint("s"+position+"\x00k", version), "s"+position+"\x00v"+seven+string(rune(version)))
	}
	if got := keys(t, s); !slices.Equal(got, slices.Sorted(slices.Values(want))) {
		t.Errorf("got the keys %q", got)
	}

	must(t, s.Delete(t.Context(), "id", 0))
	must(t, s.db.Compact(t.Context(), []byte{0}, []byte{0xff}, false))
	if got := keys(t, s); !slices.Equal(got, []string{epoch, "f"}) {
		t.Errorf("got the keys %q after the deletion", got)
	}
}

func TestClaimDoesNotScanAgainWhatItHasPassed(t *testing.T) {
	s, _ := openGated(t)
	now := storetest.Epoch()
	until := now.Add(10 * time.Second)
	for version := 1; version <= 20; version++ {
		record := storetest.Record("a", version)
		record.WakeTime = now.Add(time.Duration(version) * time.Second)
		must(t, s.Commit(record, store.Step{}))
	}
	_, _, err := s.Claim(t.Context(), now, until, 5)
	must(t, err)
	if floor := readTime(s.wakes.key[1:]); !floor.Equal(until) {
		t.Errorf("the next scan starts at %v, want %v", floor, until)
	}
}
