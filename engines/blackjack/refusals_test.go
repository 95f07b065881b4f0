package blackjack

import (
	"errors"
	"strings"
	"testing"

	"google.golang.org/protobuf/proto"

	"github.com/parlor-games/parlor/engines"
	pb "github.com/parlor-games/parlor/proto/parlor/blackjack/v1"
)

func TestIllegalActionIsRefusedWithItsOwnReason(t *testing.T) {
	sixToFive := casino(`"blackjackPays": "SIX_TO_FIVE"`)
	tested := map[string]bool{}
	for _, c := range []struct{ config, hand, dealer, moves, illegal, reason, says string }{
		{simplified, "T6", "99", "", "MOVE_UNSPECIFIED", "INVALID_ACTION", "a move is required; you can deal or quit"},
		{simplified, "T6", "99", "DEAL", "DOUBLE", "INVALID_ACTION", "casino rules only; you can hit or stand"},
		{house, "T6", "99", "", "DEAL:2", "INVALID_ACTION", "only the casino rules take a bet"},
		{casino(), "T6", "99", "DEAL", "HIT:2", "INVALID_ACTION", "only a deal takes a bet"},
		{casino(), "T6", "99", "", "DEAL:0", "INVALID_ACTION", "from 2 to 500"},
		{casino(), "T6", "99", "", "DEAL:-2", "INVALID_ACTION", "from 2 to 500"},
		{casino(), "T6", "99", "", "DEAL:5", "INVALID_ACTION", "multiple of 2"},
		{casino(), "T6", "99", "", "DEAL:502", "INVALID_ACTION", "from 2 to 500"},
		{sixToFive, "T6", "99", "", "DEAL:12", "INVALID_ACTION", "multiple of 10"},
		{sixToFive, "T6", "99", "", "DEAL:15", "INVALID_ACTION", "multiple of 10"},
		{simplified, "T6", "99", "DEAL", "DEAL", "ROUND_IN_PROGRESS", "you can hit or stand"},
		{simplified, "T6", "99", "DEAL", "QUIT", "ROUND_IN_PROGRESS", "you can hit or stand"},
		{simplified, "T6", "99", "", "HIT", "NO_ROUND_IN_PROGRESS", "you can deal or quit"},
		{simplified, "T6", "99", "DEAL STAND", "STAND", "NO_ROUND_IN_PROGRESS", "you can deal or quit"},
		{simplified, "T6", "99", "QUIT", "DEAL", "GAME_OVER", "over"},
		{`{"minRounds": 2}`, "T6", "99", "DEAL STAND", "QUIT", "TOO_FEW_ROUNDS", "after round 2, and have played 1"},
		{casino(`"points": 15`), "T6", "99", "", "DEAL:16", "NOT_ENOUGH_POINTS", "bet at most 14"},
		{casino(`"points": 19`), "55", "99", "DEAL:10", "DOUBLE", "NOT_ENOUGH_POINTS", "10 more points, and you have 9"},
		{casino(`"points": 24`), "55", "A9", "DEAL:10 INSURE", "SPLIT", "NOT_ENOUGH_POINTS", "10 more points, and you have 9"},
		{casino(), "T6", "A9", "DEAL", "HIT", "INSURANCE_PENDING", "you can insure or decline"},
		{casino(), "T6", "K9", "DEAL", "INSURE", "INSURANCE_NOT_OFFERED", "you can hit, stand or double"},
		{casino(), "T6", "A9", "DEAL DECLINE", "DECLINE", "INSURANCE_NOT_OFFERED", "once"},
		{casino(`"resplitAces": true`), "AAA", "99", "DEAL SPLIT", "HIT", "CANNOT_HIT", "you can stand or split"},
		{casino(`"resplitAces": true`), "AAA", "99", "DEAL SPLIT", "DOUBLE", "CANNOT_DOUBLE", "one card only"},
		{casino(), "234", "99", "DEAL HIT", "DOUBLE", "CANNOT_DOUBLE", "two cards"},
		{casino(`"doubleOn": "NEVER"`), "56", "99", "DEAL", "DOUBLE", "CANNOT_DOUBLE", "no doubling"},
		{casino(`"doubleOn": "TEN_OR_ELEVEN"`), "54", "99", "DEAL", "DOUBLE", "CANNOT_DOUBLE", "from 10 to 11, not on 9"},
		{casino(`"doubleOn": "NINE_TO_ELEVEN"`), "A8", "99", "DEAL", "DOUBLE", "CANNOT_DOUBLE", "from 9 to 11, not on 19"},
		{casino(`"doubleAfterSplit": false`), "883", "99", "DEAL SPLIT", "DOUBLE", "CANNOT_DOUBLE", "after a split"},
		{casino(), "T6", "99", "DEAL", "SPLIT", "CANNOT_SPLIT", "equal value"},
		{casino(), "422", "99", "DEAL HIT", "SPLIT", "CANNOT_SPLIT", "equal value"},
		{casino(`"maxHands": 1`), "88", "99", "DEAL", "SPLIT", "CANNOT_SPLIT", "no splitting"},
		{casino(), "88888", "99", "DEAL SPLIT SPLIT SPLIT", "SPLIT", "CANNOT_SPLIT", "no more than 4 hands"},
		{casino(`"hitSplitAces": true`), "AAA", "99", "DEAL SPLIT", "SPLIT", "CANNOT_SPLIT", "only once"},
		{casino(), "T6", "99", "DEAL", "SURRENDER", "CANNOT_SURRENDER", "no surrender"},
		{casino(`"surrender": true`), "T24", "99", "DEAL HIT", "SURRENDER", "CANNOT_SURRENDER", "first two cards"},
		{casino(`"surrender": true`), "887", "99", "DEAL SPLIT", "SURRENDER", "CANNOT_SURRENDER", "first two cards"},
	} {
		g := stacked(t, c.config, c.hand, c.dealer).play(c.moves)
		_, _, err := g.match.Act(player, parseAction(t, c.illegal))
		if refusal, ok := errors.AsType[*engines.Refusal](err); !ok || refusal.Reason != c.reason || !strings.Contains(refusal.Message, c.says) {
			t.Errorf("%s after %q under %s: got %#v, want %s saying %q", c.illegal, c.moves, c.config, err, c.reason, c.says)
		}
		tested[c.reason] = true
	}
	for number, reason := range pb.Refusal_Reason_name {
		if number != 0 && !tested[reason] {
			t.Errorf("no case is refused with %s", reason)
		}
	}
}

