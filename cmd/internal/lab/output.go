package lab

import (
	"encoding/json"
	"io"
)

// writeJSON prints a command's report for its --json flag.
func writeJSON(out io.Writer, report any) error {
	encoder := json.NewEncoder(out)
	encoder.SetIndent("", "  ")
	return encoder.Encode(report)
}
