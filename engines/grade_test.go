package engines_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"google.golang.org/protobuf/proto"

	"github.com/parlor-games/parlor/engines"
	pb "github.com/parlor-games/parlor/proto/parlor/connectfour/v1"
)

type grade = engines.Grade[*pb.Action]

// grading is rules whose grader is a function of a test.
type grading struct {
	careless
	grade func(engines.Turn[*pb.Config, *pb.View, *pb.Event]) (grade, []byte, error)
}

func (grading) GradeUnit(*pb.Config, int) string { return "points" }

func (g grading) Grade(_ context.Context, turn engines.Turn[*pb.Config, *pb.View, *pb.Event], _ *pb.Action) (grade, []byte, error) {
	return g.grade(turn)
}

func (g grading) start(t *testing.T, seed string) engines.Match {
	t.Helper()
	g.events = []engines.Event[*pb.Event]{{Payload: new(pb.Event)}}
	game := engines.Define[*pb.Config, *pb.State, *pb.Action, *pb.View, *pb.Event](g)
	match, err := game.Start(engines.Setup{Config: new(pb.Config), Seats: 1, Seed: seed})
	if err != nil {
		t.Fatal(err)
	}
	return match
}

func TestGraderReadsEachVisibleEventOnceAndAgainOnlyAfterFailing(t *testing.T) {
	var (
		got  []string
		fail error
	)
	match := grading{grade: func(turn engines.Turn[*pb.Config, *pb.View, *pb.Event]) (grade, []byte, error) {
		got = append(got, fmt.Sprintf("%d noted, %d new", len(turn.Notes), len(turn.Events)))
		return grade{}, make([]byte, len(turn.Notes)+len(turn.Events)), fail
	}}.start(t, "")

	var history engines.History
	for _, fail = range []error{nil, context.Canceled, nil, nil} {
		history.Add(engines.Event[proto.Message]{Payload: new(pb.Event)}, engines.Event[proto.Message]{Payload: new(pb.Event), Only: 2})
		if _, err := match.Grade(t.Context(), 1, new(pb.Action), &history); !errors.Is(err, fail) {
			t.Fatalf("got %v, want %v", err, fail)
		}
	}
	if want := []string{"0 noted, 1 new", "1 noted, 1 new", "1 noted, 2 new", "3 noted, 1 new"}; !slices.Equal(got, want) {
		t.Errorf("the grader was given %q, want %q", got, want)
	}
}

func TestGradersChanceTellsNothingOfTheSeed(t *testing.T) {
	var drawn []uint64
	rules := grading{grade: func(turn engines.Turn[*pb.Config, *pb.View, *pb.Event]) (grade, []byte, error) {
		drawn = append(drawn, turn.Rand.Uint64())
		return grade{}, nil, nil
	}}
	for _, seed := range []string{"one", "another"} {
		if _, err := rules.start(t, seed).Grade(t.Context(), 1, new(pb.Action), new(engines.History)); err != nil {
			t.Fatal(err)
		}
	}
	if drawn[0] != drawn[1] {
		t.Errorf("two seeds give the grader %v", drawn)
	}
}

func TestGradeFailsOutOfTurnAndWithoutABestAction(t *testing.T) {
	match := grading{grade: func(engines.Turn[*pb.Config, *pb.View, *pb.Event]) (grade, []byte, error) {
		return grade{Verdict: engines.Best}, nil, nil
	}}.start(t, "")
	_, err := match.Grade(t.Context(), 2, new(pb.Action), new(engines.History))
	demandRefusal(t, err, engines.ReasonNotYourTurn, "seat 1")
	if _, err := match.Grade(t.Context(), 1, new(pb.Action), new(engines.History)); err == nil || !strings.Contains(err.Error(), "no best action") {
		t.Errorf("got %v, want a fault", err)
	}
}

func TestGameWithoutAGraderGradesNothing(t *testing.T) {
	match := careless{events: []engines.Event[*pb.Event]{{Payload: new(pb.Event)}}}.start(t, new(pb.Config))
	if g, err := match.Grade(t.Context(), 1, new(pb.Action), new(engines.History)); err != nil || g.Verdict != engines.NotGraded || match.GradeUnit() != "" {
		t.Errorf("got %+v, %v, in the unit %q", g, err, match.GradeUnit())
	}
}

func TestVerdictFollowsTheRoundedRegret(t *testing.T) {
	for value, want := range map[float64]engines.Verdict{
		0.4: engines.Best, 0.3 - 1e-12: engines.Best, 0.29: engines.Inaccuracy, 0.2: engines.Mistake, -1e-12: engines.Blunder,
	} {
		g := grade{Value: value, BestValue: 0.3}.Judged(0.1, 0.3)
		if g.Verdict != want || math.Signbit(g.Value) || math.Signbit(g.Regret()) {
			t.Errorf("%v against 0.3: got %+v with a regret of %v, want %v", value, g, g.Regret(), want)
		}
	}
}
