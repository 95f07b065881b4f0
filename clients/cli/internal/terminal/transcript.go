package terminal

import (
	"context"
	"fmt"
	"strings"

	"github.com/parlor-games/parlor/clients/cli/internal/ordinal"
	"github.com/parlor-games/parlor/clients/cli/internal/parse"
	"github.com/parlor-games/parlor/clients/cli/internal/refusal"
	"github.com/parlor-games/parlor/clients/cli/internal/style"
)

// transcript is the console of pipes and files: it only ever appends.
type transcript struct {
	*Terminal
	ctx     context.Context
	fail    context.CancelCauseFunc
	input   chan Entry
	refused bool // whether the last line was refused
}

// Lines starts to read only when asked, so that a spectator leaves the input alone.
// Blank lines and comments are not delivered.
func (t *transcript) Lines() <-chan Entry {
	if t.input != nil {
		return t.input
	}
	t.input = make(chan Entry)
	go func() {
		defer close(t.input)
		scanner := parse.Lines(t.Stdin)
		for scanner.Scan() {
			line := Entry{Text: scanner.Text()}
			switch said := parse.Words(line.Text); {
			case strings.HasPrefix(ordinal.At(said, 1), "#"):
				continue
			case len(line.Text) >= parse.MaxLineBytes:
				line = Entry{Err: parse.ErrLongLine}
			case len(said) == 0:
				continue
			}
			select {
			case t.input <- line:
			case <-t.ctx.Done():
				return
			}
		}
		if err := scanner.Err(); err != nil {
			t.fail(fmt.Errorf("read the input: %w", err))
		}
	}()
	return t.input
}

func (t *transcript) Tell(news string) { t.write(news) }

func (t *transcript) Note(text string) {
	t.refused = false
	t.write(text)
}

func (t *transcript) Refuse(err error) {
	t.refused = true
	if t.JSON {
		t.check(PrintJSON(t.Stdout, "error", refusal.Message(err)))
	} else {
		fmt.Fprintln(t.Stderr, style.Sentence(refusal.Text(err)))
	}
}

func (t *transcript) Show(picture, question string) {
	t.write("\n" + style.Paragraphs(picture, question))
}

func (t *transcript) write(text string) {
	if text != "" && !t.JSON {
		t.check(t.Println(text))
	}
}

func (t *transcript) check(err error) {
	if err != nil {
		t.fail(err)
	}
}
