package rpc

import (
	"cmp"
	"context"
	"crypto/rand"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/parlor-games/parlor/engines/connectfour"
	"github.com/parlor-games/parlor/engines/memory"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service/internal/base/refusal"
	"github.com/parlor-games/parlor/service/internal/base/usertext"
	"github.com/parlor-games/parlor/service/internal/queries/reader"
	"github.com/parlor-games/parlor/service/internal/queries/review"
)

const (
	defaultAnalysisTime = time.Second
	maxAnalysisTime     = time.Minute
)

type analysisService struct {
	parlorv1.UnimplementedAnalysisServiceServer
	api *API
}

func (s *analysisService) GetHint(ctx context.Context, request *parlorv1.GetHintRequest) (*parlorv1.GetHintResponse, error) {
	reader, err := s.api.options.Readers.Read(ctx, callerOf(ctx).Caller, request.Id, nil)
	if err == nil {
		err = reader.CheckHint()
	}
	if err != nil {
		return nil, err
	}
	return analyse(ctx, s.api, "hint "+reader.Game(), func(ctx context.Context) (*parlorv1.GetHintResponse, error) {
		if err := s.checkNoHelp(ctx, reader); err != nil {
			return nil, err
		}
		return reader.Hint(ctx, defaultAnalysisTime)
	})
}

func (s *analysisService) ReviewSession(ctx context.Context, request *parlorv1.ReviewSessionRequest) (*parlorv1.ReviewSessionResponse, error) {
	reader, err := s.api.options.Readers.Read(ctx, callerOf(ctx).Caller, request.Id, nil)
	if err != nil {
		return nil, err
	}
	page, err := review.NewPage(reader, request)
	if err != nil {
		return nil, err
	}
	return analyse(ctx, s.api, "review "+reader.Game(), func(ctx context.Context) (*parlorv1.ReviewSessionResponse, error) {
		if err := s.checkNoHelp(ctx, reader); err != nil {
			return nil, err
		}
		return page.Grade(ctx)
	})
}

// checkNoHelp keeps the server's solvers from helping in a ranked game. A caller who may
// create sessions can set up any position anyway.
func (s *analysisService) checkNoHelp(ctx context.Context, r *reader.Reader) error {
	if s.api.mayCreate(callerOf(ctx)) {
		return nil
	}
	return r.CheckNoHelp(ctx)
}

func (s *analysisService) SolveConnectFour(ctx context.Context, request *parlorv1.SolveConnectFourRequest) (*parlorv1.SolveConnectFourResponse, error) {
	limit := defaultAnalysisTime
	if request.Timeout != nil {
		limit = request.Timeout.AsDuration()
	}
	if limit <= 0 || limit > maxAnalysisTime {
		return nil, refusal.Invalid("timeout", "must be more than 0 and at most 60 s")
	}
	solution, err := analyse(ctx, s.api, "solve", func(ctx context.Context) (connectfour.Solution, error) {
		ctx, cancel := context.WithTimeout(ctx, limit)
		defer cancel()
		return connectfour.Solve(ctx, request.Moves, request.PerColumn)
	})
	if err != nil {
		return nil, err
	}
	response := &parlorv1.SolveConnectFourResponse{Score: int32(solution.Score), Exact: solution.Exact, Nodes: int32(min(solution.Nodes, math.MaxInt32))}
	for _, c := range solution.Columns {
		response.Columns = append(response.Columns, &parlorv1.ColumnScore{Column: int32(c.Column), Score: int32(c.Score), Exact: c.Exact})
	}
	return response, nil
}

func (s *analysisService) DrawMemoryDiagram(ctx context.Context, request *parlorv1.DrawMemoryDiagramRequest) (*parlorv1.DrawMemoryDiagramResponse, error) {
	builtIn := memory.BuiltInMinds()
	mind := cmp.Or(request.GetMind(), builtIn[strings.ToLower(strings.TrimSpace(request.GetBot()))])
	if mind == nil {
		return nil, refusal.Invalid("bot", "must be one of %s; or give a mind of your own", strings.Join(slices.Sorted(maps.Keys(builtIn)), ", "))
	}
	if request.Cards != nil && *request.Cards < 1 {
		return nil, refusal.Invalid("cards", "must be from 1 to 1,000,000")
	}
	if err := usertext.CheckSeed(request.Seed); err != nil {
		return nil, err
	}
	// The number of cards bounds the work, to a few seconds at most.
	return analyse(ctx, s.api, "diagram", func(ctx context.Context) (*parlorv1.DrawMemoryDiagramResponse, error) {
		diagram, err := memory.Diagram(ctx, mind, int(request.GetCards()), cmp.Or(request.Seed, rand.Text()))
		if err != nil {
			return nil, err
		}
		return &parlorv1.DrawMemoryDiagramResponse{
			NeverRemembered: diagram.NeverRemembered, Shares: diagram.Shares, NeverForgotten: diagram.NeverForgotten, Mind: mind,
		}, nil
	})
}
