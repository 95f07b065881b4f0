package connectfour_test

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/engines/connectfour/connectfourlab"
	pb "github.com/parlor-games/parlor/proto/parlor/connectfour/v1"
)

func gradeOf(t *testing.T, match engines.Match, column int32) engines.Grade[proto.Message] {
	t.Helper()
	g, err := match.Grade(t.Context(), match.ToAct()[0], &pb.Action{Column: column}, new(engines.History))
	if err != nil {
		t.Fatal(err)
	}
	return g
}

// demandGrades demands the grades that follow from the score of every open column.
func demandGrades(t *testing.T, match engines.Match, scores map[int32]int) {
	t.Helper()
	top := slices.Max(slices.Collect(maps.Values(scores)))
	for column, score := range scores {
		g := gradeOf(t, match, column)
		worseResult := score < 0 && top >= 0 || score == 0 && top > 0
		if g.Value != float64(score) || g.BestValue != float64(top) || scores[g.BestAction.(*pb.Action).Column] != top ||
			!g.Exact || (g.Verdict == engines.Blunder) != worseResult {
			t.Errorf("%v, column %d: got %+v, though the scores are %v", viewOf(match).Rows, column, g, scores)
		}
	}
}

// workedOut has the score of each column of some positions, from a separate
// program that plays out every game without pruning.
var workedOut = map[string]map[int32]int{
	"732233676773175375622254163": {1: -2, 2: -2, 4: -6, 5: 5, 6: -2},
	"544767416264451624227235536": {1: -5, 2: -6, 3: -7, 5: -6, 6: -6, 7: -6},
	"756556531522712131131746773": {2: 1, 3: -5, 4: -7, 5: -5, 6: 1, 7: -5},
	"77315772171176626433625624":  {1: -7, 2: -7, 3: -7, 4: -8, 5: -2, 6: -7},
	"37166176467167765711424514":  {2: 0, 3: 4, 4: 0, 5: -8},
}

func TestScoresAndGradesAgreeWithValuesWorkedOutSeparately(t *testing.T) {
	for moves, scores := range workedOut {
		demandScore(t, moves, slices.Max(slices.Collect(maps.Values(scores))))
		demandGrades(t, start(t, &pb.Config{Opening: moves}, ""), scores)
	}
}

func TestGradesAgreeWithTheReferenceSets(t *testing.T) {
	forEachReference(t, func(moves string, score int) {
		match := start(t, &pb.Config{Opening: moves}, "")
		g := gradeOf(t, match, viewOf(match).OpenColumns[0])
		if best := gradeOf(t, match, g.BestAction.(*pb.Action).Column); g.BestValue != float64(score) || best.Value != float64(score) {
			t.Errorf("%s scores %d, but the grade is %+v, and that of its best action %+v", moves, score, g, best)
		}
	})
}

// bruteForce scores each open column by playing out every game, with the rules alone.
func bruteForce(t *testing.T, match engines.Match, known map[string]map[int32]int) map[int32]int {
	board := strings.Join(viewOf(match).Rows, "")
	if scores, ok := known[board]; ok {
		return scores
	}
	seat, scores := match.ToAct()[0], map[int32]int{}
	for _, column := range viewOf(match).OpenColumns {
		switch after, _ := play(t, match, string('0'+column)); {
		case !after.Over():
			scores[column] = -slices.Max(slices.Collect(maps.Values(bruteForce(t, after, known))))
		case after.Standings()[seat-1].Result == engines.Win:
			scores[column] = (len(board)+1)/2 - strings.Count(board, string(rune('0'+seat)))
		default:
			scores[column] = 0
		}
	}
	known[board] = scores
	return scores
}

func TestGradesOfEndgamesAgreeWithBruteForce(t *testing.T) {
	random := engines.NewChance("endgames").Stream("moves")
	for _, config := range []*pb.Config{{}, sized(4, 4, 3), sized(5, 5, 4), sized(8, 4, 5)} {
		for checked := 0; checked < 4; {
			match := start(t, config, "")
			for !match.Over() && strings.Count(strings.Join(viewOf(match).Rows, ""), ".") > 9 {
				open := viewOf(match).OpenColumns
				match, _ = play(t, match, string('0'+open[random.IntN(len(open))]))
			}
			if !match.Over() {
				demandGrades(t, match, bruteForce(t, match, map[string]map[int32]int{}))
				checked++
			}
		}
	}
}

func TestVerdictSaysWhatAMoveThrewAway(t *testing.T) {
	for _, c := range []struct {
		name    string
		config  *pb.Config
		column  int32
		verdict engines.Verdict
		best    int32
	}{
		{"the only winning start", &pb.Config{}, 4, engines.Best, 4},
		{"a win becomes a draw", &pb.Config{}, 3, engines.Blunder, 4},
		{"either end wins as fast", &pb.Config{Opening: "4455"}, 6, engines.Best, 6},
		{"a draw for a win", &pb.Config{Opening: "37166176467167765711424514"}, 2, engines.Blunder, 3},
		{"a quick loss for a slow one", &pb.Config{Opening: "77315772171176626433625624"}, 4, engines.Mistake, 5},
		{"a loss one disc sooner", &pb.Config{Opening: "544767416264451624227235536"}, 2, engines.Inaccuracy, 1},
		{"no block, on another board", &pb.Config{Columns: new(int32(9)), Opening: "12121"}, 9, engines.Blunder, 1},
	} {
		if g := gradeOf(t, start(t, c.config, ""), c.column); g.Verdict != c.verdict || g.BestAction.(*pb.Action).Column != c.best {
			t.Errorf("%s: got %+v, want %v and column %d", c.name, g, c.verdict, c.best)
		}
	}
}

func TestGradeThatIsInterruptedAndResumedIsStillExact(t *testing.T) {
	const moves = "4444333352"
	match := start(t, &pb.Config{Opening: moves}, "")
	for allowed := 100 * time.Microsecond; ; allowed *= 2 {
		ctx, cancel := context.WithTimeout(t.Context(), allowed)
		g, err := match.Grade(ctx, 1, &pb.Action{Column: 7}, new(engines.History))
		cancel()
		if errors.Is(err, context.DeadlineExceeded) {
			continue
		}
		before, beforeErr := connectfourlab.SolveUnaided(t.Context(), moves)
		after, afterErr := connectfourlab.SolveUnaided(t.Context(), moves+"7")
		if err := errors.Join(err, beforeErr, afterErr); err != nil || g.BestValue != float64(before.Score) || g.Value != float64(-after.Score) {
			t.Errorf("got %+v, %v; want %d against %d", g, err, -after.Score, before.Score)
		}
		return
	}
}
