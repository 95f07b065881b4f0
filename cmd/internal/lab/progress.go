package lab

import (
	"io"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// progress is a progress bar that draws only on a terminal.
type progress struct {
	bar *progressbar.ProgressBar // nil elsewhere
}

// startProgress starts a bar on out that counts to total of unit, such as "games".
func startProgress(out io.Writer, total int, unit string) progress {
	if file, ok := out.(*os.File); !ok || !term.IsTerminal(int(file.Fd())) {
		return progress{}
	}
	return progress{progressbar.NewOptions(total,
		progressbar.OptionSetWriter(out),
		progressbar.OptionSetDescription(unit),
		progressbar.OptionSetWidth(30),
		progressbar.OptionShowCount(),
		progressbar.OptionThrottle(100*time.Millisecond),
		progressbar.OptionSetRenderBlankState(true),
		progressbar.OptionClearOnFinish(),
	)}
}

// add counts n more as done. It is safe for concurrent use.
func (p progress) add(n int) {
	if p.bar != nil {
		_ = p.bar.Add(n) // a bar that cannot be drawn is no reason to stop the work
	}
}

// clear takes the bar off the screen, once the work has stopped.
func (p progress) clear() {
	if p.bar != nil {
		_ = p.bar.Clear()
	}
}
