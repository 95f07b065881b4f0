package archive

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"iter"
	"strings"

	"github.com/parlor-games/parlor/service/internal/store"
)

// A file is the magic and then frames: the header, one for each session and each script's
// bundle, and an empty one. A frame is a length, a checksum, that many bytes and a checksum. The
// first checksum tells a damaged length from a file that is cut off. Each covers all
// lengths and contents before it, so that a frame cannot go missing or move either.
const (
	magic = "parlor archive\n"
	// version is that of the file's layout. What a session's bytes mean is
	// store.Format, which the file also names.
	version = 3

	maxFrame = 256 << 20
)

var (
	errForeign = errors.New("this is not a Parlor archive; name a file that parlord export wrote, uncompressed")
	errNewer   = errors.New("the archive is from a newer Parlor")
	errCutOff  = errors.New("the archive is cut off")
	errCorrupt = errors.New("the archive is corrupt")
)

// Is reports whether a file starts as an archive of any version does. It may be damaged.
func Is(r io.Reader) bool {
	start := make([]byte, len(magic))
	_, err := io.ReadFull(r, start)
	return err == nil && string(start) == magic
}

// checksum is a running CRC-32. It skips the checksums in the file, since a CRC that
// takes in its own value forgets all that came before.
type checksum uint32

func (c *checksum) add(b []byte) uint32 {
	*c = checksum(crc32.Update(uint32(*c), crc32.IEEETable, b))
	return uint32(*c)
}

type writer struct {
	out     *bufio.Writer // remembers its first error
	sum     checksum
	scratch []byte
	// bundles has the names of those that are written.
	bundles map[string]bool
}

func newWriter(w io.Writer, keys secrets) *writer {
	file := &writer{out: bufio.NewWriterSize(w, 64<<10), bundles: make(map[string]bool)}
	_, _ = file.out.WriteString(magic)
	_ = file.frame(appendList(appendBytes([]byte{version, store.Format}, keys.own), keys.imported))
	return file
}

func (w *writer) write(s *session) error {
	if w.scratch = s.appendTo(w.scratch[:0]); len(w.scratch) > maxFrame || len(s.steps) > maxSteps {
		return fmt.Errorf("session %s is too large for an archive, which allows %d steps and %d bytes", s.record.ID, maxSteps, maxFrame)
	}
	return w.frame(w.scratch)
}

func (w *writer) end() error {
	_ = w.frame(nil)
	return writeFailed(w.out.Flush())
}

func (w *writer) frame(content []byte) (err error) {
	for _, part := range [][]byte{binary.BigEndian.AppendUint32(nil, uint32(len(content))), content} {
		_, _ = w.out.Write(part)
		_, err = w.out.Write(binary.BigEndian.AppendUint32(nil, w.sum.add(part)))
	}
	return writeFailed(err)
}

func writeFailed(err error) error {
	if err != nil {
		return fmt.Errorf("cannot write the archive: %w", err)
	}
	return nil
}

type reader struct {
	in  *bufio.Reader
	sum checksum

	version int
	secrets secrets
	// keepBundle, unless nil, is given each bundle that is passed on the way to a session.
	keepBundle func(code []byte) error
}

// newReader reads an archive's header.
func newReader(r io.Reader) (*reader, error) {
	file := &reader{in: bufio.NewReaderSize(r, 64<<10)}
	return file, file.header()
}

// sessions yields the archive's sessions, each checked, and stops after any error.
func (r *reader) sessions() iter.Seq2[*session, error] {
	return func(yield func(*session, error) bool) {
		for count := 0; ; count++ {
			s, err := r.next()
			if err != nil {
				yield(nil, fmt.Errorf("%w (whole sessions before that: %d)", err, count))
				return
			}
			if s == nil || !yield(s, nil) {
				return
			}
		}
	}
}

func (r *reader) header() error {
	start := make([]byte, len(magic))
	n, err := io.ReadFull(r.in, start)
	switch {
	case errors.Is(err, io.EOF):
		return fmt.Errorf("%w: it is empty", errCutOff)
	case !strings.HasPrefix(magic, string(start[:n])):
		return errForeign
	case err != nil:
		return readFailed(err)
	}
	content, err := r.frame()
	if err != nil {
		return err
	}
	d := decoder{rest: content}
	layout, format := d.number(1<<31-1), d.number(1<<31-1)
	if r.version = layout; layout >= 2 {
		r.secrets.own = d.bytes()
	}
	if layout >= 3 {
		r.secrets.imported = d.list()
	}
	switch {
	case layout > version:
		return fmt.Errorf("%w: it has version %d, and this one reads version %d", errNewer, layout, version)
	case format > store.Format:
		return fmt.Errorf("%w: its sessions have format %d, and this one reads format %d", errNewer, format, store.Format)
	case layout == 0 || format == 0 || !d.done():
		return fmt.Errorf("%w: its header is malformed", errCorrupt)
	}
	return nil
}

// next returns nil at the proper end of the file.
func (r *reader) next() (*session, error) {
	content, err := r.frame()
	for code, ok := bundleIn(content); ok && r.version >= 3; code, ok = bundleIn(content) {
		if r.keepBundle != nil {
			if err := r.keepBundle(code); err != nil {
				return nil, err
			}
		}
		content, err = r.frame()
	}
	if err != nil {
		return nil, err
	}
	if len(content) > 0 {
		s, err := parseSession(content, r.version)
		if err != nil {
			return nil, fmt.Errorf("%w: %w", errCorrupt, err)
		}
		return s, nil
	}
	switch _, err := r.in.ReadByte(); {
	case err == nil:
		return nil, fmt.Errorf("%w: more follows its end", errCorrupt)
	case !errors.Is(err, io.EOF):
		return nil, readFailed(err)
	}
	return nil, nil
}

func (r *reader) frame() ([]byte, error) {
	head, err := r.checked(4)
	if err != nil {
		return nil, err
	}
	length := binary.BigEndian.Uint32(head)
	if length > maxFrame {
		return nil, fmt.Errorf("%w: a frame has %d bytes, over the limit of %d", errCorrupt, length, maxFrame)
	}
	return r.checked(int(length))
}

// checked reads n bytes and their checksum.
func (r *reader) checked(n int) ([]byte, error) {
	// Memory grows with the bytes that arrive, not with the length that was promised.
	var b []byte
	for total := n + crc32.Size; len(b) < total; {
		have := len(b)
		b = append(b, make([]byte, min(total-have, max(have, 64<<10)))...)
		if _, err := io.ReadFull(r.in, b[have:]); err != nil {
			return nil, readFailed(err)
		}
	}
	if r.sum.add(b[:n]) != binary.BigEndian.Uint32(b[n:]) {
		return nil, fmt.Errorf("%w: a checksum is wrong", errCorrupt)
	}
	return b[:n], nil
}

func readFailed(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return errCutOff
	}
	return fmt.Errorf("cannot read the archive: %w", err)
}
