package pebble

import (
	"fmt"
	"strconv"

	"github.com/cockroachdb/pebble/v2"
	"go.uber.org/zap"
)

const (
	checkpointPrefix  = "checkpoint-"
	partialCheckpoint = "checkpoint.partial"
)

// checkpoint copies a database of an older format into a new data folder, inside this
// one, on which the older Parlor can run. The copy shares its sstables by hard links.
//
// It replaces no earlier checkpoint, since someone may have gone back and played on that.
func (s *Store) checkpoint(format int) error {
	// Pebble gives a checkpoint an empty manifest unless it has flushed since it opened. So
	// write the format again, unchanged, to have something to flush.
	if err := s.db.Set([]byte{formatSpace}, []byte(strconv.Itoa(format)), pebble.NoSync); err != nil {
		return err
	}
	if err := s.db.Flush(); err != nil {
		return err
	}

	files := s.folder.files
	dir := folder{files, files.PathDir(s.folder.path)}
	names, err := files.List(dir.path)
	if err != nil {
		return err
	}
	// The copy gets its name last, so that a crash leaves no checkpoint that is not whole.
	partial := dir.join(partialCheckpoint)
	if err := files.RemoveAll(partial); err != nil {
		return err
	}
	database := folder{files, files.PathJoin(partial, subfolder)}
	if err := s.db.Checkpoint(database.path); err != nil {
		return err
	}
	if err := database.writeInventory(); err != nil {
		return err
	}
	path := dir.join(fmt.Sprintf("%s%d.format-%d", checkpointPrefix, highest(names, checkpointPrefix)+1, format))
	if err := files.Rename(partial, path); err != nil {
		return err
	}
	if err := dir.sync(); err != nil {
		return err
	}
	s.log.Info("kept a checkpoint of the data folder; to undo the upgrade, run the older Parlor with it as --store, and otherwise delete it",
		zap.String("checkpoint", path))
	return nil
}
