package testgames

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/engines/board"
	"github.com/parlor-games/parlor/engines/custom"
)

// Cards returns a game for two whose board has every kind of move. On a turn, a seat may type
//
//	play 2h            pick one card
//	toss 2h            pick the same card, so that a client must ask which move is meant
//	stack 2h on 5s     pick two cards in order
//	trade 2h 5s 3c     pick three cards in any order
//	roll               press a button
//
// A card's ID is its name, such as "2h", in a hand and on the table alike.
func Cards() *engines.Game {
	return custom.DefineWithSecrets(custom.Info{
		ID: "cards",
		Rules: "Each seat has three turns. Play a card for its rank, toss it for nothing, stack a card on another for the top one's rank, " +
			"trade three cards for new ones, or roll the die for its number. Hands are then filled up to four. The most points win.",
	}, startCards)
}

const (
	cardsInHand = 4
	cardsTurns  = 6
)

// CardsState is the state of [Cards].
type CardsState struct {
	Hands       [2][]string
	Deck, Table []string
	Die, Turns  int
	Points      [2]int
}

// CardsView is the view of [Cards]. A card that the viewer cannot see is "".
type CardsView struct {
	Seat   int         `json:"seat"`
	Hands  [2][]string `json:"hands"`
	Deck   int         `json:"deck"`
	Table  []string    `json:"table"`
	Die    int         `json:"die"`
	Turns  int         `json:"turns"`
	Points [2]int      `json:"points"`
}

// CardsAction is a move of [Cards].
type CardsAction struct {
	verb  string
	cards []string
}

func (a CardsAction) String() string {
	if a.verb == "stack" {
		return "stack " + a.cards[0] + " on " + a.cards[1]
	}
	return strings.Join(append([]string{a.verb}, a.cards...), " ")
}

func startCards(_ struct{}, _ int, random *rand.Rand) *CardsState {
	s := &CardsState{Die: 1}
	for _, suit := range "shdc" {
		for rank := 2; rank <= 9; rank++ {
			s.Deck = append(s.Deck, fmt.Sprintf("%d%c", rank, suit))
		}
	}
	shuffle(s.Deck, random)
	s.fillHand(1)
	s.fillHand(2)
	return s
}

func shuffle(cards []string, random *rand.Rand) {
	random.Shuffle(len(cards), func(i, j int) { cards[i], cards[j] = cards[j], cards[i] })
}

func (s *CardsState) fillHand(seat int) (drawn []string) {
	count := cardsInHand - len(s.Hands[seat-1])
	drawn, s.Deck = s.Deck[:count], s.Deck[count:]
	s.Hands[seat-1] = append(s.Hands[seat-1], drawn...)
	return drawn
}

// ToAct lets the seats take turns.
func (s *CardsState) ToAct() []int {
	if s.Turns == cardsTurns {
		return nil
	}
	return []int{1 + s.Turns%2}
}

// View hides the deck and the other hand.
func (s *CardsState) View(seat int, over bool) CardsView {
	view := CardsView{Seat: seat, Deck: len(s.Deck), Table: s.Table, Die: s.Die, Turns: s.Turns, Points: s.Points}
	for i, hand := range s.Hands {
		if view.Hands[i] = hand; i+1 != seat && !over {
			view.Hands[i] = make([]string, len(hand))
		}
	}
	return view
}

// Apply plays a turn.
func (s *CardsState) Apply(seat int, action CardsAction, move *custom.Move) {
	s.Turns++
	if action.verb == "roll" {
		s.Die = 1 + move.Rand.IntN(6)
		s.Points[seat-1] += s.Die
		move.Tell("{seat:%d} rolled a %d.", seat, s.Die)
	} else {
		s.layDown(seat, action, move)
	}
	// A client that looks for the end of a game in its story would stop here.
	move.Tell("The game is over when both seats have had three turns.")
	for _, card := range s.fillHand(seat) {
		move.Whisper(seat, "{seat:%d} drew the %s.", seat, cardLabel(card))
	}
	move.Tell("{seat:%d} reached %d points.", seat, s.Points[seat-1])
}

