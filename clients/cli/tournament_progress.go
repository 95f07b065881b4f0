package cli

import (
	"fmt"
	"io"
	"time"

	"github.com/charmbracelet/x/ansi"
	"golang.org/x/term"

	"github.com/parlor-games/parlor/clients/cli/internal/style"
	"github.com/parlor-games/parlor/clients/cli/internal/terminal"
	"github.com/parlor-games/parlor/clients/cli/internal/tournament"
)

// progressMeter keeps one line up to date on a terminal. Elsewhere it adds a line now and then.
type progressMeter struct {
	out   io.Writer
	quiet bool

	shown   string
	shownAt time.Time
}

func (m *progressMeter) show(p tournament.Progress) {
	line := describeProgress(p)
	if m.quiet || line == m.shown {
		return
	}
	if file, ok := terminal.File(m.out); ok {
		width, _, _ := term.GetSize(int(file.Fd())) // 0 if it is unknown
		fmt.Fprint(m.out, "\r", ansi.EraseEntireLine, ansi.Truncate(line, max(width, 20)-1, "…"))
	} else if time.Since(m.shownAt) >= 5*time.Second {
		fmt.Fprintln(m.out, line)
	} else {
		return
	}
	m.shown, m.shownAt = line, time.Now()
}

// end shows the last state, and finishes its line.
func (m *progressMeter) end(p tournament.Progress) {
	m.shownAt = time.Time{}
	m.show(p)
	if _, ok := terminal.File(m.out); ok && !m.quiet {
		fmt.Fprint(m.out, "\n\n")
	}
}

func describeProgress(p tournament.Progress) string {
	line := fmt.Sprintf("%d of %s played", p.Played, style.Count(p.Total, "game"))
	if p.Running > 0 {
		line += fmt.Sprintf(", %d running", p.Running)
	}
	if len(p.Late) > 0 {
		line += "; waiting for " + style.List(p.Late, "and")
	}
	if len(p.Absent) > 0 {
		line += "; left out: " + style.List(p.Absent, "and")
	}
	return style.Scrub(line)
}
