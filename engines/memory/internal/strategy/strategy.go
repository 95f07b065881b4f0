// Package strategy solves Memory for players who forget nothing.
//
// Such players care only how many pairs in play have had none, one or both of
// their cards seen. Every turn but a pass (two cards seen before, and no pair)
// shows a new card or takes a pair, so the worth of a position follows from that
// of smaller ones, and a table of them all takes milliseconds to fill.
//
// Alone, a player minimises the turns. In company each maximises its own pairs.
// For two that is the game of Zwick and Paterson, "The memory game" (1993): where
// passing is best it is best for both, so play would stall, and neither gains on
// the other from there. With more seats a pass has no such clear worth, so the
// strategy is that of the game in which nobody passes or leaves a sure pair.
package strategy

import (
	"cmp"
	"math"
	"slices"
	"sync"
)

// The largest game that is solved.
const (
	MaxPairs = 64
	MaxSeats = 6
)

// Position counts the pairs in play by how much of them has been seen. A card
// that lies open counts as seen.
type Position struct {
	// Unseen pairs have had neither card seen, Singles one, and Known both.
	Unseen, Singles, Known int
}

func (p Position) unseenCards() int { return 2*p.Unseen + p.Singles }

// withNewSingle is the position once a card of an unseen pair is seen.
func (p Position) withNewSingle() Position { return Position{p.Unseen - 1, p.Singles + 1, p.Known} }

// withNewPair is the position once the mate of a single is seen.
func (p Position) withNewPair() Position { return Position{p.Unseen, p.Singles - 1, p.Known + 1} }

// Open is what is known of the card that lies open.
type Open int

// The open card, if any, is a Single while its mate is unseen, and else Paired.
const (
	NoCard Open = iota
	Single
	Paired
)

// Turn is all that bears on a player's choice of card.
type Turn struct {
	Position
	Open Open
	// OpenIsNew reports that the open card had not been seen before.
	OpenIsNew bool
	// HasPassed reports that the player has already passed in this position.
	HasPassed bool
}

// Kind is a class of closed cards that are all equally good to turn.
type Kind int

// The kinds, in the order of preference among those of equal value.
const (
	// Sure cards win a pair: either card of a known pair, or the open card's known mate.
	Sure Kind = iota
	// Unseen cards have never been turned.
	Unseen
	// Spare cards have been seen, and are not sure to win a pair.
	Spare
	// Kinds is how many there are.
	Kinds
)

// Option is what turning a card of some kind is worth, with best play after it.
type Option struct {
	Kind Kind
	// Value is the lead that the player can expect to gain, in pairs, over the
	// mean of the others. Alone, it is minus the turns to come, this one included.
	Value float64
}

// outlook is what each seat can expect to gain, starting with the one to play:
// pairs, or, alone, minus the turns.
type outlook [MaxSeats]float64

func (o *outlook) add(probability float64, other outlook) {
	for i := range o {
		o[i] += probability * other[i]
	}
}

// Plan is the strategy for one number of seats. It is safe for concurrent use.
type Plan struct {
	seats int
	// table[unseen][singles] is the outlook between turns, with no pair known.
	table [][]outlook
}

var plans = func() (plans [MaxSeats]func() *Plan) {
	for i := range plans {
		plans[i] = sync.OnceValue(func() *Plan { return solve(i + 1) })
	}
	return plans
}()

// For returns the plan for 1 to [MaxSeats] seats.
func For(seats int) *Plan { return plans[seats-1]() }

func solve(seats int) *Plan {
	plan := &Plan{seats: seats, table: make([][]outlook, MaxPairs+1)}
	for unseen := range plan.table {
		plan.table[unseen] = make([]outlook, MaxPairs+1-unseen)
		for singles := range plan.table[unseen] {
			// Opening with a single is either a pass or, alone and at two seats, no better.
			best := plan.openUnseen(Position{Unseen: unseen, Singles: singles})
			if half := float64(unseen+singles) / 2; seats == 2 && singles >= 2 && best[0] < half {
				best = outlook{half, half} // both would pass
			}
			plan.table[unseen][singles] = best
		}
	}
	return plan
}

// Options values the kinds of card that a player may turn, best first. It leaves
// out a second pass in one position, so that games end; and at more than two
// seats every pass, and whatever forgoes a sure pair.
func (p *Plan) Options(turn Turn) []Option {
	choices, crowd := p.choices(turn), p.seats > 2
	var options []Option
	for _, c := range choices {
		passes := c.kind == Spare && !turn.OpenIsNew
		forgoes := c.kind != Sure && choices[0].kind == Sure
		if passes && (turn.HasPassed || crowd) || forgoes && crowd {
			continue
		}
		options = append(options, Option{Kind: c.kind, Value: p.value(c.outlook)})
	}
	slices.SortStableFunc(options, func(a, b Option) int { return cmp.Compare(b.Value, a.Value) })
	return options
}

