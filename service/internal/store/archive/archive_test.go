package archive

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"go.uber.org/zap"
	"golang.org/x/sync/errgroup"

	"github.com/parlor-games/parlor/service/internal/store"
	"github.com/parlor-games/parlor/service/internal/store/pebble"
	"github.com/parlor-games/parlor/service/internal/store/postgres"
	"github.com/parlor-games/parlor/service/internal/store/storetest"
	"github.com/parlor-games/parlor/tests/kit/pgtest"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func sample(id string, version int) *session {
	return &session{storetest.Record(id, version), storetest.Steps(0, version)}
}

// samples returns varied sessions in the order of an archive.
func samples(n int) []*session {
	var all []*session
	for i := range n {
		s := sample(fmt.Sprint("s", i), 1+i%4)
		s.record.CreateTime = storetest.Epoch().Add(-time.Duration(i) * time.Second)
		s.record.Status, s.record.Listed = 1+i%3, i%2 == 0
		if i%3 == 1 {
			s.record.WakeTime, s.steps[0].RequestKey = storetest.Epoch().Add(time.Hour), nil
		}
		s.record.Tags = [][]string{nil, {"b", "a"}, {"é"}}[i%3]
		all = append(all, s)
	}
	return all
}

func newStore(t testing.TB, sessions ...*session) store.Store {
	db, err := pebble.Open(t.TempDir(), zap.NewNop())
	must(t, err)
	t.Cleanup(func() { must(t, db.Close()) })
	for _, s := range sessions {
		must(t, db.Commit(s.record, s.steps...))
	}
	return db
}

func fileOf(t testing.TB, sessions ...*session) []byte {
	var file bytes.Buffer
	w := newWriter(&file, secrets{})
	for _, s := range sessions {
		must(t, w.write(s))
	}
	must(t, w.end())
	return file.Bytes()
}

func expectStored(t *testing.T, db store.Store, want ...*session) {
	t.Helper()
	records, err := db.List(t.Context(), store.Query{Unlisted: true, Limit: 1000})
	must(t, err)
	var got []*session
	for _, record := range records {
		steps, err := db.Steps(t.Context(), record.ID, store.Span{Through: math.MaxInt})
		must(t, err)
		got = append(got, &session{record, steps})
	}
	if diff := cmp.Diff(want, got, cmp.AllowUnexported(session{}), cmpopts.EquateEmpty()); diff != "" {
		t.Fatalf("-want +got:\n%s", diff)
	}
}

func expectImport(t *testing.T, db store.Store, file []byte, want Summary) {
	t.Helper()
	if got, err := Import(t.Context(), db, bytes.NewReader(file)); got != want || err != nil {
		t.Fatalf("got %+v, %v; want %+v", got, err, want)
	}
}

func export(t *testing.T, db store.Store, want int) []byte {
	t.Helper()
	var file bytes.Buffer
	if got, err := Export(t.Context(), db, &file); got != want || err != nil {
		t.Fatalf("exported %d sessions, %v; want %d", got, err, want)
	}
	return file.Bytes()
}

func TestSessionsSurviveExportAndImport(t *testing.T) {
	for _, n := range []int{0, 1, exportPage, 2*importWriters + 1} {
		all, into := samples(n), newStore(t)
		file := export(t, newStore(t, all...), n)
		must(t, Check(bytes.NewReader(file)))
		expectImport(t, into, file, Summary{Added: n})
		expectImport(t, into, file, Summary{Unchanged: n})
		expectStored(t, into, all...)
	}
}

func TestSessionsMoveFromPebbleToPostgreSQLAndBack(t *testing.T) {
	db, err := postgres.Open(t.Context(), pgtest.Start(t).URL, zap.NewNop())
	must(t, err)
	defer db.Close()

	all := append([]*session{sample("zLongest", 30_000)}, samples(150)...)
	file := export(t, newStore(t, all...), len(all))
	expectImport(t, db, file, Summary{Added: len(all)})
	expectImport(t, db, file, Summary{Unchanged: len(all)})
	if !bytes.Equal(export(t, db, len(all)), file) {
		t.Error("PostgreSQL exports another file than it imported")
	}
}

func TestImportOnlyEverAddsSteps(t *testing.T) {
	forked := sample("forked", 2)
	forked.steps[1].Data = []byte("another move")
	db := newStore(t, sample("same", 3), forked, sample("behind", 1), sample("ahead", 5))
	file := fileOf(t, sample("same", 3), sample("new", 3), sample("forked", 3), sample("behind", 3), sample("ahead", 3))
	expectImport(t, db, file, Summary{Added: 1, Advanced: 1, Unchanged: 2, Diverged: 1})
	expectStored(t, db, sample("same", 3), sample("new", 3), forked, sample("behind", 3), sample("ahead", 5))
}

