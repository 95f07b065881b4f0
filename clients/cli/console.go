package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"
)

// A console is where a command that reads lines meets its user: a [screen] or a
// [transcript].
type console interface {
	// lines delivers what is typed, and is closed when the input ends.
	lines() <-chan entry
	// tell adds to the story so far.
	tell(news string)
	// note answers the last line. An empty note withdraws the one before.
	note(text string)
	// refuse says why the last line was refused.
	refuse(err error)
	// show draws how things stand, and what is wanted next.
	show(picture, question string)
}

// entry is a line of input.
type entry struct {
	text string
	// typed is when a person at a screen ended the line.
	typed time.Time
	// err says why the line cannot be used, if it cannot.
	err error
}

// errLeft ends a conversation that its user walked away from.
var errLeft = errors.New("left")

// converse runs talk with a console open.
func (a *app) converse(ctx context.Context, talk func(context.Context) error) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)

	in, typed := terminal(a.Stdin)
	out, seen := terminal(a.Stdout)
	if !typed || !seen || a.json {
		script := &transcript{app: a, ctx: ctx, fail: cancel}
		a.console = script
		err := talk(ctx)
		switch {
		case ctx.Err() != nil:
			return context.Cause(ctx)
		case err == nil && script.refused:
			return errReported // like a shell script, it is judged by its last line
		}
		return err
	}

	screen, restore, err := a.takeOver(in, out, func() { cancel(errLeft) })
	if err != nil {
		return err
	}
	defer restore()
	a.console = screen
	if err := talk(ctx); !errors.Is(context.Cause(ctx), errLeft) {
		return err
	}
	return nil
}

// transcript is the console of pipes and files: it only ever appends.
type transcript struct {
	*app
	ctx     context.Context
	fail    context.CancelCauseFunc
	input   chan entry
	refused bool // whether the last line was refused
}

// lines starts to read only when asked, so that a spectator leaves the input alone.
// Blank lines and comments are not delivered.
func (t *transcript) lines() <-chan entry {
	if t.input != nil {
		return t.input
	}
	t.input = make(chan entry)
	go func() {
		defer close(t.input)
		scanner := scanLines(t.Stdin)
		for scanner.Scan() {
			line := entry{text: scanner.Text()}
			switch said := words(line.text); {
			case strings.HasPrefix(at(said, 1), "#"):
				continue
			case len(line.text) >= maxLineBytes:
				line = entry{err: errLongLine}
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

func (t *transcript) tell(news string) { t.write(news) }

func (t *transcript) note(text string) {
	t.refused = false
	t.write(text)
}

func (t *transcript) refuse(err error) {
	t.refused = true
	if t.json {
		t.check(printJSON(t.Stdout, "error", errorMessage(err)))
	} else {
		fmt.Fprintln(t.Stderr, sentence(errorText(err)))
	}
}

func (t *transcript) show(picture, question string) { t.write("\n" + paragraphs(picture, question)) }

func (t *transcript) write(text string) {
	if text != "" && !t.json {
		t.check(t.println(text))
	}
}

func (t *transcript) check(err error) {
	if err != nil {
		t.fail(err)
	}
}