func (s *CardsState) layDown(seat int, action CardsAction, move *custom.Move) {
	s.Hands[seat-1] = slices.DeleteFunc(s.Hands[seat-1], func(card string) bool { return slices.Contains(action.cards, card) })
	var labels []string
	for _, card := range slices.Backward(action.cards) {
		s.Table, labels = append(s.Table, card), append(labels, cardLabel(card))
	}
	if action.verb == "play" || action.verb == "stack" {
		s.Points[seat-1] += int(action.cards[0][0] - '0')
	}
	move.Tell("{seat:%d} laid down %s.", seat, strings.Join(labels, ", "))
}

// Scores returns the points.
func (s *CardsState) Scores() []int { return s.Points[:] }

// Disguise deals again the cards that a seat has not seen.
func (s *CardsState) Disguise(seat int, random *rand.Rand) {
	for i, hand := range s.Hands {
		if i+1 != seat {
			unseen := slices.Concat(hand, s.Deck)
			shuffle(unseen, random)
			s.Hands[i], s.Deck = unseen[:len(hand):len(hand)], unseen[len(hand):]
		}
	}
}

// Actions lists the moves of a hand.
func (v CardsView) Actions() []CardsAction {
	hand, actions := v.Hands[v.Seat-1], []CardsAction{{verb: "roll"}}
	for i, card := range hand {
		others := slices.Delete(slices.Clone(hand), i, i+1)
		actions = append(actions, CardsAction{"play", []string{card}}, CardsAction{"toss", []string{card}}, CardsAction{"trade", others})
		for _, other := range others {
			actions = append(actions, CardsAction{"stack", []string{card, other}})
		}
	}
	return actions
}

// Picks are the cards of a move.
func (CardsView) Picks(action CardsAction) board.Picks {
	return board.Picks{IDs: action.cards, AnyOrder: action.verb == "trade"}
}

// Prompt asks for a move.
func (CardsView) Prompt() string { return "Pick one, two or three cards, or roll." }

// Board puts the table between the hands, with the viewer's own hand last.
func (v CardsView) Board(seat int) []board.Area {
	hand := func(seat int) board.Area {
		return board.Area{ID: fmt.Sprint("hand", seat), Title: "Hand", Seat: seat, Pieces: cardPieces(v.Hands[seat-1])}
	}
	own, score := max(seat, 1), fmt.Sprintf("%d : %d, after %d of %d turns", v.Points[0], v.Points[1], v.Turns, cardsTurns)
	return []board.Area{
		hand(3 - own),
		{ID: "deck", Title: "Deck", Layout: board.Pile, Pieces: cardPieces(make([]string, v.Deck))},
		{ID: "table", Title: "Table", Layout: board.Pile, Pieces: cardPieces(v.Table)},
		{ID: "die", Title: "Die", Pieces: []board.Piece{{ID: "die", Shape: board.Die, Label: strconv.Itoa(v.Die)}}},
		{ID: "points", Title: "Points", Pieces: []board.Piece{{Shape: board.Text, Label: score}}},
		hand(own),
	}
}

func cardPieces(cards []string) (pieces []board.Piece) {
	for _, card := range cards {
		piece := board.Piece{Shape: board.Card, FaceDown: true}
		if card != "" {
			piece = board.Piece{ID: card, Shape: board.Card, Label: cardLabel(card), Color: suits[card[1]].color}
		}
		pieces = append(pieces, piece)
	}
	return pieces
}

var suits = map[byte]struct {
	sign  string
	color board.Color
}{'s': {"♠", board.Black}, 'h': {"♥", board.Red}, 'd': {"♦", board.Red}, 'c': {"♣", board.Black}}

func cardLabel(card string) string { return card[:1] + suits[card[1]].sign }
