package blackjack

import (
	"math"
	"testing"

	"google.golang.org/protobuf/proto"

	"github.com/parlor-games/parlor/engines"
	pb "github.com/parlor-games/parlor/proto/parlor/blackjack/v1"
)

func (g *game) grade(move string) engines.Grade[proto.Message] {
	g.t.Helper()
	var history engines.History
	history.Add(g.history...)
	grade, err := g.match.Grade(g.t.Context(), player, parseAction(g.t, move), &history)
	if err != nil {
		g.t.Fatal(err)
	}
	return grade
}

func TestVerdictFollowsThePointsGivenAway(t *testing.T) {
	for _, c := range []struct {
		hand, dealer, before, move string
		verdict                    engines.Verdict
		best                       pb.Action_Move
	}{
		{"T6", "T9", "DEAL", "HIT", engines.Best, pb.Action_HIT},
		{"T6", "T9", "DEAL", "STAND", engines.Inaccuracy, pb.Action_HIT},
		{"T9", "A9", "DEAL", "INSURE", engines.Inaccuracy, pb.Action_DECLINE},
		{"T6", "89", "DEAL", "STAND", engines.Mistake, pb.Action_HIT},
		{"65", "69", "DEAL", "HIT", engines.Blunder, pb.Action_DOUBLE},
		{"TKA", "69", "DEAL", "HIT", engines.Blunder, pb.Action_STAND}, // though it draws 21
		{"T6", "T9", "", "DEAL:500", engines.NotGraded, 0},
		{"T6", "T9", "DEAL STAND", "QUIT", engines.NotGraded, 0},
	} {
		g := stacked(t, casino(), c.hand, c.dealer).play(c.before).grade(c.move)
		if best, _ := g.BestAction.(*pb.Action); g.Verdict != c.verdict || best.GetMove() != c.best {
			t.Errorf("%+v: got %+v", c, g)
		}
	}
}

func TestGradeIsInBetsWhateverTheStake(t *testing.T) {
	for _, deal := range []string{"DEAL:2", "DEAL:100"} {
		if g := stacked(t, casino(`"surrender": true`), "T6", "T9").play(deal).grade("SURRENDER"); g.Value != -0.5 || g.Verdict != engines.Best {
			t.Errorf("surrender after %s: got %+v, want -0.5, and best", deal, g)
		}
	}
}

// A review reads each event once, and a hint all of them, over many shuffles.
func TestReviewCountsTheSameCardsAsAHint(t *testing.T) {
	g := start(t, casino(`"decks": 1, "penetration": 90, "maxRounds": 60`), "counting")
	var history engines.History
	for !g.match.Over() {
		action, events := g.botMove(engines.RandomBot), len(g.history)
		got, err := g.match.Grade(t.Context(), player, action, &history)
		if err != nil {
			t.Fatal(err)
		}
		if action.GetMove() != pb.Action_DEAL {
			hint := g.hint()
			if want := hinted(t, hint, action.GetMove()) / 2; math.Abs(got.Value-want) > 1e-9 || got.Exact != hint.Exact {
				t.Fatalf("{%v} at {%v}: the grade is %+v, and the hint %v", action, g.view(), got, hint)
			}
		}
		g.act(action)
		history.Add(g.history[events:]...)
	}
}
