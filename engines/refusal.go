package engines

import (
	"fmt"
	"reflect"
	"strings"
)

// The reasons that all games share. A game's own are the values of the
// Refusal.Reason enum in its protobuf package.
const (
	ReasonInvalidConfig = "INVALID_CONFIG"
	ReasonInvalidAction = "INVALID_ACTION"
	ReasonNotYourTurn   = "NOT_YOUR_TURN"
	ReasonGameOver      = "GAME_OVER"
)

// Refusal is the error for a config or an action that the rules do not allow.
type Refusal struct {
	// Reason is a constant for programs to act on, such as "COLUMN_FULL".
	Reason string
	// Field is the JSON path of the value at fault within the game's config or
	// action, such as "fleet[2].length"; empty when no one value is.
	Field string
	// Problem says what is wrong with the field, for a client to show after its own label
	// for it. It is empty if the message is the better thing to show.
	Problem string
	// Message says what is wrong and what to do instead. Clients show it to players, so it
	// names moves as they are typed, and has no enum name or seat number.
	Message string
	// Metadata has the values that the message speaks of. See [Refusal.With].
	Metadata map[string]string
}

// Error returns the message.
func (r *Refusal) Error() string { return r.Message }

// With adds a value that the message speaks of to the refusal's Metadata, and returns the
// refusal. A slice is written with commas between its items.
func (r *Refusal) With(key string, value any) *Refusal {
	items := []string{fmt.Sprint(value)}
	if list := reflect.ValueOf(value); list.Kind() == reflect.Slice {
		items = nil
		for _, item := range list.Seq2() {
			items = append(items, fmt.Sprint(item))
		}
	}
	if r.Metadata == nil {
		r.Metadata = map[string]string{}
	}
	r.Metadata[key] = strings.Join(items, ",")
	return r
}

// InvalidConfig refuses a config because of one of its fields. The format gives the problem, as
// a phrase that reads well after the field's name or label: "must be from 1 to %d". With no field,
// it gives the whole message.
func InvalidConfig(field, format string, args ...any) error {
	refusal := &Refusal{Reason: ReasonInvalidConfig, Field: field, Message: fmt.Sprintf(format, args...)}
	if field != "" {
		refusal.Problem, refusal.Message = refusal.Message, field+" "+refusal.Message
	}
	return refusal
}

// InvalidAction refuses an action that no position would allow, such as one off
// the board.
func InvalidAction(field, format string, args ...any) error {
	return &Refusal{Reason: ReasonInvalidAction, Field: field, Message: fmt.Sprintf(format, args...)}
}

// Refuse refuses an action that this position does not allow. The reason is a
// value of the game's Refusal.Reason enum.
func Refuse(reason fmt.Stringer, format string, args ...any) *Refusal {
	return &Refusal{Reason: reason.String(), Message: fmt.Sprintf(format, args...)}
}
