package rpc

import (
	"context"

	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service/internal/queries/standings"
)

type standingsService struct {
	parlorv1.UnimplementedStandingsServiceServer
	api       *API
	standings *standings.Standings
}

func (s *standingsService) ListStandings(ctx context.Context, request *parlorv1.ListStandingsRequest) (*parlorv1.ListStandingsResponse, error) {
	c := callerOf(ctx)
	return s.standings.List(ctx, c.Caller, c.Address.String(), s.api.limits.AnalysisBudget(c.Client), request)
}
