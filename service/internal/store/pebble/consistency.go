package pebble

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"

	"github.com/cockroachdb/pebble/v2"
	"github.com/cockroachdb/pebble/v2/batchrepr"
	"github.com/cockroachdb/pebble/v2/record"
	"github.com/cockroachdb/pebble/v2/wal"
	"go.uber.org/zap"
)

// checkConsistency checks a folder that has no inventory, and refuses damage that a crash
// cannot explain. Pebble itself then refuses an sstable that is missing or truncated.
func (f folder) checkConsistency(names []string, log *zap.Logger) error {
	options := highest(names, optionsPrefix)
	if options == 0 && !slices.ContainsFunc(names, holdsSessions) {
		return nil // it is new
	}
	found, err := pebble.Peek(f.path, f.files)
	switch {
	case err != nil:
		return err
	case !found.Exists:
		return f.problem(manifestMarker+"*", "is missing")
	case found.FormatMajorVersion == pebble.FormatDefault && options > 0:
		return f.problem(formatMarker+"*", "is missing")
	}
	manifest := f.files.PathBase(found.ManifestFilename)
	firstLog, manifestWhole, err := f.readManifest(manifest)
	if err != nil {
		return err
	}

	// Files are numbered in the order they are created. On startup Pebble flushes the old
	// logs, which creates a new manifest, then creates a log, and last an options file. A
	// crash can come between any of these.
	if number := highest([]string{manifest}, manifestPrefix); options == 0 || number > max(options, firstLog) {
		return nil
	}
	// The first log needed is the one that the manifest names, or else the one created at startup.
	logs, err := wal.Scan(wal.Dir{FS: f.files, Dirname: f.path})
	if err != nil {
		return err
	}
	logs = slices.DeleteFunc(logs, func(log wal.LogicalLog) bool { return uint64(log.Num) < firstLog })
	if len(logs) == 0 || uint64(logs[0].Num) > max(options, firstLog) {
		return f.problem("*.log", "lacks a file, or "+manifest+" is cut short")
	}
	newest, closed, err := f.checkLogs(logs)
	switch {
	case err != nil:
		return err
	case !closed:
		log.Warn("the server did not stop cleanly, which loses no acknowledged move; if it did, this file has been cut short and moves are lost",
			zap.String("file", f.join(newest)))
	case !manifestWhole:
		return unreadable(f.join(manifest))
	}
	return nil
}

// readManifest returns the number of the first log that is not yet flushed to sstables,
// and whether the manifest can be read to its end.
func (f folder) readManifest(name string) (firstLog uint64, whole bool, err error) {
	data, err := f.read(name)
	if errors.Is(err, fs.ErrNotExist) {
		return 0, false, f.problem(name, "is missing")
	}
	if err != nil {
		return 0, false, err
	}
	for records, count := record.NewReader(bytes.NewReader(data), 0), 0; ; count++ {
		var edit []byte
		next, err := records.Next()
		if err == nil {
			edit, err = io.ReadAll(next)
		}
		if err != nil && count == 0 {
			return 0, false, unreadable(f.join(name))
		}
		if err != nil {
			return firstLog, errors.Is(err, io.EOF), nil
		}
		firstLog = max(firstLog, editedLogNumber(edit))
	}
}

// editedLogNumber returns the log number that an edit of the manifest sets, or 0.
// Pebble exports no decoder, but only the comparer's name can precede that field.
func editedLogNumber(edit []byte) uint64 {
	const comparerTag, logNumberTag = "\x01", "\x02"
	if rest, ok := bytes.CutPrefix(edit, []byte(comparerTag)); ok {
		_, edit, _ = readShort(rest)
	}
	if rest, ok := bytes.CutPrefix(edit, []byte(logNumberTag)); ok {
		number, _ := binary.Uvarint(rest)
		return number
	}
	return 0
}

// checkLogs checks that no write is missing between logs. It returns the name of the
// newest, and whether that was closed properly.
func (f folder) checkLogs(logs wal.Logs) (newest string, closed bool, err error) {
	var next pebble.SeqNum
	for _, log := range logs {
		newest = logName(uint64(log.Num))
		span := readLog(log)
		if span.next != 0 {
			if next != 0 && span.first != next {
				return "", false, f.problem(newest, "follows a log that is missing or cut short")
			}
			next = span.next
		}
		size, err := log.PhysicalSize()
		if err != nil {
			return "", false, err
		}
		// Closing a log adds a trailer, which a reader takes for the end of the file.
		closed = errors.Is(span.end, io.EOF) && uint64(span.bytes) < size
	}
	return newest, closed, nil
}

// logSpan is the part of a write-ahead log that can be read.
type logSpan struct {
	first, next pebble.SeqNum // of its first write and after its last; 0 if it has none
	bytes       int64
	end         error // why it ends
}

func readLog(log wal.LogicalLog) (span logSpan) {
	reader := log.OpenForRead()
	defer reader.Close()
	var batch bytes.Buffer
	for {
		next, offset, err := reader.NextRecord()
		if err == nil {
			batch.Reset()
			_, err = batch.ReadFrom(next)
		}
		if span.bytes, span.end = offset.Physical, err; err != nil {
			return span
		}
		header, _ := batchrepr.ReadHeader(batch.Bytes()) // the reader has checked it
		if span.next == 0 {
			span.first = header.SeqNum
		}
		span.next = header.SeqNum + pebble.SeqNum(header.Count)
	}
}

func logName(number uint64) string { return fmt.Sprintf("%06d.log", number) }
