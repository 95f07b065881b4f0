package engines

import "google.golang.org/protobuf/proto"

// [Rules] may also implement any of the interfaces in this file.

// Settler is a game in which something can be at stake between two moves.
type Settler[C, S, E proto.Message] interface {
	// Settle changes state to forfeit what is at stake when a match is cut short. If nothing
	// is at stake, it changes nothing and returns no event.
	Settle(config C, state S) Effect[E]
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
