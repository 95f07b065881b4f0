package rpc

import (
	"context"
	"time"

	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service/internal/base/player"
	"github.com/parlor-games/parlor/service/internal/base/refusal"
)

type playerService struct {
	parlorv1.UnimplementedPlayerServiceServer
	tokens *player.Tokens
	// hasKey is set if the server has an API key.
	hasKey bool
}

func (s *playerService) IssueToken(ctx context.Context, request *parlorv1.IssueTokenRequest) (*parlorv1.IssueTokenResponse, error) {
	c := callerOf(ctx)
	p, err := s.choosePlayer(c, request.PlayerId)
	if err != nil {
		return nil, err
	}
	var latest time.Time
	if s.hasKey {
		latest = c.expiry // the key decided how long this guest may stay
	}
	return s.tokens.Issue(p, request, latest)
}

// choosePlayer returns the player for whom the caller may get a token.
func (s *playerService) choosePlayer(c *caller, id string) (player.Player, error) {
	switch {
	case player.IsGuest(c.Player.ID) && (id == "" || id == c.Player.ID):
		return c.Player, nil
	case id == "" && c.Player.ID != "":
		return player.Player{}, refusal.New(parlorv1.Error_API_KEY_INVALID,
			"only a guest can trade its token for a fresh one; ask whoever gave you yours")
	case id == "" && s.hasKey && !c.Operator:
		return player.Player{}, refusal.New(parlorv1.Error_API_KEY_INVALID, `a new guest needs the server's API key, as "x-api-key" and with no token beside it`)
	case id == "":
		return player.Player{ID: player.NewGuest()}, nil
	case !c.Operator:
		return player.Player{}, refusal.NeedsKey("playerId")
	case player.IsGuest(id):
		return player.Player{}, refusal.Invalid("playerId", `cannot start with "guest-", since only the server gives such ids; leave it out for a new guest`)
	}
	return player.Player{ID: id}, player.CheckID("playerId", id)
}
