package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/parlor-games/parlor/clients/goclient"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

func (a *app) abortCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "abort ID",
		Short: "End a game with no result for anyone",
		Long: `End a game with no result for anyone. The API key may at any time. A seat may while
the game waits, and in an unranked game between people until each has moved.`,
		Args:              needsID,
		ValidArgsFunction: a.completeIDs,
		RunE: a.withID(func(ctx context.Context, id string) error {
			_, token, err := a.ownSeat(ctx, id)
			if err != nil {
				return err
			}
			request := &parlorv1.AbortSessionRequest{Id: id}
			aborted, err := a.client.AbortSession(ctx, request, goclient.Token(token))
			if goclient.Reason(err) != "" && token != a.unlessOperator(token) { // the key alone may abort what a seat may not
				aborted, err = a.client.AbortSession(ctx, request)
			}
			if goclient.Reason(err) == parlorv1.Error_TOKEN_MISSING.String() {
				return fmt.Errorf("you hold no seat in %s; give its --token, or the --api-key", id)
			} else if err != nil {
				return err
			}
			return report(a, aborted.GetSession(), func(s *parlorv1.Session) string { return "The game " + s.GetId() + " was aborted." })
		}),
	}
}

func (a *app) declineCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "decline ID",
		Short:             "Turn down an invitation, or the rematch of a finished game",
		Args:              needsID,
		ValidArgsFunction: a.completeIDs,
		RunE: a.withID(func(ctx context.Context, id string) error {
			session, token, err := a.ownSeat(ctx, id)
			if err != nil {
				return err
			}
			if token == "" {
				return fmt.Errorf("you hold no seat in %s; give your --token", id)
			}
			declined, err := a.decline(ctx, session, token)
			if err != nil {
				return err
			}
			return report(a, declined, func(*parlorv1.Session) string { return "You declined, so nobody waits for you." })
		}),
	}
}

// decline abandons a session that waits, or the successor of one that was played, and
// returns the session that was abandoned.
func (a *app) decline(ctx context.Context, session *parlorv1.Session, token string) (*parlorv1.Session, error) {
	switch {
	case session.GetStatus() == parlorv1.Session_ACTIVE:
		return nil, errors.New("the game has begun, so it is too late to decline; abort it, or resign")
	case session.GetStatus() == parlorv1.Session_WAITING, !at(session.GetSeats(), session.GetYou()).GetReady():
		aborted, err := a.client.AbortSession(ctx, &parlorv1.AbortSessionRequest{Id: session.GetId()}, goclient.Token(token))
		return aborted.GetSession(), err
	}
	next, err := a.client.RestartSession(ctx, &parlorv1.RestartSessionRequest{Id: session.GetId(), Decline: true}, goclient.Token(token))
	return next.GetSession(), err
}

// ownSeat returns a session and the user's token in it: --token, or else one from the
// wallet. The token is empty if the user has no seat.
func (a *app) ownSeat(ctx context.Context, id string) (session *parlorv1.Session, token string, err error) {
	if session, err = a.session(ctx, id, a.token); err != nil || session.GetYou() != 0 {
		return session, a.token, err
	}
	for _, ticket := range a.ticketsHere(id) {
		seen, err := a.session(ctx, id, ticket.firstToken())
		if seen.GetYou() != 0 || err != nil && status.Code(err) != codes.Unauthenticated {
			return seen, ticket.firstToken(), err
		}
	}
	return session, "", nil
}
