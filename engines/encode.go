package engines

import "google.golang.org/protobuf/proto"

// Encoder is a game that can encode its actions and views as numbers, for training.
// [Rules] may implement it. Its Apply must then leave the config and the action as they
// are, because training does not copy them.
type Encoder[C, A, V, E proto.Message] interface {
	// Encoding returns the encoding for a number of seats, or one without Actions if there is
	// none. It may change config, which is a private copy, to the one that training is to use.
	Encoding(config C, seats int) Encoding[A, V, E]
}

// Encoding is a game as numbers, under one config. Its functions are given only
// views and events, so they cannot give a secret away.
type Encoding[A, V, E proto.Message] struct {
	// Actions are what the action numbers stand for.
	Actions []A
	// Prelude, unless nil, is played for each seat as an episode begins, such as a deal.
	Prelude A
	// OutOfTurn says that seats may act out of turn, so that a learner needs a way to wait.
	OutOfTurn bool

	// Shape has the dimensions of an observation, whose entries are bytes.
	Shape []int
	// High has the highest value of each entry.
	High []byte
	// Meaning says what the entries are.
	Meaning string

	// Remember, unless nil, writes into a seat's observation what the events of one
	// move tell and later views do not. That stays there for the rest of the episode.
	Remember func(seat Seat, move []E, observation []byte)
	// Observe completes an observation that has only what was remembered, and sets
	// to 1 the entries of mask whose actions the seat could play on its turn.
	Observe func(seat Seat, view V, observation, mask []byte)
	// Mask, unless nil, sets the mask in place of Observe. It is called only for a seat that
	// can act.
	Mask func(seat Seat, view V, mask []byte)
	// Round is for a game of one seat whose episodes are rounds. It reports whether the
	// round is over, and with what reward. If it is nil, an episode is a match: a win
	// is worth 1, and a loss -1.
	Round func(view V) (reward float64, over bool)
	// Stake, unless nil, returns all that the seat stands to lose in the round, which is
	// what an illegal action costs. If it is nil, that is 1.
	Stake func(view V) float64
}

type anyEncoding = Encoding[message, message, message]

// Encoding returns the game's encoding for a number of seats, under a config from [Game.Configure],
// which it may change to the one that training is to use. It returns false if the game has none.
func (g *Game) Encoding(config proto.Message, seats int) (Encoding[proto.Message, proto.Message, proto.Message], bool) {
	if !sameType(config, g.config) {
		return anyEncoding{}, false
	}
	return g.rules.encoding(config, seats)
}

func (e erased[C, S, A, V, E]) encoding(config message, seats int) (anyEncoding, bool) {
	encoder, ok := e.rules.(Encoder[C, A, V, E])
	if !ok {
		return anyEncoding{}, false
	}
	typed := encoder.Encoding(config.(C), seats)
	untyped := anyEncoding{
		Actions:   convert(typed.Actions, func(action A) message { return action }),
		OutOfTurn: typed.OutOfTurn,
		Shape:     typed.Shape,
		High:      typed.High,
		Meaning:   typed.Meaning,
		Observe: func(seat Seat, view message, observation, mask []byte) {
			typed.Observe(seat, view.(V), observation, mask)
		},
	}
	if typed.Prelude.ProtoReflect().IsValid() {
		untyped.Prelude = typed.Prelude
	}
	if typed.Remember != nil {
		untyped.Remember = func(seat Seat, move []message, observation []byte) {
			typed.Remember(seat, convert(move, func(event message) E { return event.(E) }), observation)
		}
	}
	if typed.Mask != nil {
		untyped.Mask = func(seat Seat, view message, mask []byte) { typed.Mask(seat, view.(V), mask) }
	}
	if typed.Round != nil {
		untyped.Round = func(view message) (float64, bool) { return typed.Round(view.(V)) }
	}
	if typed.Stake != nil {
		untyped.Stake = func(view message) float64 { return typed.Stake(view.(V)) }
	}
	return untyped, len(untyped.Actions) > 0
}
