// Package output is what the measuring commands print alike: a progress bar, and a report as JSON.
package output

import (
	"encoding/json"
	"io"
)

// WriteJSON prints a command's report for its --json flag.
func WriteJSON(out io.Writer, report any) error {
	encoder := json.NewEncoder(out)
	encoder.SetIndent("", "  ")
	return encoder.Encode(report)
}