func TestUnknownMoveIsRefused(t *testing.T) {
	_, _, err := start(t, simplified, "").match.Act(player, &pb.Action{Move: 42})
	if refusal, ok := errors.AsType[*engines.Refusal](err); !ok || refusal.Field != "move" || !strings.Contains(refusal.Message, "no move 42") {
		t.Errorf("got %#v, want a refusal of the move", err)
	}
}

func TestBadConfigIsRefusedByItsField(t *testing.T) {
	for config, field := range map[string]string{
		`{"rules": 9}`:         "rules",
		`{"points": 0}`:        "points",
		`{"points": 1000001}`:  "points",
		`{"maxRounds": 0}`:     "maxRounds",
		`{"maxRounds": 10001}`: "maxRounds",

		`{"decks": 1}`:                           "decks",
		`{"penetration": 0}`:                     "penetration",
		`{"blackjackPays": "THREE_TO_TWO"}`:      "blackjackPays",
		`{"rules": "HOUSE", "surrender": false}`: "surrender",

		casino(`"points": 1`): "points",
		casino(`"points": 9, "blackjackPays": "SIX_TO_FIVE"`): "points",
		casino(`"decks": 0`):         "decks",
		casino(`"decks": 9`):         "decks",
		casino(`"penetration": -1`):  "penetration",
		casino(`"penetration": 91`):  "penetration",
		casino(`"blackjackPays": 9`): "blackjackPays",
		casino(`"doubleOn": -1`):     "doubleOn",
		casino(`"maxHands": 0`):      "maxHands",
		casino(`"maxHands": 5`):      "maxHands",
	} {
		_, err := Game.Configure(parseConfig(t, config), engines.Table{})
		refusal, ok := errors.AsType[*engines.Refusal](err)
		if !ok || refusal.Reason != engines.ReasonInvalidConfig || refusal.Field != field || !strings.HasPrefix(refusal.Message, field) {
			t.Errorf("%s: got %#v, want a refusal of %s", config, err, field)
		}
	}
}

func TestConfigComesBackWithItsDefaults(t *testing.T) {
	for _, c := range []struct {
		config string
		hasBot bool
		want   string
	}{
		{simplified, false, `{"rules": "SIMPLIFIED", "points": 10}`},
		{house, true, `{"rules": "HOUSE", "points": 10, "maxRounds": 100}`},
		{casino(), false, casino(
			`"points": 1000, "decks": 6, "penetration": 0, "dealerHitsSoft17": false, "dealerPeeks": true`,
			`"blackjackPays": "THREE_TO_TWO", "doubleOn": "ANY_TWO", "doubleAfterSplit": true, "maxHands": 4`,
			`"hitSplitAces": false, "resplitAces": false, "surrender": false`)},
	} {
		got, err := Game.Configure(parseConfig(t, c.config), engines.Table{HasBot: c.hasBot})
		if err != nil || !proto.Equal(got, parseConfig(t, c.want)) {
			t.Errorf("%s gives {%v}, %v; want %s", c.config, got, err, c.want)
		}
	}
}

func TestEveryLegalBetPaysWholePoints(t *testing.T) {
	for number := range pb.Config_Payout_name {
		filled, err := Game.Configure(&pb.Config{Rules: pb.Config_CASINO, BlackjackPays: pb.Config_Payout(number)}, engines.Table{})
		if err != nil {
			t.Fatal(err)
		}
		match, err := Game.Start(engines.Setup{Config: filled, Seats: 1})
		if err != nil {
			t.Fatal(err)
		}
		pays, bets := tableRules(filled.(*pb.Config)).BlackjackPays, match.View(player).(*pb.View).GetBets()
		for bet := range int32(600) {
			_, _, err := match.Act(player, &pb.Action{Move: pb.Action_DEAL, Bet: &bet})
			if shown := bets.GetMin() <= bet && bet <= bets.GetMax() && bet%bets.GetStep() == 0; shown != (err == nil) {
				t.Fatalf("the view shows the bets {%v}, but %d gives the error %v", bets, bet, err)
			}
			if err == nil && (bet%2 != 0 || int(bet)*pays.Win%pays.Bet != 0) {
				t.Fatalf("a bet of %d is taken at %v", bet, pays)
			}
		}
	}
}
