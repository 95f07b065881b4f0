package testgames

import (
	"math/bits"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/parlor-games/parlor/engines/custom"
)

// Hearts is a long game with secrets, in which seats pass at the same time and the lowest score wins.
var Hearts = custom.DefineWithSecrets(custom.Info{
	ID: "hearts", MinSeats: 4,
	Rules: "Pass three cards, and then follow suit. Each heart that you take costs 1 point, and the queen of spades 13. " +
		"Whoever takes them all gives the others 26 instead. The lowest score wins once someone has reached the goal.",
}, StartHearts)

// HeartsConfig is the config of [Hearts].
type HeartsConfig struct {
	// Goal is the score that ends the game.
	Goal int `json:"goal"`
}

// Configure fills in the default.
func (c *HeartsConfig) Configure() error {
	if c.Goal <= 0 {
		c.Goal = 100
	}
	return nil
}

// CardSet has a bit for each card, from the two of clubs to the ace of hearts. An action is one
// card to play, or three to pass.
type CardSet uint64

const (
	wholeDeck     CardSet = 1<<52 - 1
	twoOfClubs    CardSet = 1
	queenOfSpades CardSet = 1 << 36
	hearts        CardSet = (1<<13 - 1) << 39
)

func (c CardSet) size() int     { return bits.OnesCount64(uint64(c)) }
func (c CardSet) lowest() int   { return bits.TrailingZeros64(uint64(c)) }
func (c CardSet) suit() CardSet { return (1<<13 - 1) << (c.lowest() / 13 * 13) }
func (c CardSet) points() int   { return (c & hearts).size() + 13*(c&queenOfSpades).size() }

func (c CardSet) each() []CardSet {
	cards := make([]CardSet, 0, c.size())
	for ; c != 0; c &= c - 1 {
		cards = append(cards, c&-c)
	}
	return cards
}

// preferring returns the wanted cards of c, or all of c if it has none.
func (c CardSet) preferring(wanted CardSet) CardSet {
	if c&wanted == 0 {
		return c
	}
	return c & wanted
}

func (c CardSet) String() string {
	var names []string
	for _, card := range c.each() {
		names = append(names, string([]byte{"23456789TJQKA"[card.lowest()%13], "cdsh"[card.lowest()/13]}))
	}
	return strings.Join(names, " ")
}

// HeartsTable is what everyone knows. Its lists are in seat order.
type HeartsTable struct {
	Goal, Deal int
	// Passing are the seats that have yet to pass.
	Passing []int
	Turn    int
	Trick   []CardSet
	Played  CardSet
	// Lacks has the suits that each seat has failed to follow.
	Lacks         [4]CardSet
	Taken, Points [4]int
}

// HeartsState is the state of [Hearts].
type HeartsState struct {
	HeartsTable
	Hands, Passed [4]CardSet
}

// HeartsView is the view of [Hearts].
type HeartsView struct {
	HeartsTable
	Hand, Passed CardSet
}

// StartHearts deals.
func StartHearts(config HeartsConfig, _ int, random *rand.Rand) *HeartsState {
	s := &HeartsState{HeartsTable: HeartsTable{Goal: config.Goal}}
	s.deal(random)
	return s
}

func (s *HeartsState) deal(random *rand.Rand) {
	*s = HeartsState{HeartsTable: HeartsTable{Goal: s.Goal, Deal: s.Deal + 1, Points: s.Points, Passing: []int{1, 2, 3, 4}}}
	for i, card := range random.Perm(52) {
		s.Hands[i%4] |= 1 << card
	}
	if s.Deal%4 == 0 {
		s.beginPlay()
	}
}

// receiver returns the index of the hand to which the i-th passes: left, right, across, and then nowhere.
func (t HeartsTable) receiver(i int) int { return (i + [...]int{0, 1, 3, 2}[t.Deal%4]) % 4 }

func (s *HeartsState) beginPlay() {
	for i, passed := range s.Passed {
		s.Hands[s.receiver(i)] |= passed
	}
	s.Passing, s.Turn = nil, 1+slices.IndexFunc(s.Hands[:], func(hand CardSet) bool { return hand&twoOfClubs != 0 })
}

// ToAct returns the seats that have yet to pass, or the one whose turn it is.
func (s *HeartsState) ToAct() []int {
	if s.Turn == 0 {
		return s.Passing
	}
	return []int{s.Turn}
}

// View shows a seat its own cards.
func (s *HeartsState) View(seat int, _ bool) HeartsView {
	view := HeartsView{HeartsTable: s.HeartsTable}
	if seat != 0 {
		view.Hand, view.Passed = s.Hands[seat-1], s.Passed[seat-1]
	}
	return view
}

