// Package pebble is the embedded store: one folder, which one process uses at a
// time. docs/storage.md describes its layout.
package pebble

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"syscall"
	"time"

	"github.com/cockroachdb/pebble/v2"
	"github.com/cockroachdb/pebble/v2/bloom"
	"github.com/cockroachdb/pebble/v2/vfs"
	"go.uber.org/zap"

	"github.com/parlor-games/parlor/service/internal/store"
)

// subfolder holds the database, so that it is private and alone even when the data
// folder is a shared volume or holds other files.
const subfolder = "sessions"

var errLocked = errors.New("locked")

// Open opens the store in the folder dir, making both if need be. When a write to
// the disk fails, the store ends the process through log's Fatal, since it can no
// longer tell what is stored.
func Open(dir string, log *zap.Logger) (*Store, error) {
	s, err := open(vfs.Default, dir, log)
	if err != nil {
		return nil, err
	}
	// A copy of the folder may have lost its mode, and it holds tokens and seeds.
	if err := os.Chmod(filepath.Join(dir, subfolder), 0o700); err != nil {
		log.Warn("cannot make the data folder private", zap.Error(err))
	}
	return s, nil
}

// Exists reports whether the folder dir has a store, without making one.
func Exists(dir string) bool {
	found, err := pebble.Peek(filepath.Join(dir, subfolder), vfs.Default)
	return err == nil && found.Exists
}

func open(files vfs.FS, dir string, log *zap.Logger) (*Store, error) {
	if dir == "" {
		return nil, errors.New("the data folder has no name")
	}
	if info, err := files.Stat(dir); err == nil && !info.IsDir() {
		return nil, fmt.Errorf("the data folder %q is a file; name a folder", dir)
	}
	s := &Store{log: log, locks: newLocks()}
	o := options(files, log)
	o.WALMinSyncInterval = s.syncInterval
	db, err := pebble.Open(files.PathJoin(dir, subfolder), o)
	switch {
	case errors.Is(err, errLocked):
		return nil, fmt.Errorf("the data folder %q is in use by another server; stop that one, or name another folder", dir)
	case errors.Is(err, fs.ErrPermission), errors.Is(err, syscall.EROFS):
		return nil, fmt.Errorf("the data folder %q is not writable; give this user access, or name another folder: %w", dir, err)
	case err != nil:
		return nil, fmt.Errorf("cannot open the data folder %q: %w", dir, err)
	}
	if err := checkFormat(db); err != nil {
		return nil, errors.Join(fmt.Errorf("cannot use the data folder %q: %w", dir, err), db.Close())
	}
	s.db = db
	return s, nil
}

// syncInterval spaces syncs out while many are writing, so that each serves more of
// them. A few writers would only be kept waiting.
func (s *Store) syncInterval() time.Duration {
	if s.unsynced.Load() < 8 {
		return 0
	}
	return 2 * time.Millisecond
}

func options(files vfs.FS, log *zap.Logger) *pebble.Options {
	// Left to itself Pebble would retry a flush for ever, while commits hang.
	diskFull := func() {
		log.Fatal("the disk of the data folder is full; free some space and start again: nothing acknowledged is lost")
	}
	o := &pebble.Options{
		FS:     privateFS{vfs.OnDiskFull(files, diskFull)},
		Logger: logger{log.Sugar()},
		// Named, so that a newer Pebble does not change the files unasked.
		FormatMajorVersion: pebble.FormatTableFormatV6,
		// The memtables are counted in the cache, so this bounds both. A small
		// memtable is quick to search, and to replay after a crash.
		CacheSize:                   48 << 20,
		MemTableSize:                8 << 20,
		MemTableStopWritesThreshold: 3,
		// Twice the defaults: fewer compactions, for reads that filters keep cheap.
		L0CompactionThreshold: 8,
		L0StopWritesThreshold: 24,
		EventListener: &pebble.EventListener{BackgroundError: func(err error) {
			if errors.Is(err, syscall.EDQUOT) { // which OnDiskFull does not count
				diskFull()
			}
			log.Error("the store's upkeep failed", zap.Error(err))
		}},
	}
	// Most searches for a request key find nothing. Lower levels inherit this.
	o.Levels[0].FilterPolicy = bloom.FilterPolicy(10)
	// No file spans two kinds of key. One that did would overlap all the old logs
	// between its ends, and compacting it would rewrite them.
	o.Experimental.SpanPolicyFunc = func(first []byte) (pebble.SpanPolicy, []byte, error) {
		return pebble.SpanPolicy{}, []byte{first[0] + 1}, nil
	}
	return o
}

// checkFormat marks a new database with this build's format, and refuses another.
func checkFormat(db *pebble.DB) error {
	key, current := []byte{formatSpace}, strconv.Itoa(store.Format)
	value, closer, err := db.Get(key)
	if errors.Is(err, pebble.ErrNotFound) {
		return db.Set(key, []byte(current), pebble.Sync)
	}
	if err != nil {
		return err
	}
	defer closer.Close()
	if string(value) != current {
		return fmt.Errorf("it has format %.20s, and this Parlor reads format %s; run a newer Parlor", value, current)
	}
	return nil
}

// privateFS makes folders that only their owner can enter, and tells a lock that is
// held from one that cannot be made.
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

// logger keeps Pebble's routine messages out of an operator's way.
type logger struct{ *zap.SugaredLogger }

func (l logger) Infof(format string, args ...any) { l.Debugf(format, args...) }
