package table

import pb "github.com/parlor-games/parlor/proto/parlor/blackjack/v1"

var payouts = [...]Ratio{
	pb.Config_THREE_TO_TWO: {Win: 3, Bet: 2},
	pb.Config_SIX_TO_FIVE:  {Win: 6, Bet: 5},
	pb.Config_ONE_TO_ONE:   {Win: 1, Bet: 1},
	pb.Config_TWO_TO_ONE:   {Win: 2, Bet: 1},
}

var doublings = [...]Totals{
	pb.Config_ANY_TWO:        {Min: 4, Max: 20},
	pb.Config_NINE_TO_ELEVEN: {Min: 9, Max: 11},
	pb.Config_TEN_OR_ELEVEN:  {Min: 10, Max: 11},
	pb.Config_NEVER:          {},
}

// RulesOf returns the rules that a config stands for.
func RulesOf(config *pb.Config) Rules {
	switch config.GetRules() {
	case pb.Config_SIMPLIFIED:
		return Rules{Variant: Simplified, Decks: 1, BlackjackPays: payouts[pb.Config_TWO_TO_ONE]}
	case pb.Config_HOUSE:
		return Rules{Variant: House, Decks: 1, BlackjackPays: payouts[pb.Config_ONE_TO_ONE]}
	default:
		return Rules{
			Variant:          Casino,
			Decks:            int(config.GetDecks()),
			BlackjackPays:    payouts[config.GetBlackjackPays()],
			Penetration:      int(config.GetPenetration()),
			DealerHitsSoft17: config.GetDealerHitsSoft17(),
			DealerPeeks:      config.GetDealerPeeks(),
			DoubleOn:         doublings[config.GetDoubleOn()],
			DoubleAfterSplit: config.GetDoubleAfterSplit(),
			MaxHands:         int(config.GetMaxHands()),
			HitSplitAces:     config.GetHitSplitAces(),
			ResplitAces:      config.GetResplitAces(),
			Surrender:        config.GetSurrender(),
		}
	}
}
