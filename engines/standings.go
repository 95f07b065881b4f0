package engines

import (
	"cmp"
	"slices"
)

// Placing is a seat's standing, with its place among the others.
type Placing struct {
	Standing
	// Place is 1 for the first, and seats may share one. A seat or team that plays against
	// the game has place 2 if it loses. It is 0 in a match that was called off.
	Place int
	// Team is the seat's team, from 1; 0 in a game without teams.
	Team int
}

// Standings gives each seat's score, and its result were the match to end now,
// in seat order.
func (m Match) Standings() []Standing {
	if places, teams := m.game.rules.Rank(m.config, m.state); places == nil && teams == nil && len(m.resigned) == 0 && !m.calledOff {
		return m.game.rules.Standings(m.config, m.state)
	}
	return convert(m.Placings(), func(p Placing) Standing { return p.Standing })
}

// Placings is [Match.Standings] with places and teams. Seats that have resigned lose, and
// share the last place.
func (m Match) Placings() []Placing {
	all := m.placingsByRules()
	switch {
	case m.calledOff:
		for i := range all {
			if all[i].Result, all[i].Place = NoResult, 0; m.HasResigned(Seat(i + 1)) {
				all[i].Result = Loss
			}
		}
	case len(m.resigned) > 0:
		m.placeWithoutResigned(all)
	}
	return all
}

func (m Match) placingsByRules() []Placing {
	places, teams := m.game.rules.Rank(m.config, m.state)
	all := convert(m.game.rules.Standings(m.config, m.state), func(s Standing) Placing { return Placing{Standing: s} })
	for i, team := range teams {
		all[i].Team = team
	}
	switch {
	case places != nil:
		for i, place := range places {
			all[i].Place = place
		}
	case teams == nil:
		PlaceByResult(all)
		return all
	case !oneSide(all):
		place(all, func(a, b Placing) int { return cmp.Compare(teamScore(all, b), teamScore(all, a)) })
	default:
		for i := range all {
			if all[i].Place = 1; teamScore(all, all[i]) <= 0 {
				all[i].Place = 2
			}
		}
	}
	judgeByPlace(all)
	return all
}

// teamScore is the mean score of a seat's team, which suits teams of any size, whether
// each seat shows its own points or its team's.
func teamScore(all []Placing, of Placing) float64 {
	var sum, seats float64
	for _, p := range all {
		if p.Team == of.Team {
			sum, seats = sum+float64(p.Score), seats+1
		}
	}
	return sum / seats
}

// placeWithoutResigned places the seats anew, since the game may favour one that has left.
func (m Match) placeWithoutResigned(all []Placing) {
	rest := m.remaining(all)
	if !oneSide(all) {
		place(rest, func(a, b Placing) int { return cmp.Compare(a.Place, b.Place) })
	} else if m.conceded() {
		for i := range rest {
			rest[i].Place = 2 // a team against the game wins only by finishing it
		}
	}
	judgeByPlace(rest)
	last := max(2, len(sides(rest))+1)
	for i := range all {
		if m.HasResigned(Seat(i + 1)) {
			all[i].Result, all[i].Place = Loss, last
		} else {
			all[i], rest = rest[0], rest[1:]
		}
	}
}

// conceded reports whether resignations ended the match: at most one seat is left, or only
// one of several teams.
func (m Match) conceded() bool {
	if m.calledOff || len(m.resigned) == 0 {
		return false
	}
	if m.seats-len(m.resigned) < 2 {
		return true
	}
	_, teams := m.game.rules.Rank(m.config, m.state)
	all := convert(teams, func(team int) Placing { return Placing{Team: team} })
	return !oneSide(all) && oneSide(m.remaining(all))
}

// remaining returns a copy of the placings of the seats that have not resigned.
func (m Match) remaining(all []Placing) (rest []Placing) {
	for i, p := range all {
		if !m.HasResigned(Seat(i + 1)) {
			rest = append(rest, p)
		}
	}
	return rest
}

// PlaceByResult sets each Place from the results and scores: winners come first, then those
// who drew, and then the losers, the highest score first.
func PlaceByResult(all []Placing) {
	order := [...]int{Win: 0, Draw: 1, NoResult: 1, Loss: 2}
	place(all, func(a, b Placing) int {
		if a.Result == Loss && b.Result == Loss {
			return cmp.Compare(b.Score, a.Score)
		}
		return cmp.Compare(order[a.Result], order[b.Result])
	})
	if !slices.ContainsFunc(all, func(p Placing) bool { return p.Result != Loss }) {
		for i := range all {
			all[i].Place++ // the game itself came first
		}
	}
}

// place sets each Place to one more than the number of sides that compare as less.
func place(all []Placing, compare func(a, b Placing) int) {
	given := slices.Clone(all)
	for i, own := range given {
		ahead := slices.DeleteFunc(slices.Clone(given), func(other Placing) bool { return compare(other, own) >= 0 })
		all[i].Place = len(sides(ahead)) + 1
	}
}

// judgeByPlace sets each Result. Those in first place win if they are one side, and otherwise draw.
func judgeByPlace(all []Placing) {
	first := slices.DeleteFunc(slices.Clone(all), func(p Placing) bool { return p.Place != 1 })
	for i, p := range all {
		switch {
		case p.Place != 1:
			all[i].Result = Loss
		case oneSide(first):
			all[i].Result = Win
		default:
			all[i].Result = Draw
		}
	}
}

// sides returns one placing for each team, and for each seat that has none.
func sides(all []Placing) (distinct []Placing) {
	for _, p := range all {
		if p.Team == 0 || !slices.ContainsFunc(distinct, func(other Placing) bool { return other.Team == p.Team }) {
			distinct = append(distinct, p)
		}
	}
	return distinct
}

func oneSide(all []Placing) bool { return len(sides(all)) <= 1 }
