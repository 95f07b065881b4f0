package service_test

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/parlor-games/parlor/internal/pgtest"
	pb "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service"
)

const format1 = "testdata/format1/"

// storedSession is what seat 1 of a fixture's session was told when it was written.
type storedSession struct {
	Token     string
	Session   json.RawMessage
	Steps     json.RawMessage // a ListStepsResponse
	FirstMove json.RawMessage // an ActRequest, with its request id
}

func TestFormat1OpensAndPlaysOn(t *testing.T) {
	imported := func(t *testing.T, store string) string {
		archive := bytes.NewReader(must(os.ReadFile(format1 + "sessions.archive")))
		wantEqual(t, "imported", must(service.Import(t.Context(), service.Config{Store: store}, archive)), service.Imported{Added: 10})
		return store
	}
	for name, restore := range map[string]func(*testing.T) string{
		"PebbleFolder": func(t *testing.T) string {
			folder, files := t.TempDir(), must(zip.OpenReader(format1+"pebble.zip"))
			defer files.Close()
			if err := os.CopyFS(folder, files); err != nil {
				t.Fatal(err)
			}
			return folder
		},
		"PostgreSQLDump": func(t *testing.T) string {
			url := pgtest.Start(t).URL
			conn := must(pgx.Connect(t.Context(), url))
			defer conn.Close(t.Context())
			must(conn.Exec(t.Context(), string(must(os.ReadFile(format1+"postgres.sql")))))
			return url
		},
		"ArchiveIntoPebble":     func(t *testing.T) string { return imported(t, t.TempDir()) },
		"ArchiveIntoPostgreSQL": func(t *testing.T) string { return imported(t, pgtest.Start(t).URL) },
	} {
		t.Run(name, func(t *testing.T) {
			var sessions []storedSession
			if err := json.Unmarshal(must(os.ReadFile(format1+"sessions.json")), &sessions); err != nil || len(sessions) != 10 {
				t.Fatalf("%d sessions, %v", len(sessions), err)
			}
			s := start(t, withStore(restore(t)))
			for _, stored := range sessions {
				want := parse[pb.Session](string(stored.Session))
				g := &table{server: s, id: want.Id, tokens: map[int32]string{1: stored.Token}}
				wantEqual(t, "a repeat of the first move", must(s.Act(g.as(1), parse[pb.ActRequest](string(stored.FirstMove)))).Session, want)
				wantEqual(t, "the history", g.history(1), parse[pb.ListStepsResponse](string(stored.Steps)).Steps)
				wantEqual(t, "the end of "+want.Game, g.playOn().Outcome.Reason, pb.Outcome_COMPLETED)
				wantEqual(t, "its successor", must(g.restart(1)).Session.Status, pb.Session_ACTIVE)
			}
		})
	}
}

func TestRunningGameMovesFromPebbleToPostgreSQL(t *testing.T) {
	from, to := service.Config{Store: t.TempDir()}, service.Config{Store: pgtest.Start(t).URL}
	g := start(t, withStore(from.Store)).create(twoPeople)
	before := g.act(1, drop("4")).Session
	var archive bytes.Buffer
	if _, err := service.Export(t.Context(), from, &archive); err == nil || !strings.Contains(err.Error(), "in use") {
		t.Errorf("exporting a folder that is in use: %v", err)
	}
	g.Stop()
	wantEqual(t, "exported", must(service.Export(t.Context(), from, &archive)), 1)

	cutOff := bytes.NewReader(archive.Bytes()[:archive.Len()-1])
	if _, err := service.Import(t.Context(), to, cutOff); err == nil || !strings.Contains(err.Error(), "cut off") {
		t.Errorf("importing a cut-off archive: %v", err)
	}
	wantEqual(t, "imported", must(service.Import(t.Context(), to, bytes.NewReader(archive.Bytes()))), service.Imported{Added: 1})
	g.server = start(t, withStore(to.Store))
	wantEqual(t, "the session", g.get(1), before)

	g.act(2, drop("4"))
	wantEqual(t, "imported again", must(service.Import(t.Context(), to, bytes.NewReader(archive.Bytes()))), service.Imported{Unchanged: 1})
	wantEqual(t, "the version", g.get(1).Version, int32(3))
}

func TestExportOfAMistypedFolderFails(t *testing.T) {
	missing := filepath.Join(t.TempDir(), "parlor-dta")
	if _, err := service.Export(t.Context(), service.Config{Store: missing}, new(bytes.Buffer)); err == nil {
		t.Error("it gave an empty backup")
	}
	if _, err := os.Stat(missing); err == nil {
		t.Error("it created the folder")
	}
}
