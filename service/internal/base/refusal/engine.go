package refusal

import (
	"errors"
	"slices"
	"strings"

	"github.com/parlor-games/parlor/engines"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

// FromEngine turns an [engines.Refusal] into an [Error], and returns any other
// error, or nil, as it is.
//
// The path leads from the request to the game's config or action, as in "action",
// "connectFour". With no path the request has neither, so a bad value is in one of
// its own fields and the reason is INVALID_REQUEST.
func FromEngine(err error, path ...string) error {
	refused, ok := errors.AsType[*engines.Refusal](err)
	if !ok {
		return err
	}
	converted := &Error{Reason: refused.Reason, Message: refused.Message, Problem: refused.Problem, Metadata: refused.Metadata}
	badValue := refused.Reason == engines.ReasonInvalidConfig || refused.Reason == engines.ReasonInvalidAction
	if badValue && len(path) == 0 {
		converted.Reason = parlorv1.Error_INVALID_REQUEST.String()
	}
	switch {
	case refused.Field != "":
		converted.Field = strings.Join(append(slices.Clone(path), refused.Field), ".")
	case badValue && len(path) > 0:
		converted.Field = path[0]
	}
	return converted
}
