package enginetest

import (
	"context"
	"errors"
	"math"
	"sync/atomic"

	"google.golang.org/protobuf/proto"

	"github.com/parlor-games/parlor/engines"
)

type grade = engines.Grade[proto.Message]

// checkGrades grades the moves of one game in order, as a review does. A review that
// starts at the same move, and a twin game, must give the same grade.
func (s Suite[C, S, A]) checkGrades(t tester, c Case[C]) {
	const gradesPerGame = 16
	if s.start(t, c, "", engines.Table{}).start.GradeUnit() == "" {
		t.Skip("the game has no grader")
	}
	random := engines.NewChance(c.Name).Stream("grades")
	graded := 0
	for _, game := range s.games(t, c) {
		var history engines.History
		for i, move := range game.moves {
			if graded < gradesPerGame && random.IntN(len(game.moves)) < gradesPerGame {
				want := gradeOf(t, game.before(i), move, &history)
				if want.Verdict != engines.NotGraded {
					graded++
					checkGrade(t, game.before(i), move, want, game.eventsBefore(i))
				}
				demandGrade(t, "from the latest events", want, gradeOf(t, game.before(i), move, historyOf(game.latestEvents(i))))
				if s.Disguise != nil && !move.After.Over() {
					twin, _ := s.twinOf(t, game, i, move.Seat, random)
					demandGrade(t, "in a game that the seat cannot tell apart", want, gradeOf(t, twin, move, historyOf(game.eventsBefore(i))))
				}
			}
			history.Add(move.Effect.Events...)
		}
	}
	if graded == 0 {
		t.Errorf("no move was graded, so nothing was checked")
	}
}

// checkHintsGradeBest checks that a player who follows a hint is never faulted for it.
func (s Suite[C, S, A]) checkHintsGradeBest(t tester, c Case[C]) {
	const hintsPerGame = 4
	game := s.play(t, c, "followed hints")
	if game.start.GradeUnit() == "" {
		t.Skip("the game has no grader")
	}
	stride := 1 + len(game.moves)/hintsPerGame
	for i := stride / 2; i < len(game.moves); i += stride {
		checkHintGradesBestAt(t, game, i)
	}
}

func checkHintGradesBestAt(t tester, game record, i int) {
	match, seat, events := game.before(i), game.moves[i].Seat, game.eventsBefore(i)
	hint, err := match.Hint(t.Context(), seat, events)
	if err != nil {
		t.Fatalf("before move %d: %v", i+1, err)
	}
	hinted := engines.Move{Seat: seat, Action: hint.Options[0].Action}
	if g := gradeOf(t, match, hinted, historyOf(events)); g.Verdict > engines.Best {
		t.Fatalf("before move %d: the hinted {%v} is graded %+v", i+1, hinted.Action, g)
	}
}

// checkGrade checks that the parts of a grade agree with each other.
func checkGrade(t tester, match engines.Match, move engines.Move, g grade, events []engines.Event[proto.Message]) {
	t.Helper()
	if sum := g.Value + g.BestValue; math.IsNaN(sum) || math.IsInf(sum, 0) || g.Regret() < 0 || (g.Regret() == 0) != (g.Verdict == engines.Best) {
		t.Fatalf("{%v} has the grade %+v, whose values and verdict do not agree", move.Action, g)
	}
	// Grading it also shows that the best action is legal.
	best := gradeOf(t, match, engines.Move{Seat: move.Seat, Action: g.BestAction}, historyOf(events))
	if best.Verdict != engines.NotGraded && (best.Verdict != engines.Best || best.Value != g.BestValue) {
		t.Fatalf("{%v} has the grade %+v, but its best action has %+v", move.Action, g, best)
	}
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if late, err := match.Grade(&endingLate{Context: cancelled}, move.Seat, move.Action, historyOf(events)); err == nil {
		demandGrade(t, "once its context has ended", g, late)
	} else if !errors.Is(err, context.Canceled) {
		t.Fatalf("grading {%v} after its context has ended: %v", move.Action, err)
	}
}

// endingLate is a cancelled context that hides this the first time that it is asked, so
// that it gets past [engines.Match.Grade] and reaches the grader.
type endingLate struct {
	context.Context
	asked atomic.Bool
}

func (e *endingLate) Err() error {
	if !e.asked.Swap(true) {
		return nil
	}
	return e.Context.Err()
}

func gradeOf(t tester, match engines.Match, move engines.Move, history *engines.History) grade {
	t.Helper()
	g, err := match.Grade(t.Context(), move.Seat, move.Action, history)
	if err != nil {
		t.Fatalf("grade {%v} at {%v}: %v", move.Action, match.View(move.Seat), err)
	}
	return g
}

func demandGrade(t tester, when string, want, got grade) {
	t.Helper()
	sameAction := proto.Equal(got.BestAction, want.BestAction)
	if !sameAction || got.Verdict != want.Verdict || got.Value != want.Value || got.BestValue != want.BestValue || got.Exact != want.Exact {
		t.Fatalf("%s the grade is %+v, and otherwise %+v", when, got, want)
	}
}

func historyOf(events []engines.Event[proto.Message]) *engines.History {
	var history engines.History
	history.Add(events...)
	return &history
}
