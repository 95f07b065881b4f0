package daemon

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/spf13/pflag"

	"github.com/parlor-games/parlor/service"
	"github.com/parlor-games/parlor/tests/kit/parlortest"
)

func run(t *testing.T, stdin []byte, args ...string) (string, error) {
	t.Helper()
	var output bytes.Buffer
	root := Command()
	root.SetArgs(args)
	root.SetIn(bytes.NewReader(stdin))
	root.SetOut(&output)
	root.SetErr(&output)
	err := root.ExecuteContext(t.Context())
	return output.String(), err
}

func TestFlagsWinOverTheEnvironment(t *testing.T) {
	t.Setenv("PARLOR_RATE_LIMIT", " 7\r\n")
	t.Setenv("PARLOR_MAX_STREAMS", "8")
	flags := Command().Flags()
	if err := flags.Parse([]string{"--max-streams=9"}); err != nil {
		t.Fatal(err)
	}
	if err := readEnvironment(flags); err != nil {
		t.Fatal(err)
	}
	if rate, streams := flags.Lookup("rate-limit").Value, flags.Lookup("max-streams").Value; rate.String() != "7" || streams.String() != "9" {
		t.Errorf("got a rate limit of %v and %v streams, want 7 and 9", rate, streams)
	}

	t.Setenv("PARLOR_RETENTION", "a week")
	if err := readEnvironment(flags); err == nil || !strings.Contains(err.Error(), "PARLOR_RETENTION") {
		t.Errorf("got %v, want an error that names the variable", err)
	}
}

func TestEveryFlagIsInTheOperatorsTable(t *testing.T) {
	page, err := os.ReadFile("../../../docs/guides/operations.md")
	if err != nil {
		t.Fatal(err)
	}
	Command().Flags().VisitAll(func(flag *pflag.Flag) {
		if !regexp.MustCompile("(?m)^\\| [^|]*`--" + flag.Name + "`").Match(page) {
			t.Errorf("--%s is missing", flag.Name)
		}
	})
}

func TestFailedExportKeepsThePreviousBackup(t *testing.T) {
	archive, err := os.ReadFile("../../../tests/testdata/format1/sessions.archive")
	if err != nil {
		t.Fatal(err)
	}
	store, backup := t.TempDir(), filepath.Join(t.TempDir(), "backup")
	if output, err := run(t, archive, "import", "--store", store, "-"); err != nil || !strings.Contains(output, "added: 10") {
		t.Fatalf("import: %s, %v", output, err)
	}
	if output, err := run(t, nil, "export", "--store", store, backup); err != nil || !strings.Contains(output, "exported: 10") {
		t.Fatalf("export: %s, %v", output, err)
	}
	if archive, err = os.ReadFile(backup); err != nil {
		t.Fatal(err)
	}
	empty := t.TempDir()
	parlortest.Start(t, func(c *service.Config) { c.Store = empty }).Stop()
	for _, wrong := range []string{t.TempDir(), filepath.Dir(store), filepath.Join(store, "sessions"), empty} {
		if _, err := run(t, nil, "export", "--store", wrong, backup); err == nil {
			t.Errorf("%s was exported", wrong)
		}
	}
	if kept, err := os.ReadFile(backup); err != nil || !bytes.Equal(kept, archive) {
		t.Errorf("the backup is not the archive that was imported: %v", err)
	}
}

func TestHealthFollowsTheServer(t *testing.T) {
	server := parlortest.Start(t)
	address := strings.TrimPrefix(server.URL, "http://")
	if _, err := run(t, nil, "health", "--http", address); err != nil {
		t.Errorf("a running server: %v", err)
	}
	server.Stop()
	if _, err := run(t, nil, "health", "--http", address); err == nil {
		t.Error("a stopped server is healthy")
	}
}
