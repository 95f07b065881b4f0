package e2e

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/parlor-games/parlor/service"
	"github.com/parlor-games/parlor/tests/kit/pgtest"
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
	for fixture, imported := range importOf {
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
				wantEqual(t, "imported", importInto(t, copied, old), imported)
				wantEqual(t, "what the release exported", importInto(t, copied, released), service.Imported{Unchanged: imported.Added})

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
