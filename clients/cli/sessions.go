package cli

import (
	"context"
	"errors"
	"slices"

	"github.com/spf13/cobra"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/parlor-games/parlor/clients/cli/internal/games"
	"github.com/parlor-games/parlor/clients/cli/internal/settings"
	"github.com/parlor-games/parlor/clients/cli/internal/terminal"
	"github.com/parlor-games/parlor/clients/goclient"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

func sessionsCommand(a *app) *cobra.Command {
	var (
		request                   = &parlorv1.ListSessionsRequest{}
		limit                     int32
		all, follow, asCSV, moves bool
	)
	cmd := &cobra.Command{
		Use:   "sessions",
		Short: "List your games, or those of a player or a label",
		Long: `List your games, newest first: those of the player whose --token you give, or else
those played from this computer. --player, --label and --all choose among all
that you may see instead, which with the API key is every game.`,
		Example: `  parlor sessions --to-act
  parlor sessions --label tournament:spring --csv
  parlor sessions --label tournament:spring --moves --json > games.jsonl`,
		Args: cobra.NoArgs,
		RunE: a.online(func(ctx context.Context, _ []string) (err error) {
			mine := !all && request.GetPlayerId() == "" && len(request.GetLabel()) == 0
			if mine || request.GetToAct() && request.GetPlayerId() == "" {
				request.PlayerId = a.server.Player.ID
			}
			if moves {
				request.Status = parlorv1.Session_FINISHED
			}
			if (asCSV || moves) && !a.flags.Changed("limit") {
				limit = noLimit
			}
			var found *parlorv1.ListSessionsResponse
			switch fromWallet := mine && a.server.Player.ID == ""; {
			case limit < 1:
				return errLimit
			case moves && !a.term.JSON:
				return errors.New("--moves goes with --json")
			case follow && fromWallet:
				return errors.New("--follow needs a player's --token, or --player, --label or --all")
			case follow:
				return followSessions(ctx, a, request, asCSV)
			case fromWallet:
				found, err = walletSessions(ctx, a, request, limit)
			default:
				found, err = a.server.Sessions(ctx, request, limit)
			}
			switch {
			case err != nil:
				return err
			case moves:
				return exportGames(ctx, a, found.GetSessions())
			case asCSV:
				return errors.Join(writeSessionHeadings(a), writeSessions(a, found.GetSessions()...))
			}
			return terminal.Report(a.term, found, drawSessions)
		}),
	}
	flags := cmd.Flags()
	flags.BoolVar(&all, "all", false, "list every game that you may see")
	flags.StringVar(&request.PlayerId, "player", "", "list the games of the player with this `id`")
	flags.StringArrayVar(&request.Label, "label", nil, "list the games with this `key:value`; repeat it for several")
	games.AddFlag(cmd, &request.Game, "list only this `game`")
	settings.Add(cmd, request, [][2]string{
		{"status", "list only games that are `waiting`, active or finished"},
		{"to_act", "list only games that wait for the player: to move, or to join"},
	})
	flags.Int32Var(&limit, "limit", 20, "the `number` of games to list at most; with --csv or --moves all, unless given")
	flags.BoolVar(&follow, "follow", false, "print the unfinished games, and then a line for each change")
	flags.BoolVar(&asCSV, "csv", false, "print CSV")
	flags.BoolVar(&moves, "moves", false, "export the finished games with their moves; it needs --json")
	for _, flag := range []string{"status", "to-act", "limit"} {
		cmd.MarkFlagsMutuallyExclusive("follow", flag)
	}
	for _, flag := range []string{"status", "to-act", "follow"} {
		cmd.MarkFlagsMutuallyExclusive("moves", flag)
	}
	return cmd
}

// walletSessions lists the sessions that were played from this computer, the last used first.
func walletSessions(ctx context.Context, a *app, filter *parlorv1.ListSessionsRequest, limit int32) (*parlorv1.ListSessionsResponse, error) {
	found, listed := &parlorv1.ListSessionsResponse{}, map[string]bool{}
	for _, ticket := range a.server.Tickets("") {
		if len(found.Sessions) == int(limit) {
			break
		}
		session, err := a.server.Session(ctx, ticket.ID, ticket.FirstToken())
		switch code := status.Code(err); {
		case code == codes.Unauthenticated, code == codes.NotFound: // the seat was given back, or the session deleted
		case err != nil:
			return nil, err
		case listed[ticket.ID], session.GetYou() == 0,
			filter.GetGame() != "" && filter.GetGame() != session.GetGame(),
			filter.GetStatus() != 0 && filter.GetStatus() != session.GetStatus(),
			filter.GetToAct() && !slices.ContainsFunc(session.GetToAct(), func(seat int32) bool { return ticket.Tokens[seat] != "" }):
		default:
			session.View = nil // as in the server's lists
			found.Sessions, listed[ticket.ID] = append(found.Sessions, session), true
		}
	}
	return found, nil
}

// followSessions prints each matching session that changes, until it is interrupted.
func followSessions(ctx context.Context, a *app, filter *parlorv1.ListSessionsRequest, asCSV bool) error {
	show := func(session *parlorv1.Session) error { return terminal.Report(a.term, session, drawChange) }
	if asCSV {
		show = func(session *parlorv1.Session) error { return writeSessions(a, session) }
		if err := writeSessionHeadings(a); err != nil {
			return err
		}
	}
	request := &parlorv1.WatchSessionsRequest{PlayerId: filter.GetPlayerId(), Label: filter.GetLabel(), Game: filter.GetGame()}
	shown := map[string]int32{} // the feed may repeat a version
	for frame, err := range a.server.Feed(ctx, request, goclient.Token(a.server.ListingToken(request.GetPlayerId()))) {
		if err != nil {
			return err
		}
		a.server.Reached()
		for _, session := range frame.GetSessions() {
			if shown[session.GetId()] == session.GetVersion() {
				continue
			}
			if shown[session.GetId()] = session.GetVersion(); session.GetStatus() == parlorv1.Session_FINISHED {
				delete(shown, session.GetId())
			}
			if err := show(session); err != nil {
				return err
			}
		}
	}
	return nil
}
