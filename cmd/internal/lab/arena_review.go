package lab

import (
	"context"
	"fmt"
	"time"

	"github.com/parlor-games/parlor/engines"
)

// grades sums up the graded moves of one bot in one game.
type grades struct {
	regret   sample
	verdicts [engines.Blunder + 1]int
	exact    int
}

// review grades the moves that were played from start, into the showing of each seat.
func review(ctx context.Context, clock func() time.Duration, start engines.Match, moves []engines.Move, showings []showing) error {
	var history engines.History
	began, match := clock(), start
	for i, move := range moves {
		grade, err := match.Grade(ctx, move.Seat, move.Action, &history)
		if err != nil {
			return fmt.Errorf("grade move %d: %w", i+1, err)
		}
		if g := &showings[move.Seat-1].grades; grade.Verdict != engines.NotGraded {
			g.regret.add(grade.Regret())
			g.verdicts[grade.Verdict]++
			if grade.Exact {
				g.exact++
			}
		}
		history.Add(move.Effect.Events...)
		match = move.After
	}
	took := clock() - began
	for i := range showings {
		showings[i].reviewTime, showings[i].unit = took, start.GradeUnit()
	}
	return nil
}

// reviewTally is how one bot's moves were graded so far.
type reviewTally struct {
	// regret has one entry a game, since the moves of a game are not independent.
	regret        sample
	verdicts      [engines.Blunder + 1]int
	graded, exact int
	times         timings
	unit          string
}

func (t *reviewTally) add(s showing) {
	if s.regret.count > 0 {
		t.regret.add(s.regret.mean)
	}
	for verdict, count := range s.verdicts {
		t.verdicts[verdict] += count
	}
	t.graded, t.exact, t.unit = t.graded+s.regret.count, t.exact+s.exact, s.unit
	t.times.add(s.reviewTime)
}

// reviewReport is what --review adds to the report of each bot.
type reviewReport struct {
	Unit string `json:"unit"`
	// Regret is the mean over games of the mean regret of a move.
	Regret       estimate `json:"regret"`
	Graded       int      `json:"graded"`
	Exact        int      `json:"exact"`
	Inaccuracies int      `json:"inaccuracies"`
	Mistakes     int      `json:"mistakes"`
	Blunders     int      `json:"blunders"`
	// GameSeconds is the time to grade a whole game, every seat included.
	GameSeconds timingSummary `json:"gameSeconds"`
}

func (t *reviewTally) report() *reviewReport {
	return &reviewReport{
		Unit: t.unit, Regret: t.regret.estimate(), Graded: t.graded, Exact: t.exact,
		Inaccuracies: t.verdicts[engines.Inaccuracy], Mistakes: t.verdicts[engines.Mistake], Blunders: t.verdicts[engines.Blunder],
		GameSeconds: t.times.summary(),
	}
}
