// Package pebble is the embedded store: one folder, which one process uses at a
// time. docs/reference/storage.md describes its layout.
package pebble

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"github.com/cockroachdb/pebble/v2"
	"github.com/cockroachdb/pebble/v2/bloom"
	"github.com/cockroachdb/pebble/v2/vfs"
	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"
)

// subfolder holds the database, so that it is private and alone even when the data
// folder is a shared volume or holds other files.
const subfolder = "sessions"

var errLocked = errors.New("locked")

// Open opens the store in the folder dir, making or migrating it if need be. When a write
// to the disk fails, the store ends the process through log's Fatal, since it can no
// longer tell what is stored.
func Open(dir string, log *zap.Logger) (*Store, error) {
	s, err := open(vfs.Default, dir, log)
	if err != nil {
		return nil, err
	}
	// A copy of the folder may have lost its permissions, and it holds tokens and seeds.
	if err := os.Chmod(filepath.Join(dir, subfolder), 0o700); err != nil {
		log.Warn("cannot make the data folder private", zap.Error(err))
	}
	return s, nil
}

// OpenMemory returns an empty store that lasts until it is closed.
func OpenMemory(log *zap.Logger) (*Store, error) { return open(vfs.NewMem(), "memory", log) }

// OpenReadOnly opens the store in the folder dir to be read, in whichever format it has.
// It changes nothing there, but takes the folder's lock.
func OpenReadOnly(dir string, log *zap.Logger) (*Store, error) {
	s := newStore(vfs.Default, dir, log)
	s.readOnly = true
	if err := s.openDatabase(); err != nil {
		return nil, openFailed(dir, err)
	}
	// Records of every older format can be read as they are.
	if _, err := readFormat(s.db); err != nil {
		return nil, errors.Join(openFailed(dir, err), s.Close())
	}
	return s, nil
}

// Exists reports whether the folder dir has a store, whole or not, without making one.
func Exists(dir string) bool {
	names, err := vfs.Default.List(filepath.Join(dir, subfolder))
	return errors.Is(err, fs.ErrPermission) || slices.ContainsFunc(names, holdsSessions)
}

// IsDatabase reports whether dir is the subfolder in which some store keeps its files.
func IsDatabase(dir string) bool {
	names, _ := vfs.Default.List(dir)
	return highest(names, manifestPrefix) > 0 && slices.ContainsFunc(names, holdsSessions)
}

func open(files vfs.FS, dir string, log *zap.Logger) (*Store, error) {
	if dir == "" {
		return nil, errors.New("the data folder has no name")
	}
	if info, err := files.Stat(dir); err == nil && !info.IsDir() {
		return nil, fmt.Errorf("the data folder %q is a file; name a folder", dir)
	}
	s := newStore(files, dir, log)
	if err := s.openDatabase(); err != nil {
		return nil, openFailed(dir, err)
	}
	if err := s.start(); err != nil {
		return nil, errors.Join(openFailed(dir, err), s.db.Close())
	}
	return s, nil
}

// openDatabase refuses a folder that has lost data.
func (s *Store) openDatabase() (err error) {
	if err := s.folder.check(s.log); err != nil {
		return err
	}
	if s.db, err = pebble.Open(s.folder.path, s.options()); err != nil {
		return cmp.Or(s.checkTables(), err)
	}
	return nil
}

// checkTables names an sstable that is missing or has the wrong size, if it finds one.
// Pebble refuses such a folder too, but with an error that has no type to tell it by.
func (s *Store) checkTables() error {
	o := s.options()
	o.ReadOnly, o.DisableConsistencyCheck = true, true
	db, err := pebble.Open(s.folder.path, o)
	if err != nil {
		return nil // the fault lies elsewhere, and the caller has its error
	}
	defer db.Close()
	levels, err := db.SSTables()
	if errors.Is(err, fs.ErrNotExist) {
		return &fileError{"a table", fmt.Sprintf("is missing (%v)", err)}
	}
	for _, table := range slices.Concat(levels...) {
		name := table.BackingSSTNum.String() + ".sst"
		if got, err := s.folder.summarize(name); err == nil && uint64(got.Size) != table.Size {
			return s.folder.problem(name, fmt.Sprintf("has %d bytes, and should have %d", got.Size, table.Size))
		}
	}
	return nil
}

// start readies a database that has just been opened.
func (s *Store) start() error {
	format, err := readFormat(s.db)
	if err != nil {
		return err
	}
	if err := s.history.load(s.db); err != nil {
		return err
	}
	if err := s.migrate(format); err != nil {
		return err
	}
	return s.folder.removeInventory()
}

