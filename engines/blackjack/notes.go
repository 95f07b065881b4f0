package blackjack

import (
	"github.com/parlor-games/parlor/engines/blackjack/internal/odds"
	"github.com/parlor-games/parlor/engines/blackjack/internal/table"
	pb "github.com/parlor-games/parlor/proto/parlor/blackjack/v1"
)

// noteCards adds the cards that the events of a turn show. Without a cut card,
// earlier rounds tell nothing.
func noteCards(seen *pb.Notes, turn turn) {
	if turn.Config.GetPenetration() == 0 {
		return
	}
	show := func(card *pb.Card) { seen.InPlay = append(seen.InPlay, byte(readCard(card))) }
	for _, event := range turn.Events {
		switch kind := event.GetKind().(type) {
		case *pb.Event_PlayerDrew:
			show(kind.PlayerDrew.GetCard())
		case *pb.Event_DealerDrew:
			show(kind.DealerDrew.GetCard())
		case *pb.Event_HoleCardShown:
			show(kind.HoleCardShown.GetCard())
		case *pb.Event_RoundEnded:
			seen.Discards, seen.InPlay, seen.RanOut = append(seen.Discards, seen.InPlay...), nil, false
		case *pb.Event_Shuffled:
			seen.Discards, seen.RanOut = nil, len(seen.InPlay) > 0
		}
	}
}

// shoeLeft returns the shoe less the discards of finished rounds.
func shoeLeft(r *table.Rules, seen *pb.Notes) odds.Counts {
	shoe := odds.Decks(r.Decks)
	shoe.Remove(recast[table.Card](seen.GetDiscards())...)
	return shoe
}
