package cli

import (
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/parlor-games/parlor/clients/goclient"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

// localRefusal is input that is refused without asking the server. Under --json it has
// the code and the reason that the server would have given.
type localRefusal struct {
	error
	code   codes.Code
	reason parlorv1.Error_Reason
}

func invalidAction(err error) error {
	return localRefusal{err, codes.InvalidArgument, parlorv1.Error_INVALID_ACTION}
}

func invalidRequest(err error) error {
	return localRefusal{err, codes.InvalidArgument, parlorv1.Error_INVALID_REQUEST}
}

// errorMessage words an error for programs.
func errorMessage(err error) *parlorv1.Error {
	code, reason := status.Code(err), goclient.Reason(err)
	if local, ok := errors.AsType[localRefusal](err); ok {
		code, reason = local.code, local.reason.String()
	}
	return &parlorv1.Error{Code: int32(code), Message: errorText(err), Reason: reason}
}

var (
	// fieldPrefix is how a refusal of a request starts, as in "seats[0].name: ".
	fieldPrefix = regexp.MustCompile(`^(?:[\w\[\]]+\.)*(\w+)(?:\[\d+\])?: `)
	// apiWord is a constant, a field's name or a seat's number. It also matches quoted
	// text, which is the user's own, so that nothing is found within that.
	apiWord = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|\b[A-Z][A-Z_]{2,}\b|\b[a-z]+[A-Z]\w*|\bseat \d+`)
	capital = regexp.MustCompile(`[A-Z]`)
)

// reword puts the server's refusal of a setting or a move in the words of the command
// line: flags for fields, moves as they are typed and, given a scene, names for seats.
// Programs get the refusal as it came.
func (a *app) reword(err error, s *scene) error {
	reworded := status.Convert(err).Proto()
	switch code, reason := status.Code(err), goclient.Reason(err); {
	case a.json || reason == "":
		return err
	case reason == parlorv1.Error_VERSION_MISMATCH.String():
		reworded.Message = "the game moved on, so that was not played; look at it again before you act"
		return status.ErrorProto(reworded)
	case code != codes.InvalidArgument && code != codes.FailedPrecondition:
		return err
	}

	prefix, rest := "", reworded.Message
	if field := fieldPrefix.FindStringSubmatch(rest); field != nil {
		rest = strings.TrimPrefix(rest, field[0])
		if flag, ok := a.flagFor(field[1]); ok {
			prefix = flag + ": "
		}
	}
	reworded.Message = prefix + apiWord.ReplaceAllStringFunc(rest, func(word string) string {
		if number, ok := strings.CutPrefix(word, "seat "); ok && s != nil {
			seat, _ := strconv.Atoi(number) // the pattern lets only digits through
			return s.nameWithin(int32(seat))
		}
		if flag, ok := a.flagFor(word); ok {
			return flag
		}
		if word[0] != '"' && word == strings.ToUpper(word) && !slices.Contains([]string{"API", "JSON", "UUID"}, word) {
			return dashed(word)
		}
		return word
	})
	return status.ErrorProto(reworded)
}

// flagFor returns the running command's flag for a field such as turnLimit.
func (a *app) flagFor(field string) (string, bool) {
	name := strings.ToLower(capital.ReplaceAllString(field, "-$0"))
	return "--" + name, a.flags != nil && a.flags.Lookup(name) != nil
}
