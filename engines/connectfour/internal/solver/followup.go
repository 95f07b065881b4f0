package solver

// followUp returns a score that the side which has just moved is sure of, with
// no search, or -unbounded. Its threats are those of that side.
//
// That side, the follower, can answer every move on top of it, and so share out
// the empty cells in advance. The second player gets the even rows that way. The
// first player gets them too, but must keep one column for an odd-row threat,
// where it gets the odd rows and the game ends before the column fills. Where
// the next free cell of a column is itself the follower's, the opponent may take
// it first. Such loose cells come in an even number, so one answers another.
//
// If the opponent's share holds no line that can be finished first, the follower
// cannot lose.
func followUp(p Position, threats uint64) int {
	follower, playable := p.theirs(), p.playable()
	rows := uint64(evenRows)
	if p.discs()%2 == 1 {
		oddThreats := threats & oddRows &^ playable
		if oddThreats == 0 {
			return -unbounded
		}
		rows ^= firstColumn << (level * columnOf(oddThreats))
	}
	s := share{discs: follower, claimed: rows & p.empty() &^ playable, loose: rows & playable}
	unreached := above(threats & s.claimed)
	opponent := allCells &^ (follower | s.claimed | unreached)

	switch {
	case lineStarts(opponent, upright) != 0,
		!s.stopsAll(lineStarts(opponent, falling), lineFrom(1, falling)),
		!s.stopsAll(lineStarts(opponent, rising), lineFrom(1, rising)),
		!s.stopsAll(lineStarts(opponent, level), lineFrom(1, level)):
		return -unbounded
	case hasLine(follower | s.claimed):
		return winScore(size - 1 - count(unreached))
	default:
		return 0
	}
}

// share is what following up gives the follower.
type share struct {
	discs   uint64 // on the board already
	claimed uint64 // empty, and sure to be the follower's
	loose   uint64 // playable now, and one of each two the follower's
}

// stopsAll reports whether the opponent can finish none of the lines of one
// shape that begin at starts: each needs both of the only two loose cells, or
// lies over a line that the follower makes first.
func (s share) stopsAll(starts, shape uint64) bool {
	for ; starts != 0; starts &= starts - 1 {
		line := shape * lowest(starts)
		split := count(s.loose) == 2 && line&s.loose == s.loose
		if !split && !hasLine(s.discs|s.claimed&downFrom(line)) {
			return false
		}
	}
	return true
}
