package blackjack

import (
	"bytes"
	"slices"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/engines/blackjack/internal/table"
	pb "github.com/parlor-games/parlor/proto/parlor/blackjack/v1"
)

// numberedMoves are the actions of training. Only the CASINO rules have more than two.
var numberedMoves = []pb.Action_Move{
	pb.Action_STAND, pb.Action_HIT,
	pb.Action_DOUBLE, pb.Action_SPLIT, pb.Action_SURRENDER, pb.Action_INSURE, pb.Action_DECLINE,
}

// The entries of an observation.
const (
	entryTotal = iota
	entryUpCard
	entrySoft
	entryDealerTotal
	entryHand
	entryHands
	entryInsurance
	entryAces // the counts of the other values follow
)

const (
	insuranceOffered = 1
	insuranceTaken   = 2
)

// highest has the maximum of each entry, in order. A hand can hit on 21, a dealer on 16,
// and 21 aces fit in a hand.
var highest = append([]byte{31, table.Ten, 1, 26, 4, 4, insuranceTaken}, bytes.Repeat([]byte{21}, table.Ten)...)

// Encoding makes each round an episode, for the smallest bet. It replaces the points
// and the limits of config with those of a player who is never short of a stake, so
// that the mean reward is the table's true edge.
func (rules) Encoding(config *pb.Config, _ int) engines.Encoding[*pb.Action, *pb.View, *pb.Event] {
	config.Points, config.MaxRounds = new(int32(maxPoints)), new(int32(maxRounds))
	config.MinRounds, config.MinBet, config.MaxBet = nil, nil, nil
	moves := numberedMoves
	if config.Rules != pb.Config_CASINO {
		moves = moves[:2]
	}
	actions := make([]*pb.Action, len(moves))
	for i, move := range moves {
		actions[i] = &pb.Action{Move: move}
	}
	bet := float64(lowestBet(config))
	return engines.Encoding[*pb.Action, *pb.View, *pb.Event]{
		Actions: actions,
		Prelude: &pb.Action{Move: pb.Action_DEAL},
		Shape:   []int{len(highest)},
		High:    highest,
		Meaning: "Your hand's total; the dealer's up card, with 1 for an ace; 1 if your total is soft; the total of the dealer's open cards; " +
			"which of your hands this is, from 1; how many you have; 1 if insurance is offered, or 2 if it was taken; " +
			"then how many cards of each value the hand has, from aces to tens.",
		Observe: observe,
		Round: func(view *pb.View) (float64, bool) {
			return float64(view.LastRound.GetDelta()) / bet, view.LastRound != nil
		},
		Stake: func(view *pb.View) float64 { return float64(atStake(view)) / bet },
	}
}

// atStake adds up the bets of all hands and the insurance.
func atStake(view *pb.View) int32 {
	points := view.Insurance
	for _, hand := range view.Hands {
		points += max(hand.Bet, 1) // only CASINO shows a bet; the other rules stake 1
	}
	return points
}

func observe(_ engines.Seat, view *pb.View, observation, mask []byte) {
	if len(view.Hands) == 0 { // a session before its first deal
		return
	}
	number := int(view.ActiveHand)
	if number == 0 { // the round is over
		number = len(view.Hands)
	}
	hand := view.Hands[number-1]
	observation[entryTotal], observation[entryUpCard] = byte(hand.Total), byte(readCard(view.Dealer.Cards[0]).Value())
	observation[entryDealerTotal] = byte(view.Dealer.Total)
	observation[entryHand], observation[entryHands] = byte(number), byte(len(view.Hands))
	if hand.Soft {
		observation[entrySoft] = 1
	}
	if view.Insurance > 0 {
		observation[entryInsurance] = insuranceTaken
	}
	for _, card := range hand.Cards {
		observation[entryAces+readCard(card).Value()-table.Ace]++
	}
	for _, move := range view.Moves {
		if action := slices.Index(numberedMoves, move); action >= 0 {
			mask[action] = 1
		}
		if move == pb.Action_INSURE {
			observation[entryInsurance] = insuranceOffered
		}
	}
}
