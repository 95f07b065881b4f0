package archive

import (
	"encoding/binary"
	"errors"
	"time"

	"github.com/parlor-games/parlor/service/internal/store"
)

// maxSteps bounds the memory that a small frame of empty steps can claim.
const maxSteps = 1_000_000

// session is a record with all the steps that led to it.
type session struct {
	record store.Record
	steps  []store.Step
}

// size is roughly the memory that a session takes.
func (s *session) size() int {
	const stepOverhead = 48 // two slices
	size := len(s.record.Data)
	for _, tag := range s.record.Tags {
		size += len(tag)
	}
	for _, step := range s.steps {
		size += stepOverhead + len(step.Data) + len(step.RequestKey)
	}
	return size
}

func (s *session) appendTo(b []byte) []byte {
	r, listed := &s.record, uint64(0)
	if r.Listed {
		listed = 1
	}
	b = appendBytes(appendBytes(b, r.ID), r.Game)
	b = binary.AppendUvarint(binary.AppendUvarint(b, uint64(r.Status)), listed)
	b = binary.AppendVarint(binary.AppendVarint(b, r.CreateTime.UnixMicro()), r.WakeTime.UnixMicro())
	b = binary.AppendUvarint(appendBytes(b, r.Data), uint64(len(s.steps)))
	for _, step := range s.steps {
		b = appendBytes(appendBytes(b, step.RequestKey), step.Data)
	}
	b = binary.AppendUvarint(b, uint64(len(r.Tags)))
	for _, tag := range r.Tags {
		b = appendBytes(b, tag)
	}
	return b
}

func appendBytes[T string | []byte](b []byte, field T) []byte {
	return append(binary.AppendUvarint(b, uint64(len(field))), field...)
}

// parseSession returns a session that any store accepts. The result aliases content.
func parseSession(content []byte, version int) (*session, error) {
	d := decoder{rest: content}
	r := store.Record{
		ID:         string(d.bytes()),
		Game:       string(d.bytes()),
		Status:     d.number(255),
		Listed:     d.number(1) == 1,
		CreateTime: d.time(),
		WakeTime:   d.time(),
		Data:       d.bytes(),
	}
	r.Version = d.number(min(maxSteps, len(d.rest)/2))
	steps := make([]store.Step, r.Version)
	for i := range steps {
		steps[i] = store.Step{RequestKey: d.bytes(), Data: d.bytes()}
	}
	if version >= 2 {
		for range d.number(store.MaxTags) {
			r.Tags = append(r.Tags, string(d.bytes()))
		}
	}
	if !d.done() {
		return nil, errors.New("a session is malformed")
	}
	return &session{r, steps}, store.CheckCommit(r, steps)
}

// decoder reads fields in turn. After a malformed one, all the rest are zero.
type decoder struct {
	rest   []byte
	failed bool
}

// done reports whether the fields were well formed, and nothing is left.
func (d *decoder) done() bool { return !d.failed && len(d.rest) == 0 }

// skip passes over n bytes if they are there and ok is true, and else fails.
func (d *decoder) skip(n int, ok bool) bool {
	if d.failed = d.failed || !ok || n > len(d.rest); !d.failed {
		d.rest = d.rest[n:]
	}
	return !d.failed
}

func (d *decoder) number(limit int) int {
	value, n := binary.Uvarint(d.rest)
	if !d.skip(n, n > 0 && value <= uint64(limit)) {
		return 0
	}
	return int(value)
}

func (d *decoder) time() time.Time {
	micros, n := binary.Varint(d.rest)
	if !d.skip(n, n > 0) {
		return time.Time{}
	}
	return time.UnixMicro(micros).UTC()
}

func (d *decoder) bytes() []byte {
	n := d.number(len(d.rest))
	field := d.rest
	if !d.skip(n, true) {
		return nil
	}
	return field[:n:n]
}
