package adapter

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/engines/internal/notation"
	"github.com/parlor-games/parlor/internal/plaintext"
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

// wrapping is what Markdown and quotation put around a move.
const wrapping = "*`\"' "

// spellings each give a key that is equal for the ways to write a move. They ignore more and more.
var spellings = []func(move string) string{
	func(move string) string { return move },
	func(move string) string { return unspaced(strings.ToLower(move)) },
	func(move string) string { return strings.TrimLeft(strings.TrimRight(move, wrapping+"."), wrapping) },
	func(move string) string { return unspaced(plaintext.Move(move)) },
	func(move string) string { return unspaced(unpunctuated(plaintext.Move(move))) },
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

// readAction returns what a player asks for: a text as it was typed, data, or both.
func readAction(action object) (wanted Action, err error) {
	move, named := action.Fields[moveField]
	data, given := action.Fields[dataField]
	wanted.Name = move.GetStringValue()
	if named && tidy(wanted.Name) == "" || !named && !given || len(action.Fields) > 2 || len(action.Fields) == 2 && named != given {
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

// readings returns the names that a text may mean, the likelier first: all of it, and the answer
// that it marks. Either is empty if there is none.
func readings(text string) (whole, answer string, err error) {
	whole, answer = tidy(text), tidy(notation.Answer(text))
	if size := len(cmp.Or(answer, whole)); size > maxMoveBytes {
		return "", "", engines.UnreadableMove(moveField, `a move has at most %d bytes, not %d; end a longer text with "Move:" and the move`, maxMoveBytes, size)
	}
	if len(whole) > maxMoveBytes {
		whole = ""
	}
	return whole, answer, nil
}

// play plays the action that a player asks for, and returns its name. A move that is named
// exactly takes one call of the front end.
func (r *rules) play(move Move, view []byte, wanted Action) (name string, played Played, err error) {
	whole, answer, err := readings(wanted.Name)
	if err != nil {
		return "", played, err
	}
	if move.Name, err = whole, ErrUnlisted; whole != "" {
		played, err = r.front.Apply(move)
	}
	if errors.Is(err, ErrUnlisted) {
		if move.Name, move.Parse, err = r.interpret(view, move.Seat, Action{whole, wanted.Data}, answer); err != nil {
			return "", played, err
		}
		played, err = r.front.Apply(move)
	}
	// A label may be a word of the game's own syntax, as in "answer: Paris". Reasoning never
	// goes to the game's parser, which might find another move in it.
	if _, refused := errors.AsType[*engines.Refusal](err); refused && move.Parse && isLabelled(whole, answer) {
		move.Name = whole
		if again, failure := r.front.Apply(move); failure == nil {
			played, err = again, nil
		}
	}
	if err == nil && wanted.Data != nil && played.Data != nil && !(Action{Data: played.Data}).hasData(wanted.Data) {
		err = engines.InvalidAction(dataField, "the data is not that of the move %.40q; send only one of the two", move.Name)
	}
	return move.Name, played, err
}

// isLabelled reports whether a text is one word that marks an answer, and that answer.
func isLabelled(whole, answer string) bool {
	_, rest, _ := strings.Cut(whole, " ")
	return answer != "" && rest == answer && notation.Answer(whole) == answer
}

// interpret returns the name of the listed action that a player means, or the text for the game to parse.
func (r *rules) interpret(view []byte, seat int, wanted Action, answer string) (name string, parse bool, err error) {
	listed, err := r.list(view, seat)
	if err != nil {
		return "", false, err
	}
	fits := r.fitting(listed, wanted)
	if len(fits) == 0 && answer != "" {
		wanted.Name = answer
		fits = r.fitting(listed, wanted)
	}
	field, asked := moveField, fmt.Sprintf("%.40q", wanted.Name)
	if wanted.Name == "" {
		field, asked = dataField, fmt.Sprintf("%.80s", wanted.Data)
	}
	switch {
	case len(fits) == 1:
		return fits[0].Name, false, nil
	case len(fits) > 1:
		return "", false, engines.InvalidAction(field, "%s fits more than one move; write one of these exactly: %s", asked, someNames(fits))
	case r.has.Parse && wanted.Name != "" && notation.Answer(wanted.Name) == "": // a replay would read a further mark
		return wanted.Name, true, nil
	case wanted.Name != "" && answer == "":
		return "", false, engines.UnreadableMove(field, "%s is not a legal move; those are %s", asked, someNames(listed))
	}
	return "", false, engines.InvalidAction(field, "%s is not a legal move; those are %s", asked, someNames(listed))
}

// fitting returns the actions that come closest to what is wanted, if any comes close.
func (r *rules) fitting(listed []Action, wanted Action) []Action {
	where := func(fits func(Action) bool) []Action {
		return slices.DeleteFunc(slices.Clone(listed), func(a Action) bool { return !fits(a) })
	}
	if wanted.Name == "" {
		return where(func(a Action) bool { return wanted.Data != nil && a.hasData(wanted.Data) })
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
	whole, answer, err := readings(wanted.Name)
	fits := func(a Action) bool { return len(r.fitting([]Action{played}, a)) == 1 }
	return err == nil && (fits(Action{whole, wanted.Data}) || fits(Action{Name: answer}))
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
