package blackjack

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"google.golang.org/protobuf/proto"

	"github.com/parlor-games/parlor/engines"
	pb "github.com/parlor-games/parlor/proto/parlor/blackjack/v1"
)

func TestRoundsPayByTheRules(t *testing.T) {
	noPeek := casino(`"dealerPeeks": false`)
	for _, c := range []struct {
		name, config, hand, dealer, moves string
		delta                             int32
		dealerCards                       int
	}{
		{"higher total wins", simplified, "TQ", "T9", "DEAL STAND", +1, 2},
		{"equal totals draw", simplified, "T9", "T9", "DEAL STAND", 0, 2},
		{"dealer stands on soft 17", simplified, "T8", "A64", "DEAL STAND", +1, 2},
		{"blackjack wins 2 against 21", simplified, "AK", "777", "DEAL", +2, 3},
		{"21 loses to blackjack", simplified, "777", "AK", "DEAL HIT STAND", -1, 2},
		{"two blackjacks draw", simplified, "AK", "QA", "DEAL", 0, 2},
		{"two busts draw", simplified, "T6K", "T6Q", "DEAL HIT", 0, 3},
		{"five cards beat 21", simplified, "22334", "777", "DEAL HIT HIT HIT", +1, 3},
		{"five cards lose to blackjack", simplified, "22334", "KA", "DEAL HIT HIT HIT", -1, 2},
		{"five cards draw with six", simplified, "23457", "222335", "DEAL HIT HIT HIT", 0, 6},
		{"21 loses to five cards", simplified, "777", "23345", "DEAL HIT STAND", -1, 5},
		{"a fifth card may bust", simplified, "2345K", "T7", "DEAL HIT HIT HIT", -1, 2},

		{"house wins equal totals", house, "T9", "T9", "DEAL STAND", -1, 2},
		{"house wins two blackjacks", house, "AK", "QA", "DEAL", -1, 2},
		{"house pays blackjack 1 against 21", house, "AK", "777", "DEAL", +1, 3},
		{"house blackjack beats 21", house, "777", "AK", "DEAL HIT STAND", -1, 2},
		{"house does not draw against a bust", house, "T6K", "T6Q", "DEAL HIT", -1, 2},
		{"house counts five cards by total", house, "22334", "T7", "DEAL HIT HIT HIT STAND", -1, 2},

		{"casino pushes equal totals", casino(), "T9", "T9", "DEAL:10 STAND", 0, 2},
		{"casino bets the least by default", casino(), "TK", "T9", "DEAL STAND", +2, 2},
		{"casino blackjack beats 21 unplayed", casino(), "AK", "777", "DEAL:10", +15, 2},
		{"casino 21 loses to blackjack", noPeek, "777", "KA", "DEAL:10 HIT", -10, 2},
		{"casino pushes two blackjacks", casino(), "AK", "QA", "DEAL:10", 0, 2},
		{"casino bust loses at once", casino(), "T6K", "T6Q", "DEAL:10 HIT", -10, 2},
		{"blackjack pays 6 to 5", casino(`"blackjackPays": "SIX_TO_FIVE"`), "AK", "99", "DEAL", +12, 2},
		{"blackjack pays 1 to 1", casino(`"blackjackPays": "ONE_TO_ONE"`), "AK", "99", "DEAL:10", +10, 2},
		{"blackjack pays 2 to 1", casino(`"blackjackPays": "TWO_TO_ONE"`), "AK", "99", "DEAL:10", +20, 2},
		{"dealer may hit soft 17", casino(`"dealerHitsSoft17": true`), "T8", "6A4", "DEAL:10 STAND", -10, 3},
		{"dealer never hits hard 17", casino(`"dealerHitsSoft17": true`), "T8", "T74", "DEAL:10 STAND", +10, 2},
		{"double takes one card", casino(), "562", "6TK", "DEAL:10 DOUBLE", +20, 3},
		{"double may bust", casino(), "T2K", "6TK", "DEAL:10 DOUBLE", -20, 2},
		{"peek ends the round", casino(), "56", "KA", "DEAL:10", -10, 2},
		{"without a peek blackjack takes the double", noPeek, "56T", "KA", "DEAL:10 DOUBLE", -20, 2},
		{"insurance makes up for the bet", casino(), "T9", "AK", "DEAL:10 INSURE", 0, 2},
		{"insurance is lost without a blackjack", casino(), "T9", "A7", "DEAL:10 INSURE STAND", +5, 2},
		{"insured blackjack wins even money", casino(), "AK", "A7", "DEAL:10 INSURE", +10, 2},
		{"insurance waits for the hole card", noPeek, "T6K", "AK", "DEAL:10 INSURE HIT", 0, 2},
		{"insurance needs points", casino(`"points": 14`), "T9", "A7", "DEAL:10 STAND", +10, 2},
		{"surrender loses half", casino(`"surrender": true`), "T6", "T5", "DEAL:10 SURRENDER", -5, 2},
		{"without a peek surrender escapes blackjack", casino(`"surrender": true, "dealerPeeks": false`), "T6", "TA", "DEAL:10 SURRENDER", -5, 2},
		{"split hands settle apart", casino(), "883TT", "T9", "DEAL:10 SPLIT DOUBLE STAND", +10, 2},
		{"unlike faces split", casino(), "KQ99", "T8", "DEAL:10 SPLIT STAND STAND", +20, 2},
		{"dealer plays for one live hand", casino(), "88T5T", "6TK", "DEAL:10 SPLIT HIT STAND", 0, 3},
		{"21 after a split is no blackjack", casino(), "AAKQ", "777", "DEAL:10 SPLIT", 0, 3},
		{"split aces get one card", casino(), "AAA2", "T7", "DEAL:10 SPLIT", -20, 2},
		{"aces may resplit", casino(`"resplitAces": true`), "AAA999", "T7", "DEAL:10 SPLIT SPLIT", +30, 2},
		{"split aces may hit", casino(`"hitSplitAces": true`), "AA289", "T7", "DEAL:10 SPLIT HIT STAND", +20, 2},
		{"pairs split to four hands", casino(), "9999TTTT", "T7", "DEAL:10 SPLIT SPLIT SPLIT STAND STAND STAND STAND", +40, 2},
	} {
		t.Run(c.name, func(t *testing.T) {
			g := stacked(t, c.config, c.hand, c.dealer)
			before := g.view().GetPoints()
			view := g.play(c.moves).view()
			result := []pb.RoundResult_Result{pb.RoundResult_LOSS, pb.RoundResult_DRAW, pb.RoundResult_WIN}[1+max(-1, min(1, c.delta))]
			if last := view.GetLastRound(); last.GetResult() != result || last.GetDelta() != c.delta || view.GetPoints() != before+c.delta {
				t.Errorf("want %s by %+d from %d points, got {%v}", result, c.delta, before, view)
			}
			if got := len(view.GetDealer().GetCards()); got != c.dealerCards {
				t.Errorf("the dealer ends with %d cards, want %d", got, c.dealerCards)
			}
		})
	}
}

