package pebble

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/cockroachdb/pebble/v2"
	"github.com/cockroachdb/pebble/v2/record"
	"github.com/cockroachdb/pebble/v2/vfs"
	"github.com/cockroachdb/pebble/v2/wal"
	"go.uber.org/zap"
)

// Salvage is a store that may be damaged, opened only to be read.
type Salvage struct {
	*Store
	// Format is that of the folder, or 0 if the damage hides it.
	Format  int
	refusal error // why Open would refuse the folder, if it would
}

// OpenSalvage opens as much of the store in the folder dir as it can, and changes
// nothing there.
func OpenSalvage(dir string, log *zap.Logger) (*Salvage, error) {
	s := &Salvage{Store: newStore(vfs.Default, dir, log)}
	s.readOnly = true
	if s.refusal = s.folder.check(log); s.refusal != nil && !isDamage(s.refusal) {
		return nil, openFailed(dir, s.refusal)
	}
	files, err := s.newSalvageFS()
	if err != nil {
		return nil, openFailed(dir, err)
	}
	o := s.options()
	o.FS, o.DisableConsistencyCheck = files, true
	if s.db, err = pebble.Open(s.folder.path, o); err != nil {
		return nil, fmt.Errorf("nothing in the data folder %q can be read, so restore it from a copy: %s", dir, err.Error())
	}
	if s.Format, err = readFormat(s.db); err != nil && !isDamage(err) {
		return nil, errors.Join(openFailed(dir, err), s.Close())
	}
	return s, nil
}

// IDs returns, in order, the id of every session of which it finds a trace. A session has
// keys of three kinds, in different sstables, so damage seldom hides them all.
func (s *Salvage) IDs() ([]string, error) {
	ids := map[string]bool{}
	for space, idOf := range map[byte]func(key []byte) []byte{
		recordSpace: func(key []byte) []byte { return key },
		listSpace: func(key []byte) []byte {
			_, position, _ := readPartition(key)
			return position[min(timeSize, len(position)):]
		},
		logSpace: func(key []byte) []byte {
			id, _, _ := bytes.Cut(key[min(timeSize, len(key)):], []byte{0})
			return id
		},
	} {
		iter, err := s.db.NewIter(&pebble.IterOptions{LowerBound: []byte{space}, UpperBound: []byte{space + 1}})
		if err != nil {
			return nil, err
		}
		for ok := iter.First(); ok; ok = iter.Next() {
			ids[string(idOf(iter.Key()[1:]))] = true
		}
		if iter.Error() != nil { // approach the damage from the other end
			for ok := iter.Last(); ok; ok = iter.Prev() {
				ids[string(idOf(iter.Key()[1:]))] = true
			}
		}
		if err := iter.Close(); err != nil && !isDamage(err) {
			return nil, err
		}
	}
	return slices.Sorted(maps.Keys(ids)), nil
}

// Damage describes the damaged files that have been met so far.
func (s *Salvage) Damage() []string {
	var all []string
	if s.refusal != nil {
		all = append(all, s.refusal.Error())
	}
	for path := range s.damaged.Range {
		all = append(all, unreadable(fmt.Sprint(path)).Error())
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// salvageFS shows Pebble a folder that it will open: one that has both markers and
// no options file, and whose logs end before their damage.
type salvageFS struct {
	vfs.FS
	names    []string
	logSizes map[string]int64 // by path
}

func (s *Salvage) newSalvageFS() (vfs.FS, error) {
	f := s.folder
	names, err := f.files.List(f.path)
	if err != nil {
		return nil, err
	}
	names = slices.DeleteFunc(names, func(name string) bool { return strings.HasPrefix(name, optionsPrefix) })
	// A marker is an empty file, and says all in its name.
	if highest(names, manifestMarker) == 0 {
		names = append(names, fmt.Sprintf("%s000001.%s%06d", manifestMarker, manifestPrefix, highest(names, manifestPrefix)))
	}
	if highest(names, formatMarker) == 0 {
		names = append(names, fmt.Sprintf("%s000001.%s", formatMarker, s.options().FormatMajorVersion))
	}

	logs, err := wal.Scan(wal.Dir{FS: f.files, Dirname: f.path})
	sizes := map[string]int64{}
	for _, log := range logs {
		path, span := f.join(logName(uint64(log.Num))), readLog(log)
		sizes[path] = span.bytes
		if errors.Is(span.end, record.ErrInvalidChunk) || errors.Is(span.end, record.ErrZeroedChunk) {
			s.damaged.Store(path, true)
		}
	}
	return salvageFS{f.files, names, sizes}, err
}

func (s salvageFS) List(string) ([]string, error) { return slices.Clone(s.names), nil }

func (s salvageFS) Open(path string, options ...vfs.OpenOption) (vfs.File, error) {
	file, err := s.FS.Open(path, options...)
	if size, isLog := s.logSizes[path]; isLog && err == nil {
		return shortFile{file, io.LimitReader(file, size)}, nil
	}
	return file, err
}

type shortFile struct {
	vfs.File
	start io.Reader
}

func (f shortFile) Read(b []byte) (int, error) { return f.start.Read(b) }
