package pebble

import (
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/cockroachdb/pebble/v2"
	"github.com/cockroachdb/pebble/v2/vfs"
	"go.uber.org/zap"
)

// inventoryName is the file, written at a clean shutdown, that lists all the other files.
const inventoryName = "INVENTORY"

// The names of Pebble's files start with these.
const (
	manifestPrefix = "MANIFEST-"
	optionsPrefix  = "OPTIONS-" // each start writes one, with a higher number
	manifestMarker = "marker.manifest."
	formatMarker   = "marker.format-version."
)

// folder is the database's files.
type folder struct {
	files vfs.FS
	path  string
}

// inventory describes files by name.
type inventory map[string]fileSummary

type fileSummary struct {
	Size int64 `json:"size"`
	// CRC is left out for sstables, which are large and have checksums of their own.
	CRC uint32 `json:"crc,omitempty"`
}

// check refuses a folder that has lost data, and changes nothing in it. Pebble would
// mistake the loss for a crash: it would open what is left, and delete the sstables that
// it no longer knows.
func (f folder) check(log *zap.Logger) error {
	if _, err := f.files.Stat(f.path); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	lock, err := pebble.LockDirectory(f.path, f.files)
	if err != nil {
		return err
	}
	defer lock.Close()
	names, err := f.files.List(f.path)
	if err != nil {
		return err
	}

	var want inventory
	data, err := f.read(inventoryName)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	// An inventory is out of date if an older Parlor, which writes none, has opened the folder since.
	if json.Unmarshal(data, &want) != nil || startedSince(want, names) {
		return f.checkConsistency(names, log)
	}
	for _, name := range slices.Sorted(maps.Keys(want)) {
		switch got, err := f.summarize(name); {
		case errors.Is(err, fs.ErrNotExist) && want[name].Size == 0:
			return f.problem(name, "is missing (it was empty, so creating it again mends that)")
		case errors.Is(err, fs.ErrNotExist):
			return f.problem(name, "is missing")
		case err != nil:
			return err
		case got.Size != want[name].Size:
			return f.problem(name, fmt.Sprintf("has %d bytes, and had %d when the server stopped", got.Size, want[name].Size))
		case got != want[name]:
			return f.problem(name, "has changed since the server stopped")
		}
	}
	return nil
}

// startedSince reports whether a start, even one that was interrupted, has made files
// that are newer than an inventory.
func startedSince(old inventory, names []string) bool {
	oldNames := slices.Collect(maps.Keys(old))
	return highest(names, optionsPrefix) > highest(oldNames, optionsPrefix) || highest(names, manifestPrefix) > highest(oldNames, manifestPrefix)
}

// writeInventory runs after a clean shutdown. It needs no atomic rename, since a truncated
// inventory is invalid JSON and is ignored.
func (f folder) writeInventory() error {
	lock, err := pebble.LockDirectory(f.path, f.files)
	if err != nil {
		return err
	}
	defer lock.Close()
	names, err := f.files.List(f.path)
	if err != nil {
		return err
	}
	all := inventory{}
	for _, name := range names {
		if holdsSessions(name) || strings.HasPrefix(name, manifestPrefix) || strings.HasPrefix(name, optionsPrefix) ||
			strings.HasPrefix(name, manifestMarker) || strings.HasPrefix(name, formatMarker) {
			if all[name], err = f.summarize(name); err != nil {
				return err
			}
		}
	}
	file, err := f.files.Create(f.join(inventoryName), vfs.WriteCategoryUnspecified)
	if err != nil {
		return err
	}
	return errors.Join(json.NewEncoder(file).Encode(all), file.Sync(), file.Close(), f.sync())
}

// removeInventory runs after startup. If a crash undoes the removal, check sees that the
// inventory is out of date.
func (f folder) removeInventory() error {
	if err := f.files.Remove(f.join(inventoryName)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

func (f folder) summarize(name string) (fileSummary, error) {
	if strings.HasSuffix(name, ".sst") {
		info, err := f.files.Stat(f.join(name))
		if err != nil {
			return fileSummary{}, err
		}
		return fileSummary{Size: info.Size()}, nil
	}
	file, err := f.files.Open(f.join(name))
	if err != nil {
		return fileSummary{}, err
	}
	defer file.Close()
	// A log has megabytes, which an idle server would hold on to if they were read whole.
	sum := crc32.NewIEEE()
	size, err := io.Copy(sum, file)
	return fileSummary{Size: size, CRC: sum.Sum32()}, err
}

func (f folder) read(name string) ([]byte, error) {
	file, err := f.files.Open(f.join(name))
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(file)
}

func (f folder) sync() error {
	dir, err := f.files.OpenDir(f.path)
	if err != nil {
		return err
	}
	return errors.Join(dir.Sync(), dir.Close())
}

func (f folder) join(name string) string { return f.files.PathJoin(f.path, name) }

func (f folder) problem(name, problem string) error { return &fileError{f.join(name), problem} }

// holdsSessions reports whether a file is an sstable or a write-ahead log.
func holdsSessions(name string) bool {
	number, kind, _ := strings.Cut(name, ".")
	_, err := strconv.ParseUint(number, 10, 64)
	return err == nil && (kind == "sst" || kind == "log")
}

// highest returns the highest number that follows prefix in a name, or 0.
func highest(names []string, prefix string) (number uint64) {
	for _, name := range names {
		if rest, ok := strings.CutPrefix(name, prefix); ok {
			digits, _, _ := strings.Cut(rest, ".")
			n, _ := strconv.ParseUint(digits, 10, 64) // 0 for a file that is not Pebble's
			number = max(number, n)
		}
	}
	return number
}
