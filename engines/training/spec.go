// Package training plays a game that is an [engines.Encoder] as episodes for reinforcement
// learning, with actions and observations as numbers.
package training

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"slices"
	"sync"

	"google.golang.org/protobuf/proto"

	"github.com/parlor-games/parlor/engines"
)

// Spec is the encoding of a game under one config. It is safe for concurrent use, and none
// of it may be changed.
//
// If seats may act out of turn, the last of its Actions is nil, and means to wait.
type Spec struct {
	engines.Encoding[proto.Message, proto.Message, proto.Message]
	// Config is the one that is played, with its defaults filled in.
	Config proto.Message
	// Seats is the number of seats.
	Seats int

	game *engines.Game
	// spareViews has views whose memory may be reused.
	spareViews sync.Pool
	// numbers finds an action's number by its wire format.
	numbers map[string]int
	// fingerprint tells the positions of this spec from those of others.
	fingerprint uint32
}

// NewSpec returns a game's encoding under config, whose defaults it fills in, for a number of
// seats or with 0 the usual one. It returns an [engines.Refusal] for a setup that the game does
// not allow, and if the game has no encoding.
func NewSpec(game *engines.Game, config proto.Message, seats int) (*Spec, error) {
	config, err := game.Configure(config, engines.Table{})
	if err != nil {
		return nil, err
	}
	seats = cmp.Or(seats, game.Info().DefaultSeats)
	if _, err := game.Start(engines.Setup{Config: config, Seats: seats}); err != nil {
		return nil, err
	}
	encoding, ok := game.Encoding(config, seats)
	if !ok {
		return nil, engines.InvalidConfig("", "%s has no training environment", game.Info().Title)
	}
	spec := &Spec{Encoding: encoding, Config: config, Seats: seats, game: game, numbers: make(map[string]int)}
	spec.fingerprint = crc32.ChecksumIEEE(fmt.Appendf(nil, "%s %d %d %s", game.Info().ID, game.RulesVersion(config), seats, wireFormat(config)))
	for number, action := range encoding.Actions {
		spec.numbers[wireFormat(action)] = number
	}
	if encoding.OutOfTurn {
		spec.Actions = append(slices.Clip(spec.Actions), nil)
	}
	return spec, nil
}

// waiting returns the number of the action that lets a chance to act out of turn pass. Only a
// game that is OutOfTurn has it.
func (s *Spec) waiting() int { return len(s.Actions) - 1 }

// number returns the number of the action that a bot chose, which is nil if it waits.
func (s *Spec) number(action proto.Message, bot string) (int, error) {
	if action == nil {
		return s.waiting(), nil
	}
	number, ok := s.numbers[wireFormat(action)]
	if !ok {
		return 0, s.fault("the action {%v} of the bot %s has no number", action, bot)
	}
	return number, nil
}

// remember tells the encoding of the events of one move that seat may know.
func (s *Spec) remember(seat engines.Seat, events []engines.Event[proto.Message], observation []byte) {
	var seen []proto.Message
	for _, event := range events {
		if event.VisibleTo(engines.Viewer{Seat: seat}) {
			seen = append(seen, event.Payload)
		}
	}
	if len(seen) > 0 {
		s.Remember(seat, seen, observation)
	}
}

// fault reports a bug in the game. It keeps a refusal's text only, since the caller is not to blame.
func (s *Spec) fault(format string, args ...any) error {
	return fmt.Errorf("the rules of %s are at fault: %s", s.game.Info().Title, fmt.Sprintf(format, args...))
}

func wireFormat(action proto.Message) string {
	data, _ := proto.MarshalOptions{Deterministic: true}.Marshal(action) // what fails here has no number either
	return string(data)
}
