package daemon

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// importedFolder returns a data folder with ten sessions, which it has imported from
// standard input.
func importedFolder(t *testing.T, dir string) string {
	archive, err := os.ReadFile("../../../tests/testdata/format1/sessions.archive")
	if err != nil {
		t.Fatal(err)
	}
	folder := filepath.Join(dir, "data")
	if output, err := run(t, archive, "import", "--store", folder, "-"); err != nil || !strings.Contains(output, "added: 10") {
		t.Fatalf("import: %v, having said %q", err, output)
	}
	return folder
}

func TestImportFromStandardInputNeedsNoTemporaryFolder(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("TMPDIR", filepath.Join(dir, "absent"))
	importedFolder(t, dir)
}

func TestADamagedFolderIsExportedOnlyAsASalvage(t *testing.T) {
	folder, backups := importedFolder(t, t.TempDir()), t.TempDir()
	markers, _ := filepath.Glob(filepath.Join(folder, "sessions", "marker.manifest.*"))
	if err := os.Remove(markers[0]); err != nil {
		t.Fatal(err)
	}
	file := filepath.Join(backups, "archive")
	_, err := run(t, nil, "export", "--store", folder, file)
	if left, _ := os.ReadDir(backups); err == nil || !strings.Contains(err.Error(), "--salvage") || len(left) > 0 {
		t.Errorf("export: %v, and it left %v", err, left)
	}

	output, err := run(t, nil, "export", "--salvage", "--store", folder, file)
	if err == nil || !strings.Contains(output, "exported: 10") || !strings.Contains(output, "Damaged: "+markers[0]) {
		t.Errorf("salvage: %v, having said %q", err, output)
	}
	if _, err := run(t, nil, "export", "--salvage", "--store", folder, file); err == nil || !strings.Contains(err.Error(), "exists") {
		t.Errorf("a salvage over an archive: %v", err)
	}
	if output, err := run(t, nil, "import", "--store", t.TempDir(), file); err != nil || !strings.Contains(output, "added: 10") {
		t.Errorf("import: %v, having said %q", err, output)
	}
}

func TestASalvageNamesALostPlayerSecret(t *testing.T) {
	folder := t.TempDir()
	if _, err := run(t, nil, "import", "--store", folder, "../../../tests/testdata/format2/sessions.archive"); err != nil {
		t.Fatal(err)
	}
	logs, _ := filepath.Glob(filepath.Join(folder, "sessions", "*.log"))
	if err := os.Truncate(logs[0], 0); err != nil {
		t.Fatal(err)
	}
	output, err := run(t, nil, "export", "--salvage", "--store", folder, filepath.Join(t.TempDir(), "archive"))
	if err == nil || !strings.Contains(output, "Lost: a stored player secret") {
		t.Errorf("salvage: %v, having said %q", err, output)
	}
}

func TestExportReplacesNothingButAnArchive(t *testing.T) {
	t.Chdir(filepath.Dir(importedFolder(t, t.TempDir())))
	manifests, _ := filepath.Glob("data/sessions/MANIFEST-*")
	if err := errors.Join(
		os.WriteFile("notes", []byte("parlor"), 0o600), os.WriteFile("empty", nil, 0o600),
		os.Symlink("data/sessions", "database"), os.Symlink(manifests[0], "manifest"), os.Symlink("archive", "latest"),
	); err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]string{
		"notes":                    "not a Parlor archive",
		"data":                     "not a regular file",
		"latest":                   "not a regular file", // it leads nowhere yet
		manifests[0]:               "inside a store",
		"manifest":                 "inside a store",
		"data/sessions/LOCK":       "inside a store",
		"data/sessions/000099.log": "inside a store",
		"database/archive":         "inside a store",
	} {
		before, _ := os.ReadFile(path)
		_, err := run(t, nil, "export", "--store", "data", path)
		if after, _ := os.ReadFile(path); err == nil || !strings.Contains(err.Error(), want) || !bytes.Equal(after, before) {
			t.Errorf("%s: got %v, want %q and the file as it was", path, err, want)
		}
	}
	for _, path := range []string{"archive", "archive", "latest", "empty", "data/beside-the-database"} {
		if output, err := run(t, nil, "export", "--store", "data", path); err != nil || !strings.Contains(output, "exported: 10") {
			t.Errorf("%s: %v, having said %q", path, err, output)
		}
	}
	if _, err := os.Readlink("latest"); err != nil {
		t.Errorf("the link was replaced: %v", err)
	}
}
