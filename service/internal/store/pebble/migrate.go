package pebble

import (
	"bytes"
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/cockroachdb/pebble/v2"
	"go.uber.org/zap"

	"github.com/parlor-games/parlor/service/internal/store"
)

const (
	// A migration commits a batch after this many records or bytes.
	migrationRecords = 1000
	migrationBytes   = 1 << 20
	progressInterval = 2 * time.Second
)

// migrations maps each format to the function that upgrades a record from the previous
// format. The changes go into a batch with those of other records. A format that is not
// here leaves the records as they are.
var migrations = map[int]func(s *Store, w *write, old storedRecord){
	2: func(s *Store, w *write, old storedRecord) {
		if record := old; record.InFeed() {
			record.change = s.history.last.Add(1)
			w.replaceRecord(&old, &record)
			w.endEpoch(s.history.epoch, record.change)
		}
	},
}

// readFormat returns 0 for a new database, and refuses a format that is too new.
func readFormat(db *pebble.DB) (int, error) {
	value, err := get(db, []byte{formatSpace})
	if value == nil {
		return 0, err
	}
	format, err := strconv.Atoi(string(value))
	if err != nil || format < 1 || format > store.Format {
		return 0, fmt.Errorf("it has format %.20s, and this Parlor reads format %d; run a newer Parlor", value, store.Format)
	}
	return format, nil
}

// migrate brings the database from a format to this build's.
//
// A migration first stores its format, which keeps an older Parlor out, with a key
// that says where it has got to. Each batch moves that key on, and the last removes
// it. So a start after a crash carries on, and migrates no record twice.
func (s *Store) migrate(format int) error {
	if format == 0 {
		return s.db.Set([]byte{formatSpace}, []byte(strconv.Itoa(store.Format)), pebble.Sync)
	}
	next, err := get(s.db, []byte{migrationSpace})
	if err != nil {
		return err
	}
	// A migration that is under way made its checkpoint when it began.
	if next == nil && format < store.Format {
		if err := s.checkpoint(format); err != nil {
			return fmt.Errorf("cannot keep a checkpoint before migrating: %w", err)
		}
	}
	for {
		if next != nil {
			err = s.migrateRecords(format, next)
		}
		if err != nil || format == store.Format {
			return err
		}
		format, next = format+1, nil
		batch := s.db.NewBatch()
		_ = batch.Set([]byte{formatSpace}, []byte(strconv.Itoa(format)), nil)
		if migrations[format] != nil {
			next = []byte{recordSpace}
			_ = batch.Set([]byte{migrationSpace}, next, nil)
		}
		s.commitOrDie(batch, pebble.Sync)
	}
}

// migrateRecords migrates the records from the key next on.
func (s *Store) migrateRecords(format int, next []byte) error {
	log := s.log.With(zap.Int("format", format))
	log.Info("migrating the data folder; if this is interrupted, the next start carries on")
	total, size, logged := 0, s.sizeFrom(next), time.Now()
	for next != nil {
		batch := s.db.NewBatch()
		count, rest, err := s.migrateBatch(format, next, batch)
		if err != nil {
			return errors.Join(err, batch.Close())
		}
		if total, next = total+count, rest; next != nil {
			_ = batch.Set([]byte{migrationSpace}, next, nil)
		} else {
			_ = batch.Delete([]byte{migrationSpace}, nil)
		}
		s.commitOrDie(batch, pebble.Sync)
		if next != nil && time.Since(logged) >= progressInterval {
			done := size - min(size, s.sizeFrom(next))
			log.Info("migrating the data folder", zap.Int("sessions", total), zap.Uint64("percent", 100*done/(size+1)))
			logged = time.Now()
		}
	}
	log.Info("migrated the data folder", zap.Int("sessions", total))
	return nil
}

// migrateBatch fills a batch, and returns the key of the next record, if there is one.
func (s *Store) migrateBatch(format int, from []byte, batch *pebble.Batch) (count int, next []byte, err error) {
	iter, err := s.db.NewIter(&pebble.IterOptions{LowerBound: from, UpperBound: []byte{recordSpace + 1}})
	if err != nil {
		return 0, nil, err
	}
	for ok := iter.First(); ok; ok = iter.Next() {
		if count == migrationRecords || batch.Len() >= migrationBytes {
			next = bytes.Clone(iter.Key())
			break
		}
		old, err := readRecord(string(iter.Key()[1:]), iter.Value())
		if err != nil {
			return 0, nil, errors.Join(err, iter.Close())
		}
		migrations[format](s, &write{lock: &lock{id: old.ID}, batch: batch}, old)
		count++
	}
	return count, next, iter.Close()
}

// sizeFrom estimates the disk space of the records from a key on, or returns 0.
func (s *Store) sizeFrom(key []byte) uint64 {
	size, _ := s.db.EstimateDiskUsage(key, []byte{recordSpace, 0xff})
	return size
}
