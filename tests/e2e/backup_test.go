package e2e

import (
	"archive/zip"
	"bytes"
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"github.com/jackc/pgx/v5"

	pb "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service"
	"github.com/parlor-games/parlor/tests/kit/pgtest"
)

const (
	format1 = "../testdata/format1/"
	format2 = "../testdata/format2/"
	format3 = "../testdata/format3/"
)

// importOf is what importing each fixture's archive into an empty store reports.
var importOf = map[string]service.Imported{
	format1: {Added: 10},
	format2: {Added: 5},
	format3: {Added: 3, PlayerSecretDiffers: true},
}

// storedSession is what seat 1 of a fixture's session was told when it was written.
type storedSession struct {
	Token     string
	Session   json.RawMessage
	Steps     json.RawMessage // a ListStepsResponse
	FirstMove json.RawMessage // an ActRequest, with its request id
}

func folderOf(t *testing.T, fixture string) string {
	folder, files := t.TempDir(), must(zip.OpenReader(fixture+"pebble.zip"))
	defer files.Close()
	if err := os.CopyFS(folder, files); err != nil {
		t.Fatal(err)
	}
	return folder
}

func loadDump(t *testing.T, url, fixture string) string {
	conn := must(pgx.Connect(t.Context(), url))
	defer conn.Close(t.Context())
	must(conn.Exec(t.Context(), string(must(os.ReadFile(fixture+"postgres.sql")))))
	return url
}

// onEachForm runs a test on each way to restore a fixture's sessions. A fixture is what
// some release stored, and is never changed.
func onEachForm(t *testing.T, fixture string, test func(t *testing.T, form, store string)) {
	imported := func(t *testing.T, store string) string {
		archive := bytes.NewReader(must(os.ReadFile(fixture + "sessions.archive")))
		wantEqual(t, "imported", must(service.Import(t.Context(), service.Config{Store: store}, archive)), importOf[fixture])
		return store
	}
	for name, restore := range map[string]func(*testing.T) string{
		"PebbleFolder":          func(t *testing.T) string { return folderOf(t, fixture) },
		"PostgreSQLDump":        func(t *testing.T) string { return loadDump(t, pgtest.Start(t).URL, fixture) },
		"ArchiveIntoPebble":     func(t *testing.T) string { return imported(t, t.TempDir()) },
		"ArchiveIntoPostgreSQL": func(t *testing.T) string { return imported(t, pgtest.Start(t).URL) },
	} {
		t.Run(name, func(t *testing.T) { test(t, name, restore(t)) })
	}
}

func TestFormat1OpensAndPlaysOn(t *testing.T) {
	onEachForm(t, format1, func(t *testing.T, _, store string) {
		var sessions []storedSession
		if err := json.Unmarshal(must(os.ReadFile(format1+"sessions.json")), &sessions); err != nil || len(sessions) != 10 {
			t.Fatalf("%d sessions, %v", len(sessions), err)
		}
		s := start(t, withStore(store))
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

func TestFormat2KeepsItsPlayersLabelsAndCursors(t *testing.T) {
	var stored struct {
		PlayerSecret, AnnsToken string
		Sessions                []json.RawMessage // as Ann knew them, newest first
		// Only the newest session has changed since these were given out.
		Cursors map[string]string
	}
	if err := json.Unmarshal(must(os.ReadFile(format2+"sessions.json")), &stored); err != nil {
		t.Fatal(err)
	}
	var want []*pb.Session
	for _, session := range stored.Sessions {
		want = append(want, parse[pb.Session](string(session)))
	}
	// No token lasts over a year, so this one is signed again with a later expiry.
	key, claims := []byte(stored.PlayerSecret), jwt.MapClaims{}
	token := must(jwt.ParseWithClaims(stored.AnnsToken, claims, func(*jwt.Token) (any, error) { return key, nil }, jwt.WithoutClaimsValidation()))
	claims["exp"] = time.Now().Add(time.Hour).Unix()

	onEachForm(t, format2, func(t *testing.T, form, store string) {
		s := start(t, withKey, withStore(store))
		ann := s.withToken(must(token.SignedString(key)))
		list := func(request string) (ids []string) {
			for _, session := range must(s.ListSessions(ann, parse[pb.ListSessionsRequest](request))).Sessions {
				ids = append(ids, session.Id)
			}
			return ids
		}
		all := list(`{"playerId": "ann"}`)
		wantEqual(t, "Ann's sessions", len(all), 3)
		for i, id := range all {
			wantEqual(t, "a session", must(s.GetSession(ann, &pb.GetSessionRequest{Id: id})).Session, want[i])
		}
		wantEqual(t, "those of a label", list(`{"label": ["league:winter"]}`), []string{all[0], all[2]})

		for origin, cursor := range stored.Cursors {
			changed := all // another store's cursor replays
			if origin == form {
				changed = all[:1]
			}
			wantEqual(t, "the changes since the cursor of "+origin, s.changedSince(ann, "ann", cursor), slices.Sorted(slices.Values(changed)))
		}
		must(s.Act(ann, &pb.ActRequest{Id: all[0], Action: parse[pb.Action](drop("1"))}))
	})
}

// changedSince returns the sorted ids that a feed sends until it has caught up.
func (s *server) changedSince(ctx context.Context, playerID, cursor string) (ids []string) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	feed := must(s.WatchSessions(ctx, &pb.WatchSessionsRequest{PlayerId: playerID, Cursor: cursor}))
	for {
		frame := must(feed.Recv())
		for _, session := range frame.Sessions {
			ids = append(ids, session.Id)
		}
		if frame.CaughtUp {
			slices.Sort(ids)
			return slices.Compact(ids)
		}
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
