// Package wire converts between the engines' values and the API's messages. It
// names no game: a game's field in each oneof is called by the game's id, and a game
// whose messages are JSON objects goes in the field `custom`.
package wire

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/parlor-games/parlor/engines"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

// Envelope is a message that is one oneof of the games' own messages.
type Envelope interface {
	*parlorv1.Config | *parlorv1.Action | *parlorv1.View | *parlorv1.Event
	proto.Message
}

// Wrap puts a message of the given game into its envelope.
func Wrap[E Envelope](game string, payload proto.Message) E {
	if value, ok := payload.(*structpb.Struct); ok {
		game, payload = "custom", &parlorv1.Custom{Game: game, Value: value}
	}
	var none E
	envelope := none.ProtoReflect().New()
	field := envelope.Descriptor().Fields().ByName(protoreflect.Name(game))
	envelope.Set(field, protoreflect.ValueOfMessage(payload.ProtoReflect()))
	return envelope.Interface().(E)
}

// Unwrap returns the message in an envelope and the name of its field, which for
// a game's message is the game's id. An empty envelope gives "" and nil.
func Unwrap[E Envelope](envelope E) (name string, payload proto.Message) {
	message := envelope.ProtoReflect()
	field := message.WhichOneof(message.Descriptor().Oneofs().Get(0))
	if field == nil {
		return "", nil
	}
	payload = message.Get(field).Message().Interface()
	if custom, ok := payload.(*parlorv1.Custom); ok {
		return custom.Game, cmp.Or(custom.Value, new(structpb.Struct))
	}
	return string(field.Name()), payload
}

// Field returns the JSON name of a game's own field in the envelopes, or "" if it has none.
func Field(game string) string {
	field := (*parlorv1.Config)(nil).ProtoReflect().Descriptor().Fields().ByName(protoreflect.Name(game))
	if field == nil {
		return ""
	}
	return field.JSONName()
}

// Outcome describes a match that ended for the given reason.
func Outcome(match engines.Match, reason parlorv1.Outcome_Reason) *parlorv1.Outcome {
	outcome := &parlorv1.Outcome{Reason: reason}
	for i, standing := range match.Placings() {
		outcome.Results = append(outcome.Results, &parlorv1.SeatResult{
			Seat:   int32(i + 1),
			Result: parlorv1.SeatResult_Result(parlorv1.SeatResult_Result_value[standing.Result.String()]),
			Score:  int32(standing.Score),
			Place:  int32(standing.Place),
			Team:   int32(standing.Team),
		})
	}
	return outcome
}

// Commitment returns the seedCommitment of a session.
func Commitment(salt, seed string) string {
	sum := sha256.Sum256([]byte(salt + seed))
	return hex.EncodeToString(sum[:])
}

// Seats converts seat numbers from one integer type to another.
func Seats[To, From ~int | ~int32](seats []From) []To {
	var converted []To
	for _, seat := range seats {
		converted = append(converted, To(seat))
	}
	return converted
}
