package adapter

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/internal/announcement"
)

const (
	textField = "text"
	// maxStoryBytes bounds the text of a move's events, and separately their data.
	maxStoryBytes = 16 << 10
)

var (
	playsPattern = regexp.MustCompile(`^Seat (\d+) plays (.+)\.$`)
	movesPattern = regexp.MustCompile(`^Seat (\d+) moves\.$`)
)

// tell returns the effect of an action, given what the game told of it.
func (r *rules) tell(seat int, action object, told []Event) (engines.Effect[object], error) {
	effect := engines.Effect[object]{Action: action}
	if !slices.ContainsFunc(told, func(e Event) bool { return e.Only == 0 }) {
		effect.Tell(r.announce(seat, action))
	}
	text, data := 0, 0
	for _, e := range told {
		if text, data = text+len(e.Text)+1, data+len(e.Data); max(text, data) > maxStoryBytes {
			return effect, fmt.Errorf("the story of a move has more than %d bytes of text, or of data", maxStoryBytes)
		}
		event := newEvent(printable(e.Text, false))
		if e.Data != nil {
			value, err := toObject(e.Data)
			if err != nil {
				return effect, fmt.Errorf("in the data of an event, %w", err)
			}
			event.Fields[dataField] = structpb.NewStructValue(value)
		}
		effect.Whisper(engines.Seat(e.Only), event)
	}
	return effect, nil
}

func newEvent(text string) object {
	return &structpb.Struct{Fields: fields{textField: structpb.NewStringValue(text)}}
}

// announce returns the event of a move of which the game told the table nothing.
func (r *rules) announce(seat int, action object) object {
	if !r.has.PerfectInformation {
		return newEvent(fmt.Sprintf(announcement.Moves, seat))
	}
	move := action.Fields[moveField].GetStringValue()
	data := fields{"seat": structpb.NewNumberValue(float64(seat)), moveField: structpb.NewStringValue(move)}
	if own, ok := action.Fields[dataField]; ok {
		data["action"] = proto.CloneOf(own)
	}
	event := newEvent(fmt.Sprintf(announcement.Plays, seat, move))
	event.Fields[dataField] = structpb.NewStructValue(&structpb.Struct{Fields: data})
	return event
}

func (r *rules) Narrate(_, event object) string {
	text := event.Fields[textField].GetStringValue()
	if found := playsPattern.FindStringSubmatch(text); found != nil && r.has.PerfectInformation {
		// A player may have typed the move, so nothing in it refers to a seat.
		return fmt.Sprintf("{seat:%s} played %s.", found[1], strings.ReplaceAll(found[2], "{seat:", "{seat: "))
	}
	return movesPattern.ReplaceAllString(text, "{seat:$1} moved.")
}
