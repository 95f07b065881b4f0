package engines

import "google.golang.org/protobuf/proto"

// [Rules] may also implement any of the interfaces in this file.

// Settler is a game in which something can be at stake between two moves.
type Settler[C, S, E proto.Message] interface {
	// Settle changes state to forfeit what is at stake when a match is cut short. If nothing
	// is at stake, it changes nothing and returns no event.
	Settle(config C, state S) Effect[E]
}

// Interrupter is a game in which seats can act out of turn, as with a challenge.
type Interrupter[C, S proto.Message] interface {
	// MayAct returns, in order, the seats that are allowed to act but need not. None of them
	// is among those of ToAct.
	MayAct(config C, state S) []Seat
}

// Ranker is a game with teams, or one whose places do not follow from its results and scores.
// The results then follow from the places: seats in first place win if they are all of one
// team and otherwise draw, and the others lose.
type Ranker[C, S proto.Message] interface {
	// Rank returns each seat's place were the game to end now, and its team. Both count from
	// 1, and either may be nil. Without places, teams are placed by their mean score, and a
	// team of all seats wins if that is above 0.
	Rank(config C, state S) (places, teams []int)
}

// HistoryTrimmer is a game whose hints do not need every event since the start.
type HistoryTrimmer[C, E proto.Message] interface {
	// HintNeedsEarlier reports whether a hint needs more than these events, which
	// are those of the latest actions and may be none.
	HintNeedsEarlier(config C, latest []E) bool
}

// Versioner is a game whose later rules versions only added settings.
type Versioner[C proto.Message] interface {
	// RulesVersion returns the first version that has the settings which config
	// uses, so that an older program can still replay every match that it knows.
	RulesVersion(config C) int
}
