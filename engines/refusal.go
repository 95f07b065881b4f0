package engines

import "fmt"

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
	// Message says what is wrong and what to do instead.
	Message string
}

// Error returns the message.
func (r *Refusal) Error() string { return r.Message }

// InvalidConfig refuses a config because of one of its fields.
func InvalidConfig(field, format string, args ...any) error {
	return &Refusal{Reason: ReasonInvalidConfig, Field: field, Message: fmt.Sprintf(format, args...)}
}

// InvalidAction refuses an action that no position would allow, such as one off
// the board.
func InvalidAction(field, format string, args ...any) error {
	return &Refusal{Reason: ReasonInvalidAction, Field: field, Message: fmt.Sprintf(format, args...)}
}

// Refuse refuses an action that this position does not allow. The reason is a
// value of the game's Refusal.Reason enum.
func Refuse(reason fmt.Stringer, format string, args ...any) error {
	return &Refusal{Reason: reason.String(), Message: fmt.Sprintf(format, args...)}
}
