package blackjack

import (
	"math/rand/v2"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/engines/blackjack/internal/table"
	pb "github.com/parlor-games/parlor/proto/parlor/blackjack/v1"
)

// load sets up the table that a state holds.
func load(config *pb.Config, state *pb.State) *table.Table {
	t := &table.Table{
		Position: table.Position{
			Rules:            tableRules(config),
			Points:           int(state.GetPoints()),
			Hands:            make([]table.Hand, len(state.GetHands())),
			Active:           int(state.GetActiveHand()),
			InsuranceOffered: state.GetInsuranceOffered(),
			Insurance:        int(state.GetInsurance()),
		},
		Dealer:    table.NewHand(recast[table.Card](state.GetDealer()), false),
		Shoe:      table.Shoe{Cards: recast[table.Card](state.GetShoe()), Dealt: int(state.GetDealt())},
		Forfeited: state.GetForfeited(),
	}
	if t.Dealer.Size > 0 {
		t.Up = t.Dealer.Cards[0]
	}
	for i, stored := range state.GetHands() {
		hand := table.NewHand(recast[table.Card](stored.GetCards()), len(t.Hands) > 1)
		hand.Bet, hand.Doubled, hand.Surrendered = int(stored.GetBet()), stored.GetDoubled(), stored.GetSurrendered()
		t.Hands[i] = hand
	}
	return t
}

// store writes a table into state.
func store(state *pb.State, t *table.Table) {
	t.Shoe.Fix()
	state.Points = int32(t.Points)
	state.Shoe, state.Dealt = recast[byte](t.Shoe.Cards), int32(t.Shoe.Dealt)
	state.Dealer = recast[byte](t.Dealer.Cards)
	state.ActiveHand, state.Forfeited = int32(t.Active), t.Forfeited
	state.InsuranceOffered, state.Insurance = t.InsuranceOffered, int32(t.Insurance)
	state.Hands = make([]*pb.StoredHand, len(t.Hands))
	for i, hand := range t.Hands {
		state.Hands[i] = &pb.StoredHand{
			Cards:       recast[byte](hand.Cards),
			Bet:         int32(hand.Bet),
			Doubled:     hand.Doubled,
			Surrendered: hand.Surrendered,
		}
	}
}

// shuffler gives each shuffle of a game its own stream of chance.
func shuffler(state *pb.State, chance engines.Chance) func() *rand.Rand {
	return func() *rand.Rand {
		state.Shuffles++
		return chance.Stream("shoe", int(state.GetShuffles()))
	}
}

// recast copies cards to bytes, or bytes to cards.
func recast[To, From ~uint8](from []From) []To {
	to := make([]To, len(from))
	for i, item := range from {
		to[i] = To(item)
	}
	return to
}
