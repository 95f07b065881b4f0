package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/parlor-games/parlor/service"
)

var codeBlock = regexp.MustCompile("(?s)```(\\w*)\n(.*?)```")

// TestCurlExamplesInTheDocsWork runs a page's curl examples in one shell. Where a
// block of JSON follows an example, the output must contain it; and unless that is
// an error, no call may be refused.
func TestCurlExamplesInTheDocsWork(t *testing.T) {
	for _, program := range []string{"bash", "curl", "jq"} {
		if _, err := exec.LookPath(program); err != nil && os.Getenv("CI") != "true" {
			t.Skipf("the examples need %s", program)
		}
	}
	const separator = "--- end of example ---"
	for _, page := range []string{"../../README.md", "../../docs/api.md", "../../docs/guides/players.md", "../../docs/reference/standings.md", "../../docs/reference/past.md", "../../docs/reference/table.md", "../../docs/reference/boards.md"} {
		blocks := codeBlock.FindAllStringSubmatch(string(must(os.ReadFile(page))), -1)
		var script, promised []string
		for i, block := range blocks {
			if block[1] != "sh" || !strings.Contains(block[2], "curl ") {
				continue
			}
			expected := ""
			if i+1 < len(blocks) && blocks[i+1][1] == "json" {
				expected = blocks[i+1][2]
			}
			script = append(script, fmt.Sprintf("curl() { command curl %s \"$@\"; }\n%s", failFlag(expected), block[2]))
			promised = append(promised, expected)
		}
		if len(script) == 0 {
			t.Fatalf("%s has no curl example", page)
		}

		text, options := strings.Join(script, "echo '"+separator+"'\n"), []func(*service.Config){}
		if strings.Contains(text, "$KEY") {
			text, options = "KEY=sesame\n"+text, append(options, withKey)
		}
		text = strings.ReplaceAll(text, "localhost:8080", start(t, options...).URL)
		output, err := exec.CommandContext(t.Context(), "bash", "-euo", "pipefail", "-c", text).CombinedOutput()
		if err != nil {
			t.Fatalf("%s: %v after\n%s", page, err, output)
		}
		for i, printed := range strings.Split(string(output), separator) {
			var got, want any
			if promised[i] != "" && (json.Unmarshal([]byte(printed), &got) != nil || json.Unmarshal([]byte(promised[i]), &want) != nil || !contains(got, want)) {
				t.Errorf("%s: example %d prints\n%s\nbut the page shows\n%s", page, i+1, printed, promised[i])
			}
		}
	}
}

// failFlag makes curl fail on a refusal, unless the example is of one.
func failFlag(expected string) string {
	if strings.Contains(expected, `"code"`) {
		return ""
	}
	return "--fail"
}

// contains reports whether got is want, but for more members in its objects.
func contains(got, want any) bool {
	switch want := want.(type) {
	case map[string]any:
		members, _ := got.(map[string]any)
		for name := range want {
			if !contains(members[name], want[name]) {
				return false
			}
		}
		return members != nil
	case []any:
		items, _ := got.([]any)
		for i := range min(len(items), len(want)) {
			if !contains(items[i], want[i]) {
				return false
			}
		}
		return len(items) == len(want)
	default:
		return reflect.DeepEqual(got, want)
	}
}
