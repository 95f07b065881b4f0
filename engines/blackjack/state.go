package blackjack

import (
	"math/rand/v2"
	"slices"
	"sync"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/engines/blackjack/internal/table"
	pb "github.com/parlor-games/parlor/proto/parlor/blackjack/v1"
)

// spareTables reuses tables between moves, which would otherwise spend more time on
// allocating than on playing.
var spareTables = sync.Pool{New: func() any { return &table.Table{Position: table.Position{Rules: new(table.Rules)}} }}

// load sets up the table that a state holds. Once nothing refers to the table, it may
// be put in spareTables.
func load(config *pb.Config, state *pb.State) *table.Table {
	t := loadRound(config, state)
	t.Shoe.Cards, t.Shoe.Dealt = recastInto(t.Shoe.Cards, state.GetShoe()), int(state.GetDealt())
	return t
}

// loadRound is load with an empty shoe.
func loadRound(config *pb.Config, state *pb.State) *table.Table {
	t := spareTables.Get().(*table.Table)
	*t.Rules = table.RulesOf(config)
	t.Points, t.Active = int(state.GetPoints()), int(state.GetActiveHand())
	t.InsuranceOffered, t.Insurance = state.GetInsuranceOffered(), int(state.GetInsurance())
	t.Shoe = table.Shoe{Cards: t.Shoe.Cards[:0]}
	t.Forfeited, t.Watch, t.Up = state.GetForfeited(), nil, 0

	if t.Dealer.Set(state.GetDealer(), false); t.Dealer.Size > 0 {
		t.Up = t.Dealer.Cards[0]
	}
	t.Hands = resize(t.Hands, len(state.GetHands()))
	for i, stored := range state.GetHands() {
		hand := &t.Hands[i]
		hand.Set(stored.GetCards(), len(t.Hands) > 1)
		hand.Bet, hand.Doubled, hand.Surrendered = int(stored.GetBet()), stored.GetDoubled(), stored.GetSurrendered()
	}
	return t
}

// store writes a table into state, whose memory it reuses.
func store(state *pb.State, t *table.Table) {
	t.Shoe.Fix()
	state.Points = int32(t.Points)
	state.Shoe, state.Dealt = recastInto(state.Shoe, t.Shoe.Cards), int32(t.Shoe.Dealt)
	state.Dealer = recastInto(state.Dealer, t.Dealer.Cards)
	state.ActiveHand, state.Forfeited = int32(t.Active), t.Forfeited
	state.InsuranceOffered, state.Insurance = t.InsuranceOffered, int32(t.Insurance)
	for len(state.Hands) < len(t.Hands) {
		state.Hands = append(state.Hands, new(pb.StoredHand))
	}
	state.Hands = state.Hands[:len(t.Hands)]
	for i, stored := range state.Hands {
		hand := &t.Hands[i]
		stored.Cards = recastInto(stored.Cards, hand.Cards)
		stored.Bet, stored.Doubled, stored.Surrendered = int32(hand.Bet), hand.Doubled, hand.Surrendered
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
func recast[To, From ~uint8](from []From) []To { return recastInto[To](nil, from) }

// recastInto is recast into the memory of to.
func recastInto[To, From ~uint8](to []To, from []From) []To {
	to = resize(to, len(from))
	for i, item := range from {
		to[i] = To(item)
	}
	return to
}

// resize returns a slice of the given length. It keeps the items that s has or once had,
// so that their memory can be reused.
func resize[T any](s []T, length int) []T {
	if length > cap(s) {
		s = slices.Grow(s[:cap(s)], length-cap(s))
	}
	return s[:length]
}
