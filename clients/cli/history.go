package cli

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/parlor-games/parlor/clients/cli/internal/draw"
	"github.com/parlor-games/parlor/clients/cli/internal/games"
	"github.com/parlor-games/parlor/clients/cli/internal/style"
	"github.com/parlor-games/parlor/clients/cli/internal/terminal"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

func historyCommand(a *app) *cobra.Command {
	return a.ofSession(&cobra.Command{
		Use:   "history ID",
		Short: "Print every step of a game",
		Long:  "Print every step of a game, as a spectator may know it. Once the game is over, that is everything.",
	}, func(ctx context.Context, id string) error {
		session, err := a.server.Session(ctx, id, "")
		if err != nil {
			return err
		}
		s := &draw.Scene{Session: style.Scrubbed(session), Unit: games.Of(session.GetGame()).Unit}
		for request := (&parlorv1.ListStepsRequest{Id: id, PageSize: 1000, Story: !a.term.JSON}); ; {
			page, err := a.server.ListSteps(ctx, request)
			for _, step := range page.GetSteps() {
				err = cmp.Or(err, terminal.Report(a.term, step, func(step *parlorv1.Step) string { return drawStep(s, step) }))
			}
			if request.PageToken = page.GetNextPageToken(); err != nil || request.PageToken == "" {
				return err
			}
		}
	})
}

func drawStep(s *draw.Scene, step *parlorv1.Step) string {
	lines := draw.Story(s, step, nil)
	for _, event := range step.GetEvents() {
		if finished := event.GetFinished(); finished != nil {
			s.Outcome = finished.GetOutcome() // the game may have ended since its session was read
			lines = append(lines, draw.Verdict(s))
		}
	}
	margin := fmt.Sprintf("%4d  %s  ", step.GetVersion(), step.GetTime().AsTime().Local().Format(time.TimeOnly))
	return style.Faint.Render(margin) + strings.Join(lines, "\n"+strings.Repeat(" ", len(margin)))
}
