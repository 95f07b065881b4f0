package blackjack

import (
	"fmt"

	"github.com/parlor-games/parlor/engines/blackjack/internal/table"
	"github.com/parlor-games/parlor/engines/internal/notation"
	pb "github.com/parlor-games/parlor/proto/parlor/blackjack/v1"
)

func (rules) Explain(config *pb.Config, _ int) string {
	r := tableRules(config)
	text := "Blackjack. Each round, get nearer to 21 than the dealer without going over, which is bust. J, Q and K count 10; " +
		"an ace counts 11 (a soft total) unless that busts, and then 1. An ace and a ten-value as dealt are a blackjack, the best hand. " +
		"You draw first; then the dealer draws to 17" + notation.If(r.DealerHitsSoft17, ", and on a soft 17") + ". "
	switch r.Variant {
	case table.Simplified:
		text += "One deck, shuffled every round. Five cards within 21 beat any total. Equal hands draw, two busts too. " +
			"A round wins or loses 1 point; a blackjack wins 2."
	case table.House:
		text += "One deck, shuffled every round. Your bust always loses, and so do equal hands. A round wins or loses 1 point."
	case table.Casino:
		text += explainCasino(config, r)
	}
	text += fmt.Sprintf(" You start with %s, and win by ending with more. The game ends when you quit between rounds",
		notation.Count(config.GetPoints(), "point"))
	if config.MinRounds != nil {
		text += fmt.Sprintf(" (after round %d at the earliest)", config.GetMinRounds())
	}
	if config.MaxRounds != nil {
		text += fmt.Sprintf(", after round %d,", config.GetMaxRounds())
	}
	return text + " or when your points do not cover a round."
}

func explainCasino(config *pb.Config, r *table.Rules) string {
	shuffled := "every round"
	if r.Penetration > 0 {
		shuffled = fmt.Sprintf("once %d%% is dealt", r.Penetration)
	}
	text := fmt.Sprintf("%s, shuffled %s. Bet %d to %d, in steps of %d. Your bust always loses, equal hands draw, and a blackjack pays %d to %d. ",
		notation.Count(r.Decks, "deck"), shuffled, lowestBet(config), highestBet(config), r.MinBet(), r.BlackjackPays.Win, r.BlackjackPays.Bet)
	if r.DealerPeeks {
		text += "The dealer checks for a blackjack before you move. "
	} else {
		text += "The dealer's blackjack also takes doubled and split bets. "
	}
	if r.DoubleOn != (table.Totals{}) {
		text += "Double doubles the bet on two cards" +
			notation.If(config.GetDoubleOn() != pb.Config_ANY_TWO, fmt.Sprintf(" that total %d to %d", r.DoubleOn.Min, r.DoubleOn.Max)) +
			", for exactly one more" + notation.If(!r.DoubleAfterSplit, ", but not after a split") + ". "
	}
	if r.MaxHands > 1 {
		text += fmt.Sprintf("Split makes two hands of two cards of equal value, up to %d hands", r.MaxHands) +
			notation.If(!r.HitSplitAces, "; a split ace gets one card") + notation.If(!r.ResplitAces, "; aces split only once") + ". "
	}
	return text + notation.If(r.Surrender, "Surrender gives up the first two cards for half the bet. ") +
		"Against an ace, insure stakes half the bet more, which pays 2 to 1 if the dealer has a blackjack."
}
