package blackjack

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/engines/internal/notation"
	pb "github.com/parlor-games/parlor/proto/parlor/blackjack/v1"
)

var _ engines.Notation[*pb.Config, *pb.Action, *pb.View, *pb.Event] = rules{}

func (rules) Syntax(config *pb.Config) string {
	if config.GetRules() != pb.Config_CASINO {
		return "write deal or quit between rounds, and hit or stand within one"
	}
	return fmt.Sprintf("write deal with a bet, such as deal %d, or quit between rounds; and hit, stand, double, split, %sinsure or decline within one",
		lowestBet(config), notation.If(config.GetSurrender(), "surrender, "))
}

var moveWords = map[string]pb.Action_Move{
	"deal": pb.Action_DEAL, "d": pb.Action_DEAL, "bet": pb.Action_DEAL, "": pb.Action_DEAL, // a bet alone deals
	"hit": pb.Action_HIT, "h": pb.Action_HIT, "hitme": pb.Action_HIT, "card": pb.Action_HIT, "twist": pb.Action_HIT,
	"stand": pb.Action_STAND, "s": pb.Action_STAND, "stay": pb.Action_STAND, "stick": pb.Action_STAND, "hold": pb.Action_STAND,
	"quit": pb.Action_QUIT, "q": pb.Action_QUIT,
	"double": pb.Action_DOUBLE, "dd": pb.Action_DOUBLE, "doubledown": pb.Action_DOUBLE,
	"split": pb.Action_SPLIT, "p": pb.Action_SPLIT,
	"surrender": pb.Action_SURRENDER, "r": pb.Action_SURRENDER,
	"insure": pb.Action_INSURE, "i": pb.Action_INSURE, "insurance": pb.Action_INSURE,
	"decline": pb.Action_DECLINE,
}

var movePattern = regexp.MustCompile(`^([a-z]*)(?:\$?\+?(\d+|[1-9]\d{0,2}(?:,\d{3})+))?$`)

func (rules) Parse(_ *pb.Config, words []string) (*pb.Action, bool) {
	groups := movePattern.FindStringSubmatch(notation.Join(words))
	if groups == nil {
		return nil, false
	}
	move, ok := moveWords[groups[1]]
	if groups[2] == "" {
		return &pb.Action{Move: move}, ok
	}
	bet, err := strconv.ParseInt(strings.ReplaceAll(groups[2], ",", ""), 10, 32)
	return &pb.Action{Move: move, Bet: new(int32(bet))}, ok && err == nil
}

func (rules) Format(_ *pb.Config, action *pb.Action) string {
	return moveText(action.GetMove()) + notation.If(action.Bet != nil, fmt.Sprint(" ", action.GetBet()))
}

func moveText(move pb.Action_Move) string { return strings.ToLower(move.String()) }

func (rules) Draw(_ *pb.Config, view *pb.View, _ engines.Seat) string {
	lines := []string{fmt.Sprintf("Points: %d.", view.GetPoints())}
	if view.CardsLeft != nil {
		lines[0] += fmt.Sprintf(" Cards in the shoe: %d.", view.GetCardsLeft())
	}
	if view.GetRound() == 0 {
		lines = append(lines, "No round has been dealt.")
	} else {
		lines = append(lines, drawRound(view)...)
	}
	if len(view.GetMoves()) > 0 {
		lines = append(lines, "Allowed now: "+notation.List(view.GetMoves(), moveText)+".")
	}
	if bets := view.GetBets(); bets != nil {
		lines = append(lines, fmt.Sprintf("Bets: %d to %d, in steps of %d.", bets.GetMin(), bets.GetMax(), bets.GetStep()))
	}
	return strings.Join(lines, "\n")
}

func drawRound(view *pb.View) []string {
	result := view.GetLastRound()
	head := fmt.Sprintf("Round %d is being played.", view.GetRound())
	if result != nil {
		head = fmt.Sprintf("Round %d is over: seat 1 %s.", view.GetRound(), deltaText(result.GetDelta()))
	}
	lines := []string{head, "Dealer: " + handText(view.GetDealer())}
	for i, hand := range view.GetHands() {
		name, text := "Seat 1", handText(hand)
		if len(view.GetHands()) > 1 {
			name += fmt.Sprintf(", hand %d", i+1) + notation.If(int(view.GetActiveHand()) == i+1, " (being played)")
			if result != nil {
				text += ", " + deltaText(result.GetHandDeltas()[i])
			}
		}
		lines = append(lines, name+": "+text)
	}
	if view.GetInsurance() > 0 {
		lines = append(lines, fmt.Sprint("Insurance: ", view.GetInsurance())+notation.If(result != nil, ", "+deltaText(result.GetInsuranceDelta())))
	}
	return append(lines, "A card is its rank and suit (s, h, d, c); ?? is still hidden")
}

