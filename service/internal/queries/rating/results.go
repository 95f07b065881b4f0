package rating

import (
	"encoding/binary"
	"slices"
)

// Seat is how a player finished a game. One player, such as a bot, may have several seats.
type Seat[P comparable] struct {
	Player P
	// Team is 0 for a seat that plays for itself.
	Team int
	// Place is lower for a better result, and seats may share one.
	Place int
}

// Results adds up games. Its size grows with the pairings of sides, not with the games.
type Results[P comparable] struct {
	field
	// These give the indexes of the field's players, sides and pairings.
	playerIndex  map[P]int32
	sideIndex    map[string]int32
	pairingIndex map[[2]int32]int32
}

// NewResults returns results without a game.
func NewResults[P comparable]() *Results[P] {
	return &Results[P]{playerIndex: map[P]int32{}, sideIndex: map[string]int32{}, pairingIndex: map[[2]int32]int32{}}
}

// finish is how a side finished a game. A team is one side, unless its seats have different
// places, as when one of them resigned.
type finish struct {
	side        int32
	team, place int
	// share is the part of its team that the side is.
	share float64
}

// Add counts a game as a pairing of each side with each side of another team. It ignores
// a game that has only one team, or only one player.
func (r *Results[P]) Add(seats []Seat[P]) {
	teams := countTeams(seats)
	if teams < 2 || !slices.ContainsFunc(seats, func(s Seat[P]) bool { return s.Player != seats[0].Player }) {
		return
	}
	// The pairings of a game are not independent, since one lucky deal wins them all. Among n
	// equals, a side's points vary by (n²-1)/12, and those of n-1 separate games by (n-1)/4.
	// The weight is the ratio, which keeps the margins right. It is 1 for a game of two.
	weight := 3 / float64(teams+1)
	finishes := r.finishes(seats)
	for i, a := range finishes {
		for _, b := range finishes[:i] {
			if a.side != b.side && (a.team == 0 || a.team != b.team) {
				r.addPairing(a, b, weight*a.share*b.share)
			}
		}
	}
}

// Pairings returns how many different pairs of sides have met.
func (r *Results[P]) Pairings() int { return len(r.pairings) }

// Ratings rates the players of the games that count.
func (r *Results[P]) Ratings() map[P]Rating {
	fitted, ratings := r.fit(), make(map[P]Rating, r.players)
	for player, i := range r.playerIndex {
		ratings[player] = fitted[i]
	}
	return ratings
}

func countTeams[P comparable](seats []Seat[P]) (teams int) {
	for i, seat := range seats {
		if seat.Team == 0 || !slices.ContainsFunc(seats[:i], func(s Seat[P]) bool { return s.Team == seat.Team }) {
			teams++
		}
	}
	return teams
}

func (r *Results[P]) finishes(seats []Seat[P]) []finish {
	finishes := make([]finish, 0, len(seats))
	for i, seat := range seats {
		if seat.Team != 0 && slices.ContainsFunc(finishes, func(f finish) bool { return f.team == seat.Team && f.place == seat.Place }) {
			continue
		}
		members, teamSize := make(side, 0, 8), 0
		for j, other := range seats {
			if j == i || seat.Team != 0 && other.Team == seat.Team {
				if teamSize++; other.Place == seat.Place {
					members = append(members, r.indexOfPlayer(other.Player))
				}
			}
		}
		finishes = append(finishes, finish{r.indexOfSide(members), seat.Team, seat.Place, float64(len(members)) / float64(teamSize)})
	}
	return finishes
}

func (r *Results[P]) indexOfPlayer(player P) int32 {
	i, known := r.playerIndex[player]
	if !known {
		i = int32(r.players)
		r.playerIndex[player] = i
		r.players++
	}
	return i
}

func (r *Results[P]) indexOfSide(members side) int32 {
	slices.Sort(members)
	key := make([]byte, 0, 32)
	for _, player := range members {
		key = binary.AppendVarint(key, int64(player))
	}
	i, known := r.sideIndex[string(key)]
	if !known {
		i = int32(len(r.sides))
		r.sideIndex[string(key)], r.sides = i, append(r.sides, slices.Clone(members))
	}
	return i
}

func (r *Results[P]) addPairing(a, b finish, weight float64) {
	if a.side > b.side {
		a, b = b, a
	}
	i, known := r.pairingIndex[[2]int32{a.side, b.side}]
	if !known {
		i = int32(len(r.pairings))
		r.pairingIndex[[2]int32{a.side, b.side}], r.pairings = i, append(r.pairings, pairing{a: a.side, b: b.side})
	}
	p := &r.pairings[i]
	p.games += weight
	switch {
	case a.place < b.place:
		p.points += weight
	case a.place == b.place:
		p.points += weight / 2
	}
}