// Apply passes three cards, or plays one.
func (s *HeartsState) Apply(seat int, cards CardSet, move *custom.Move) {
	s.Hands[seat-1] &^= cards
	if s.Turn == 0 {
		move.Tell("{seat:%d} passed three cards.", seat)
		s.Passed[seat-1] = cards
		if s.Passing = slices.DeleteFunc(s.Passing, func(other int) bool { return other == seat }); len(s.Passing) == 0 {
			s.beginPlay()
		}
		return
	}

	move.Tell("{seat:%d} played %v.", seat, cards).With(struct{ Seat, Card int }{seat, cards.lowest()})
	s.Trick, s.Played, s.Turn = append(s.Trick, cards), s.Played|cards, seat%4+1
	led := s.Trick[0].suit()
	if cards&led == 0 {
		s.Lacks[seat-1] |= led
	}
	if len(s.Trick) < 4 {
		return
	}
	trick := s.Trick[0] | s.Trick[1] | s.Trick[2] | s.Trick[3]
	highest := CardSet(1) << (bits.Len64(uint64(trick&led)) - 1)
	winner := (seat + slices.Index(s.Trick, highest)) % 4
	s.Taken[winner] += trick.points()
	if s.Trick, s.Turn = nil, winner+1; s.Played == wholeDeck {
		s.endDeal(move.Rand)
	}
}

func (s *HeartsState) endDeal(random *rand.Rand) {
	moon := slices.Contains(s.Taken[:], 26)
	for i, taken := range s.Taken {
		if moon {
			taken = 26 - taken
		}
		s.Points[i] += taken
	}
	if s.Turn = 0; slices.Max(s.Points[:]) < s.Goal {
		s.deal(random)
	}
}

// Scores returns the points of the finished deals.
func (s *HeartsState) Scores() []int { return s.Points[:] }

// Places puts the lowest score first.
func (s *HeartsState) Places() []int {
	sorted := slices.Sorted(slices.Values(s.Points[:]))
	places := make([]int, 4)
	for i, points := range s.Points {
		places[i] = 1 + slices.Index(sorted, points)
	}
	return places
}

// Actions lists the cards that may be played, or every three that may be passed.
func (v HeartsView) Actions() (actions []CardSet) {
	legal := v.Hand
	switch {
	case v.Turn == 0:
		cards := v.Hand.each()
		for i, a := range cards {
			for j, b := range cards[:i] {
				for _, c := range cards[:j] {
					actions = append(actions, a|b|c)
				}
			}
		}
		return actions
	case len(v.Trick) > 0:
		legal = legal.preferring(v.Trick[0].suit())
	case v.Played&hearts == 0:
		legal = legal.preferring(twoOfClubs).preferring(^hearts)
	}
	if v.Played.size() < 4 {
		legal = legal.preferring(^(hearts | queenOfSpades))
	}
	return legal.each()
}

// Guess deals the unseen cards. It heeds what the seat has passed, and if it can, the suits that others lack.
func (v HeartsView) Guess(seat int, random *rand.Rand) *HeartsState {
	s := &HeartsState{HeartsTable: v.HeartsTable}
	s.Hands[seat-1], s.Passed[seat-1] = v.Hand, v.Passed
	if v.Turn != 0 {
		s.Hands[v.receiver(seat-1)] |= v.Passed &^ v.Played
	}
	var sizes [4]int
	for i := range sizes {
		// The seats that have played to this trick sit just before the one whose turn it is.
		if sizes[i] = 13 - v.Played.size()/4; (v.Turn-i+6)%4 < len(v.Trick) {
			sizes[i]--
		}
	}
	sizes[seat-1] = v.Hand.size()

	unseen, known := (wholeDeck &^ (v.Hand | v.Passed | v.Played)).each(), s.Hands
	for tries, lacks := 0, v.Lacks; !dealTo(&s.Hands, unseen, sizes, lacks, random); tries++ {
		if s.Hands = known; tries == 20 {
			lacks = [4]CardSet{}
		}
	}
	for i := range s.Hands {
		if v.Turn == 0 && i != seat-1 && !slices.Contains(v.Passing, i+1) {
			for _, j := range random.Perm(13)[:3] {
				s.Passed[i] |= s.Hands[i].each()[j]
			}
			s.Hands[i] &^= s.Passed[i]
		}
	}
	return s
}

// dealTo fills the hands up to their sizes. It reports false if a card is left that no hand can take.
func dealTo(hands *[4]CardSet, cards []CardSet, sizes [4]int, lacks [4]CardSet, random *rand.Rand) bool {
	lacked := lacks[0] | lacks[1] | lacks[2] | lacks[3]
	for _, scarce := range []bool{true, false} {
		for _, card := range cards {
			if (card&lacked != 0) != scarce {
				continue
			}
			taker, places := -1, 0
			for i, hand := range hands {
				if room := sizes[i] - hand.size(); room > 0 && card&lacks[i] == 0 {
					if places += room; random.IntN(places) < room {
						taker = i
					}
				}
			}
			if taker < 0 {
				return false
			}
			hands[taker] |= card
		}
	}
	return true
}
