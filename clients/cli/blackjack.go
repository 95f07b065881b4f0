package cli

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"charm.land/lipgloss/v2"
	"github.com/spf13/cobra"

	blackjackv1 "github.com/parlor-games/parlor/proto/parlor/blackjack/v1"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

type blackjack struct{}

func (blackjack) about() about {
	return about{
		id: "blackjack", title: "Blackjack", nicknames: []string{"bj", "21"}, unit: "point",
		examples: []string{"--rules house", "--rules casino --decks 2 --surrender", "--bot best --max-rounds 20"},
		mayQuit:  func(s *scene) bool { return offers(s, blackjackv1.Action_QUIT) },
		moves: [][]string{
			{"deal, d, Enter", "start a round; at a casino, deal 50 bets 50"},
			{"hit, h, stand, s", "take a card; or take no more"},
			{"double, split", "at a casino; also surrender, insure and decline"},
			{"quit", "end the game between rounds, with your points"},
		},
	}
}

func (blackjack) settings(cmd *cobra.Command) *parlorv1.Config {
	config := &blackjackv1.Config{}
	addSettings(cmd, config, [][2]string{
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
	})
	return &parlorv1.Config{Game: &parlorv1.Config_Blackjack{Blackjack: config}}
}

func (blackjack) draw(s *scene) string {
	view := s.GetView().GetBlackjack()
	facts := []string{bold.Render(count(view.GetPoints(), "point")), dashed(s.GetConfig().GetBlackjack().GetRules().String()) + " rules"}
	if view.GetRound() == 0 {
		return dotted(facts...)
	}
	round := fmt.Sprintf("round %d", view.GetRound())
	if most := s.GetConfig().GetBlackjack().GetMaxRounds(); most > 0 {
		round += fmt.Sprintf(" of %d", most)
	}
	facts = append(facts, round)
	if view.GetInsurance() > 0 {
		facts = append(facts, fmt.Sprintf("insured for %d", view.GetInsurance()))
	}
	if view.CardsLeft != nil {
		facts = append(facts, count(view.GetCardsLeft(), "card")+" left")
	}

	dealer := view.GetDealer().GetCards()
	if len(dealer) == 1 {
		dealer = append(slices.Clone(dealer), nil)
	}
	var hands []string
	for i, hand := range view.GetHands() {
		name := s.name(1)
		if len(view.GetHands()) > 1 {
			name = fmt.Sprintf("Hand %d", i+1)
			if int32(i+1) == view.GetActiveHand() {
				name = "› " + name
			}
		}
		var notes []string
		if hand.GetBet() > 0 {
			notes = append(notes, fmt.Sprintf("bet %d", hand.GetBet()))
		}
		if result := view.GetLastRound(); result != nil {
			notes = append(notes, deltaText(at(result.GetHandDeltas(), int32(i+1))))
		}
		hands = append(hands, stack(name+": "+handText(hand), drawCards(hand.GetCards()), dotted(notes...)))
	}
	house := plain.Width(max(28, 4*len(dealer)+3)).Render(stack("Dealer: "+handText(view.GetDealer()), drawCards(dealer)))
	return stack(beside(house, "\n"+stack(facts...)), beside(hands...))
}

// drawCards fans cards out. A nil card lies face down.
func drawCards(cards []*blackjackv1.Card) string {
	var lines [4]string
	for i, card := range cards {
		rank, suit, blank := blue.Render("░░░"), blue.Render("░░░"), blue.Render("░░")
		if card != nil {
			ink := suitStyle(card)
			rank, suit, blank = ink.Render(fmt.Sprintf("%-3s", rankText(card))), ink.Render(suitText(card)+"  "), "  "
		}
		parts := [4]string{"╭───", "│" + rank, "│" + suit, "╰───"}
		if i == len(cards)-1 {
			parts = [4]string{parts[0] + "──╮", parts[1] + blank + "│", parts[2] + blank + "│", parts[3] + "──╯"}
		}
		for n, part := range parts {
			lines[n] += part
		}
	}
	return stack(lines[:]...)
}

func rankText(card *blackjackv1.Card) string {
	return at(strings.Fields("A 2 3 4 5 6 7 8 9 10 J Q K"), int32(card.GetRank()))
}

