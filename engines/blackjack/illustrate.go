package blackjack

import (
	"fmt"
	"slices"
	"strings"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/engines/board"
	"github.com/parlor-games/parlor/engines/internal/notation"
	pb "github.com/parlor-games/parlor/proto/parlor/blackjack/v1"
)

var _ engines.Illustrator[*pb.Config, *pb.Action, *pb.View] = rules{}

// Illustrate gives no picks, so every move is a button.
func (rules) Illustrate(config *pb.Config, view *pb.View, _ engines.Seat, _ []*pb.Action) engines.Illustration {
	areas := []board.Area{statusArea(config, view)}
	if dealer := view.GetDealer(); dealer != nil {
		area := handArea("dealer", "Dealer: "+handSummary(dealer), dealer)
		if len(dealer.GetCards()) == 1 {
			area.Pieces = append(area.Pieces, board.Piece{ID: "dealer-2", Shape: board.Card, FaceDown: true, Description: "a card face down"})
		}
		areas = append(areas, area)
	}
	for i := range view.GetHands() {
		areas = append(areas, playerArea(view, i))
	}
	return engines.Illustration{Areas: areas, Prompt: prompt(view)}
}

func statusArea(config *pb.Config, view *pb.View) board.Area {
	notes := []board.Piece{
		board.Note("points", notation.Count(view.GetPoints(), "point")),
		board.Note("rules", strings.ToLower(config.GetRules().String())+" rules"),
	}
	if round, most := view.GetRound(), config.GetMaxRounds(); round > 0 {
		notes = append(notes, board.Note("round", fmt.Sprint("round ", round)+notation.If(most > 0, fmt.Sprint(" of ", most))))
	}
	if view.GetInsurance() > 0 {
		result := view.GetLastRound()
		text := fmt.Sprint("insured for ", view.GetInsurance()) + notation.If(result != nil, ", "+deltaText(result.GetInsuranceDelta()))
		notes = append(notes, board.Note("insurance", text))
	}
	if slices.Contains(view.GetMoves(), pb.Action_INSURE) {
		notes = append(notes, board.Note("insurance", "insurance is offered"))
	}
	if view.CardsLeft != nil {
		notes = append(notes, board.Note("shoe", notation.Count(view.GetCardsLeft(), "card")+" left"))
	}
	return board.Area{ID: "status", Pieces: notes}
}

// playerArea shows hand i of the player. After a split, the hand being played is marked.
func playerArea(view *pb.View, i int) board.Area {
	hand, split := view.GetHands()[i], len(view.GetHands()) > 1
	active := split && int(view.GetActiveHand()) == i+1
	title := "Hand" + notation.If(split, fmt.Sprint(" ", i+1)) + notation.If(active, " (in play)") + ": " + handSummary(hand)
	if result := view.GetLastRound(); result != nil {
		title += ", " + deltaText(result.GetHandDeltas()[i])
	}
	area := handArea(fmt.Sprint("hand", i+1), title, hand)
	area.Seat = 1
	for n := range area.Pieces {
		area.Pieces[n].Marked = active
	}
	return area
}

func handArea(id, title string, hand *pb.Hand) board.Area {
	area := board.Area{ID: id, Title: title}
	for i, card := range hand.GetCards() {
		piece := board.Piece{ID: fmt.Sprint(id, "-", i+1), Shape: board.Card, Label: cardSymbol(card), Description: cardName(card)}
		if card.GetSuit() == pb.Card_HEARTS || card.GetSuit() == pb.Card_DIAMONDS {
			piece.Color = board.Red
		}
		area.Pieces = append(area.Pieces, piece)
	}
	return area
}

// prompt asks for one of the legal moves: "Hit, stand or double?"
func prompt(view *pb.View) string {
	moves := view.GetMoves()
	if len(moves) == 0 {
		return ""
	}
	text := moveText(moves[len(moves)-1])
	if len(moves) > 1 {
		text = notation.List(moves[:len(moves)-1], moveText) + " or " + text
	}
	if bets := view.GetBets(); bets != nil {
		text = fmt.Sprintf("bet %d to %d", bets.GetMin(), bets.GetMax()) + notation.If(slices.Contains(moves, pb.Action_QUIT), ", or quit")
	}
	return strings.ToUpper(text[:1]) + text[1:] + "?"
}
