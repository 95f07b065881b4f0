package rpc

import (
	"context"
	"fmt"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/internal/wire"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

type catalogService struct {
	parlorv1.UnimplementedCatalogServiceServer
	games []*parlorv1.Game
}

func newCatalogService(games []*engines.Game) (*catalogService, error) {
	catalog := new(catalogService)
	for _, game := range games {
		info := game.Info()
		config, err := game.Configure(nil, engines.Table{})
		if err != nil {
			return nil, fmt.Errorf("the defaults of %s: %w", info.Title, err)
		}
		entry := &parlorv1.Game{
			Id:            info.ID,
			Title:         info.Title,
			Rules:         info.Summary,
			RulesVersion:  int32(info.RulesVersion),
			MinSeats:      int32(info.MinSeats),
			MaxSeats:      int32(info.MaxSeats),
			DefaultSeats:  int32(info.DefaultSeats),
			DefaultConfig: wire.Wrap[*parlorv1.Config](info.ID, config),
			DefaultBot:    info.DefaultBot,

			PerfectInformation: info.PerfectInformation,
		}
		for _, bot := range game.Bots(config) {
			entry.Bots = append(entry.Bots, &parlorv1.Bot{Name: bot.Name, Description: bot.Description})
		}
		catalog.games = append(catalog.games, entry)
	}
	return catalog, nil
}

func (s *catalogService) ListGames(context.Context, *parlorv1.ListGamesRequest) (*parlorv1.ListGamesResponse, error) {
	return &parlorv1.ListGamesResponse{Games: s.games}, nil
}
