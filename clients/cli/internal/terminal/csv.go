package terminal

import (
	"encoding/csv"
	"fmt"
	"io"
	"regexp"

	"github.com/parlor-games/parlor/clients/cli/internal/style"
)

// formulaStart finds where a spreadsheet would start a formula: at the start of a cell,
// or after a semicolon, at which it splits cells in much of the world.
var formulaStart = regexp.MustCompile(`(^|;)([\s"]*[-=+@－＝＋＠])`)

// WriteCSV writes one row. A string stays text in a spreadsheet, by an apostrophe if need
// be. Other values are printed as they are, so a negative number stays a number.
func WriteCSV(out io.Writer, values ...any) error {
	row := make([]string, len(values))
	for i, value := range values {
		if text, ok := value.(string); ok {
			row[i] = formulaStart.ReplaceAllString(style.Scrub(text), "$1'$2")
		} else {
			row[i] = fmt.Sprint(value)
		}
	}
	return csv.NewWriter(out).WriteAll([][]string{row})
}
