package service_test

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"go.uber.org/zap"

	"github.com/parlor-games/parlor/internal/testkit/pgtest"
	"github.com/parlor-games/parlor/service"
	"github.com/parlor-games/parlor/service/internal/session"
	"github.com/parlor-games/parlor/service/internal/store"
	"github.com/parlor-games/parlor/service/internal/store/pebble"
)

// filesOf returns a digest of each file in a folder, but for the empty one that is locked.
func filesOf(t *testing.T, folder string) map[string]string {
	files, digests := os.DirFS(folder), map[string]string{}
	err := fs.WalkDir(files, ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && entry.Name() != "LOCK" {
			digests[path] = fmt.Sprintf("%x", sha256.Sum256(must(fs.ReadFile(files, path))))
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return digests
}

// tablesOf returns a digest of each table in a database.
func tablesOf(t *testing.T, url string) map[string]string {
	conn := must(pgx.Connect(t.Context(), url))
	defer conn.Close(t.Context())
	digests := map[string]string{}
	var name, digest string
	must(pgx.ForEachRow(must(conn.Query(t.Context(), `
		SELECT tablename, md5(table_to_xml(tablename::regclass, true, false, '')::text) FROM pg_tables WHERE schemaname = 'public'`,
	)), []any{&name, &digest}, func() error { digests[name] = digest; return nil }))
	return digests
}

func exportOf(t *testing.T, store string) []byte {
	var archive bytes.Buffer
	must(service.Export(t.Context(), service.Config{Store: store}, &archive))
	return archive.Bytes()
}

func importInto(t *testing.T, store string, archive []byte) service.Imported {
	return must(service.Import(t.Context(), service.Config{Store: store}, bytes.NewReader(archive)))
}

func TestExportChangesNothingInAStoreOfAnyFormat(t *testing.T) {
	databases := pgtest.Start(t)
	for fixture, sessions := range map[string]int{format1: 10, format2: 5} {
		released := must(os.ReadFile(fixture + "sessions.archive"))
		for name, source := range map[string]struct {
			store    string
			contents func(*testing.T, string) map[string]string
		}{
			"Pebble":     {folderOf(t, fixture), filesOf},
			"PostgreSQL": {loadDump(t, databases.NewDatabase(t), fixture), tablesOf},
		} {
			t.Run(fixture+name, func(t *testing.T) {
				exportUnchanged := func() []byte {
					before := source.contents(t, source.store)
					archive := exportOf(t, source.store)
					wantEqual(t, "the store after an export", source.contents(t, source.store), before)
					return archive
				}
				old := exportUnchanged()
				copied := t.TempDir()
				wantEqual(t, "imported", importInto(t, copied, old), service.Imported{Added: sessions})
				wantEqual(t, "what the release exported", importInto(t, copied, released), service.Imported{Unchanged: sessions})

				importInto(t, source.store, released) // which migrates the store, and adds nothing
				wantEqual(t, "the archive of the migrated store", exportUnchanged(), old)
			})
		}
	}

	wrong := databases.NewDatabase(t)
	if _, err := service.Export(t.Context(), service.Config{Store: wrong}, io.Discard); err == nil || !strings.Contains(err.Error(), "no store in the database") {
		t.Errorf("exporting a database that is not Parlor's: %v", err)
	}
	wantEqual(t, "its tables", tablesOf(t, wrong), map[string]string{})
}

func TestImportGivesOlderSessionsTodaysTags(t *testing.T) {
	outdated := func(folder string) (count int) {
		db := must(pebble.OpenReadOnly(folder, zap.NewNop()))
		defer db.Close()
		for _, record := range must(db.List(t.Context(), store.Query{Unlisted: true, Limit: 10})) {
			if !slices.Equal(record.Tags, must(session.Retag(record)).Tags) {
				count++
			}
		}
		return count
	}
	source := folderOf(t, format2)
	if outdated(source) == 0 {
		t.Fatal("the fixture has today's tags already")
	}
	for _, archive := range [][]byte{must(os.ReadFile(format2 + "sessions.archive")), exportOf(t, source)} {
		into := t.TempDir()
		wantEqual(t, "imported", importInto(t, into, archive), service.Imported{Added: 5})
		wantEqual(t, "sessions with outdated tags", outdated(into), 0)
	}
}
