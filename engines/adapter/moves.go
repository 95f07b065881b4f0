package adapter

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/engines/internal/notation"
)

// An action on the wire is {"move": "b2", "data": …}, and a player may send either field. So
// reading one needs no position, and only Apply finds out which of the game's own actions it means.

const (
	moveField    = "move"
	dataField    = "data"
	maxMoveBytes = 256
	maxDataBytes = 4 << 10
	maxActions   = 10_000
)

// tidy puts a name on one line, with single spaces.
func tidy(name string) string { return strings.Join(strings.Fields(printable(name, false)), " ") }

// Plain returns a move in lower case, without the quotes, brackets, asterisks and commas that
// come along when it is typed or pasted. A move that has nothing else is returned as it is.
func Plain(move string) string {
	if words := notation.Words(move); len(words) > 0 {
		return strings.Join(words, " ")
	}
	return move
}

// spellings each give a key that is equal for the ways to write a move. They ignore more and more.
var spellings = []func(move string) string{
	func(move string) string { return move },
	func(move string) string { return unspaced(strings.ToLower(move)) },
	func(move string) string { return unspaced(Plain(move)) },
	func(move string) string { return unspaced(unpunctuated(Plain(move))) },
}

func unspaced(move string) string { return notation.Join(strings.Fields(move)) }

// unpunctuated keeps a hyphen that starts a word, since -1 is not 1.
func unpunctuated(move string) string {
	letters := []rune(move)
	for i, letter := range slices.Backward(letters) {
		if sign := letter == '-' && (i == 0 || letters[i-1] == ' '); unicode.IsPunct(letter) && !sign {
			letters[i] = ' '
		}
	}
	return string(letters)
}

// readAction returns what a player asks for: a name, data, or both.
func readAction(action object) (wanted Action, err error) {
	move, named := action.Fields[moveField]
	data, given := action.Fields[dataField]
	if size := len(move.GetStringValue()); size > maxMoveBytes {
		return wanted, engines.InvalidAction(moveField, "a move has at most %d bytes, not %d", maxMoveBytes, size)
	}
	wanted.Name = tidy(move.GetStringValue())
	if named && wanted.Name == "" || !named && !given || len(action.Fields) > 2 || len(action.Fields) == 2 && named != given {
		return wanted, engines.InvalidAction(moveField, `an action is {"move": "..."} with the move as text, or {"data": ...} as it is listed, and nothing else`)
	}
	if given {
		if _, problem := checkValue(data, 0); problem != "" {
			return wanted, engines.InvalidAction(dataField, "the data %s", problem)
		}
		if wanted.Data = encodeValue(data); len(wanted.Data) > maxDataBytes {
			return wanted, engines.InvalidAction(dataField, "the data of a move has at most %d bytes of JSON, not %d", maxDataBytes, len(wanted.Data))
		}
	}
	return wanted, nil
}

// toAction returns an action as the API lists it. It leaves out data that could not be sent back.
func toAction(action Action) object {
	listed := &structpb.Struct{Fields: fields{moveField: structpb.NewStringValue(tidy(action.Name))}}
	if action.Data != nil {
		data := decodeValue(action.Data)
		// Escapes can make JSON up to six times as long when it is written again.
		fits := len(action.Data) <= maxDataBytes/6 || len(encodeValue(data)) <= maxDataBytes
		if _, problem := checkValue(data, 0); problem == "" && fits {
			listed.Fields[dataField] = data
		}
	}
	return listed
}

// hasData compares an action's data with that from readAction.
func (a Action) hasData(data []byte) bool {
	return a.Data != nil && (bytes.Equal(a.Data, data) || bytes.Equal(encodeValue(decodeValue(a.Data)), data))
}

// play plays the action that a player asks for, and returns its name. A move that is named
// exactly takes one call of the front end.
func (r *rules) play(move Move, view []byte, wanted Action) (name string, played Played, err error) {
	if move.Name, err = wanted.Name, ErrUnlisted; move.Name != "" {
		played, err = r.front.Apply(move)
	}
	if errors.Is(err, ErrUnlisted) {
		if move.Name, move.Parse, err = r.interpret(view, move.Seat, wanted); err != nil {
			return "", played, err
		}
		played, err = r.front.Apply(move)
	}
	if err == nil && wanted.Data != nil && played.Data != nil && !(Action{Data: played.Data}).hasData(wanted.Data) {
		err = engines.InvalidAction(dataField, "the data is not that of the move %.40q; send only one of the two", move.Name)
	}
	return move.Name, played, err
}

