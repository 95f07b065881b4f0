package remote

import (
	"context"
	"errors"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"github.com/parlor-games/parlor/clients/cli/internal/refusal"
	"github.com/parlor-games/parlor/clients/goclient"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

// Player is whom a command speaks for in every session. It is zero for nobody.
type Player struct{ ID, Name, Token string }

// PlayerOf returns whom a player's token names. It is zero for any other text. Whether
// the token is good is for the server to say.
func PlayerOf(token string) Player {
	var claims struct {
		jwt.RegisteredClaims
		Name string `json:"name"`
	}
	if _, _, err := jwt.NewParser().ParseUnverified(token, &claims); err != nil || claims.Subject == "" {
		return Player{}
	}
	return Player{claims.Subject, claims.Name, token}
}

// UnlessOperator returns a token, or "" if the user has the API key. It is for calls that
// want the operator's rights, which the key has only without a token beside it.
func (s *Server) UnlessOperator(token string) string {
	if s.APIKey != "" {
		return ""
	}
	return token
}

// ListingToken is the token for listing the sessions of a player or, given "", of anyone.
func (s *Server) ListingToken(owner string) string {
	if owner == s.Player.ID {
		return s.Player.Token
	}
	return s.UnlessOperator(s.Player.Token)
}

// longEnough is the least life that a guest's token needs to see a match through.
const longEnough = 24 * time.Hour

// GuestToken returns a fresh token of the guest that has a name on this server, so that
// their results add up from one match to the next.
func (s *Server) GuestToken(ctx context.Context, name string) (string, error) {
	request := &parlorv1.IssueTokenRequest{Name: name}
	for _, kept := range s.Wallet.Guests(s.Endpoint, name) {
		issued, err := s.IssueToken(ctx, request, goclient.Token(kept.Token))
		switch {
		case refusal.Is(err, parlorv1.Error_TOKEN_INVALID): // it has expired, or is another store's
		case err != nil:
			return "", err
		case s.APIKey != "" && time.Until(issued.GetExpireTime().AsTime()) < longEnough:
			// A server with a key extends no guest's token, but the key can make a new guest.
		default:
			return issued.GetToken(), s.Wallet.KeepGuest(s.Endpoint, name, issued)
		}
	}
	issued, err := s.IssueToken(ctx, request)
	if refusal.Is(err, parlorv1.Error_API_KEY_INVALID) && s.APIKey == "" {
		return "", errors.New("this server takes no guests; give the --token that its operator handed you")
	} else if err != nil {
		return "", err
	}
	return issued.GetToken(), s.Wallet.KeepGuest(s.Endpoint, name, issued)
}
