package pebble

import (
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"strings"
	"time"

	"github.com/parlor-games/parlor/service/internal/store"
)

// The first byte of a key says what it holds.
const (
	changeSpace    = 'c' // change → id, hashes of tags
	epochSpace     = 'e' // epoch → its last change
	formatSpace    = 'f' // → the format, in decimal
	listSpace      = 'l' // partition, position
	migrationSpace = 'm' // → the key of the next record to migrate
	recordSpace    = 'r' // id → record
	logSpace       = 's' // position, 0, then requestEntry or stepEntry
	tagSpace       = 't' // tag, 0, status, position
	valueSpace     = 'v' // name → value
	wakeSpace      = 'w' // wake time, id

	requestEntry = 'k' // request key → version
	stepEntry    = 'v' // version → step
)

const (
	timeSize    = 8
	versionSize = 8
	numberSize  = 8
)

var errMalformed = errors.New("a stored value is malformed")

// newKey returns an empty buffer that fits any key, unless it has a long tag.
func newKey() []byte { return make([]byte, 0, 144) }

// appendTime writes microseconds with the sign flipped, so that bytes sort as times do.
func appendTime(b []byte, t time.Time) []byte {
	return binary.BigEndian.AppendUint64(b, uint64(t.UnixMicro())^1<<63)
}

func readTime(b []byte) time.Time {
	return time.UnixMicro(int64(binary.BigEndian.Uint64(b) ^ 1<<63)).UTC()
}

func appendVersion(b []byte, version int) []byte {
	return binary.BigEndian.AppendUint64(b, uint64(version))
}

func readVersion(b []byte) int { return int(binary.BigEndian.Uint64(b)) }

func appendNumber(b []byte, n uint64) []byte { return binary.BigEndian.AppendUint64(b, n) }

func readNumber(b []byte) uint64 { return binary.BigEndian.Uint64(b) }

func appendFlag(b []byte, flag bool) []byte {
	if flag {
		return append(b, 1)
	}
	return append(b, 0)
}

func appendPosition(b []byte, t time.Time, id string) []byte {
	return append(appendTime(b, t), id...)
}

func appendRecordKey(b []byte, id string) []byte {
	return append(append(b, recordSpace), id...)
}

// appendLogPrefix writes the prefix of every key of a session's log. Ids are random, so
// logs are sorted by creation time: those that still grow then lie together, and
// compactions leave the old ones alone however many there are.
func appendLogPrefix(b []byte, r *store.Record) []byte {
	return append(appendPosition(append(b, logSpace), r.CreateTime, r.ID), 0)
}

func appendStepKey(b []byte, r *store.Record, version int) []byte {
	return appendVersion(append(appendLogPrefix(b, r), stepEntry), version)
}

func appendRequestKey(b []byte, r *store.Record, key []byte) []byte {
	return append(append(appendLogPrefix(b, r), requestEntry), key...)
}

func appendWakeKey(b []byte, t time.Time, id string) []byte {
	return appendPosition(append(b, wakeSpace), t, id)
}

// listPartition is one part of the list index: the sessions that agree on every field that
// List filters by.
type listPartition struct {
	game   string
	status int
	listed bool
}

func partitionOf(r *store.Record) listPartition { return listPartition{r.Game, r.Status, r.Listed} }

func appendPartition(b []byte, s listPartition) []byte {
	b = append(append(b, byte(len(s.game))), s.game...)
	return appendFlag(append(b, byte(s.status)), s.listed)
}

func readPartition(b []byte) (s listPartition, rest []byte, err error) {
	game, rest, err := readShort(b)
	if err != nil || len(rest) < 2 {
		return listPartition{}, nil, errMalformed
	}
	return listPartition{string(game), int(rest[0]), rest[1]&1 == 1}, rest[2:], nil
}

func appendListKey(b []byte, r *store.Record) []byte {
	return appendPosition(appendPartition(append(b, listSpace), partitionOf(r)), r.CreateTime, r.ID)
}

