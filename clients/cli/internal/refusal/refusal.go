// Package refusal puts errors into words, for people and for programs. It goes by the reason
// and the metadata of a server's refusal, never by its message.
package refusal

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/spf13/pflag"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/parlor-games/parlor/clients/cli/internal/style"
	"github.com/parlor-games/parlor/clients/goclient"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

// local is input that is refused without asking the server. Under --json it has the code
// and the reason that the server would have given.
type local struct {
	error
	code   codes.Code
	reason parlorv1.Error_Reason
}

// New refuses input as the server would.
func New(code codes.Code, reason parlorv1.Error_Reason, text string) error {
	return local{errors.New(text), code, reason}
}

// InvalidAction refuses a line that is no move.
func InvalidAction(err error) error {
	return local{err, codes.InvalidArgument, parlorv1.Error_INVALID_ACTION}
}

// InvalidRequest refuses a command's arguments.
func InvalidRequest(err error) error {
	return local{err, codes.InvalidArgument, parlorv1.Error_INVALID_REQUEST}
}

// Is reports whether the server refused a call for a reason.
func Is(err error, reason parlorv1.Error_Reason) bool { return goclient.Reason(err) == reason.String() }

// Message words an error for programs.
func Message(err error) *parlorv1.Error {
	code, reason := status.Code(err), goclient.Reason(err)
	if own, ok := errors.AsType[local](err); ok {
		code, reason = own.code, own.reason.String()
	}
	return &parlorv1.Error{Code: int32(code), Message: Text(err), Reason: reason}
}

// Text words an error for people, and makes it harmless to print.
func Text(err error) string {
	if failure, ok := err.(interface{ GRPCStatus() *status.Status }); ok {
		return style.Scrub(failure.GRPCStatus().Message())
	}
	return style.ScrubLines(strings.TrimSpace(err.Error()))
}

// OfFlag words the refusal of a field, such as turnLimit or seats[0].name, as one of the
// flag that set it. Any other error is returned as it is.
func OfFlag(err error, flags *pflag.FlagSet) error {
	values := goclient.Metadata(err)
	if values["problem"] == "" {
		return err
	}
	path := strings.Split(values["field"], ".")
	if len(path) > 1 && strings.HasPrefix(path[0], "seats[") { // a part of a seat has its own flag
		path = path[1:]
	}
	for i, field := range path {
		field, _, _ = strings.Cut(field, "[")
		name := cmp.Or(flagOf[field], strings.ToLower(capital.ReplaceAllString(field, "-$0")))
		if name == "seats" && !flags.Changed(name) {
			return errors.New("the seats " + values["problem"])
		}
		if flags.Lookup(name) != nil { // the rest of the path is a part of its value, such as a ship's length
			return fmt.Errorf("--%s %s", strings.Join(append([]string{name}, path[i+1:]...), " "), values["problem"])
		}
	}
	return err
}

// flagOf has the fields whose flag has another name.
var flagOf = map[string]string{"minds": "mind", "playerId": "invite"}

var capital = regexp.MustCompile(`[A-Z]`)
