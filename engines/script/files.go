package script

import (
	"os"
	"path/filepath"
	"regexp"
)

var (
	scriptName = regexp.MustCompile(`^[^.].*\.[jt]s$`)
	// helperName matches what an editor's or a test runner's conventions put beside a script.
	helperName = regexp.MustCompile(`\.(d|test|spec|config)\.[jt]s$`)
)

// Files returns the paths of the scripts that are directly in a folder, in order.
func Files(folder string) (paths []string, err error) {
	entries, err := os.ReadDir(folder)
	for _, entry := range entries {
		if name := entry.Name(); !entry.IsDir() && scriptName.MatchString(name) && !helperName.MatchString(name) {
			paths = append(paths, filepath.Join(folder, name))
		}
	}
	return paths, err
}