func handText(hand *pb.Hand) string {
	var cards []string
	for _, card := range hand.GetCards() {
		cards = append(cards, cardText(card))
	}
	if len(cards) == 1 {
		cards = append(cards, "??")
	}
	return strings.Join(cards, " ") + " = " + handSummary(hand)
}

// handSummary gives all about a hand but its cards: "soft 18, bet 10".
func handSummary(hand *pb.Hand) string {
	return totalText(hand.GetTotal(), hand.GetSoft()) +
		notation.If(hand.GetBlackjack(), ", blackjack") + notation.If(hand.GetBust(), ", bust") +
		notation.If(hand.GetBet() > 0, fmt.Sprint(", bet ", hand.GetBet())) +
		notation.If(hand.GetDoubled(), ", doubled") + notation.If(hand.GetSurrendered(), ", surrendered")
}

var ranks = [...]string{"A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"}

// cardText writes a card in ASCII, for Draw: "10h".
func cardText(card *pb.Card) string {
	return ranks[card.GetRank()-1] + string("shdc"[card.GetSuit()-1])
}

// cardSymbol writes a card as it is printed: "10♥".
func cardSymbol(card *pb.Card) string {
	return ranks[card.GetRank()-1] + string([]rune("♠♥♦♣")[card.GetSuit()-1])
}

// cardName writes a card in words: "ten of hearts".
func cardName(card *pb.Card) string {
	return strings.ToLower(card.GetRank().String() + " of " + card.GetSuit().String())
}

func totalText(total int32, soft bool) string {
	return notation.If(soft, "soft ") + strconv.Itoa(int(total))
}

func deltaText(delta int32) string {
	switch {
	case delta > 0:
		return "won " + notation.Count(delta, "point")
	case delta < 0:
		return "lost " + notation.Count(-delta, "point")
	}
	return "drew"
}

func (rules) Narrate(_ *pb.Config, event *pb.Event) string {
	type draw interface {
		GetCard() *pb.Card
		GetTotal() int32
		GetSoft() bool
	}
	drawn := func(d draw) string {
		return "the " + cardName(d.GetCard()) + ": " + totalText(d.GetTotal(), d.GetSoft()) + "."
	}

	switch kind := event.GetKind().(type) {
	case *pb.Event_RoundStarted:
		bet := kind.RoundStarted.GetBet()
		return fmt.Sprintf("{seat:1} began round %d%s.", kind.RoundStarted.GetRound(), notation.If(bet > 0, fmt.Sprint(", with a bet of ", bet)))
	case *pb.Event_PlayerDrew:
		return "{seat:1} drew " + drawn(kind.PlayerDrew)
	case *pb.Event_DealerDrew:
		return "The dealer drew " + drawn(kind.DealerDrew)
	case *pb.Event_HoleCardShown:
		return "The dealer turned up " + drawn(kind.HoleCardShown)
	case *pb.Event_Stood:
		return fmt.Sprintf("{seat:1} stood on %d.", kind.Stood.GetTotal())
	case *pb.Event_Busted:
		return fmt.Sprintf("{seat:1} went bust with %d.", kind.Busted.GetTotal())
	case *pb.Event_RoundEnded:
		outcome := kind.RoundEnded.GetOutcome()
		return fmt.Sprintf("{seat:1} %s, which made %d%s.", deltaText(outcome.GetDelta()), kind.RoundEnded.GetPoints(),
			notation.If(outcome.GetInsuranceDelta() != 0, ", counting the insurance, which "+deltaText(outcome.GetInsuranceDelta())))
	case *pb.Event_PlayerQuit:
		return "{seat:1} left the table."
	case *pb.Event_InsuranceOffered:
		return "The dealer offered insurance for " + notation.Count(kind.InsuranceOffered.GetCost(), "point") + "."
	case *pb.Event_InsuranceDecided:
		if kind.InsuranceDecided.GetStake() == 0 {
			return "{seat:1} declined insurance."
		}
		return "{seat:1} took insurance."
	case *pb.Event_DealerPeeked:
		if kind.DealerPeeked.GetBlackjack() {
			return "The dealer peeked, and had a blackjack."
		}
		return "The dealer peeked, and had no blackjack."
	case *pb.Event_Doubled:
		return fmt.Sprintf("{seat:1} doubled the bet to %d.", kind.Doubled.GetBet())
	case *pb.Event_HandSplit:
		return "{seat:1} split the pair."
	case *pb.Event_Surrendered:
		return "{seat:1} surrendered."
	case *pb.Event_Shuffled:
		return "The shoe was shuffled."
	}
	return ""
}
