// Package testgames has games of plain structs for tests.
package testgames

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/parlor-games/parlor/engines/custom"
)

// Auction has secrets, chance, a config, and seats that act at once.
var Auction = custom.DefineWithSecrets(custom.Info{
	ID: "auction", MaxSeats: 4,
	Rules: "Each round a prize is drawn, and every seat secretly bids one of its cards. The highest bid takes the prize, unless it is shared.",
}, StartAuction)

// AuctionConfig is the config of [Auction].
type AuctionConfig struct {
	Rounds int `json:"rounds"`
}

// Configure fills in the default.
func (c *AuctionConfig) Configure() error {
	if c.Rounds == 0 {
		c.Rounds = 3
	}
	if c.Rounds < 1 || c.Rounds > 9 {
		return fmt.Errorf("rounds must be from 1 to 9, not %d", c.Rounds)
	}
	return nil
}

// AuctionState is the state of [Auction].
type AuctionState struct {
	Hands [][]int
	// Bids are those of this round, with 0 for none yet, and Shown those of the last.
	Bids, Shown []int
	Prize       int
	Points      []int
}

// AuctionView is the view of [Auction].
type AuctionView struct {
	Hand   []int   `json:"hand"`
	Hands  [][]int `json:"hands,omitempty"`
	ToBid  []int   `json:"toBid"`
	Shown  []int   `json:"shown"`
	Prize  int     `json:"prize"`
	Points []int   `json:"points"`
}

// StartAuction deals.
func StartAuction(config AuctionConfig, seats int, random *rand.Rand) *AuctionState {
	s := &AuctionState{Hands: make([][]int, seats), Bids: make([]int, seats), Points: make([]int, seats), Prize: 1 + random.IntN(9)}
	for i := range s.Hands {
		s.Hands[i] = deal(config.Rounds, random)
	}
	return s
}

func deal(cards int, random *rand.Rand) []int {
	hand := random.Perm(90)[:cards]
	for i := range hand {
		hand[i] += 10
	}
	return hand
}

// ToAct returns the seats that have yet to bid.
func (s *AuctionState) ToAct() (seats []int) {
	for i, hand := range s.Hands {
		if s.Bids[i] == 0 && len(hand) > 0 {
			seats = append(seats, i+1)
		}
	}
	return seats
}

// View shows a seat its own hand.
func (s *AuctionState) View(seat int, over bool) AuctionView {
	view := AuctionView{ToBid: s.ToAct(), Shown: s.Shown, Prize: s.Prize, Points: s.Points}
	if seat != 0 {
		view.Hand = s.Hands[seat-1]
	}
	if over {
		view.Hands = s.Hands
	}
	return view
}

// Apply takes a bid, and after the last one ends the round.
func (s *AuctionState) Apply(seat, card int, move *custom.Move) {
	s.Hands[seat-1] = slices.DeleteFunc(s.Hands[seat-1], func(c int) bool { return c == card })
	s.Bids[seat-1] = card
	move.Tell("Seat %d bids.", seat)
	move.Whisper(seat, "The card is %d.", card)
	if slices.Contains(s.Bids, 0) {
		return
	}
	highest := slices.Max(s.Bids)
	if winner := slices.Index(s.Bids, highest); !slices.Contains(s.Bids[winner+1:], highest) {
		s.Points[winner] += s.Prize
	}
	s.Shown, s.Bids, s.Prize = s.Bids, make([]int, len(s.Bids)), 1+move.Rand.IntN(9)
	move.Tell("The bids are %v.", s.Shown)
}

// Scores returns the prizes won.
func (s *AuctionState) Scores() []int { return s.Points }

// Disguise redraws the cards and bids of the other seats.
func (s *AuctionState) Disguise(seat int, random *rand.Rand) {
	for i := range s.Hands {
		if i+1 == seat {
			continue
		}
		if s.Hands[i] = deal(len(s.Hands[i]), random); s.Bids[i] != 0 {
			s.Bids[i] = deal(1, random)[0]
		}
	}
}

// Actions lists the cards in hand.
func (v AuctionView) Actions() []int { return v.Hand }

// Rate keeps high cards for high prizes.
func (v AuctionView) Rate(card int) float64 { return float64(card * (v.Prize - 5)) }
