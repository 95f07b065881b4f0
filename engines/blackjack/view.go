package blackjack

import (
	"slices"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/engines/blackjack/internal/table"
	pb "github.com/parlor-games/parlor/proto/parlor/blackjack/v1"
)

func (rules) View(config *pb.Config, state *pb.State, viewer engines.Viewer) *pb.View {
	t := load(config, state)
	view := &pb.View{
		Phase:      pb.View_BETWEEN_ROUNDS,
		Round:      state.GetRound(),
		Points:     int32(t.Points),
		ActiveHand: int32(t.Active),
		Insurance:  int32(t.Insurance),
	}
	for _, hand := range t.Hands {
		view.Hands = append(view.Hands, showHand(t.Rules, hand))
	}

	switch {
	case t.Playing() && !viewer.Over:
		view.Phase, view.Dealer = pb.View_PLAYING, showHand(t.Rules, table.NewHand([]table.Card{t.Up}, false))
	case t.Playing():
		view.Phase, view.Dealer = pb.View_PLAYING, showHand(t.Rules, t.Dealer)
	case state.GetRound() > 0:
		view.Dealer, view.LastRound = showHand(t.Rules, t.Dealer), roundResult(t)
	}

	if t.Rules.Penetration > 0 {
		view.CardsLeft = new(int32(t.Shoe.Left()))
	}
	if viewer.Over {
		return view
	}
	now := situation{&t.Position, config, state.GetRound()}
	view.Moves = legalMoves(now)
	if t.Rules.Variant == table.Casino && !t.Playing() {
		view.Bets = &pb.BetRange{Min: int32(lowestBet(config)), Max: int32(affordableBet(now)), Step: int32(t.Rules.MinBet())}
	}
	return view
}

func showHand(r *table.Rules, hand table.Hand) *pb.Hand {
	shown := &pb.Hand{
		Cards:       make([]*pb.Card, len(hand.Cards)),
		Total:       int32(hand.Total()),
		Soft:        hand.Soft(),
		Blackjack:   hand.Blackjack(),
		Bust:        hand.Bust(),
		Bet:         showBet(r, hand.Bet),
		Doubled:     hand.Doubled,
		Surrendered: hand.Surrendered,
	}
	for i, card := range hand.Cards {
		shown.Cards[i] = showCard(card)
	}
	return shown
}

// showBet leaves out the fixed stake of the rule sets that know no bets.
func showBet(r *table.Rules, bet int) int32 {
	if r.Variant != table.Casino {
		return 0
	}
	return int32(bet)
}

func showCard(card table.Card) *pb.Card {
	return &pb.Card{Rank: pb.Card_Rank(card.Rank()), Suit: pb.Card_Suit(card.Suit())}
}

func roundResult(t *table.Table) *pb.RoundResult {
	result := &pb.RoundResult{Result: pb.RoundResult_DRAW, InsuranceDelta: int32(t.InsurancePayout())}
	result.Delta = result.InsuranceDelta
	for i := range t.Hands {
		delta := int32(t.Payout(&t.Hands[i]))
		result.HandDeltas = append(result.HandDeltas, delta)
		result.Delta += delta
	}
	switch {
	case result.Delta > 0:
		result.Result = pb.RoundResult_WIN
	case result.Delta < 0:
		result.Result = pb.RoundResult_LOSS
	}
	return result
}

// readView returns the position of a round being played, as its view shows it.
func readView(config *pb.Config, view *pb.View) *table.Position {
	p := &table.Position{
		Rules:            tableRules(config),
		Points:           int(view.GetPoints()),
		Active:           int(view.GetActiveHand()),
		Up:               readCard(view.GetDealer().GetCards()[0]),
		InsuranceOffered: slices.Contains(view.GetMoves(), pb.Action_INSURE),
		Insurance:        int(view.GetInsurance()),
	}
	for _, shown := range view.GetHands() {
		var cards []table.Card
		for _, card := range shown.GetCards() {
			cards = append(cards, readCard(card))
		}
		hand := table.NewHand(cards, len(view.GetHands()) > 1)
		hand.Bet = max(int(shown.GetBet()), p.Rules.MinBet())
		p.Hands = append(p.Hands, hand)
	}
	return p
}

func readCard(card *pb.Card) table.Card {
	return table.NewCard(int(card.GetRank()), int(card.GetSuit()))
}
