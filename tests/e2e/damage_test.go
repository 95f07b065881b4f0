package e2e

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"go.uber.org/zap"
	"go.uber.org/zap/zaptest/observer"

	pb "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service"
)

func TestAFlippedByteCostsOnlyTheSessionsNearIt(t *testing.T) {
	config := service.Config{Store: t.TempDir()}
	s := start(t, withStore(config.Store))
	tables := make([]*table, 200)
	for i := range tables {
		tables[i] = s.create(twoPeople)
	}
	s.Stop()
	start(t, withStore(config.Store)).Stop() // a start moves the log into tables

	largest := slices.MaxFunc(must(filepath.Glob(filepath.Join(config.Store, "sessions", "*.sst"))), func(a, b string) int {
		return int(must(os.Stat(a)).Size() - must(os.Stat(b)).Size())
	})
	data := must(os.ReadFile(largest))
	data[len(data)/2] ^= 0xff
	if err := os.WriteFile(largest, data, 0o600); err != nil {
		t.Fatal(err)
	}
	wantAdvice := func(what string, said any) {
		t.Helper()
		if text := fmt.Sprintf("%+v", said); !strings.Contains(text, largest) || !strings.Contains(text, "--salvage") || strings.Contains(text, ".go:") {
			t.Errorf("%s should name the file and the remedy, without a stack trace: %s", what, text)
		}
	}

	core, logs := observer.New(zap.ErrorLevel)
	s = start(t, withStore(config.Store), func(c *service.Config) { c.Logger = zap.New(core) })
	var failed []string
	for _, g := range tables {
		_, getErr := s.GetSession(g.as(1), &pb.GetSessionRequest{Id: g.id})
		if _, err := s.ListSteps(g.as(1), &pb.ListStepsRequest{Id: g.id}); err != nil || getErr != nil {
			failed = append(failed, g.id)
		}
	}
	s.Stop()
	if len(failed) == 0 || len(failed) > len(tables)/2 {
		t.Fatalf("%d of %d sessions cannot be read", len(failed), len(tables))
	}
	wantAdvice("the log", logs.All())
	wantAdvice("an export", errOf(service.Export(t.Context(), config, io.Discard)))

	var archive bytes.Buffer
	found := must(service.Salvage(t.Context(), config, &archive))
	wantEqual(t, "the salvage", found, service.Salvaged{
		Saved: len(tables) - len(failed), Lost: slices.Sorted(slices.Values(failed)), Damage: []string{largest + " cannot be read in full"},
	})
	imported := must(service.Import(t.Context(), service.Config{Store: t.TempDir()}, bytes.NewReader(archive.Bytes())))
	wantEqual(t, "imported", imported, service.Imported{Added: found.Saved})
}

func TestAStoreInMemoryTouchesNoDisk(t *testing.T) {
	t.Chdir(t.TempDir())
	config := service.Config{Store: ":memory:"}
	g := start(t, withStore(config.Store)).create(twoPeople)
	wantEqual(t, "the version", g.act(1, drop("4")).Session.Version, int32(2))
	g.Stop()
	_, err := start(t, withStore(config.Store)).GetSession(g.as(1), &pb.GetSessionRequest{Id: g.id})
	wantReason(t, err, "SESSION_NOT_FOUND")

	for _, err := range []error{
		errOf(service.Export(t.Context(), config, io.Discard)),
		errOf(service.Salvage(t.Context(), config, io.Discard)),
		errOf(service.Import(t.Context(), config, strings.NewReader(""))),
		errOf(service.Export(t.Context(), service.Config{Store: "file::memory:"}, io.Discard)),
	} {
		if err == nil || !strings.Contains(err.Error(), "memory") {
			t.Errorf("got %v", err)
		}
	}
	wantEqual(t, "files made", len(must(os.ReadDir("."))), 0)
}

func TestASalvageSaysWhetherItLostThePlayerSecret(t *testing.T) {
	for _, test := range []struct {
		name, files string
		starts      int // the second moves the log into tables
		lost        bool
	}{{"ItsLog", "*.log", 1, true}, {"ItsTable", "*.sst", 2, true}, {"AnotherLog", "*.log", 2, false}} {
		t.Run(test.name, func(t *testing.T) {
			config := service.Config{Store: t.TempDir()}
			for range test.starts {
				start(t, withStore(config.Store)).Stop()
			}
			for _, file := range must(filepath.Glob(filepath.Join(config.Store, "sessions", test.files))) {
				if err := os.Truncate(file, 0); err != nil {
					t.Fatal(err)
				}
			}
			found := must(service.Salvage(t.Context(), config, io.Discard))
			if found.PlayerSecretLost != test.lost || len(found.Damage) == 0 {
				t.Errorf("got %+v", found)
			}
		})
	}
}
