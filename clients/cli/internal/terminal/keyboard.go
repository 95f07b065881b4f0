package terminal

import (
	"io"
	"sync"
	"time"

	"github.com/charmbracelet/x/ansi"

	"github.com/parlor-games/parlor/clients/cli/internal/ordinal"
)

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
	return ordinal.At(h.lines, int32(len(h.lines)-back))
}

func (h *history) clear() {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.lines = nil
}