func TestAnAceCountsWhicheverIsBetter(t *testing.T) {
	for hand, want := range map[string]string{"AJ": "21 true", "94A": "14 false", "2Q7": "19 false", "AA": "12 true", "AA9": "21 true", "A5K": "16 false"} {
		g := stacked(t, house, hand, "T7").play("DEAL" + strings.Repeat(" HIT", len(hand)-2))
		if shown := g.view().GetHands()[0]; fmt.Sprint(shown.GetTotal(), shown.GetSoft()) != want {
			t.Errorf("%s shows as {%v}, want total and soft to be %s", hand, shown, want)
		}
	}
}

func TestGameEndsWithItsResult(t *testing.T) {
	for _, c := range []struct {
		name, config, hand, moves string
		want                      engines.Standing
	}{
		{"on quitting at once", simplified, "T9", "QUIT", engines.Standing{Result: engines.Draw, Score: 10}},
		{"on quitting ahead", simplified, "TK", "DEAL STAND QUIT", engines.Standing{Result: engines.Win, Score: 11}},
		{"after the last round", `{"maxRounds": 1}`, "T8", "DEAL STAND", engines.Standing{Result: engines.Loss, Score: 9}},
		{"at 0 points", `{"points": 1}`, "T8", "DEAL STAND", engines.Standing{Result: engines.Loss, Score: 0}},
		{"below the smallest bet", casino(`"points": 3`), "T8", "DEAL STAND", engines.Standing{Result: engines.Loss, Score: 1}},
	} {
		g := stacked(t, c.config, c.hand, "T9").play(c.moves)
		if got := g.match.Standings()[0]; !g.match.Over() || got != c.want || len(g.view().GetMoves()) > 0 {
			t.Errorf("%s: got %v at {%v}, want the end with %v", c.name, got, g.view(), c.want)
		}
	}
}

