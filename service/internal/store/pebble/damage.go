package pebble

import (
	"errors"
	"fmt"

	"github.com/cockroachdb/pebble/v2"
	"go.uber.org/zap"

	"github.com/parlor-games/parlor/service/internal/store"
)

const remedy = "restore the whole folder from a copy, or save what can be read with `parlord export --salvage` and import that into a new folder"

// fileError says what is wrong with a file of the database.
type fileError struct{ name, problem string }

func (e *fileError) Error() string { return e.name + " " + e.problem }

func isDamage(err error) bool {
	_, isFileError := errors.AsType[*fileError](err)
	return isFileError || errors.Is(err, errMalformed) || pebble.IsCorruptionError(err) || pebble.ExtractDataCorruptionInfo(err) != nil
}

// damaged says what is damaged and what to do. It keeps only the text of the cause,
// since a logger would print the stack trace in one of Pebble's errors.
func damaged(cause error) error {
	if info := pebble.ExtractDataCorruptionInfo(cause); info != nil {
		cause = unreadable(info.Path)
	}
	return fmt.Errorf("%w: %s; %s", store.ErrDamaged, cause.Error(), remedy)
}

func unreadable(path string) error { return &fileError{path, "cannot be read in full"} }

// noteDamage logs each damaged sstable once. The read that met it fails, and the server
// goes on serving the sessions that are intact.
func (s *Store) noteDamage(info pebble.DataCorruptionInfo) {
	if _, known := s.damaged.LoadOrStore(info.Path, true); !known && !s.readOnly {
		s.log.Error("the data folder is damaged; stop the server, then "+remedy, zap.String("file", info.Path))
	}
	s.stopIfStuck()
}

// stopIfStuck ends the process when writes wait for compactions while an sstable is
// damaged. No compaction gets past that sstable, so the writes could hang for ever.
func (s *Store) stopIfStuck() {
	if s.stalls.Load() == 0 {
		return
	}
	for path := range s.damaged.Range {
		s.log.Fatal("the data folder is damaged and can take no more writes; "+remedy, zap.Any("file", path))
	}
}
