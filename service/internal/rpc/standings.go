package rpc

import (
	"context"

	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service/internal/standings"
)

type standingsService struct {
	parlorv1.UnimplementedStandingsServiceServer
	standings *standings.Standings
}

func (s *standingsService) ListStandings(ctx context.Context, request *parlorv1.ListStandingsRequest) (*parlorv1.ListStandingsResponse, error) {
	return s.standings.List(ctx, callerOf(ctx).Caller, request)
}