func TestHoleCardShowsOnlyWhenTheGameEndsInMidRound(t *testing.T) {
	g := stacked(t, simplified, "T6", "9A").play("DEAL")
	if dealer := g.view().GetDealer(); len(dealer.GetCards()) != 1 || dealer.GetTotal() != 9 || dealer.GetSoft() {
		t.Errorf("in play the dealer shows {%v}, want the nine alone", dealer)
	}
	g.match = g.match.Resign(player)
	if dealer := g.view().GetDealer(); len(dealer.GetCards()) != 2 || dealer.GetTotal() != 20 {
		t.Errorf("after resigning the dealer shows {%v}, want both cards", dealer)
	}
}

func TestShoeIsShuffledAfterTheRoundThatReachesTheCutCard(t *testing.T) {
	g := start(t, casino(`"decks": 1, "penetration": 20`), "") // 10.4 cards
	g.stack("TTTTJJJJQQQQ")
	for _, want := range []int32{48, 44, 52} {
		g.play("DEAL STAND")
		shuffled := g.history[len(g.history)-1].Payload.(*pb.Event).GetShuffled() != nil
		if got := g.view().GetCardsLeft(); got != want || shuffled != (want == 52) {
			t.Errorf("%d cards are left, and shuffled is %v; want %d", got, shuffled, want)
		}
	}
}

// randomGames plays with random moves under random CASINO settings, and calls
// check after each move.
func randomGames(t *testing.T, games int, check func(g *game)) {
	t.Helper()
	random := engines.NewChance(t.Name()).Stream("settings")
	for i := range games {
		settings := []string{fmt.Sprintf(
			`"maxRounds": 60, "points": %d, "decks": %d, "penetration": %d, "blackjackPays": %d, "doubleOn": %d, "maxHands": %d`,
			10+random.IntN(300), 1+random.IntN(2), 45*random.IntN(3), 1+random.IntN(4), 1+random.IntN(4), 1+random.IntN(4))}
		for _, name := range []string{"dealerHitsSoft17", "dealerPeeks", "doubleAfterSplit", "hitSplitAces", "resplitAces", "surrender"} {
			settings = append(settings, fmt.Sprintf("%q: %v", name, random.IntN(2) == 0))
		}
		for g := start(t, casino(settings...), fmt.Sprint(i)); !g.match.Over(); check(g) {
			g.act(g.botMove(engines.RandomBot))
		}
	}
}

func TestCardsAndPointsAreNeverLostUnderAnySettings(t *testing.T) {
	ranOut := 0
	randomGames(t, 100, func(g *game) {
		if err := invariant(g.setup.Config.(*pb.Config), g.state()); err != nil {
			t.Fatalf("{%v}: %v", g.setup.Config, err)
		}
		if g.seen().GetRanOut() {
			ranOut++
		}
	})
	if ranOut == 0 {
		t.Error("no shoe ran out in mid-round, so that was not checked")
	}
}

func TestEventsAloneRebuildTheCardsOnTheTable(t *testing.T) {
	randomGames(t, 20, func(g *game) {
		var hands [][]*pb.Card
		var dealer []*pb.Card
		for _, event := range g.turn().Events {
			switch kind := event.GetKind().(type) {
			case *pb.Event_RoundStarted:
				hands, dealer = make([][]*pb.Card, 1), nil
			case *pb.Event_PlayerDrew:
				hands[kind.PlayerDrew.GetHand()-1] = append(hands[kind.PlayerDrew.GetHand()-1], kind.PlayerDrew.GetCard())
			case *pb.Event_HandSplit:
				i := int(kind.HandSplit.GetHand() - 1)
				hands = slices.Replace(hands, i, i+1, hands[i][:1:1], hands[i][1:])
			case *pb.Event_DealerDrew:
				dealer = append(dealer, kind.DealerDrew.GetCard())
			case *pb.Event_HoleCardShown:
				dealer = append(dealer, kind.HoleCardShown.GetCard())
			}
		}
		view := g.view()
		same := func(cards []*pb.Card, hand *pb.Hand) bool {
			return proto.Equal(&pb.Hand{Cards: cards}, &pb.Hand{Cards: hand.GetCards()})
		}
		if !same(dealer, view.GetDealer()) || !slices.EqualFunc(hands, view.GetHands(), same) {
			t.Fatalf("the events give %v against %v, but the view is {%v}", hands, dealer, view)
		}
	})
}