func TestImportKeepsEverySecretOnceAndNeverReplacesTheStoresOwn(t *testing.T) {
	// Each letter is a secret. The first is the store's own, and "-" stands for none.
	parse := func(letters string) secrets {
		return secrets{bytes.Trim([]byte(letters[:1]), "-"), bytes.Split([]byte(letters[1:]), nil)}
	}
	archiveOf := func(letters string) []byte {
		var file bytes.Buffer
		must(t, newWriter(&file, parse(letters)).end())
		return file.Bytes()
	}
	for _, test := range []struct {
		archived, stored, want string
		differs                bool
	}{
		{"a", "-", "a", false}, {"a", "a", "a", false}, {"-", "b", "b", false}, {"-", "-", "-", false},
		{"a", "b", "ba", true}, {"ab", "-", "ab", true}, {"ab", "ba", "ba", false}, {"abcd", "ce", "ceabd", true},
	} {
		into := newStore(t)
		_, err := Import(t.Context(), into, bytes.NewReader(archiveOf(test.stored)))
		must(t, err)
		expectImport(t, into, archiveOf(test.archived), Summary{PlayerSecretDiffers: test.differs})
		expectImport(t, into, archiveOf(test.archived), Summary{})
		if got := export(t, into, 0); !bytes.Equal(got, archiveOf(test.want)) {
			t.Errorf("%+v: the store exports %q", test, got)
		}
	}
}

func TestImportsAtOnceLoseNoSecret(t *testing.T) {
	db := newStore(t)
	var imports errgroup.Group
	for i := range byte(8) {
		imports.Go(func() error {
			_, err := secrets{own: []byte{i}}.addTo(t.Context(), db)
			return err
		})
	}
	must(t, imports.Wait())
	if got, err := ImportedSecrets(t.Context(), db); len(got) != 7 || err != nil {
		t.Errorf("beside its own, the store has %v, %v", got, err)
	}
}

// meddled is a store that others change just after its first page is listed.
type meddled struct {
	store.Store
	meddle func()
}

func (m meddled) List(ctx context.Context, query store.Query) ([]store.Record, error) {
	if query.After.ID == "" {
		defer m.meddle()
	}
	return m.Store.List(ctx, query)
}

func TestExportBesideWritersKeepsEachSessionConsistent(t *testing.T) {
	db := newStore(t, sample("played", 2), sample("deleted", 2), sample("replaced", 2))
	file := export(t, meddled{db, func() {
		must(t, db.Commit(storetest.Record("played", 3), storetest.Steps(2, 3)...))
		must(t, db.Delete(t.Context(), "deleted", 0))
		must(t, db.Delete(t.Context(), "replaced", 0))
		successor := storetest.Record("replaced", 2)
		successor.CreateTime = successor.CreateTime.Add(time.Second)
		must(t, db.Commit(successor, storetest.Steps(7, 9)...))
	}}, 1)
	if !bytes.Equal(file, fileOf(t, sample("played", 2))) {
		t.Errorf("the archive is not that of the one session as it was listed: %q", file)
	}
}

type unavailable struct{ store.Store }

func (unavailable) Commit(store.Record, ...store.Step) error { return store.ErrUnavailable }

func (unavailable) Steps(context.Context, string, store.Span) ([]store.Step, error) {
	return nil, store.ErrUnavailable
}

func TestFailuresAreReported(t *testing.T) {
	db := newStore(t, samples(2)...)
	file := fileOf(t, samples(3*importWriters)...)
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	_, closed := io.Pipe()
	must(t, closed.Close())

	expect := func(err, want error) {
		t.Helper()
		if !errors.Is(err, want) {
			t.Errorf("got %v, want %v", err, want)
		}
	}
	var partial bytes.Buffer
	_, err := Export(t.Context(), unavailable{db}, &partial)
	expect(err, store.ErrUnavailable)
	expect(Check(&partial), errCutOff)
	_, err = Export(t.Context(), db, closed)
	expect(err, io.ErrClosedPipe)
	_, err = Export(cancelled, db, io.Discard)
	expect(err, context.Canceled)
	_, err = Import(t.Context(), unavailable{db}, bytes.NewReader(file))
	expect(err, store.ErrUnavailable)
	_, err = Import(cancelled, db, bytes.NewReader(file))
	expect(err, context.Canceled)
	expectStored(t, db, samples(2)...)
}
