package archive

import (
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"reflect"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/parlor-games/parlor/service/internal/store"
)

// framed builds a file with right checksums around any contents, without the writer.
func framed(contents ...[]byte) []byte {
	file, covered := []byte("parlor archive\n"), []byte(nil)
	for _, content := range contents {
		for _, part := range [][]byte{binary.BigEndian.AppendUint32(nil, uint32(len(content))), content} {
			covered = append(covered, part...)
			file = binary.BigEndian.AppendUint32(append(file, part...), crc32.ChecksumIEEE(covered))
		}
	}
	return file
}

func TestEveryVersionIsAsDocumented(t *testing.T) {
	const untagged = "\x02id\x06memory\x02\x01\x06\x08\x05state\x02\x01k\x03one\x00\x03two"
	s := sample("id", 2)
	s.record.Status, s.record.Data = 2, []byte("state")
	s.record.CreateTime, s.record.WakeTime = time.UnixMicro(3), time.UnixMicro(4)
	s.steps = []store.Step{{RequestKey: []byte("k"), Data: []byte("one")}, {Data: []byte("two")}}
	db := newStore(t)
	expectImport(t, db, framed([]byte{1, 1}, []byte(untagged), nil), Summary{Added: 1})
	expectStored(t, db, s)

	s.record.Tags, db = []string{"b", "aa"}, newStore(t)
	tagged := []byte(untagged + "\x02\x01b\x02aa")
	expectImport(t, db, framed([]byte("\x02\x02\x06secret"), tagged, nil), Summary{Added: 1})
	expectStored(t, db, s)

	want, db := framed([]byte("\x03\x03\x06secret\x03one\x03two"), tagged, nil), newStore(t)
	expectImport(t, db, want, Summary{Added: 1, PlayerSecretDiffers: true})
	expectStored(t, db, s)
	if got := export(t, db, 1); !bytes.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

func TestEveryCutAndEveryFlippedBitIsRefusedByName(t *testing.T) {
	file := fileOf(t, samples(3)...)
	for i := range file {
		if err := Check(bytes.NewReader(file[:i])); !errors.Is(err, errCutOff) {
			t.Errorf("cut at %d: got %v", i, err)
		}
		want := errCorrupt
		if i < len(magic) {
			want = errForeign
		}
		for bit := range 8 {
			damaged := bytes.Clone(file)
			damaged[i] ^= 1 << bit
			if err := Check(bytes.NewReader(damaged)); !errors.Is(err, want) {
				t.Errorf("bit %d of byte %d: got %v, want %v", bit, i, err, want)
			}
		}
	}
}

func TestBadFilesAreRefusedByName(t *testing.T) {
	const endSize = 12
	all, header := samples(2), []byte{version, store.Format, 0}
	repeated := sample("a", 2)
	repeated.steps[1] = repeated.steps[0]
	for name, test := range map[string]struct {
		file []byte
		want error
	}{
		"text":             {[]byte("{}"), errForeign},
		"newer layout":     {framed([]byte{version + 1, 0xff, 0xff}), errNewer},
		"newer sessions":   {framed([]byte{version, store.Format + 1}, nil), errNewer},
		"no versions":      {framed(nil, nil), errCorrupt},
		"two files in one": {bytes.Repeat(fileOf(t, all...), 2), errCorrupt},
		"a frame left out": {slices.Delete(fileOf(t, all...), len(fileOf(t))-endSize, len(fileOf(t, all[0]))-endSize), errCorrupt},
		"no session":       {framed(header, []byte("\xffnonsense"), nil), errCorrupt},
		"no steps":         {fileOf(t, sample("a", 0)), errCorrupt},
		"an odd id":        {fileOf(t, sample("../a", 1)), errCorrupt},
		"a repeated key":   {fileOf(t, repeated), errCorrupt},
	} {
		if err := Check(bytes.NewReader(test.file)); !errors.Is(err, test.want) {
			t.Errorf("%s: got %v, want %v", name, err, test.want)
		}
	}
}

func TestImportStoresOnlyTheWholeSessionsBeforeDamage(t *testing.T) {
	all, db := samples(3), newStore(t)
	file := fileOf(t, all...)
	file[bytes.LastIndex(file, []byte("step"))]++
	summary, err := Import(t.Context(), db, bytes.NewReader(file))
	if !errors.Is(err, errCorrupt) || summary != (Summary{Added: 2}) {
		t.Errorf("got %+v, %v", summary, err)
	}
	expectStored(t, db, all[:2]...)
}

func TestPromisedLengthsClaimNoMemory(t *testing.T) {
	header := []byte{version, store.Format, 0}
	promise := func(length uint32) []byte {
		head := binary.BigEndian.AppendUint32(nil, length)
		sum := crc32.ChecksumIEEE(slices.Concat([]byte{0, 0, 0, 3}, header, head))
		return binary.BigEndian.AppendUint32(append(framed(header), head...), sum)
	}
	manySteps := binary.AppendUvarint([]byte("\x01a\x01g\x01\x00\x00\x00\x00"), maxSteps)
	for i, test := range []struct {
		file []byte
		want error
	}{{promise(maxFrame), errCutOff}, {promise(1<<32 - 1), errCorrupt}, {framed(header, manySteps), errCorrupt}} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		err := Check(bytes.NewReader(test.file))
		runtime.ReadMemStats(&after)
		if used := after.TotalAlloc - before.TotalAlloc; used > 4<<20 || !errors.Is(err, test.want) {
			t.Errorf("file %d: got %v after allocating %d bytes, want %v", i, err, used, test.want)
		}
	}
}

// FuzzRead takes its input as a file, and as a session behind right checksums, which
// a fuzzer would never find.
func FuzzRead(f *testing.F) {
	f.Add(fileOf(f, samples(2)...))
	for _, s := range samples(3) {
		f.Add(s.appendTo(nil))
	}
	f.Fuzz(func(t *testing.T, input []byte) {
		for _, file := range [][]byte{input, framed([]byte{1, 1}, input, nil), framed([]byte{version, store.Format, 0}, input, nil)} {
			err := Check(bytes.NewReader(file))
			if err != nil && !slices.ContainsFunc([]error{errForeign, errNewer, errCutOff, errCorrupt}, func(e error) bool { return errors.Is(err, e) }) {
				t.Fatalf("refused without a name: %v", err)
			}
		}
		if s, err := parseSession(input, version); err == nil {
			if again, err := parseSession(s.appendTo(nil), version); err != nil || !reflect.DeepEqual(s, again) {
				t.Fatalf("%+v was written and read back as %+v, %v", s, again, err)
			}
		}
	})
}
