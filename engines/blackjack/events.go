package blackjack

import (
	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/engines/blackjack/internal/table"
	pb "github.com/parlor-games/parlor/proto/parlor/blackjack/v1"
)

type effect = engines.Effect[*pb.Event]

// narrator turns what happens at a table into events. A nil one makes none.
type narrator struct {
	table  *table.Table
	state  *pb.State
	effect effect
}

func (n *narrator) quit() {
	if n == nil {
		return
	}
	n.effect.Tell(&pb.Event{Kind: &pb.Event_PlayerQuit{PlayerQuit: &pb.PlayerQuit{Points: int32(n.table.Points)}}})
}

func (n *narrator) roundStarted(bet int) {
	if n == nil {
		return
	}
	started := &pb.RoundStarted{Round: n.state.GetRound(), Bet: showBet(n.table.Rules, bet)}
	n.effect.Tell(&pb.Event{Kind: &pb.Event_RoundStarted{RoundStarted: started}})
}

func (n *narrator) tell(step table.Step) {
	t, active := n.table, int32(n.table.Active)
	event := &pb.Event{}
	switch step {
	case table.PlayerDrew:
		card, total, soft := lastCard(t.Hand())
		event.Kind = &pb.Event_PlayerDrew{PlayerDrew: &pb.PlayerDrew{Hand: active, Card: card, Total: total, Soft: soft}}
	case table.DealerDrew:
		card, total, soft := lastCard(&t.Dealer)
		event.Kind = &pb.Event_DealerDrew{DealerDrew: &pb.DealerDrew{Card: card, Total: total, Soft: soft}}
	case table.HoleCardDealt:
		event.Kind = &pb.Event_HoleCardDealt{HoleCardDealt: &pb.HoleCardDealt{}}
	case table.InsuranceOffered:
		event.Kind = &pb.Event_InsuranceOffered{InsuranceOffered: &pb.InsuranceOffered{Cost: int32(t.Cost(table.Insure))}}
	case table.InsuranceDecided:
		event.Kind = &pb.Event_InsuranceDecided{InsuranceDecided: &pb.InsuranceDecided{Stake: int32(t.Insurance)}}
	case table.DealerPeeked:
		event.Kind = &pb.Event_DealerPeeked{DealerPeeked: &pb.DealerPeeked{Blackjack: t.Dealer.Blackjack()}}
	case table.Doubled:
		event.Kind = &pb.Event_Doubled{Doubled: &pb.Doubled{Hand: active, Bet: int32(t.Hand().Bet)}}
	case table.HandSplit:
		event.Kind = &pb.Event_HandSplit{HandSplit: &pb.HandSplit{Hand: active}}
	case table.Surrendered:
		event.Kind = &pb.Event_Surrendered{Surrendered: &pb.Surrendered{}}
	case table.Stood, table.StoodAutomatically:
		event.Kind = &pb.Event_Stood{Stood: &pb.Stood{Hand: active, Total: int32(t.Hand().Total()), Automatic: step != table.Stood}}
	case table.Busted:
		event.Kind = &pb.Event_Busted{Busted: &pb.Busted{Hand: active, Total: int32(t.Hand().Total())}}
	case table.HoleCardShown:
		card, total, soft := lastCard(&t.Dealer)
		event.Kind = &pb.Event_HoleCardShown{HoleCardShown: &pb.HoleCardShown{Card: card, Total: total, Soft: soft}}
	case table.RoundEnded:
		event.Kind = &pb.Event_RoundEnded{RoundEnded: &pb.RoundEnded{Round: n.state.GetRound(), Outcome: roundResult(t), Points: int32(t.Points)}}
	case table.Shuffled:
		if t.Rules.Penetration == 0 {
			return // it would follow every round, and tell nothing
		}
		event.Kind = &pb.Event_Shuffled{Shuffled: &pb.Shuffled{}}
	}
	n.effect.Tell(event)
}

func lastCard(hand *table.Hand) (card *pb.Card, total int32, soft bool) {
	return showCard(hand.Cards[hand.Size-1]), int32(hand.Total()), hand.Soft()
}

// HintNeedsEarlier asks for the cards that have left a shoe with a cut card: those
// since the start of the round in or after which it was last shuffled.
func (rules) HintNeedsEarlier(config *pb.Config, latest []*pb.Event) bool {
	if config.GetPenetration() == 0 {
		return false
	}
	wholeRound := false
	for _, event := range latest {
		wholeRound = wholeRound || event.GetRoundStarted() != nil
		if wholeRound && event.GetShuffled() != nil {
			return false
		}
	}
	return true
}
