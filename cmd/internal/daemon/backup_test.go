package daemon

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// importedFolder returns a data folder with ten sessions, which it has imported from
// standard input.
func importedFolder(t *testing.T, dir string) string {
	archive, err := os.ReadFile("../../../service/testdata/format1/sessions.archive")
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
