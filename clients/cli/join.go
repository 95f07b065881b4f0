package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/parlor-games/parlor/clients/goclient"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

func (a *app) joinCommand() *cobra.Command {
	request := &parlorv1.JoinSessionRequest{}
	cmd := &cobra.Command{
		Use:   "join ID",
		Short: "Take an open seat",
		Args:  needsID,
		RunE: a.online(func(ctx context.Context, args []string) error {
			if err := a.checkWallet(); err != nil {
				return err
			}
			request.Id = parseID(args[0])
			session, err := a.session(ctx, request.GetId(), "")
			if err != nil {
				return err
			}
			// A seat taken in a game that cannot be drawn would be lost to everyone.
			if _, err := findGame(session.GetGame()); err != nil {
				return err
			}
			joined, err := a.client.JoinSession(ctx, request)
			if err != nil {
				return err
			}
			return a.sit(ctx, joined.GetSession(), map[int32]string{joined.GetSession().GetYou(): joined.GetToken()}, false)
		}),
	}
	addSettings(cmd, request, [][2]string{
		{"name", "the `name` to play under"},
		{"seat", "the `number` of the seat (default: the first that is open)"},
	})
	return cmd
}

func (a *app) watchCommand() *cobra.Command {
	var follow bool
	cmd := &cobra.Command{
		Use:               "watch ID",
		Short:             "Watch a game as a spectator",
		Args:              needsID,
		ValidArgsFunction: a.completeIDs,
		RunE: a.online(func(ctx context.Context, args []string) error {
			session, err := a.session(ctx, parseID(args[0]), "")
			if err != nil {
				return err
			}
			return a.sit(ctx, session, nil, follow)
		}),
	}
	cmd.Flags().BoolVar(&follow, "follow", false, "stay for the next game, if the table plays again")
	return cmd
}

func (a *app) resumeCommand() *cobra.Command {
	var (
		seat  int32
		token string
	)
	cmd := &cobra.Command{
		Use:               "resume [ID]",
		Short:             "Go back to your last unfinished game, or to the one named",
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: a.completeIDs,
		RunE: a.online(func(ctx context.Context, args []string) error {
			id, token := parseID(at(args, 1)), strings.TrimSpace(cmp.Or(token, os.Getenv("PARLOR_TOKEN")))
			if token == "" {
				return a.resume(ctx, id, seat)
			}
			if id == "" {
				return errors.New("a token needs its session: parlor resume ID")
			}
			session, err := a.session(ctx, id, token)
			if err != nil {
				return err
			}
			return a.sit(ctx, session, map[int32]string{session.GetYou(): token}, false)
		}),
	}
	cmd.Flags().Int32Var(&seat, "seat", 0, "the `number` of the seat, if you took several from different terminals")
	cmd.Flags().StringVar(&token, "token", "", "play the seat of a `token` that you were handed; or set PARLOR_TOKEN")
	return cmd
}

// resume sits down with the last used ticket that is still good for something.
func (a *app) resume(ctx context.Context, id string, seat int32) error {
	failure := errors.New("you have no unfinished game on this server; start one with parlor play")
	if id != "" {
		failure = fmt.Errorf("you hold no such seat in %s; take one with parlor join, or give its --token", id)
	}
	for _, ticket := range a.tickets(id) {
		if seat != 0 && ticket.Tokens[seat] == "" || id == "" && ticket.Over {
			continue
		}
		// A token goes only to the server that gave it, and no less safely than it came.
		switch there := ticket.command("resume", ticket.ID); {
		case ticket.Server != a.Server:
			failure = errors.New("your game is on another server: " + there)
			continue
		case ticket.TLS && !a.TLS:
			failure = errors.New("your game is played over TLS: " + there)
			continue
		}
		session, err := a.session(ctx, ticket.ID, ticket.Tokens[ticket.seats()[0]])
		switch code := status.Code(err); {
		case code == codes.Unauthenticated, code == codes.NotFound && id == "":
			// The seat was given back, or the session deleted.
		case err != nil:
			return err
		case id != "" || session.GetStatus() != parlorv1.Session_FINISHED:
			return a.sit(ctx, session, ticket.Tokens, false)
		default:
			_ = a.keep(ticket, session) // it ended meanwhile; unless that is noted, it is only asked about again
		}
	}
	return failure
}

func (a *app) session(ctx context.Context, id, token string) (*parlorv1.Session, error) {
	got, err := a.client.GetSession(ctx, &parlorv1.GetSessionRequest{Id: id}, goclient.Token(token))
	return got.GetSession(), err
}

// completeIDs offers a shell the sessions that the user has played.
func (a *app) completeIDs(_ *cobra.Command, args []string, _ string) (ids []cobra.Completion, _ cobra.ShellCompDirective) {
	if len(args) == 0 {
		for _, ticket := range a.tickets("") {
			ids = append(ids, scrub(ticket.ID))
		}
	}
	return ids, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveKeepOrder
}
