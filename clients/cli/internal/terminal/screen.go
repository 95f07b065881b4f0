package terminal

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"
	"golang.org/x/term"

	"github.com/parlor-games/parlor/clients/cli/internal/refusal"
	"github.com/parlor-games/parlor/clients/cli/internal/style"
)

// Screen is the console of a person at a terminal. It redraws in place, above a
// line editor that keeps what is half typed.
type Screen struct {
	editor  *term.Terminal
	size    func() (width, height int)
	finish  func(string) string
	input   chan Entry
	history history

	mu                        sync.Mutex // a lost connection is noted from the stream's goroutine
	picture, question, notice string
	trouble                   string // with the connection
	news                      []string
}

// mostNews is how many lines of news stay on the screen, if there is room.
const mostNews = 6

// DoublePress is how soon after a line a bare Enter is taken for a slip of the finger.
// It would answer a question that nobody has had time to read.
const DoublePress = 300 * time.Millisecond

// takeOver makes a screen of a terminal until restore is called. It calls leave
// when Esc, Ctrl-C or Ctrl-D is pressed.
func (t *Terminal) takeOver(in, out *os.File, leave func()) (s *Screen, restore func(), err error) {
	before, err := term.MakeRaw(int(in.Fd()))
	if err != nil {
		return nil, nil, fmt.Errorf("set up the terminal: %w", err)
	}
	size := func() (int, int) {
		if width, height, err := term.GetSize(int(out.Fd())); err == nil && width > 0 {
			return width, height
		}
		return 80, 24
	}
	// Scroll away what the terminal shows rather than draw over it. The alternate
	// screen would do that too, but could not scroll a board taller than itself.
	_, height := size()
	fmt.Fprint(out, strings.Repeat("\n", height-1))

	return newScreen(in, out, size, t.finish, leave), func() {
		fmt.Fprint(out, "\r"+ansi.EraseLineRight)
		_ = term.Restore(int(in.Fd()), before) // it fails only if the terminal is gone
	}, nil
}

func newScreen(in io.Reader, out io.Writer, size func() (int, int), finish func(string) string, leave func()) *Screen {
	keys := &keyboard{in: in, Writer: out}
	s := &Screen{
		editor: term.NewTerminal(keys, "> "),
		size:   size,
		finish: finish,
		input:  make(chan Entry, 256), // so that Esc gets past lines typed ahead
	}
	s.editor.History = &s.history
	go func() {
		defer leave()
		for last := (time.Time{}); ; last = keys.lastRead {
			line, err := s.editor.ReadLine()
			if err != nil && !errors.Is(err, term.ErrPasteIndicator) {
				return
			}
			if line != "" || keys.lastRead.Sub(last) >= DoublePress {
				s.input <- Entry{Text: line, Typed: keys.lastRead}
			} else {
				s.repaint(func() {}) // or the ignored line's prompt would stay
			}
		}
	}()
	return s
}

// Lines implements [Console].
func (s *Screen) Lines() <-chan Entry { return s.input }

// Tell implements [Console].
func (s *Screen) Tell(news string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.news, s.notice = append(s.news, news), "" // a hint or refusal is stale now
	s.news = s.news[max(0, len(s.news)-mostNews):]
}

// Forget clears the news and what was typed, for a new game or for another player.
func (s *Screen) Forget() {
	s.history.clear()
	s.repaint(func() { s.news = nil })
}

// Note implements [Console].
func (s *Screen) Note(text string) { s.repaint(func() { s.notice = text }) }

// Retrying says what is wrong with the connection, until Reconnected is called.
func (s *Screen) Retrying(trouble string) {
	s.repaint(func() { s.trouble = style.Yellow.Render(trouble + " Trying again…") })
}

// Reconnected withdraws what Retrying said.
func (s *Screen) Reconnected() { s.repaint(func() { s.trouble = "" }) }

// Width returns the number of columns.
func (s *Screen) Width() int {
	width, _ := s.size()
	return width
}

// Refuse implements [Console].
func (s *Screen) Refuse(err error) { s.Note(style.Red.Render(style.Sentence(refusal.Text(err)))) }

// Show implements [Console].
func (s *Screen) Show(picture, question string) {
	s.repaint(func() { s.picture, s.question = picture, question })
}

func (s *Screen) repaint(change func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change()

	width, height := s.size()
	below := style.Wrap(style.Stack(s.trouble, s.notice, s.question), width-1)
	// The news gets the lines that are left, after two blank ones and the prompt.
	room := height - lipgloss.Height(s.picture) - lipgloss.Height(below) - 3
	news := strings.Split(style.Wrap(style.Stack(s.news...), width-1), "\n")
	news = news[len(news)-min(max(room, 1), len(news)):]
	page := style.Paragraphs(s.picture, style.Stack(news...), below)
	if room < 1 {
		page = style.Stack(s.picture, style.Stack(news...), below)
	}

	// Erasing only what the page does not cover avoids flicker, and keeps old
	// pages, with their secrets, out of the scrollback.
	page = strings.ReplaceAll(s.finish(page)+"\n", "\n", ansi.EraseLineRight+"\n")
	_ = s.editor.SetSize(width, height) // a terminal that is gone also ends the input
	_, _ = io.WriteString(s.editor, ansi.CursorHomePosition+page+ansi.EraseScreenBelow)
}
