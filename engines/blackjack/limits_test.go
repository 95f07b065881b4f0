package blackjack

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/parlor-games/parlor/engines"
	pb "github.com/parlor-games/parlor/proto/parlor/blackjack/v1"
)

func TestLimitsThatNoTableCouldKeepAreRefused(t *testing.T) {
	for config, field := range map[string]string{
		`{"minRounds": 0}`:                                     "minRounds",
		`{"minRounds": 10001}`:                                 "minRounds",
		`{"minRounds": 5, "maxRounds": 4}`:                     "maxRounds",
		`{"minBet": 2}`:                                        "minBet",
		`{"rules": "HOUSE", "maxBet": 2}`:                      "maxBet",
		casino(`"minBet": 0`):                                  "minBet",
		casino(`"minBet": 25`):                                 "minBet",
		casino(`"minBet": 502`):                                "minBet",
		casino(`"maxBet": 502`):                                "maxBet",
		casino(`"minBet": 20, "maxBet": 10`):                   "maxBet",
		casino(`"minBet": 20, "points": 19`):                   "points",
		casino(`"maxBet": 12, "blackjackPays": "SIX_TO_FIVE"`): "maxBet",
	} {
		_, err := Game.Configure(parseConfig(t, config), engines.Table{HasBot: true})
		if refusal, ok := errors.AsType[*engines.Refusal](err); !ok || refusal.Field != field {
			t.Errorf("%s: got %v, want a refusal of %s", config, err, field)
		}
	}
}

func TestOnlyALimitRaisesTheRulesVersion(t *testing.T) {
	for config, want := range map[string]int{
		simplified: 1, casino(`"maxRounds": 5`): 1, `{"minRounds": 1}`: 2, casino(`"minBet": 2`): 2, casino(`"maxBet": 500`): 2,
	} {
		if got := Game.RulesVersion(start(t, config, "").setup.Config); got != want {
			t.Errorf("%s has version %d, want %d", config, got, want)
		}
	}
}

func TestQuitWaitsForMinRounds(t *testing.T) {
	g := stacked(t, `{"minRounds": 1}`, "T9", "T8")
	_, _, err := g.match.Act(player, parseAction(t, "QUIT"))
	if refusal, ok := errors.AsType[*engines.Refusal](err); !ok || refusal.Reason != "TOO_FEW_ROUNDS" || !strings.HasSuffix(refusal.Message, "; you can deal") {
		t.Errorf("got %v, want TOO_FEW_ROUNDS with the advice to deal", err)
	}
	if actions, options := g.match.Actions(player), g.hint().Options; len(actions) != 1 || len(options) != 1 {
		t.Errorf("the actions are %v and the hint %v, want DEAL alone", actions, options)
	}
	if !g.play("DEAL STAND QUIT").match.Over() {
		t.Error("the game goes on after QUIT")
	}
}

func TestBotPlaysAllOfMinRounds(t *testing.T) {
	filled, err := Game.Configure(parseConfig(t, `{"minRounds": 150}`), engines.Table{HasBot: true})
	if err != nil || filled.(*pb.Config).GetMaxRounds() != 150 {
		t.Errorf("got {%v}, %v; want 150 rounds", filled, err)
	}
}

func TestBetsKeepToTheLimits(t *testing.T) {
	for limits, want := range map[string][]int32{
		`"minBet": 20, "maxBet": 60`:               {20, 50, 60},
		`"maxBet": 50`:                             {2, 10, 50},
		`"minBet": 10, "maxBet": 10`:               {10},
		`"minBet": 20, "maxBet": 60, "points": 55`: {20, 50},
	} {
		g := start(t, casino(limits, `"minRounds": 1`), "")
		var got []int32
		for _, action := range g.match.Actions(player) {
			got = append(got, action.(*pb.Action).GetBet())
		}
		if !slices.Equal(got, want) || g.botMove("best").GetBet() != want[0] {
			t.Errorf("%s: the bets are %v and the bot's is {%v}, want %v", limits, got, g.botMove("best"), want)
		}
	}
	g := start(t, casino(`"minBet": 20, "maxBet": 60`), "")
	for _, deal := range []string{"DEAL:18", "DEAL:62"} {
		if _, _, err := g.match.Act(player, parseAction(t, deal)); err == nil || !strings.Contains(err.Error(), "from 20 to 60") {
			t.Errorf("%s: got %v, want a refusal that gives the limits", deal, err)
		}
	}
}

func TestGameEndsWhenPointsFallBelowMinBet(t *testing.T) {
	g := stacked(t, casino(`"minBet": 20, "points": 39, "minRounds": 5`), "T8", "T9").play("DEAL STAND")
	if points := g.view().GetPoints(); points != 19 || !g.match.Over() {
		t.Errorf("with %d points, over is %v; want 19 and true", points, g.match.Over())
	}
}
