package solver

import "context"

// budget is an allowance of work, which also runs out when its context ends.
type budget struct {
	ctx  context.Context
	left int
}

func newBudget(ctx context.Context, work int) *budget { return &budget{ctx: ctx, left: work} }

// spend reports whether the allowance covers some more work.
func (b *budget) spend(work int) bool {
	const checkEvery = 1 << 14
	before := b.left
	b.left -= work
	if before/checkEvery != b.left/checkEvery && b.ctx.Err() != nil {
		b.left = -1
	}
	return !b.spent()
}

func (b *budget) spent() bool { return b.left < 0 }
