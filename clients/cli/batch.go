package cli

import (
	"context"
	"fmt"

	"github.com/schollz/progressbar/v3"

	"github.com/parlor-games/parlor/clients/cli/internal/refusal"
	"github.com/parlor-games/parlor/clients/cli/internal/style"
	"github.com/parlor-games/parlor/clients/cli/internal/terminal"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

// parallelFetches keeps a server's workers busy without filling their queue.
const parallelFetches = 4

// forEachSession fetches something of several sessions at once, and hands each result to use
// in the sessions' order. So an interrupted run keeps what it has done. On a terminal it shows
// a bar, which starts with the verb.
func forEachSession[T any](
	ctx context.Context, a *app, verb string, sessions []*parlorv1.Session,
	fetch func(ctx context.Context, id string) (T, error), use func(*parlorv1.Session, T) error,
) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	_, visible := terminal.File(a.term.Stderr)
	bar := progressbar.NewOptions(len(sessions), // its errors are ignored: a bar that cannot be drawn is no reason to stop
		progressbar.OptionSetWriter(a.term.Stderr),
		progressbar.OptionSetVisibility(visible),
		progressbar.OptionSetDescription(verb+" "+style.Count(len(sessions), "game")),
		progressbar.OptionSetWidth(30),
		progressbar.OptionSetRenderBlankState(true),
		progressbar.OptionClearOnFinish(),
	)
	type result struct {
		value T
		err   error
	}
	var results []chan result
	for i, session := range sessions {
		for len(results) < min(i+parallelFetches, len(sessions)) {
			id, done := sessions[len(results)].GetId(), make(chan result, 1)
			results = append(results, done)
			go func() {
				value, err := fetch(ctx, id)
				done <- result{value, err}
			}()
		}
		got := <-results[i]
		_ = bar.Clear()
		err := got.err
		if len(sessions) > 1 && refusal.Is(err, parlorv1.Error_SESSION_NOT_FOUND) {
			_, err = fmt.Fprintf(a.term.Stderr, "parlor: %s was deleted meanwhile, and is left out\n", style.Scrub(session.GetId()))
		} else if err == nil {
			err = use(session, got.value)
		}
		if err != nil {
			return err
		}
		_ = bar.Add(1)
	}
	return nil
}
