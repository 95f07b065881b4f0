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
type player struct{ id, name, token string }

// playerOf returns whom a player's token names. It is zero for any other text. Whether
// the token is good is for the server to say.
func playerOf(token string) player {
	var claims struct {
		jwt.RegisteredClaims
		Name string `json:"name"`
	}
	if _, _, err := jwt.NewParser().ParseUnverified(token, &claims); err != nil || claims.Subject == "" {
		return player{}
	}
	return player{claims.Subject, claims.Name, token}
}

// readToken tells a player's token, which is a JWT, from a seat's, which has no dot.
func (a *app) readToken() error {
	// The variable is not the flag's default, since --help would print it.
	a.token = strings.TrimSpace(cmp.Or(a.token, os.Getenv("PARLOR_TOKEN")))
	if a.player = playerOf(a.token); a.player.id == "" && strings.Contains(a.token, ".") {
		return errors.New("--token, or PARLOR_TOKEN, is not a whole token; copy it again, with nothing around it")
	}
	return nil
}

// unlessOperator returns a token, or "" if the user has the API key. It is for calls that
// want the operator's rights, which the key has only without a token beside it.
func (a *app) unlessOperator(token string) string {
	if a.apiKey != "" {
		return ""
	}
	return token
}

// listingToken is the token for listing the sessions of a player or, given "", of anyone.
func (a *app) listingToken(owner string) string {
	if owner == a.player.id {
		return a.player.token
	}
	return a.unlessOperator(a.player.token)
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
