package custom

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/engines/internal/notation"
	"github.com/parlor-games/parlor/internal/plaintext"
)

// An action on the wire is its text, {"move": "b2"}. So reading a move needs no position, and
// only Apply finds out which of the game's own actions it names.

const (
	moveField    = "move"
	maxMoveBytes = 256
	maxActions   = 10_000
)

// plain normalizes a move: lower case, single spaces, and no quotes, brackets or commas.
func plain(move string) string { return strings.Join(notation.Words(move), " ") }

// unspaced returns a key that is equal for all spellings of a plain move.
func unspaced(move string) string { return notation.Join(strings.Fields(move)) }

// readMove returns the plain move of an action.
func readMove(action object) (string, error) {
	move := action.Fields[moveField].GetStringValue()
	if len(move) > maxMoveBytes {
		return "", engines.InvalidAction(moveField, "a move has at most %d bytes, not %d", maxMoveBytes, len(move))
	}
	if move = plain(move); move == "" || len(action.Fields) != 1 {
		return "", engines.InvalidAction(moveField, `an action is {"move": "..."}, with the move as text, and nothing else`)
	}
	return move, nil
}

// namesOf returns the plain move of each action. It panics unless players can type them all.
func namesOf[A any](actions []A) []string {
	if len(actions) == 0 || len(actions) > maxActions {
		panic(fmt.Sprintf("a seat that is to act has %d actions; it must have 1 to %d", len(actions), maxActions))
	}
	names, taken := make([]string, len(actions)), make(map[string]bool, len(actions))
	for i, action := range actions {
		names[i] = plain(fmt.Sprint(action))
		key := unspaced(names[i])
		if key == "" || len(names[i]) > maxMoveBytes || taken[key] {
			panic(fmt.Sprintf("an action is written %.64q; each needs a name of its own, whatever the case and spacing, of 1 to %d bytes", names[i], maxMoveBytes))
		}
		taken[key] = true
	}
	return names
}

// choose returns the action that a plain move means to the seat of a view, and its name.
func (r *rules[C, S, A, V]) choose(view V, move string) (action A, name string, err error) {
	actions := view.Actions()
	names, wanted := namesOf(actions), unspaced(move)
	if i := slices.IndexFunc(names, func(name string) bool { return unspaced(name) == wanted }); i >= 0 {
		return actions[i], names[i], nil
	}
	if p, ok := optional[parser[A]](&view); ok {
		if action, err = p.Parse(move); err != nil {
			return action, "", engines.InvalidAction(moveField, "%v", err)
		}
		return action, move, nil
	}
	const shown = 20
	if len(names) > shown {
		names[shown-1] = fmt.Sprintf("and %d more", len(names)-shown+1)
	}
	return action, "", engines.InvalidAction(moveField, "%.40q is not a legal move; those are %s", move, strings.Join(names[:min(len(names), shown)], ", "))
}

func (r *rules[C, S, A, V]) Actions(_, view object, _ engines.Seat) []object {
	return must(r.actions(view))
}

func (r *rules[C, S, A, V]) actions(view object) ([]object, error) {
	data := fromObject(view)
	names, err := guarded(r.calls, fmt.Sprintf("list %s", data), func(func()) ([]string, error) {
		return namesOf(decode[V](data).Actions()), nil
	})
	actions := make([]object, len(names))
	for i, name := range names {
		actions[i] = textObject(moveField, name)
	}
	return actions, r.blame(err)
}

func (r *rules[C, S, A, V]) Explain(config object, _ int) string {
	if len(config.Fields) == 0 {
		return r.info.Summary
	}
	return r.info.Summary + "\nThe settings are " + printable(string(fromObject(config)), false) + "."
}

func (r *rules[C, S, A, V]) Syntax(object) string { return r.syntax }

func (*rules[C, S, A, V]) Parse(_ object, words []string) (object, bool) {
	return textObject(moveField, strings.Join(words, " ")), true
}

func (*rules[C, S, A, V]) Format(_, action object) string {
	return plain(action.Fields[moveField].GetStringValue())
}

func (r *rules[C, S, A, V]) Draw(_, view object, _ engines.Seat) string {
	data := fromObject(view)
	board, err := guarded(r.calls, fmt.Sprintf("draw %s", data), func(func()) (string, error) {
		typed := decode[V](data)
		stringer, ok := optional[fmt.Stringer](&typed)
		if !ok {
			return drawFields(view), nil
		}
		if board := stringer.String(); len(board) <= maxStateBytes {
			return board, nil
		}
		return "", errors.New("the method String returned a board of more than 256 KiB")
	})
	return printable(must(board, r.blame(err)), true)
}

// drawFields gives each field of a view a line.
func drawFields(view object) string {
	var lines []string
	for _, name := range slices.Sorted(maps.Keys(view.Fields)) {
		lines = append(lines, fmt.Sprintf("%s: %s", name, encode(view.Fields[name].AsInterface())))
	}
	return strings.Join(lines, "\n")
}

// printable turns control characters into spaces, since a game's text may quote a player's.
func printable(text string, keepLines bool) string {
	return strings.Map(func(r rune) rune {
		if plaintext.IsControl(r) && (r != '\n' || !keepLines) {
			return ' '
		}
		return r
	}, text)
}
