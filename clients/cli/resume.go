package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/parlor-games/parlor/clients/cli/internal/ordinal"
	"github.com/parlor-games/parlor/clients/cli/internal/table"
	"github.com/parlor-games/parlor/clients/goclient"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

func resumeCommand(a *app) *cobra.Command {
	var seat int32
	cmd := a.ofSession(&cobra.Command{
		Use:   "resume [ID]",
		Short: "Go back to your last unfinished game, or to the one named",
		Args:  cobra.MaximumNArgs(1),
	}, func(ctx context.Context, id string) (err error) {
		if id == "" && a.server.Player.ID != "" {
			if id, err = playersGame(ctx, a); err != nil {
				return err
			}
		}
		switch {
		case id == "" && a.server.Token != a.server.Player.Token:
			return errors.New("a token needs its session: parlor resume ID")
		case id == "" || a.server.Token == "":
			return resumeTicket(ctx, a, id, seat)
		}
		session, err := a.server.Session(ctx, id, a.server.Token)
		switch {
		case err != nil:
			return err
		case a.server.Player.ID != "" && session.GetYou() == 0:
			return resumeTicket(ctx, a, id, seat)
		case a.server.Player.ID != "" && isInvited(session):
			return errors.New("you are invited to that game; to accept: " + a.server.Endpoint.Command("join", id))
		}
		return sitAlone(ctx, a, session, a.server.Token)
	})
	cmd.Flags().Int32Var(&seat, "seat", 0, "the `number` of the seat, if you took several from different terminals")
	return cmd
}

// playersGame returns the player's newest running game, or "". One in which it is their
// turn comes first.
func playersGame(ctx context.Context, a *app) (string, error) {
	for _, toAct := range []bool{true, false} {
		request := &parlorv1.ListSessionsRequest{PlayerId: a.server.Player.ID, Status: parlorv1.Session_ACTIVE, ToAct: toAct}
		page, err := a.server.ListSessions(ctx, request, goclient.Token(a.server.Player.Token))
		if err != nil || len(page.GetSessions()) > 0 {
			return ordinal.At(page.GetSessions(), 1).GetId(), err
		}
	}
	return "", nil
}

// isInvited reports whether a session waits for the caller to come.
func isInvited(session *parlorv1.Session) bool {
	return session.GetStatus() == parlorv1.Session_WAITING && session.GetYou() != 0 && !ordinal.At(session.GetSeats(), session.GetYou()).GetReady()
}

// resumeTicket plays with the most recently used ticket that still works.
func resumeTicket(ctx context.Context, a *app, id string, seat int32) error {
	failure := errors.New("you have no unfinished game on this server; start one with parlor play")
	if id != "" {
		failure = fmt.Errorf("you hold no such seat in %s; take one with parlor join, or give its --token", id)
	}
	for _, ticket := range a.server.Wallet.Tickets(id) {
		if seat != 0 && ticket.Tokens[seat] == "" || seat == 0 && ticket.Model || id == "" && ticket.Over {
			continue
		}
		if !a.server.Endpoint.MayReceive(ticket.Endpoint) {
			where := "is played over TLS"
			if ticket.Server != a.server.Endpoint.Server {
				where = "is on another server"
			}
			failure = fmt.Errorf("your game %s: %s", where, ticket.Command("resume", ticket.ID))
			continue
		}
		session, err := a.server.Session(ctx, ticket.ID, ticket.FirstToken())
		switch code := status.Code(err); {
		case code == codes.Unauthenticated, code == codes.NotFound && id == "", err == nil && session.GetYou() == 0:
			// The seat was given back, or the session deleted.
		case err != nil:
			return err
		case id != "" || session.GetStatus() != parlorv1.Session_FINISHED:
			return table.Play(ctx, a.term, a.server, session, ticket.Tokens)
		default:
			_ = a.server.Wallet.Keep(ticket, session) // it ended meanwhile; if noting that fails, it is only checked again
		}
	}
	return failure
}
