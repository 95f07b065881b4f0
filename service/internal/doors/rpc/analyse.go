package rpc

import (
	"context"
	"time"

	"github.com/parlor-games/parlor/service/internal/base/workers"
)

// maxAnalysisWait is long enough to wait behind a few hints, but not behind a long solve.
const maxAnalysisWait = 3 * time.Second

// analyse runs a hint, review, replay, solve or diagram for the caller of ctx, and charges
// the caller if it is costly. See [workers.Do].
func analyse[T any](ctx context.Context, a *API, kind string, work func(context.Context) (T, error)) (T, error) {
	c := callerOf(ctx)
	return workers.Do(ctx, a.analysts, workers.Job{
		Kind: kind, Owner: kind + " for " + c.Address.String(), Budget: a.limits.AnalysisBudget(c.Client),
		MaxWait: maxAnalysisWait, MaxRun: maxAnalysisTime + 10*time.Second,
	}, work)
}
