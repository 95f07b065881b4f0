package blackjack

import (
	"slices"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/engines/blackjack/internal/table"
	pb "github.com/parlor-games/parlor/proto/parlor/blackjack/v1"
)

func (r rules) View(config *pb.Config, state *pb.State, viewer engines.Viewer) *pb.View {
	view := new(pb.View)
	r.UpdateView(config, state, viewer, view)
	return view
}

// UpdateView sets every field of view, and reuses the messages that it has.
func (rules) UpdateView(config *pb.Config, state *pb.State, viewer engines.Viewer, view *pb.View) {
	t := loadRound(config, state)
	defer spareTables.Put(t)
	view.Round, view.Points = state.GetRound(), int32(t.Points)
	view.ActiveHand, view.Insurance = int32(t.Active), int32(t.Insurance)
	view.Hands = resize(view.Hands, len(t.Hands))
	for i := range t.Hands {
		view.Hands[i] = showHand(view.Hands[i], t.Rules, &t.Hands[i])
	}

	view.Phase, view.LastRound = pb.View_BETWEEN_ROUNDS, nil
	switch {
	case t.Playing():
		if !viewer.Over {
			t.Dealer.Set(state.GetDealer()[:1], false) // the up card alone
		}
		view.Phase, view.Dealer = pb.View_PLAYING, showHand(view.Dealer, t.Rules, &t.Dealer)
	case state.GetRound() > 0:
		view.Dealer, view.LastRound = showHand(view.Dealer, t.Rules, &t.Dealer), roundResult(t)
	default:
		view.Dealer = nil
	}

	view.CardsLeft, view.Moves, view.Bets = nil, view.Moves[:0], nil
	if t.Rules.Penetration > 0 {
		view.CardsLeft = new(int32(len(state.GetShoe())) - state.GetDealt())
	}
	if viewer.Over {
		return
	}
	now := situation{&t.Position, config, state.GetRound()}
	view.Moves = appendLegalMoves(view.Moves, now)
	if t.Rules.Variant == table.Casino && !t.Playing() {
		view.Bets = &pb.BetRange{Min: int32(lowestBet(config)), Max: int32(affordableBet(now)), Step: int32(t.Rules.MinBet())}
	}
}

// showHand shows a hand in the given message, or in a new one if that is nil.
func showHand(shown *pb.Hand, r *table.Rules, hand *table.Hand) *pb.Hand {
	if shown == nil {
		shown = new(pb.Hand)
	}
	shown.Total, shown.Soft, shown.Blackjack, shown.Bust = int32(hand.Total()), hand.Soft(), hand.Blackjack(), hand.Bust()
	shown.Bet, shown.Doubled, shown.Surrendered = showBet(r, hand.Bet), hand.Doubled, hand.Surrendered
	shown.Cards = resize(shown.Cards, len(hand.Cards))
	for i, card := range hand.Cards {
		if shown.Cards[i] == nil {
			shown.Cards[i] = new(pb.Card)
		}
		shown.Cards[i].Rank, shown.Cards[i].Suit = pb.Card_Rank(card.Rank()), pb.Card_Suit(card.Suit())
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
