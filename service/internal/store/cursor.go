package store

import (
	"encoding/binary"
	"hash/crc32"
)

// Cursor is a position in a store's history of changes. It is short, never expires and
// names no session.
//
// Every store's cursor is a list of numbers and their checksum, so that one which was
// cut or mistyped can be told from one that another store made.
type Cursor []byte

const maxCursorLength = 16 << 10

// NewCursor returns a cursor that holds numbers. The first says which kind of store made it.
func NewCursor(kind byte, numbers ...uint64) Cursor {
	c := Cursor{kind}
	for _, n := range numbers {
		c = binary.AppendUvarint(c, n)
	}
	return binary.BigEndian.AppendUint32(c, crc32.ChecksumIEEE(c))
}

// Numbers returns what [NewCursor] was given, or nil if the cursor is empty or of
// another kind. It fails with ErrBadCursor if NewCursor did not make it.
func (c Cursor) Numbers(kind byte) ([]uint64, error) {
	if len(c) == 0 {
		return nil, nil
	}
	end := len(c) - crc32.Size
	if end < 2 || len(c) > maxCursorLength || crc32.ChecksumIEEE(c[:end]) != binary.BigEndian.Uint32(c[end:]) {
		return nil, ErrBadCursor
	}
	if c[0] != kind {
		return nil, nil
	}
	var numbers []uint64
	for rest := c[1:end]; len(rest) > 0; {
		n, size := binary.Uvarint(rest)
		if size <= 0 {
			return nil, ErrBadCursor
		}
		numbers, rest = append(numbers, n), rest[size:]
	}
	return numbers, nil
}
