package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"

	"github.com/parlor-games/parlor/clients/cli/internal/ordinal"
	"github.com/parlor-games/parlor/clients/cli/internal/refusal"
	"github.com/parlor-games/parlor/clients/cli/internal/style"
	"github.com/parlor-games/parlor/clients/cli/internal/terminal"
	"github.com/parlor-games/parlor/clients/goclient"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

func reviewCommand(a *app) *cobra.Command {
	var (
		labels []string
		asCSV  bool
	)
	cmd := &cobra.Command{
		Use:   "review [ID]",
		Short: "Show the mistakes of a game, or grade all games with a label",
		Long: `Grade each move of a game against the strongest player. Show the mistakes with the
better move, and a summary for each seat. Of a running game that allows hints,
you can review your own moves.

With --label, review every finished game that has it; listing them takes the API
key. --csv and --json give every graded move, and not only the mistakes.`,
		Example: `  parlor review dsky
  parlor review --label class:7b --csv > moves.csv`,
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args)+min(len(labels), 1) != 1 {
				return refusal.InvalidRequest(fmt.Errorf("give either one session id or --label, as in: %s ID", cmd.CommandPath()))
			}
			return nil
		},
		ValidArgsFunction: a.completeIDs,
		RunE: a.online(func(ctx context.Context, args []string) error {
			if len(labels) > 0 {
				return reviewLabelled(ctx, a, labels, asCSV)
			}
			id, err := a.server.ResolveID(ctx, args[0])
			if err != nil {
				return err
			}
			session, token, err := a.server.OwnSeat(ctx, id) // only a seat may review a running game
			if err != nil {
				return err
			}
			if session.GetStatus() == parlorv1.Session_FINISHED {
				token = a.server.UnlessOperator(token)
			}
			return reviewAll(ctx, a, []*parlorv1.Session{session}, token, asCSV)
		}),
	}
	cmd.Flags().StringArrayVar(&labels, "label", nil, "review the finished games with this `key:value`; repeat it for several")
	cmd.Flags().BoolVar(&asCSV, "csv", false, "print CSV, with a row for each graded move")
	return cmd
}

// reviewLabelled reviews the finished sessions that have some labels, oldest first.
func reviewLabelled(ctx context.Context, a *app, labels []string, asCSV bool) error {
	found, err := a.server.Sessions(ctx, &parlorv1.ListSessionsRequest{Label: labels, Status: parlorv1.Session_FINISHED}, noLimit)
	if err != nil {
		return err
	}
	if len(found.GetSessions()) == 0 {
		return errors.New("no finished game that you may see has that label; the API key sees all (use --api-key, or set PARLOR_API_KEY)")
	}
	slices.Reverse(found.GetSessions())
	return reviewAll(ctx, a, found.GetSessions(), "", asCSV)
}

// reviewAll prints each review as soon as it is whole, so an interrupted run keeps what it has done.
func reviewAll(ctx context.Context, a *app, sessions []*parlorv1.Session, token string, asCSV bool) error {
	if asCSV {
		if err := writeGradeHeadings(a); err != nil {
			return err
		}
	}
	bar := reviewProgress(a, sessions) // its errors are ignored: a bar that cannot be drawn is no reason to stop
	var stepsDone int32
	for i, session := range sessions {
		review, err := fetchReview(ctx, a, session.GetId(), token, func(version int32) { _ = bar.Set(int(stepsDone + version)) })
		_ = bar.Clear()
		switch {
		case len(sessions) > 1 && refusal.Is(err, parlorv1.Error_SESSION_NOT_FOUND):
			_, err = fmt.Fprintf(a.term.Stderr, "parlor: %s was deleted meanwhile, and is left out\n", style.Scrub(session.GetId()))
		case err != nil:
		case asCSV:
			err = writeGrades(a, session, review)
		case a.term.JSON:
			err = cmp.Or(terminal.PrintJSON(a.term.Stdout, "session", session), terminal.PrintJSON(a.term.Stdout, "review", review))
		default:
			err = a.term.Println(strings.Repeat("\n", min(i, 1)) + drawReview(style.Scrubbed(session), style.Scrubbed(review)))
		}
		if err != nil {
			return err
		}
		stepsDone += session.GetVersion()
		_ = bar.Set(int(stepsDone))
	}
	return nil
}

// reviewProgress returns a bar that counts steps, and is drawn only on a terminal.
func reviewProgress(a *app, sessions []*parlorv1.Session) *progressbar.ProgressBar {
	var steps int
	for _, session := range sessions {
		steps += int(session.GetVersion())
	}
	_, visible := terminal.File(a.term.Stderr)
	return progressbar.NewOptions(steps,
		progressbar.OptionSetWriter(a.term.Stderr),
		progressbar.OptionSetVisibility(visible),
		progressbar.OptionSetDescription("Grading "+style.Count(len(sessions), "game")),
		progressbar.OptionSetWidth(30),
		progressbar.OptionSetRenderBlankState(true),
		progressbar.OptionClearOnFinish(),
	)
}

// fetchReview joins the pages of a session's review, and tells how far each reaches.
func fetchReview(ctx context.Context, a *app, id, token string, reached func(version int32)) (*parlorv1.ReviewSessionResponse, error) {
	whole, request := &parlorv1.ReviewSessionResponse{}, &parlorv1.ReviewSessionRequest{Id: id}
	for {
		page, err := a.server.ReviewSession(ctx, request, goclient.Token(token))
		if (refusal.Is(err, parlorv1.Error_BUSY) || refusal.Is(err, parlorv1.Error_RATE_LIMITED)) && ctx.Err() == nil {
			continue // the client gave up after a minute of retries, but a class's review is worth a longer wait
		}
		if err != nil {
			return nil, err
		}
		whole.Unit, whole.Grades = page.GetUnit(), append(whole.Grades, page.GetGrades()...)
		if request.PageToken = page.GetNextPageToken(); request.PageToken == "" {
			return whole, nil
		}
		reached(ordinal.At(whole.Grades, int32(len(whole.Grades))).GetVersion())
	}
}