// interpret returns the name of the listed action that a player means, or the text for the game to parse.
func (r *rules) interpret(view []byte, seat int, wanted Action) (name string, parse bool, err error) {
	listed, err := r.list(view, seat)
	if err != nil {
		return "", false, err
	}
	field, asked := moveField, fmt.Sprintf("%.40q", wanted.Name)
	if wanted.Name == "" {
		field, asked = dataField, fmt.Sprintf("%.80s", wanted.Data)
	}
	switch fits := r.fitting(listed, wanted); {
	case len(fits) == 1:
		return fits[0].Name, false, nil
	case len(fits) > 1:
		return "", false, engines.InvalidAction(field, "%s fits more than one move; write one of these exactly: %s", asked, someNames(fits))
	case r.has.Parse && wanted.Name != "":
		return wanted.Name, true, nil
	}
	return "", false, engines.InvalidAction(field, "%s is not a legal move; those are %s", asked, someNames(listed))
}

// fitting returns the actions that come closest to what is wanted, if any comes close.
func (r *rules) fitting(listed []Action, wanted Action) []Action {
	where := func(fits func(Action) bool) []Action {
		return slices.DeleteFunc(slices.Clone(listed), func(a Action) bool { return !fits(a) })
	}
	if wanted.Name == "" {
		return where(func(a Action) bool { return a.hasData(wanted.Data) })
	}
	tried := spellings
	if r.has.Parse {
		tried = tried[:len(tried)-1] // to the game, other punctuation may make another move
	}
	for _, key := range tried {
		typed := key(wanted.Name)
		if fits := where(func(a Action) bool { return key(tidy(a.Name)) == typed }); typed != "" && len(fits) > 0 {
			return fits
		}
	}
	return nil
}

func someNames(actions []Action) string {
	const shown = 20
	var names []string
	for _, action := range actions[:min(len(actions), shown)] {
		names = append(names, tidy(action.Name))
	}
	if len(actions) > shown {
		names[shown-1] = fmt.Sprintf("and %d more", len(actions)-shown+1)
	}
	return strings.Join(names, ", ")
}

func (r *rules) SameMove(action, recorded object) bool {
	wanted, err := readAction(action)
	played, unreadable := readAction(recorded)
	if err != nil || unreadable != nil || wanted.Data != nil && played.Data != nil && !played.hasData(wanted.Data) {
		return false
	}
	return len(r.fitting([]Action{played}, wanted)) == 1
}

// list returns the actions of a seat that can act. Call it under a guard.
func (r *rules) list(view []byte, seat int) ([]Action, error) {
	listed, err := r.front.Actions(view, seat)
	if err != nil {
		return nil, err
	}
	return listed, checkActions(listed)
}

// checkActions fails unless players can type every action.
func checkActions(listed []Action) error {
	if len(listed) == 0 || len(listed) > maxActions {
		return fmt.Errorf("a seat that can act has %d actions; it must have 1 to %d", len(listed), maxActions)
	}
	taken := make(map[string]bool, len(listed))
	for _, action := range listed {
		name := tidy(action.Name)
		if name == "" || len(name) > maxMoveBytes || taken[name] {
			return fmt.Errorf("an action is written %.64q; each needs a name of its own, of 1 to %d bytes", name, maxMoveBytes)
		}
		taken[name] = true
	}
	return nil
}

// listFor is list, under the guard for play.
func (r *rules) listFor(view object, seat engines.Seat) ([]Action, error) {
	data := fromObject(view)
	return ask(r, input{method: "list", seat: int(seat), data: string(data)}, func() ([]Action, error) { return r.list(data, int(seat)) })
}

func (r *rules) Actions(_, view object, seat engines.Seat) (actions []object) {
	for _, action := range must(r.listFor(view, seat)) {
		actions = append(actions, toAction(action))
	}
	return actions
}
