package rpc

import (
	"context"
	"net/netip"
	"sync"
	"time"

	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service/internal/refusal"
	"github.com/parlor-games/parlor/service/internal/workers"
)

const (
	// maxAnalysisWait lets an analysis outwait a few hints, but not a long solve.
	maxAnalysisWait = 3 * time.Second
	// An address pays off each second of costly analysis in repaymentFactor seconds,
	// so it can keep half a worker busy. It is refused while it owes more than maxDebt.
	repaymentFactor = 2
	maxDebt         = 20 * time.Second
)

// analyst runs hints, reviews, replays, solves and diagrams, and charges callers for the costly ones.
type analyst struct {
	pool   *workers.Pool
	limits *limits

	mu sync.Mutex
	// paidUp is when each address that is in debt will have paid it off.
	paidUp map[netip.Addr]time.Time
}

func newAnalyst(size int, limits *limits) *analyst {
	return &analyst{pool: workers.New(size), limits: limits, paidUp: make(map[netip.Addr]time.Time)}
}

// analyse runs work of the given kind for the caller of ctx. See [workers.Do].
func analyse[T any](ctx context.Context, a *analyst, kind string, work func(context.Context) (T, error)) (T, error) {
	c := callerOf(ctx)
	job := workers.Job{Kind: kind, Owner: kind + " for " + c.address.String(), MaxWait: maxAnalysisWait, MaxRun: maxAnalysisTime + 10*time.Second}
	if !a.limits.exempt(c) {
		job.Budget = analysisBudget{a, c.address}
	}
	return workers.Do(ctx, a.pool, job, work)
}

// analysisBudget is one address's. It is apart from the rate limit, so that a long
// solve cannot cost its caller a game on time.
type analysisBudget struct {
	*analyst
	address netip.Addr
}

func (b analysisBudget) Check() error {
	b.mu.Lock()
	defer b.mu.Unlock()
	if debt := time.Until(b.paidUp[b.address]); debt > maxDebt {
		return refusal.Later(parlorv1.Error_RATE_LIMITED, (debt-maxDebt).Truncate(time.Second)+time.Second,
			"your address has used up its share of costly analysis; wait, or use the API key")
	}
	return nil
}

func (b analysisBudget) Spend(spent time.Duration) {
	b.mu.Lock()
	defer b.mu.Unlock()
	debt := max(0, time.Until(b.paidUp[b.address])) + repaymentFactor*spent
	paidUp := time.Now().Add(debt)
	b.paidUp[b.address] = paidUp
	time.AfterFunc(debt, func() {
		b.mu.Lock()
		defer b.mu.Unlock()
		if b.paidUp[b.address].Equal(paidUp) {
			delete(b.paidUp, b.address)
		}
	})
}
