package cli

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
)

// screen is the console of a person at a terminal. It redraws in place, above a
// line editor that keeps what is half typed.
type screen struct {
	editor  *term.Terminal
	size    func() (width, height int)
	finish  func(string) string
	input   chan entry
	history history

	mu                        sync.Mutex // a lost connection is noted from the stream's goroutine
	picture, question, notice string
	trouble                   string // with the connection
	news                      []string
}

// mostNews is how many lines of news stay on the screen, if there is room.
const mostNews = 6

// doublePress is how soon after a line a bare Enter is taken for a slip of the finger.
// It would answer a question that nobody has had time to read.
const doublePress = 300 * time.Millisecond

// takeOver makes a screen of a terminal until restore is called. It calls leave
// when Esc, Ctrl-C or Ctrl-D is pressed.
func (a *app) takeOver(in, out *os.File, leave func()) (s *screen, restore func(), err error) {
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

	return newScreen(in, out, size, a.finish, leave), func() {
		fmt.Fprint(out, "\r"+ansi.EraseLineRight)
		_ = term.Restore(int(in.Fd()), before) // it fails only if the terminal is gone
	}, nil
}

func newScreen(in io.Reader, out io.Writer, size func() (int, int), finish func(string) string, leave func()) *screen {
	keys := &keyboard{in: in, Writer: out}
	s := &screen{
		editor: term.NewTerminal(keys, "> "),
		size:   size,
		finish: finish,
		input:  make(chan entry, 256), // so that Esc gets past lines typed ahead
	}
	s.editor.History = &s.history
	go func() {
		defer leave()
		for last := (time.Time{}); ; last = keys.lastRead {
			line, err := s.editor.ReadLine()
			if err != nil && !errors.Is(err, term.ErrPasteIndicator) {
				return
			}
			if line != "" || keys.lastRead.Sub(last) >= doublePress {
				s.input <- entry{text: line, typed: keys.lastRead}
			} else {
				s.repaint(func() {}) // or the ignored line's prompt would stay
			}
		}
	}()
	return s
}

// keyboard ends the input at Esc.
type keyboard struct {
	in io.Reader
	io.Writer
	lastRead time.Time
}

func (k *keyboard) Read(keys []byte) (int, error) {
	n, err := k.in.Read(keys)
	k.lastRead = time.Now()
	if 0 < n && n < len(keys) && keys[n-1] == ansi.ESC { // an arrow key sends more after it
		return n - 1, io.EOF
	}
	return n, err
}

// history is the lines that the up arrow brings back. Unlike the editor's own, it can
// be cleared.
type history struct {
	mu    sync.Mutex
	lines []string
}

func (h *history) Add(line string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.lines = append(h.lines, line)
}

func (h *history) Len() int {
	h.mu.Lock()
	defer h.mu.Unlock()
	return len(h.lines)
}

func (h *history) At(back int) string {
	h.mu.Lock()
	defer h.mu.Unlock()
	return at(h.lines, int32(len(h.lines)-back))
}

func (h *history) clear() {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.lines = nil
}

func (s *screen) lines() <-chan entry { return s.input }

func (s *screen) tell(news string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.news, s.notice = append(s.news, news), "" // a hint or refusal is stale now
	s.news = s.news[max(0, len(s.news)-mostNews):]
}

// forget clears the news and what was typed, for a new game or for another player.
func (s *screen) forget() {
	s.history.clear()
	s.repaint(func() { s.news = nil })
}

func (s *screen) note(text string) { s.repaint(func() { s.notice = text }) }

// retrying says what is wrong with the connection, until reconnected is called.
func (s *screen) retrying(trouble string) {
	s.repaint(func() { s.trouble = yellow.Render(trouble + " Trying again…") })
}

func (s *screen) reconnected() { s.repaint(func() { s.trouble = "" }) }

func (s *screen) refuse(err error) { s.note(red.Render(sentence(errorText(err)))) }

func (s *screen) show(picture, question string) {
	s.repaint(func() { s.picture, s.question = picture, question })
}

func (s *screen) repaint(change func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change()

	width, height := s.size()
	below := wrap(stack(s.trouble, s.notice, s.question), width-1)
	// The news gets the lines that are left, after two blank ones and the prompt.
	room := height - lipgloss.Height(s.picture) - lipgloss.Height(below) - 3
	news := strings.Split(wrap(stack(s.news...), width-1), "\n")
	news = news[len(news)-min(max(room, 1), len(news)):]
	page := paragraphs(s.picture, stack(news...), below)
	if room < 1 {
		page = stack(s.picture, stack(news...), below)
	}

	// Erasing only what the page does not cover avoids flicker, and keeps old
	// pages, with their secrets, out of the scrollback.
	page = strings.ReplaceAll(s.finish(page)+"\n", "\n", ansi.EraseLineRight+"\n")
	_ = s.editor.SetSize(width, height) // a terminal that is gone also ends the input
	_, _ = io.WriteString(s.editor, ansi.CursorHomePosition+page+ansi.EraseScreenBelow)
}
