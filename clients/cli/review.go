package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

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

// reviewAll prints the review of each session.
func reviewAll(ctx context.Context, a *app, sessions []*parlorv1.Session, token string, asCSV bool) error {
	if asCSV {
		if err := writeGradeHeadings(a); err != nil {
			return err
		}
	}
	return forEachSession(ctx, a, "Grading", sessions, reviewer(a, token), func(session *parlorv1.Session, review *parlorv1.ReviewSessionResponse) error {
		switch {
		case asCSV:
			return writeGrades(a, session, review)
		case a.term.JSON:
			return cmp.Or(terminal.PrintJSON(a.term.Stdout, "session", session), terminal.PrintJSON(a.term.Stdout, "review", review))
		}
		text := drawReview(style.Scrubbed(session), style.Scrubbed(review))
		if session != sessions[0] {
			text = "\n" + text
		}
		return a.term.Println(text)
	})
}

// reviewer returns a function that joins the pages of a session's review.
func reviewer(a *app, token string) func(context.Context, string) (*parlorv1.ReviewSessionResponse, error) {
	return func(ctx context.Context, id string) (*parlorv1.ReviewSessionResponse, error) {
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
		}
	}
}
