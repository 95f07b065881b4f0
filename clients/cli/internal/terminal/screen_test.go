package terminal

import (
	"io"
	"strings"
	"testing"
)

func TestDoublePressOfEnterIsOnePress(t *testing.T) {
	keys := strings.NewReader("4\r\r\r5\r")
	s := newScreen(keys, io.Discard, func() (int, int) { return 80, 24 }, strings.Clone, func() {})
	if first, second := <-s.Lines(), <-s.Lines(); first.Text != "4" || second.Text != "5" {
		t.Errorf("got %q and %q", first.Text, second.Text)
	}
}
