package limits

import (
	"net/netip"
	"time"

	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service/internal/base/refusal"
	"github.com/parlor-games/parlor/service/internal/base/workers"
)

const (
	// Each second of costly analysis adds repaymentFactor seconds to an address's debt, which
	// drains in real time, so an address can keep half a worker busy. It is refused while its
	// debt is over maxDebt.
	repaymentFactor = 2
	maxDebt         = 20 * time.Second
)

// AnalysisBudget returns the client's allowance of costly analysis, or nil if it has no limit.
func (l *Limits) AnalysisBudget(c Client) workers.Budget {
	if l.Exempt(c) {
		return nil
	}
	return analysisBudget{l, c.Address}
}

// analysisBudget is the budget of one address. It is separate from the rate limit, so that
// a long solve cannot make its caller lose a game on time.
type analysisBudget struct {
	*Limits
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
