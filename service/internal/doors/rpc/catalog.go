package rpc

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"sync"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/internal/wire"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service/internal/base/refusal"
	"github.com/parlor-games/parlor/service/internal/referee/library"
)

type catalogService struct {
	parlorv1.UnimplementedCatalogServiceServer
	library *library.Library

	mu sync.Mutex
	// listed are the games that entries describe. Scripts come and go.
	listed  []*library.Game
	entries []*parlorv1.Game
}

func (s *catalogService) ListGames(context.Context, *parlorv1.ListGamesRequest) (*parlorv1.ListGamesResponse, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if games := s.library.Games(); !slices.Equal(games, s.listed) {
		entries := make([]*parlorv1.Game, len(games))
		for i, game := range games {
			var err error
			if entries[i], err = describeGame(game); err != nil {
				return nil, err
			}
		}
		s.listed, s.entries = games, entries
	}
	return &parlorv1.ListGamesResponse{Games: s.entries}, nil
}

func describeGame(game *library.Game) (*parlorv1.Game, error) {
	info := game.Info()
	config, err := game.Configure(nil, engines.Table{})
	if err != nil {
		return nil, fmt.Errorf("the defaults of %s: %w", info.Title, err)
	}
	entry := &parlorv1.Game{
		Id:                 info.ID,
		Title:              info.Title,
		Rules:              info.Summary,
		RulesVersion:       int32(info.RulesVersion),
		RulesDigest:        game.Digest,
		MinSeats:           int32(info.MinSeats),
		MaxSeats:           int32(info.MaxSeats),
		DefaultSeats:       int32(info.DefaultSeats),
		DefaultConfig:      wire.Wrap[*parlorv1.Config](info.ID, config),
		DefaultBot:         info.DefaultBot,
		PerfectInformation: info.PerfectInformation,
	}
	for _, bot := range game.Bots(config) {
		entry.Bots = append(entry.Bots, &parlorv1.Bot{Name: bot.Name, Description: bot.Description})
	}
	return entry, nil
}

var (
	digestPattern = regexp.MustCompile(`^[0-9a-f]{64}$`)
	errNoBundle   = refusal.Invalid("digest", "must be the rulesDigest of one of this server's sessions")
)

func (s *catalogService) GetBundle(_ context.Context, request *parlorv1.GetBundleRequest) (*parlorv1.GetBundleResponse, error) {
	if !digestPattern.MatchString(request.Digest) {
		return nil, errNoBundle
	}
	game, err := s.library.ByDigest(request.Digest)
	if errors.Is(err, library.ErrNoBundle) {
		return nil, errNoBundle
	} else if err != nil {
		return nil, err
	}
	return &parlorv1.GetBundleResponse{Code: game.Code()}, nil
}