func newStore(files vfs.FS, dir string, log *zap.Logger) *Store {
	// Fatal ends the process even if the logger discards it, so give the reason somewhere.
	if !log.Core().Enabled(zap.FatalLevel) {
		encoder := zapcore.NewConsoleEncoder(zap.NewDevelopmentEncoderConfig())
		log = zap.New(zapcore.NewCore(encoder, zapcore.Lock(os.Stderr), zap.FatalLevel)).Named("parlor")
	}
	return &Store{folder: folder{privateFS{files}, files.PathJoin(dir, subfolder)}, log: log, locks: newLocks()}
}

func openFailed(dir string, err error) error {
	switch {
	case errors.Is(err, errLocked):
		return fmt.Errorf("the data folder %q is in use by another server; stop that one, or name another folder", dir)
	case errors.Is(err, fs.ErrPermission), errors.Is(err, syscall.EROFS):
		return fmt.Errorf("the data folder %q is not writable; give this user access, or name another folder: %w", dir, err)
	case isDamage(err):
		err = damaged(err)
	}
	return fmt.Errorf("cannot open the data folder %q: %w", dir, err)
}

// syncInterval spaces syncs out while there are many writers, so that each sync serves
// more of them. With few writers it would only add latency.
func (s *Store) syncInterval() time.Duration {
	if s.unsynced.Load() < 8 {
		return 0
	}
	return 2 * time.Millisecond
}

func (s *Store) options() *pebble.Options {
	// Left to itself Pebble would retry a flush for ever, while commits hang.
	diskFull := func() {
		s.log.Fatal("the disk of the data folder is full; free some space and start again: nothing acknowledged is lost")
	}
	o := &pebble.Options{
		FS:                 vfs.OnDiskFull(s.folder.files, diskFull),
		ReadOnly:           s.readOnly,
		WALMinSyncInterval: s.syncInterval,
		Logger:             logger{s.log.Sugar()},
		// The format is pinned, so that upgrading Pebble does not change the files.
		FormatMajorVersion: pebble.FormatTableFormatV6,
		// The memtables are counted in the cache, so this bounds both. A small
		// memtable is quick to search, and to replay after a crash.
		CacheSize:                   48 << 20,
		MemTableSize:                8 << 20,
		MemTableStopWritesThreshold: 3,
		// These are twice the defaults, for fewer compactions. Bloom filters keep reads cheap.
		L0CompactionThreshold: 8,
		L0StopWritesThreshold: 24,
		EventListener: &pebble.EventListener{
			BackgroundError: func(err error) {
				if errors.Is(err, syscall.EDQUOT) { // which OnDiskFull does not count
					diskFull()
				}
				if pebble.ExtractDataCorruptionInfo(err) == nil { // noteDamage has logged corruption already
					s.log.Error("the store's upkeep failed", zap.String("error", err.Error()))
				}
			},
			DataCorruption: s.noteDamage,
			WriteStallBegin: func(pebble.WriteStallBeginInfo) {
				s.stalls.Add(1)
				s.stopIfStuck()
			},
			WriteStallEnd: func() { s.stalls.Add(-1) },
		},
	}
	// Most searches for a request key find nothing. Lower levels inherit this.
	o.Levels[0].FilterPolicy = bloom.FilterPolicy(10)
	// No sstable spans two kinds of key. One that did would overlap all the old session logs
	// between its ends, and compacting it would rewrite them.
	o.Experimental.SpanPolicyFunc = func(first []byte) (pebble.SpanPolicy, []byte, error) {
		return pebble.SpanPolicy{}, []byte{first[0] + 1}, nil
	}
	return o
}

// privateFS creates folders that only their owner can enter. It also distinguishes a lock
// that another process holds from a lock file that cannot be created.
type privateFS struct{ vfs.FS }

func (p privateFS) MkdirAll(dir string, _ os.FileMode) error {
	return p.FS.MkdirAll(dir, 0o700)
}

func (p privateFS) Lock(name string) (io.Closer, error) {
	lock, err := p.FS.Lock(name)
	if _, cannotCreate := errors.AsType[*fs.PathError](err); err != nil && !cannotCreate {
		return nil, fmt.Errorf("%w: %w", errLocked, err)
	}
	return lock, err
}

// logger demotes Pebble's routine messages to the debug level.
type logger struct{ *zap.SugaredLogger }

func (l logger) Infof(format string, args ...any) { l.Debugf(format, args...) }
