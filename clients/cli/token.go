package cli

import (
	"context"
	"errors"
	"time"

	"github.com/spf13/cobra"

	"github.com/parlor-games/parlor/clients/cli/internal/settings"
	"github.com/parlor-games/parlor/clients/cli/internal/style"
	"github.com/parlor-games/parlor/clients/cli/internal/terminal"
	"github.com/parlor-games/parlor/clients/goclient"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

func tokenCommand(a *app) *cobra.Command {
	request := &parlorv1.IssueTokenRequest{}
	cmd := &cobra.Command{
		Use:   "token [PLAYER]",
		Short: "Print a player's token",
		Long: `Print a token that speaks for a player in all of their games. Choosing the id
needs the API key. Without an id you become a guest or, if --token is a guest's,
get a fresh token for that guest.`,
		Example: `  export PARLOR_TOKEN=$(parlor token ann --name Ann)`,
		Args:    cobra.MaximumNArgs(1),
		RunE: a.online(func(ctx context.Context, args []string) error {
			old := a.server.Player.Token
			if len(args) == 1 {
				if request.PlayerId, old = args[0], ""; args[0] == "" {
					return errors.New("the player's id is empty; leave it out to become a guest")
				}
			}
			issued, err := a.server.IssueToken(ctx, request, goclient.Token(old))
			if err != nil {
				return err
			}
			if _, seen := terminal.File(a.term.Stderr); seen {
				a.term.Remark("The token of " + style.Scrub(issued.GetPlayerId()) + ", good until " + issued.GetExpireTime().AsTime().Local().Format(time.DateTime) + ":")
			}
			return terminal.Report(a.term, issued, (*parlorv1.IssueTokenResponse).GetToken)
		}),
	}
	settings.Add(cmd, request, [][2]string{
		{"name", "the `name` that the player's seats show"},
		{"ttl", "the `time` that the token is good for (default 30d; 365d at most)"},
	})
	return cmd
}
