// Command liars-dice is a Parlor server with Liar's Dice: a game with secrets and chance, in which
// a seat may challenge out of turn.
package main

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/parlor-games/parlor/cmd/parlord/app"
	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/engines/custom"
)

func main() { app.Main(game) }

var game = custom.DefineWithSecrets(custom.Info{
	ID: "liars_dice", Title: "Liar's Dice", MinSeats: 2, MaxSeats: 6,
	Rules: "Everyone rolls their dice in secret. In turn, bid how many dice on the whole table show one face. " +
		"Each bid names more dice than the last, or as many of a higher face. Anyone but the bidder may call it a lie, even out of turn. " +
		"All dice are then shown. Whoever was wrong loses a die, and opens the next round. The last seat with dice wins.",
	Syntax: `bid as in "3 fours", or call "liar"`,
}, start)

type config struct {
	Dice int `json:"dice"` // of each seat, at the start
}

func (c *config) Configure() error {
	if c.Dice = cmp.Or(c.Dice, 5); c.Dice < 1 || c.Dice > 5 {
		return engines.InvalidConfig("dice", "must be from 1 to 5")
	}
	return nil
}

// call is an action: a bid that at least Count dice show Face, or else [liar].
type call struct {
	Count int `json:"count"`
	Face  int `json:"face"`
}

var liar = call{}

func (c call) beats(other call) bool {
	return c.Count > other.Count || c.Count == other.Count && c.Face > other.Face
}

func (c call) String() string {
	switch {
	case c == liar:
		return "liar"
	case c.Count == 1:
		return "1 " + [...]string{"one", "two", "three", "four", "five", "six"}[c.Face-1]
	}
	return fmt.Sprint(c.Count, " ", [...]string{"ones", "twos", "threes", "fours", "fives", "sixes"}[c.Face-1])
}

// Table is what everyone knows. Its lists by seat begin with seat 1.
type Table struct {
	Dice   []int `json:"dice"` // how many each seat has left
	Out    []int `json:"out"`  // the seats without any, in the order that they went out
	Turn   int   `json:"turn"`
	Bid    call  `json:"bid"`
	Bidder int   `json:"bidder"` // 0 before a round's first bid
	// Doubted is the bid that ended the last round, and Shown has the hands of that round.
	Doubted call    `json:"doubted"`
	Shown   [][]int `json:"shown"`
}

type state struct {
	Table
	Hands [][]int
}

func start(c config, seats int, random *rand.Rand) *state {
	s := &state{Table: Table{Dice: slices.Repeat([]int{c.Dice}, seats), Turn: 1}}
	s.roll(random)
	return s
}

func (s *state) roll(random *rand.Rand) {
	s.Hands = make([][]int, len(s.Dice))
	for i, dice := range s.Dice {
		for range dice {
			s.Hands[i] = append(s.Hands[i], 1+random.IntN(6))
		}
		slices.Sort(s.Hands[i])
	}
}

func (s *state) ToAct() []int {
	if len(s.Out) == len(s.Dice)-1 {
		return nil
	}
	return []int{s.Turn}
}

// MayAct lets everyone else who has dice challenge a bid.
func (s *state) MayAct() (seats []int) {
	for i, dice := range s.Dice {
		if seat := i + 1; s.Bidder != 0 && dice > 0 && seat != s.Bidder && seat != s.Turn {
			seats = append(seats, seat)
		}
	}
	return seats
}

func (s *state) Apply(seat int, c call, move *custom.Move) {
	if c == liar {
		s.challenge(seat, move)
		return
	}
	s.Bid, s.Bidder, s.Turn = c, seat, s.after(seat)
	move.Tell("{seat:%d} bid %v.", seat, c).With(c)
}

func (s *state) challenge(seat int, move *custom.Move) {
	found, loser := count(s.Bid.Face, s.Hands...), seat
	if found < s.Bid.Count {
		loser = s.Bidder
	}
	move.Tell("{seat:%d} called the bid of %v a lie.", seat, s.Bid)
	move.Tell("The table had %v, so {seat:%d} lost a die.", call{found, s.Bid.Face}, loser).With(map[string]any{"hands": s.Hands, "loser": loser})

	s.Doubted, s.Shown = s.Bid, s.Hands
	s.Bid, s.Bidder, s.Turn = call{}, 0, loser
	if s.Dice[loser-1]--; s.Dice[loser-1] == 0 {
		s.Out, s.Turn = append(s.Out, loser), s.after(loser)
		move.Tell("{seat:%d} went out.", loser)
	}
	s.roll(move.Rand)
}

// after returns the next seat that has dice.
func (t Table) after(seat int) int {
	for {
		if seat = seat%len(t.Dice) + 1; t.Dice[seat-1] > 0 {
			return seat
		}
	}
}

func (t Table) total() (dice int) {
	for _, own := range t.Dice {
		dice += own
	}
	return dice
}

func count(face int, hands ...[]int) (found int) {
	for _, hand := range hands {
		for _, die := range hand {
			if die == face {
				found++
			}
		}
	}
	return found
}

func (s *state) Scores() []int { return s.Dice }

// Places ranks the seats by their dice, and those without any by how long they lasted.
func (s *state) Places() (places []int) {
	for i, own := range s.Dice {
		place := 1
		for _, other := range s.Dice {
			if other > own {
				place++
			}
		}
		if own == 0 {
			place = len(s.Dice) - slices.Index(s.Out, i+1)
		}
		places = append(places, place)
	}
	return places
}

// view is what one seat knows: the table, and its own hand.
type view struct {
	Table
	Seat int   `json:"seat"`
	Hand []int `json:"hand"`
}

func (s *state) View(seat int, _ bool) view {
	v := view{Table: s.Table, Seat: seat}
	if seat != 0 {
		v.Hand = s.Hands[seat-1]
	}
	return v
}

func (v view) Actions() (calls []call) {
	if v.Bidder != 0 {
		calls = append(calls, liar)
	}
	if v.Seat == v.Turn {
		calls = append(calls, v.raises()...)
	}
	return calls
}

func (t Table) raises() (bids []call) {
	for n := max(1, t.Bid.Count); n <= t.total(); n++ {
		for face := 1; face <= 6; face++ {
			if bid := (call{n, face}); bid.beats(t.Bid) {
				bids = append(bids, bid)
			}
		}
	}
	return bids
}
