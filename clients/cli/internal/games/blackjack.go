package games

import (
	"fmt"
	"slices"
	"strings"

	"github.com/parlor-games/parlor/clients/cli/internal/draw"
	"github.com/parlor-games/parlor/clients/cli/internal/ordinal"
	"github.com/parlor-games/parlor/clients/cli/internal/parse"
	blackjackv1 "github.com/parlor-games/parlor/proto/parlor/blackjack/v1"
)

func blackjack() Game {
	return Game{
		ID: "blackjack", Title: "Blackjack", Nicknames: []string{"bj", "21"}, Unit: "point",
		Examples: []string{"--rules house", "--rules casino --decks 2 --surrender", "--bot best --max-rounds 20"},
		Moves: [][]string{
			{"deal, d, Enter", "start a round; at a casino, deal 50 bets 50"},
			{"hit, h, stand, s", "take a card; or take no more"},
			{"double, split", "at a casino; also surrender, insure and decline"},
			{"quit", "end the game between rounds, with your points"},
		},
		Settings: [][2]string{
			{"rules", "the `rules`: simplified (default), house or casino"},
			{"points", "the `number` of points to start with (default 10; casino 1000)"},
			{"max_rounds", "end the game after this `number` of rounds"},
			{"min_rounds", "allow quitting only after this `number` of rounds"},
			{"min_bet", "casino: the smallest bet, in `points` (default 2)"},
			{"max_bet", "casino: the largest bet, in `points` (default 500)"},
			{"decks", "casino: the `number` of decks (default 6)"},
			{"penetration", "casino: shuffle once this `percent` of the shoe is dealt (default: every round)"},
			{"dealer_hits_soft17", "casino: the dealer draws to a soft 17"},
			{"dealer_peeks", "casino: the dealer checks for a blackjack first (default yes)"},
			{"blackjack_pays", "casino: the `odds`: three-to-two (default), six-to-five, one-to-one or two-to-one"},
			{"double_on", "casino: the `hands` that may double: any-two (default), nine-to-eleven, ten-or-eleven or never"},
			{"double_after_split", "casino: a split hand may double (default yes)"},
			{"max_hands", "casino: the `number` of hands that splitting may make (default 4)"},
			{"hit_split_aces", "casino: split aces play on"},
			{"resplit_aces", "casino: aces may be split again"},
			{"surrender", "casino: a hand may be given up for half its bet"},
		},
		Complete: answerDealer,
		Retouch:  offerUsualBet,
		Worth:    func(_ *draw.Scene, value float64) string { return fmt.Sprintf("%+.3f points", value) },
	}
}

// usualBet is the bet of a deal that names none: the last bet, or the nearest that is allowed.
func usualBet(view *blackjackv1.View) int32 {
	hand := ordinal.At(view.GetHands(), 1)
	bet := hand.GetBet()
	if hand.GetDoubled() {
		bet /= 2
	}
	return min(max(bet, view.GetBets().GetMin()), view.GetBets().GetMax())
}

func offers(s *draw.Scene, move blackjackv1.Action_Move) bool {
	return slices.Contains(s.GetView().GetBlackjack().GetMoves(), move)
}

// answerDealer takes Enter, yes and no as answers to the prompt, and adds the usual bet.
func answerDealer(s *draw.Scene, line string) ([]string, error) {
	said, view := parse.Words(line), s.GetView().GetBlackjack()
	yes, no := slices.Contains([]string{"y", "yes"}, ordinal.At(said, 1)), len(said) == 1 && (said[0] == "n" || said[0] == "no")
	switch {
	case offers(s, blackjackv1.Action_DEAL) && (yes || len(said) == 0):
		_, bet, _ := strings.Cut(strings.TrimSpace(line), " ")
		line = strings.TrimSpace("deal " + bet)
	case offers(s, blackjackv1.Action_INSURE) && yes && len(said) == 1:
		line = "insure"
	case offers(s, blackjackv1.Action_DECLINE) && no:
		line = "decline"
	case offers(s, blackjackv1.Action_QUIT) && no:
		line = "quit"
	}
	if view.GetBets() != nil && slices.Contains([]string{"d", "deal", "bet"}, parse.Squash(line)) {
		line = fmt.Sprint("deal ", usualBet(view))
	}
	return AsTyped(line), nil
}

// offerUsualBet says what a deal without a bet will stake.
func offerUsualBet(s *draw.Scene) {
	if view := s.GetView().GetBlackjack(); view.GetBets() != nil {
		s.Board.Prompt += fmt.Sprintf(" Enter bets %d.", usualBet(view))
	}
}
