package enginetest

import (
	"context"
	"fmt"
	"time"

	"github.com/parlor-games/parlor/engines"
)

// budget bounds one check of an added game. Its work is counted, so that every machine checks the
// same moves in the same order. The clock only cuts that list short, for code that is slow.
type budget struct {
	least, most int
	time        time.Duration
}

// spend calls step for as long as the budget lasts, up to available times, and returns how often.
func (b budget) spend(available int, step func(n int)) (n int) {
	for began := time.Now(); n < min(b.most, available) && (n < b.least || time.Since(began) < b.time); n++ {
		step(n)
	}
	return n
}

// position is the moment before move i of a game.
type position struct {
	game *record
	i    int
}

// sample checks as many of the positions as the budget allows, and says how many that was.
func (a *audit) sample(share budget, positions []position, check func(game record, i int)) string {
	n := share.spend(len(positions), func(n int) {
		game, i := *positions[n].game, positions[n].i
		a.where = fmt.Sprintf("%d seats, config %s, seed %q, move %d", game.setup.Seats, a.configs[game.setup.Config], game.setup.Seed, i+1)
		check(game, i)
	})
	a.where = ""
	return fmt.Sprintf("%d of %d moves", n, len(positions))
}

// trial is the [tester] of one check of an added game. It ends the check with a panic.
type trial struct{ context func() context.Context }

type (
	failure string
	skipped string
)

func (t trial) Context() context.Context        { return t.context() }
func (trial) Helper()                           {}
func (trial) Errorf(format string, args ...any) { panic(failure(fmt.Sprintf(format, args...))) }
func (trial) Fatalf(format string, args ...any) { panic(failure(fmt.Sprintf(format, args...))) }
func (trial) Skip(args ...any)                  { panic(skipped(fmt.Sprint(args...))) }

// check runs one check, and reports what it covered or why it failed.
func (a *audit) check(name string, share budget, run func(tester, budget) (covered string)) (passed bool) {
	a.report.Helper()
	defer func() {
		a.report.Helper()
		switch cause := recover().(type) {
		case nil:
		case skipped:
			a.report.Logf("%s: not checked, since %s", name, cause)
			passed = true
		default: // a failure, or a fault of the game
			if a.where != "" {
				name += " (" + a.where + ")"
			}
			a.report.Errorf("%s: %v", name, cause)
			a.failed, a.where = true, ""
		}
	}()
	a.random = engines.NewChance(name).Stream("enginetest")
	a.report.Logf("%s: %s", name, run(trial{a.report.Context}, share))
	return true
}
