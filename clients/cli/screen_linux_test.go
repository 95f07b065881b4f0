package cli

import (
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/charmbracelet/x/ansi"
	"golang.org/x/sys/unix"

	"github.com/parlor-games/parlor/clients/cli/internal/terminal"
	"github.com/parlor-games/parlor/tests/kit/parlortest"
)

// startOnTerminal runs a command on a pseudo-terminal.
func (u user) startOnTerminal(noColor string, args ...string) *process {
	u.t.Setenv("TERM", "xterm")
	u.t.Setenv("NO_COLOR", noColor)
	keys, err := os.OpenFile("/dev/ptmx", os.O_RDWR|unix.O_NOCTTY, 0)
	if err != nil && os.Getenv("CI") != "true" {
		u.t.Skipf("there are no pseudo-terminals here: %v", err)
	} else if err != nil {
		u.t.Fatal(err)
	}
	if err := unix.IoctlSetPointerInt(int(keys.Fd()), unix.TIOCSPTLCK, 0); err != nil {
		u.t.Fatal(err)
	}
	number, err := unix.IoctlGetInt(int(keys.Fd()), unix.TIOCGPTN)
	if err != nil {
		u.t.Fatal(err)
	}
	tty, err := os.OpenFile(fmt.Sprintf("/dev/pts/%d", number), os.O_RDWR|unix.O_NOCTTY, 0)
	if err != nil {
		u.t.Fatal(err)
	}
	p := newProcess(u.t, keys)
	go func() { _, _ = io.Copy(p, keys) }()
	p.launch(func() int {
		defer tty.Close()
		return u.program(u.t.Context(), tty, tty, tty, args)
	})
	return p
}

// page waits for a page that matches a pattern, and returns it up to there.
func (p *process) page(pattern string) string {
	p.t.Helper()
	p.expect(pattern)
	shown := p.String()[:p.read]
	return ansi.Strip(shown[strings.LastIndex(shown, ansi.CursorHomePosition):])
}

// pressEnter presses it as a person does who has read the page.
func (p *process) pressEnter() {
	time.Sleep(2 * terminal.DoublePress)
	p.say("")
}

func TestColourIsForTerminalsThatWantIt(t *testing.T) {
	ann := newUser(t, parlortest.Start(t).GRPCAddr)
	coloured := regexp.MustCompile("\x1b\\[[0-9;]*m").MatchString
	for noColor, want := range map[string]bool{"": true, "yes": false} {
		player := ann.startOnTerminal(noColor, "play", "c4")
		player.expect("Which column")
		if coloured(player.String()) != want {
			t.Errorf("with NO_COLOR=%s the output is %q", noColor, player)
		}
	}
	if output := ann.succeeds("", "play", "c4"); strings.Contains(output, "\x1b") {
		t.Errorf("a pipe got %q", output)
	}
}

func TestPassingTheScreenHidesEachFleetFromTheOther(t *testing.T) {
	ann := newUser(t, parlortest.Start(t).GRPCAddr)
	player := ann.startOnTerminal("1", "play", "battleship", "--name", "Ann", "--name", "Bob", "--fleet", "raft:2")
	for _, turn := range []struct{ name, ship, move string }{
		{"Ann", "", "a1"}, {"Bob", "", "c3"}, {"Ann", " 1 ■ ■ ·", "j10"}, {"Bob", " 3 · · ■ ■ ·", "resign"},
	} {
		if page := player.page("Pass the screen to " + turn.name); strings.Contains(page, "■") || strings.Contains(page, "placed the") {
			t.Fatalf("a fleet shows while the screen is passed:\n%s", page)
		}
		player.pressEnter()
		page := player.page(turn.name + ", your turn")
		if !strings.Contains(page, turn.ship) || strings.Count(page, "■") != strings.Count(turn.ship, "■") {
			t.Fatalf("%s should see the ship %q and no other:\n%s", turn.name, turn.ship, page)
		}
		player.say(turn.move)
	}
	contains(t, player.page("Ann won"), " 3 · · ■ ■ ·")
}

func TestMemoryCardsStayOpenForTheRevealAndThenClose(t *testing.T) {
	ann := newUser(t, parlortest.Start(t).GRPCAddr)
	for reveal, want := range map[string]string{
		"10s":  `< \w > < \w > \[ 3 \]`,
		"0.1s": `\[ 1 \] \[ 2 \] \[ 3 \][^>]*1 turn`,
	} {
		player := ann.startOnTerminal("1", "play", "memory", "--alone", "--seed", "1", "--reveal", reveal)
		player.expect("Which card")
		player.say("1 2")
		player.expect(want)
	}
}

func TestEscLeavesAtOnceEvenWhileTheServerIsAway(t *testing.T) {
	server := parlortest.Start(t)
	player := newUser(t, server.GRPCAddr).startOnTerminal("1", "play", "minesweeper", "--mode", "custom", "--rows", "4")
	player.expect("How many columns")
	player.say("12")
	player.expect("How many mines")
	player.say("5")
	player.expect(`(?s)K L.*5 of 5 mines left`)

	server.Stop()
	player.expect("Trying again")
	if _, err := io.WriteString(player.input, "a1\r\x1b"); err != nil {
		t.Fatal(err)
	}
	player.expect("parlor resume")
	player.wait()
}