func suitText(card *blackjackv1.Card) string {
	return at(strings.Fields("♠ ♥ ♦ ♣"), int32(card.GetSuit()))
}

func suitStyle(card *blackjackv1.Card) lipgloss.Style {
	if card.GetSuit() == blackjackv1.Card_HEARTS || card.GetSuit() == blackjackv1.Card_DIAMONDS {
		return red.Bold(true)
	}
	return bold
}

func handText(hand *blackjackv1.Hand) string {
	total := bold.Render(totalText(hand.GetTotal(), hand.GetSoft()))
	switch {
	case hand.GetBlackjack():
		return yellow.Bold(true).Render("21, blackjack")
	case hand.GetBust():
		return total + ", " + red.Render("bust")
	case hand.GetSurrendered():
		return total + ", surrendered"
	}
	return total
}

func totalText(total int32, soft bool) string {
	if soft {
		return fmt.Sprintf("soft %d", total)
	}
	return strconv.Itoa(int(total))
}

func deltaText(delta int32) string {
	switch {
	case delta > 0:
		return green.Render("won " + count(delta, "point"))
	case delta < 0:
		return red.Render("lost " + count(-delta, "point"))
	}
	return "drew"
}

func (blackjack) ask(s *scene) string {
	view := s.GetView().GetBlackjack()
	if bets := view.GetBets(); bets != nil {
		question := "Bet %d to %d, deal for %d, or quit?"
		if !slices.Contains(view.GetMoves(), blackjackv1.Action_QUIT) {
			question = "Bet %d to %d, or deal for %d?"
		}
		return fmt.Sprintf(question, bets.GetMin(), bets.GetMax(), usualBet(view))
	}
	var moves []string
	for _, move := range view.GetMoves() {
		moves = append(moves, dashed(move.String()))
	}
	return strings.TrimSuffix(sentence(list(moves, "or")), ".") + "?"
}

// usualBet is the bet of a deal that names none: the last bet, or the nearest that is allowed.
func usualBet(view *blackjackv1.View) int32 {
	hand := at(view.GetHands(), 1)
	bet := hand.GetBet()
	if hand.GetDoubled() {
		bet /= 2
	}
	return min(max(bet, view.GetBets().GetMin()), view.GetBets().GetMax())
}

func offers(s *scene, move blackjackv1.Action_Move) bool {
	return slices.Contains(s.GetView().GetBlackjack().GetMoves(), move)
}

// complete takes Enter, yes and no as answers to the prompt, and adds the usual bet.
func (blackjack) complete(s *scene, line string) ([]string, error) {
	said, view := words(line), s.GetView().GetBlackjack()
	yes, no := slices.Contains([]string{"y", "yes"}, at(said, 1)), len(said) == 1 && (said[0] == "n" || said[0] == "no")
	switch {
	case offers(s, blackjackv1.Action_DEAL) && (yes || len(said) == 0):
		said = append([]string{"deal"}, said[min(1, len(said)):]...)
		line = strings.Join(said, " ")
	case offers(s, blackjackv1.Action_INSURE) && yes && len(said) == 1:
		line = "insure"
	case offers(s, blackjackv1.Action_DECLINE) && no:
		line = "decline"
	case offers(s, blackjackv1.Action_QUIT) && no:
		line = "quit"
	}
	if view.GetBets() != nil && slices.Contains([]string{"d", "deal", "bet"}, strings.Join(said, " ")) {
		line = fmt.Sprint("deal ", usualBet(view))
	}
	return asTyped(line), nil
}

var cardInText = regexp.MustCompile(`\b(10|[2-9AJQK])([shdc]):`)

// restyle gives a card the suit's symbol and colour, as in the picture.
func (blackjack) restyle(_ *scene, news string) string {
	parts := cardInText.FindStringSubmatch(news)
	if parts == nil {
		return news
	}
	card := &blackjackv1.Card{Suit: blackjackv1.Card_Suit(strings.Index(" shdc", parts[2]))}
	return strings.Replace(news, parts[0], suitStyle(card).Render(parts[1]+suitText(card))+":", 1)
}

func (blackjack) worth(_ *scene, value float64) string { return fmt.Sprintf("%+.3f points", value) }
