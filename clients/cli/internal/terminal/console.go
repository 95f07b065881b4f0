package terminal

import (
	"context"
	"errors"
	"time"
)

// A Console is where a command that reads lines meets its user: a [Screen] or a
// [transcript].
type Console interface {
	// Lines delivers what is typed, and is closed when the input ends.
	Lines() <-chan Entry
	// Tell adds to the story so far.
	Tell(news string)
	// Note answers the last line. An empty note withdraws the one before.
	Note(text string)
	// Refuse says why the last line was refused.
	Refuse(err error)
	// Show draws how things stand, and what is wanted next.
	Show(picture, question string)
}

// Entry is a line of input.
type Entry struct {
	Text string
	// Typed is when a person at a screen ended the line.
	Typed time.Time
	// Err says why the line cannot be used, if it cannot.
	Err error
}

// ErrReported fails a command whose user has been told why already.
var ErrReported = errors.New("failed")

// errLeft ends a conversation that its user walked away from.
var errLeft = errors.New("left")

// Converse runs talk with a console open.
func (t *Terminal) Converse(ctx context.Context, talk func(context.Context, Console) error) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)

	in, typed := File(t.Stdin)
	out, seen := File(t.Stdout)
	if !typed || !seen || t.JSON {
		script := &transcript{Terminal: t, ctx: ctx, fail: cancel}
		err := talk(ctx, script)
		switch {
		case ctx.Err() != nil:
			return context.Cause(ctx)
		case err == nil && script.refused:
			return ErrReported // like a shell script, it is judged by its last line
		}
		return err
	}

	screen, restore, err := t.takeOver(in, out, func() { cancel(errLeft) })
	if err != nil {
		return err
	}
	defer restore()
	if err := talk(ctx, screen); !errors.Is(context.Cause(ctx), errLeft) {
		return err
	}
	return nil
}