// appendTagPrefix starts every key of a tag.
func appendTagPrefix(b []byte, tag string) []byte {
	return append(append(append(b, tagSpace), tag...), 0)
}

func appendTagKey(b []byte, tag string, r *store.Record) []byte {
	return appendPosition(append(appendTagPrefix(b, tag), byte(r.Status)), r.CreateTime, r.ID)
}

func appendChangeKey(b []byte, number uint64) []byte {
	return appendNumber(append(b, changeSpace), number)
}

// appendChange writes an id and the hashes of its tags, so that a reader who filters by
// tag can skip other sessions without loading them.
func appendChange(b []byte, r *store.Record) []byte {
	b = append(append(b, byte(len(r.ID))), r.ID...)
	for _, tag := range r.Tags {
		b = appendTagHash(b, tag)
	}
	return b
}

func appendTagHash(b []byte, tag string) []byte {
	return binary.BigEndian.AppendUint32(b, crc32.ChecksumIEEE([]byte(tag)))
}

func valueKey(name string) []byte { return append([]byte{valueSpace}, name...) }

// storedRecord is a record with the number of its entry in the feed, or 0 if it has none.
type storedRecord struct {
	store.Record
	change uint64
}

// taggedFlag is set in the last byte of a record's partition if a change number and tags
// follow. Other records are the same as in format 1.
const taggedFlag = 2

// appendRecordHead writes what precedes a record's Data.
func appendRecordHead(b []byte, r *storedRecord) []byte {
	b = appendTime(appendTime(appendVersion(b, r.Version), r.WakeTime), r.CreateTime)
	b = appendPartition(b, partitionOf(&r.Record))
	if r.change == 0 && len(r.Tags) == 0 {
		return b
	}
	b[len(b)-1] |= taggedFlag
	b = appendNumber(b, r.change)
	for _, tag := range r.Tags {
		b = append(append(b, tag...), 0)
	}
	return append(b, 0)
}

// readRecord decodes a record. Its Data aliases b.
func readRecord(id string, b []byte) (storedRecord, error) {
	const fixedSize = versionSize + 2*timeSize
	if len(b) < fixedSize {
		return storedRecord{}, errMalformed
	}
	s, data, err := readPartition(b[fixedSize:])
	if err != nil {
		return storedRecord{}, err
	}
	r := storedRecord{Record: store.Record{
		ID:         id,
		Version:    readVersion(b),
		Data:       data,
		WakeTime:   readTime(b[versionSize:]),
		Game:       s.game,
		Status:     s.status,
		Listed:     s.listed,
		CreateTime: readTime(b[versionSize+timeSize:]),
	}}
	if flags := b[len(b)-len(data)-1]; flags&taggedFlag == 0 {
		return r, nil
	}
	if len(data) <= numberSize {
		return storedRecord{}, errMalformed
	}
	r.change, data = readNumber(data), data[numberSize:]
	if data[0] == 0 {
		r.Data = data[1:]
		return r, nil
	}
	tags, data, found := bytes.Cut(data, []byte{0, 0})
	if !found {
		return storedRecord{}, errMalformed
	}
	r.Tags, r.Data = strings.Split(string(tags), "\x00"), data
	return r, nil
}

// appendStepHead writes what precedes a step's Data.
func appendStepHead(b []byte, s store.Step) []byte {
	return append(append(b, byte(len(s.RequestKey))), s.RequestKey...)
}

// readStep decodes a step, which aliases b.
func readStep(b []byte) (store.Step, error) {
	key, data, err := readShort(b)
	if len(key) == 0 {
		key = nil
	}
	return store.Step{Data: data, RequestKey: key}, err
}

// readShort splits off a field that is prefixed by a one-byte length.
func readShort(b []byte) (field, rest []byte, err error) {
	if len(b) == 0 || len(b) <= int(b[0]) {
		return nil, nil, errMalformed
	}
	end := 1 + int(b[0])
	return b[1:end:end], b[end:], nil
}
