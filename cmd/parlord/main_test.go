package main

import (
	"os/exec"
	"strings"
	"testing"
)

// The container is built without the folder tests.
func TestShippedCommandsImportNothingFromTests(t *testing.T) {
	deps, err := exec.CommandContext(t.Context(), "go", "list", "-deps", ".", "../parlor").Output()
	if err != nil || strings.Contains(string(deps), "parlor/tests/") || !strings.Contains(string(deps), "parlor/service") {
		t.Errorf("they import\n%s%v", deps, err)
	}
}
