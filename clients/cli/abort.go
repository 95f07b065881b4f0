package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/parlor-games/parlor/clients/cli/internal/refusal"
	"github.com/parlor-games/parlor/clients/cli/internal/terminal"
	"github.com/parlor-games/parlor/clients/goclient"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

func abortCommand(a *app) *cobra.Command {
	return a.ofSession(&cobra.Command{
		Use:   "abort ID",
		Short: "End a game with no result for anyone",
		Long: `End a game with no result for anyone. The API key may at any time. A seat may while
the game waits, and in an unranked game between people until each has moved.`,
	}, func(ctx context.Context, id string) error {
		_, token, err := a.server.OwnSeat(ctx, id)
		if err != nil {
			return err
		}
		request := &parlorv1.AbortSessionRequest{Id: id}
		aborted, err := a.server.AbortSession(ctx, request, goclient.Token(token))
		if goclient.Reason(err) != "" && token != a.server.UnlessOperator(token) { // the key alone may abort what a seat may not
			aborted, err = a.server.AbortSession(ctx, request)
		}
		if refusal.Is(err, parlorv1.Error_TOKEN_MISSING) {
			return fmt.Errorf("you hold no seat in %s; give its --token, or the --api-key", id)
		} else if err != nil {
			return err
		}
		return terminal.Report(a.term, aborted.GetSession(), func(s *parlorv1.Session) string { return "The game " + s.GetId() + " was aborted." })
	})
}

func declineCommand(a *app) *cobra.Command {
	return a.ofSession(&cobra.Command{
		Use:   "decline ID",
		Short: "Turn down an invitation, or the rematch of a finished game",
	}, func(ctx context.Context, id string) error {
		session, token, err := a.server.OwnSeat(ctx, id)
		if err != nil {
			return err
		}
		if token == "" {
			return fmt.Errorf("you hold no seat in %s; give your --token", id)
		}
		declined, err := a.server.Decline(ctx, session, token)
		if err != nil {
			return err
		}
		return terminal.Report(a.term, declined, func(*parlorv1.Session) string { return "You declined, so nobody waits for you." })
	})
}
