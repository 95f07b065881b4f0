// Package announcement has the event of a move in an added game that the game's own code does not tell.
package announcement

import (
	"fmt"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/parlor-games/parlor/internal/plaintext"
)

// The wording is part of the stored format, since a session verifies only if its moves give the
// same events again.
const (
	Plays = "Seat %d plays %s."
	Moves = "Seat %d moves."
)

// Plain returns an event as store format 2 and golden files have it. There, an announcement has
// no data, and its move is a [plaintext.Move]. All other events are the same.
func Plain(event *structpb.Struct) *structpb.Struct {
	data := event.GetFields()["data"].GetStructValue().GetFields()
	seat, move := int(data["seat"].GetNumberValue()), data["move"].GetStringValue()
	if event.GetFields()["text"].GetStringValue() != fmt.Sprintf(Plays, seat, move) {
		return event
	}
	text := fmt.Sprintf(Plays, seat, plaintext.Move(move))
	return &structpb.Struct{Fields: map[string]*structpb.Value{"text": structpb.NewStringValue(text)}}
}
