package cli

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"github.com/parlor-games/parlor/clients/cli/internal/remote"
	"github.com/parlor-games/parlor/clients/cli/internal/settings"
	"github.com/parlor-games/parlor/clients/cli/internal/table"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

func joinCommand(a *app) *cobra.Command {
	request := &parlorv1.JoinSessionRequest{}
	cmd := a.ofSession(&cobra.Command{
		Use:   "join ID",
		Short: "Take an open seat, or accept an invitation",
	}, func(ctx context.Context, id string) error {
		if err := cmp.Or(a.server.Wallet.Check(), a.server.CheckPlayable(ctx, id)); err != nil {
			return err
		}
		joined, err := a.server.Join(ctx, id, request.GetName(), request.GetSeat())
		if remote.Unanswered(err) {
			a.term.Remark("The server did not answer, so the seat may be yours. To find out, run the same command again.")
		}
		if err != nil {
			return err
		}
		return sitAlone(ctx, a, joined.GetSession(), cmp.Or(joined.GetToken(), a.server.Player.Token))
	})
	settings.Add(cmd, request, [][2]string{
		{"name", "the `name` to play under"},
		{"seat", "the `number` of the seat (default: the first that is open)"},
	})
	return cmd
}

func watchCommand(a *app) *cobra.Command {
	var follow bool
	cmd := a.ofSession(&cobra.Command{
		Use:   "watch ID",
		Short: "Watch a game as a spectator",
	}, func(ctx context.Context, id string) error {
		session, err := a.server.Session(ctx, id, "")
		if err != nil {
			return err
		}
		return table.Watch(ctx, a.term, a.server, session, follow)
	})
	cmd.Flags().BoolVar(&follow, "follow", false, "stay for the next game, if the table plays again")
	return cmd
}

// sitAlone plays the one seat that a session was shown to.
func sitAlone(ctx context.Context, a *app, session *parlorv1.Session, token string) error {
	return table.Play(ctx, a.term, a.server, session, map[int32]string{session.GetYou(): token})
}
