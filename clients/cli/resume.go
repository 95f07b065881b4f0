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

func (a *app) resumeCommand() *cobra.Command {
	var seat int32
	cmd := &cobra.Command{
		Use:               "resume [ID]",
		Short:             "Go back to your last unfinished game, or to the one named",
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: a.completeIDs,
		RunE: a.withID(func(ctx context.Context, id string) (err error) {
			if id == "" && a.player.id != "" {
				if id, err = a.playersGame(ctx); err != nil {
					return err
				}
			}
			switch {
			case id == "" && a.token != a.player.token:
				return errors.New("a token needs its session: parlor resume ID")
			case id == "" || a.token == "":
				return a.resume(ctx, id, seat)
			}
			session, err := a.session(ctx, id, a.token)
			switch {
			case err != nil:
				return err
			case a.player.id != "" && session.GetYou() == 0:
				return a.resume(ctx, id, seat)
			case a.player.id != "" && isInvited(session):
				return errors.New("you are invited to that game; to accept: " + a.command("join", id))
			}
			return a.sitAlone(ctx, session, a.token)
		}),
	}
	cmd.Flags().Int32Var(&seat, "seat", 0, "the `number` of the seat, if you took several from different terminals")
	return cmd
}

// playersGame returns the player's newest running game, or "". One in which it is their
// turn comes first.
func (a *app) playersGame(ctx context.Context) (string, error) {
	for _, toAct := range []bool{true, false} {
		request := &parlorv1.ListSessionsRequest{PlayerId: a.player.id, Status: parlorv1.Session_ACTIVE, ToAct: toAct}
		page, err := a.client.ListSessions(ctx, request, goclient.Token(a.player.token))
		if err != nil || len(page.GetSessions()) > 0 {
			return at(page.GetSessions(), 1).GetId(), err
		}
	}
	return "", nil
}

// isInvited reports whether a session waits for the caller to come.
func isInvited(session *parlorv1.Session) bool {
	return session.GetStatus() == parlorv1.Session_WAITING && session.GetYou() != 0 && !at(session.GetSeats(), session.GetYou()).GetReady()
}

// resume plays with the most recently used ticket that still works.
func (a *app) resume(ctx context.Context, id string, seat int32) error {
	failure := errors.New("you have no unfinished game on this server; start one with parlor play")
	if id != "" {
		failure = fmt.Errorf("you hold no such seat in %s; take one with parlor join, or give its --token", id)
	}
	for _, ticket := range a.tickets(id) {
		if seat != 0 && ticket.Tokens[seat] == "" || seat == 0 && ticket.Model || id == "" && ticket.Over {
			continue
		}
		if !a.mayReceive(ticket.endpoint) {
			where := "is played over TLS"
			if ticket.Server != a.Server {
				where = "is on another server"
			}
			failure = fmt.Errorf("your game %s: %s", where, ticket.command("resume", ticket.ID))
			continue
		}
		session, err := a.session(ctx, ticket.ID, ticket.firstToken())
		switch code := status.Code(err); {
		case code == codes.Unauthenticated, code == codes.NotFound && id == "", err == nil && session.GetYou() == 0:
			// The seat was given back, or the session deleted.
		case err != nil:
			return err
		case id != "" || session.GetStatus() != parlorv1.Session_FINISHED:
			return a.sit(ctx, session, ticket.Tokens, false)
		default:
			_ = a.keep(ticket, session) // it ended meanwhile; if noting that fails, it is only checked again
		}
	}
	return failure
}