// Value is the [Option.Value] of any kind of card that lies closed, those that
// [Plan.Options] leaves out included.
func (p *Plan) Value(turn Turn, kind Kind) float64 {
	choices := p.choices(turn)
	return p.value(choices[slices.IndexFunc(choices, func(c choice) bool { return c.kind == kind })].outlook)
}

type choice struct {
	kind    Kind
	outlook outlook
}

func (p *Plan) choices(turn Turn) []choice {
	switch turn.Open {
	case Paired:
		return p.afterPaired(turn.Position)
	case Single:
		return p.afterSingle(turn.Position)
	default:
		return p.betweenTurns(turn.Position)
	}
}

// worth is the outlook at the start of a turn: take the known pairs, then play on.
func (p *Plan) worth(at Position) outlook {
	o := p.table[at.Unseen][at.Singles]
	if p.seats == 1 {
		o[0] -= float64(at.Known) // each costs a turn
	} else {
		o[0] += float64(at.Known)
	}
	return o
}

// miss is the outlook of a player whose turn ends without a pair, leaving at.
func (p *Plan) miss(at Position) outlook {
	next := p.worth(at)
	if p.seats == 1 {
		return outlook{next[0] - 1}
	}
	o := outlook{next[p.seats-1]} // the player is now the last in line
	copy(o[1:p.seats], next[:])
	return o
}

// betweenTurns lists the ways to open a turn.
func (p *Plan) betweenTurns(at Position) []choice {
	var choices []choice
	if at.Known > 0 {
		choices = append(choices, choice{Sure, p.worth(at)})
	}
	if at.unseenCards() > 0 {
		choices = append(choices, choice{Unseen, p.openUnseen(at)})
	}
	if at.Singles > 0 {
		choices = append(choices, choice{Spare, p.best(p.afterSingle(at))})
	}
	return choices
}

// openUnseen is the outlook of opening a turn with an unseen card.
func (p *Plan) openUnseen(at Position) (o outlook) {
	cards := float64(at.unseenCards())
	if at.Singles > 0 {
		o.add(float64(at.Singles)/cards, p.worth(at.withNewPair()))
	}
	if at.Unseen > 0 {
		o.add(float64(2*at.Unseen)/cards, p.best(p.afterSingle(at.withNewSingle())))
	}
	return o
}

// afterSingle lists the ways to end a turn whose open card is one of the singles.
func (p *Plan) afterSingle(at Position) []choice {
	choices := []choice{{Unseen, p.guess(at, 1)}}
	if at.Singles > 1 || at.Known > 0 {
		choices = append(choices, choice{Spare, p.miss(at)})
	}
	return choices
}

// afterPaired lists the ways to end a turn whose open card is of a known pair.
func (p *Plan) afterPaired(at Position) []choice {
	choices := []choice{{Sure, p.worth(at)}}
	if at.unseenCards() > 0 {
		choices = append(choices, choice{Unseen, p.guess(at, 0)})
	}
	if at.Singles > 0 || at.Known > 1 {
		choices = append(choices, choice{Spare, p.miss(at)})
	}
	return choices
}

// guess is the outlook of ending a turn with an unseen card, when mates of them
// (0 or 1) match the open card. Any other gives a single away, or is a new one.
func (p *Plan) guess(at Position, mates int) (o outlook) {
	cards := float64(at.unseenCards())
	if at.Singles > 0 {
		o.add(float64(mates)/cards, p.worth(at.withNewPair()))
		o.add(float64(at.Singles-mates)/cards, p.miss(at.withNewPair()))
	}
	if at.Unseen > 0 {
		o.add(float64(2*at.Unseen)/cards, p.miss(at.withNewSingle()))
	}
	return o
}

// value is the [Option.Value] of an outlook. It rounds off the noise of floating
// point, so that equal choices tie on every machine.
func (p *Plan) value(o outlook) float64 {
	value := o[0]
	for _, other := range o[1:p.seats] {
		value -= other / float64(p.seats-1)
	}
	return math.Round(value*1e10) / 1e10
}

func (p *Plan) best(choices []choice) outlook {
	byValue := func(a, b choice) int { return cmp.Compare(p.value(a.outlook), p.value(b.outlook)) }
	return slices.MaxFunc(choices, byValue).outlook
}
