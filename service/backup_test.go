package service

import (
	"os"
	"slices"
	"testing"

	"go.uber.org/zap"

	"github.com/parlor-games/parlor/service/internal/referee/session"
	"github.com/parlor-games/parlor/service/internal/store"
	"github.com/parlor-games/parlor/service/internal/store/pebble"
)

func TestImportGivesOlderSessionsTodaysTags(t *testing.T) {
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	archive, err := os.Open("../tests/testdata/format2/sessions.archive")
	check(err)
	defer archive.Close()
	folder := t.TempDir()
	_, err = Import(t.Context(), Config{Store: folder}, archive)
	check(err)

	db, err := pebble.OpenReadOnly(folder, zap.NewNop())
	check(err)
	defer db.Close()
	records, err := db.List(t.Context(), store.Query{Unlisted: true, Limit: 100})
	check(err)
	counted := 0
	for _, record := range records {
		today, err := session.Retag(record)
		if check(err); !slices.Equal(record.Tags, today.Tags) {
			t.Errorf("session %s has the tags %q, want %q", record.ID, record.Tags, today.Tags)
		}
		for _, tag := range record.Tags {
			if slices.Contains(record.Tags, session.Results{Game: record.Game, Played: true}.Tag(tag)) {
				counted++
			}
		}
	}
	if counted == 0 {
		t.Error("no session of the fixture counts in standings")
	}
}
