package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"charm.land/lipgloss/v2"
	"github.com/spf13/cobra"

	blackjackv1 "github.com/parlor-games/parlor/proto/parlor/blackjack/v1"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

type blackjack struct {
	lastBet int32
}

func (*blackjack) about() about {
	return about{
		id: "blackjack", title: "Blackjack", nicknames: []string{"bj", "21"}, unit: "point",
		examples: []string{"--rules house", "--rules casino --decks 2 --surrender", "--bot best --max-rounds 20"},
		moves: [][]string{
			{"deal, d, Enter", "start a round; at a casino, deal 50 bets 50"},
			{"hit, h, stand, s", "take a card; or take no more"},
			{"double, split", "at a casino; also surrender, insure and decline"},
			{"quit", "end the game between rounds, with your points"},
		},
	}
}

func (*blackjack) settings(cmd *cobra.Command) *parlorv1.Config {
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

func (*blackjack) draw(s *scene) string {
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

func (b *blackjack) ask(s *scene) string {
	view := s.GetView().GetBlackjack()
	if bets := view.GetBets(); bets != nil {
		question := "Bet %d to %d, deal for %d, or quit?"
		if !slices.Contains(view.GetMoves(), blackjackv1.Action_QUIT) {
			question = "Bet %d to %d, or deal for %d?"
		}
		return fmt.Sprintf(question, bets.GetMin(), bets.GetMax(), b.usualBet(bets))
	}
	var moves []string
	for _, move := range view.GetMoves() {
		moves = append(moves, dashed(move.String()))
	}
	return strings.TrimSuffix(sentence(list(moves, "or")), ".") + "?"
}

// usualBet is the bet of a deal that names none: the last one, as far as it can be.
func (b *blackjack) usualBet(bets *blackjackv1.BetRange) int32 {
	return min(max(b.lastBet, bets.GetMin()), bets.GetMax())
}

func (b *blackjack) tell(s *scene, seat int32, event *parlorv1.Event) string {
	you := s.name(seat)
	drew := func(who, verb string, card *blackjackv1.Card, total int32, soft bool) string {
		return fmt.Sprintf("%s %s %s: %s.", who, verb, suitStyle(card).Render(rankText(card)+suitText(card)), totalText(total, soft))
	}
	switch kind := event.GetBlackjack().GetKind().(type) {
	case *blackjackv1.Event_RoundStarted:
		if b.lastBet = kind.RoundStarted.GetBet(); b.lastBet > 0 {
			return fmt.Sprintf("Round %d began, with a bet of %d.", kind.RoundStarted.GetRound(), b.lastBet)
		}
		return fmt.Sprintf("Round %d began.", kind.RoundStarted.GetRound())
	case *blackjackv1.Event_PlayerDrew:
		return drew(you, "drew", kind.PlayerDrew.GetCard(), kind.PlayerDrew.GetTotal(), kind.PlayerDrew.GetSoft())
	case *blackjackv1.Event_DealerDrew:
		return drew("The dealer", "drew", kind.DealerDrew.GetCard(), kind.DealerDrew.GetTotal(), kind.DealerDrew.GetSoft())
	case *blackjackv1.Event_HoleCardShown:
		return drew("The dealer", "turned up", kind.HoleCardShown.GetCard(), kind.HoleCardShown.GetTotal(), kind.HoleCardShown.GetSoft())
	case *blackjackv1.Event_Stood:
		return fmt.Sprintf("%s stood on %d.", you, kind.Stood.GetTotal())
	case *blackjackv1.Event_Busted:
		return fmt.Sprintf("%s went bust with %d.", you, kind.Busted.GetTotal())
	case *blackjackv1.Event_RoundEnded:
		outcome := kind.RoundEnded.GetOutcome()
		line := fmt.Sprintf("%s %s, which makes %d.", you, deltaText(outcome.GetDelta()), kind.RoundEnded.GetPoints())
		if outcome.GetInsuranceDelta() != 0 {
			line += " That includes the insurance, which " + deltaText(outcome.GetInsuranceDelta()) + "."
		}
		return line
	case *blackjackv1.Event_PlayerQuit:
		return you + " left the table."
	case *blackjackv1.Event_InsuranceOffered:
		return fmt.Sprintf("Insurance costs %s.", count(kind.InsuranceOffered.GetCost(), "point"))
	case *blackjackv1.Event_InsuranceDecided:
		if kind.InsuranceDecided.GetStake() == 0 {
			return you + " declined insurance."
		}
		return you + " took insurance."
	case *blackjackv1.Event_DealerPeeked:
		if kind.DealerPeeked.GetBlackjack() {
			return "The dealer peeked, and has a blackjack."
		}
		return "The dealer peeked, and has no blackjack."
	case *blackjackv1.Event_Doubled:
		return fmt.Sprintf("%s doubled the bet to %d.", you, kind.Doubled.GetBet())
	case *blackjackv1.Event_HandSplit:
		return you + " split the pair."
	case *blackjackv1.Event_Surrendered:
		return you + " surrendered."
	case *blackjackv1.Event_Shuffled:
		return "The shoe was shuffled."
	}
	return ""
}

// blackjackWords gives the moves that a word may mean. Where there are several,
// the one on offer is meant.
func blackjackWords(word string) []blackjackv1.Action_Move {
	type moves = []blackjackv1.Action_Move
	switch word {
	case "", "d", "deal", "bet":
		return moves{blackjackv1.Action_DEAL}
	case "y", "yes":
		return moves{blackjackv1.Action_DEAL, blackjackv1.Action_INSURE}
	case "n", "no":
		return moves{blackjackv1.Action_QUIT, blackjackv1.Action_DECLINE}
	case "h", "hit", "hit me", "card", "twist":
		return moves{blackjackv1.Action_HIT}
	case "s", "stand", "stay", "stick", "hold":
		return moves{blackjackv1.Action_STAND}
	case "q", "quit":
		return moves{blackjackv1.Action_QUIT}
	case "dd", "double", "double down":
		return moves{blackjackv1.Action_DOUBLE}
	case "p", "split":
		return moves{blackjackv1.Action_SPLIT}
	case "r", "surrender":
		return moves{blackjackv1.Action_SURRENDER}
	case "i", "insure", "insurance":
		return moves{blackjackv1.Action_INSURE}
	case "decline":
		return moves{blackjackv1.Action_DECLINE}
	}
	return nil
}

func (b *blackjack) parse(s *scene, said []string) ([]*parlorv1.Action, error) {
	view, action, verb := s.GetView().GetBlackjack(), &blackjackv1.Action{}, said
	if bet, ok := parseNumber(strings.TrimPrefix(at(said, int32(len(said))), "$")); ok {
		action.Bet, verb = &bet, said[:len(said)-1]
	}
	meant := blackjackWords(strings.Join(verb, " "))
	offered := slices.IndexFunc(meant, func(move blackjackv1.Action_Move) bool { return slices.Contains(view.GetMoves(), move) })
	switch {
	case len(said) == 0 && offered < 0:
		return nil, nil
	case len(meant) == 0, offered < 0 && meant[0] == blackjackv1.Action_QUIT: // in mid-round, quit is leave
		return nil, notUnderstood(strings.NewReplacer(", or ", ", ", " or ", ", ", "?", "").Replace(strings.ToLower(b.ask(s))))
	}
	action.Move = meant[max(offered, 0)]
	if action.GetMove() == blackjackv1.Action_DEAL && view.GetBets() != nil {
		action.Bet = cmp.Or(action.Bet, new(b.usualBet(view.GetBets())))
	}
	return []*parlorv1.Action{{Game: &parlorv1.Action_Blackjack{Blackjack: action}}}, nil
}

func (*blackjack) spell(action *parlorv1.Action) string {
	move := dashed(action.GetBlackjack().GetMove().String())
	if bet := action.GetBlackjack().Bet; bet != nil {
		return fmt.Sprintf("%s %d", move, *bet)
	}
	return move
}

func (*blackjack) worth(_ *scene, value float64) string { return fmt.Sprintf("%+.3f points", value) }
