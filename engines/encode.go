package engines

import (
	"sync"

	"google.golang.org/protobuf/proto"
)

// Encoder is a game that can encode its actions and views as numbers, for training.
// [Rules] may implement it. Its Apply must then leave the config and the action as they
// are, because an [Env] does not copy them.
type Encoder[C, A, V, E proto.Message] interface {
	// Encoding returns the encoding for the default number of seats. It may change config,
	// which is a private copy, to the one that training is to use.
	Encoding(config C) Encoding[A, V, E]
}

// FastStepper is a game whose messages cost much more to allocate than its moves to play, and
// that lets an [Env] avoid those allocations. [Rules] may implement it.
type FastStepper[C, S, A, V proto.Message] interface {
	// ApplyQuietly is Apply without the events, for when nobody reads them.
	ApplyQuietly(config C, state S, seat Seat, action A, chance Chance) error
	// UpdateView is View, but reuses the memory of an earlier view.
	UpdateView(config C, state S, viewer Viewer, view V)
}

// Encoding is a game as numbers, under one config. Its functions are given only
// views and events, so they cannot give a secret away.
type Encoding[A, V, E proto.Message] struct {
	// Actions are what the action numbers stand for.
	Actions []A
	// Prelude, unless nil, is played for each seat as an episode begins, such as a deal.
	Prelude A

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
	// Round is for a game of one seat whose episodes are rounds. It reports whether the
	// round is over, and with what reward. If it is nil, an episode is a match: a win
	// is worth 1, and a loss -1.
	Round func(view V) (reward float64, over bool)
	// Stake, unless nil, returns all that the seat stands to lose in the round, which is
	// what an illegal action costs. If it is nil, that is 1.
	Stake func(view V) float64
}

// EnvSpec is the [Encoding] of a game under one config. It is safe for concurrent
// use, and none of it may be changed.
type EnvSpec struct {
	Encoding[proto.Message, proto.Message, proto.Message]
	// Config is the one that is played, with its defaults filled in.
	Config proto.Message
	// Seats is the number of seats.
	Seats int

	game *Game
	// stepper is nil unless the game is one; spareViews then has views for it to reuse.
	stepper    anyFastStepper
	spareViews sync.Pool
	// numbers finds an action's number by its wire format.
	numbers map[string]int
}

// HasEncoding reports whether the game's rules are an [Encoder].
func (g *Game) HasEncoding() bool { return g.rules.(anyEncoder).hasEncoding() }

// EnvSpec returns the game's encoding under config, whose defaults it fills in. It
// returns a [Refusal] for a bad config, and if the game is no [Encoder].
func (g *Game) EnvSpec(config proto.Message) (*EnvSpec, error) {
	config, err := g.Configure(config, Table{})
	if err != nil {
		return nil, err
	}
	encoder := g.rules.(anyEncoder)
	encoding, ok := encoder.encoding(config)
	if !ok {
		return nil, InvalidConfig("", "%s has no training environment", g.info.Title)
	}
	spec := &EnvSpec{
		Encoding: encoding, Config: config, Seats: g.info.DefaultSeats,
		game: g, stepper: encoder.stepper(), numbers: make(map[string]int),
	}
	for number, action := range encoding.Actions {
		spec.numbers[wireFormat(action)] = number
	}
	return spec, nil
}

func wireFormat(action message) string {
	data, _ := proto.MarshalOptions{Deterministic: true}.Marshal(action) // what fails here has no number either
	return string(data)
}

type (
	anyEncoding    = Encoding[message, message, message]
	anyFastStepper = FastStepper[message, message, message, message]
)

type anyEncoder interface {
	hasEncoding() bool
	encoding(config message) (anyEncoding, bool)
	stepper() anyFastStepper
}

func (e erased[C, S, A, V, E]) hasEncoding() bool {
	_, ok := e.rules.(Encoder[C, A, V, E])
	return ok
}

func (e erased[C, S, A, V, E]) encoding(config message) (anyEncoding, bool) {
	encoder, ok := e.rules.(Encoder[C, A, V, E])
	if !ok {
		return anyEncoding{}, false
	}
	typed := encoder.Encoding(config.(C))
	untyped := anyEncoding{
		Actions: convert(typed.Actions, func(action A) message { return action }),
		Shape:   typed.Shape,
		High:    typed.High,
		Meaning: typed.Meaning,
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
	if typed.Round != nil {
		untyped.Round = func(view message) (float64, bool) { return typed.Round(view.(V)) }
	}
	if typed.Stake != nil {
		untyped.Stake = func(view message) float64 { return typed.Stake(view.(V)) }
	}
	return untyped, true
}

func (e erased[C, S, A, V, E]) stepper() anyFastStepper {
	if typed, ok := e.rules.(FastStepper[C, S, A, V]); ok {
		return erasedFastStepper[C, S, A, V]{typed}
	}
	return nil
}

// erasedFastStepper adapts a typed stepper to anyFastStepper.
type erasedFastStepper[C, S, A, V proto.Message] struct {
	typed FastStepper[C, S, A, V]
}

func (e erasedFastStepper[C, S, A, V]) ApplyQuietly(config, state message, seat Seat, action message, chance Chance) error {
	return e.typed.ApplyQuietly(config.(C), state.(S), seat, action.(A), chance)
}

func (e erasedFastStepper[C, S, A, V]) UpdateView(config, state message, viewer Viewer, view message) {
	e.typed.UpdateView(config.(C), state.(S), viewer, view.(V))
}
