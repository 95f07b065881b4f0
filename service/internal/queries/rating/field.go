package rating

// field is who has played whom. Players and sides are numbered from 0.
type field struct {
	players  int
	sides    []side
	pairings []pairing
}

// side has the player of each seat of a team, or just one. Its strength is their mean.
type side []int32

// pairing is all the games between two sides.
type pairing struct {
	a, b  int32
	games float64
	// points are a's: 1 for finishing ahead, and a half for a shared place.
	points float64
}

// share returns the part of the side's seats that are a player's.
func (s side) share(player int32) float64 {
	seats := 0
	for _, member := range s {
		if member == player {
			seats++
		}
	}
	return float64(seats) / float64(len(s))
}

// average sets each side's value to the mean of its players' values.
func (f *field) average(ofSides, ofPlayers []float64) {
	for i, s := range f.sides {
		sum := 0.0
		for _, player := range s {
			sum += ofPlayers[player]
		}
		ofSides[i] = sum / float64(len(s))
	}
}

// distribute adds an equal part of each side's value to each of its players' values.
func (f *field) distribute(ofPlayers, ofSides []float64) {
	for i, s := range f.sides {
		for _, player := range s {
			ofPlayers[player] += ofSides[i] / float64(len(s))
		}
	}
}
