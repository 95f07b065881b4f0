package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"github.com/spf13/cobra"

	"github.com/parlor-games/parlor/clients/goclient"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

// player is whom a command speaks for in every session. It is zero for nobody.
type player struct{ id, token string }

// readToken tells a player's token, which is a JWT, from a seat's, which has no dot.
// Whether either is good is for the server to say.
func (a *app) readToken() error {
	// The variable is not the flag's default, since --help would print it.
	a.token = strings.TrimSpace(cmp.Or(a.token, os.Getenv("PARLOR_TOKEN")))
	if !strings.Contains(a.token, ".") {
		return nil
	}
	var claims jwt.RegisteredClaims
	if _, _, err := jwt.NewParser().ParseUnverified(a.token, &claims); err != nil || claims.Subject == "" {
		return errors.New("--token, or PARLOR_TOKEN, is not a whole token; copy it again, with nothing around it")
	}
	a.player = player{claims.Subject, a.token}
	return nil
}

func (a *app) tokenCommand() *cobra.Command {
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
			old := a.player.token
			if len(args) == 1 {
				if request.PlayerId, old = strings.ToValidUTF8(args[0], "\ufffd"), ""; args[0] == "" {
					return errors.New("the player's id is empty; leave it out to become a guest")
				}
			}
			issued, err := a.client.IssueToken(ctx, request, goclient.Token(old))
			if err != nil {
				return err
			}
			if _, seen := terminal(a.Stderr); seen && !a.json {
				fmt.Fprintf(a.Stderr, "The token of %s, good until %s:\n", scrub(issued.GetPlayerId()), issued.GetExpireTime().AsTime().Local().Format(time.DateTime))
			}
			return report(a, issued, (*parlorv1.IssueTokenResponse).GetToken)
		}),
	}
	addSettings(cmd, request, [][2]string{
		{"name", "the `name` that the player's seats show"},
		{"ttl", "the `time` that the token is good for (default 30d; 365d at most)"},
	})
	return cmd
}
