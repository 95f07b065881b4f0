package engines

import (
	"fmt"
	"strings"

	"google.golang.org/protobuf/proto"

	"github.com/parlor-games/parlor/engines/internal/notation"
	"github.com/parlor-games/parlor/internal/plaintext"
)

// Notation is a game that can be played in plain text. [Rules] may implement it.
// It is given only views and events, so it cannot give a secret away. It does not say
// whose turn it is or who won.
type Notation[C, A, V, E proto.Message] interface {
	// Explain gives the rules under config, in enough detail to play by.
	Explain(config C, seats int) string

	// Syntax says in one line how moves are written.
	Syntax(config C) string

	// Parse reads a move, and reports whether the words are one. There is at least
	// one word. They are in lower case, without the quotes, brackets, asterisks,
	// commas and full stops around them. Whether the move is legal is for Apply to say.
	Parse(config C, words []string) (A, bool)

	// Format writes an action that Apply accepts, so that it parses to the same move.
	Format(config C, action A) string

	// Draw gives all that a view holds, in lines of ASCII with a legend. It calls players
	// "seat 1" and "seat 2".
	Draw(config C, view V, viewer Seat) string

	// Narrate describes an event in a sentence, or returns "" for one that adds nothing. Write
	// {seat:1} for seat 1, and use the past tense, so that the sentence reads well when a
	// client puts in a name or "you".
	Narrate(config C, event E) string
}

// Quoter is a [Notation] in which a move's letter case and punctuation can matter.
type Quoter[C, A proto.Message] interface {
	// Quote takes the place of Parse. Its action holds the text as it was typed, and Apply
	// works out which move that means, or which one it marks as its answer.
	Quote(config C, text string) A
	// SameMove reports whether an action asks for the one that Apply recorded.
	SameMove(action, recorded A) bool
}

// Text is the [Notation] of a game under one config.
type Text struct {
	notation anyNotation
	config   proto.Message
	action   proto.Message
}

// Text returns the game's notation under a config from [Game.Configure]. It
// reports false for any other config, and if the game has no notation.
func (g *Game) Text(config proto.Message) (Text, bool) {
	found := g.rules.(interface{ notation() anyNotation }).notation()
	if found == nil || !sameType(config, g.config) {
		return Text{}, false
	}
	return Text{notation: found, config: clone(config), action: g.action}, true
}

// Rules returns the rules for the given number of seats.
func (t Text) Rules(seats int) string { return t.notation.Explain(t.config, seats) }

// Syntax says in one line how moves are written.
func (t Text) Syntax() string { return t.notation.Syntax(t.config) }

// maxMoveBytes has room for the longest move, a whole fleet with long names.
const maxMoveBytes = 2048

// Parse reads a move as a person or a language model writes it, without regard to the
// position. A text that is no move as a whole may mark one as its answer, as in "Final
// answer: 4". Any other text gets a [Refusal] with the syntax.
func (t Text) Parse(text string) (proto.Message, error) {
	text = strings.TrimSpace(text)
	if action, ok := t.notation.quote(t.config, text); ok && text != "" {
		return action, nil
	}
	if action, ok := t.parseWhole(text); ok {
		return action, nil
	}
	if answer := notation.Answer(text); answer != "" {
		if action, ok := t.parseWhole(answer); ok {
			return action, nil
		}
		text = answer
	}
	if len(text) > maxMoveBytes {
		return nil, UnreadableMove("", `a move has at most %d bytes, not %d; end a longer text with "Move:" and the move; %s`, maxMoveBytes, len(text), t.Syntax())
	}
	return nil, UnreadableMove("", "%.40q is not a move; %s", text, t.Syntax())
}

func (t Text) parseWhole(text string) (proto.Message, bool) {
	if len(text) > maxMoveBytes {
		return nil, false
	}
	if words := plaintext.Words(text); len(words) > 0 {
		return t.notation.Parse(t.config, words)
	}
	return nil, false
}

// UnreadableMove is [InvalidAction] for a text in which no move was found. Its metadata tells
// it from a move that was understood and is illegal.
func UnreadableMove(field, format string, args ...any) error {
	refusal := &Refusal{Reason: ReasonInvalidAction, Field: field, Message: fmt.Sprintf(format, args...)}
	return refusal.With("unreadable", true)
}

// Format writes an action as [Text.Parse] reads it. It returns "" for another game's action.
func (t Text) Format(action proto.Message) string {
	if !sameType(action, t.action) {
		return ""
	}
	return t.notation.Format(t.config, action)
}

// SameMove reports whether an action asks for a move that was recorded, as a retry of it does.
func (t Text) SameMove(action, recorded proto.Message) bool {
	return sameType(action, t.action) && sameType(recorded, t.action) && t.notation.sameMove(action, recorded)
}

// Board draws what [Match.View] gave a seat or a [Spectator].
func (t Text) Board(view proto.Message, viewer Seat) string {
	return t.notation.Draw(t.config, view, viewer)
}

// Narrate describes the payload of an event. The sentence is empty if the event adds nothing.
func (t Text) Narrate(event proto.Message) Sentence {
	return ParseSentence(t.notation.Narrate(t.config, event))
}

// Story describes the payloads of a step's events as one line of sentences. The caller
// leaves out those that the reader may not know.
func (t Text) Story(events ...proto.Message) string {
	var sentences []string
	for _, event := range events {
		if sentence := t.Narrate(event).String(); sentence != "" {
			sentences = append(sentences, sentence)
		}
	}
	return strings.Join(sentences, " ")
}

type anyNotation interface {
	Notation[message, message, message, message]
	quote(config message, text string) (message, bool)
	sameMove(action, recorded message) bool
}

func (e erased[C, S, A, V, E]) notation() anyNotation {
	if typed, ok := e.rules.(Notation[C, A, V, E]); ok {
		return erasedNotation[C, A, V, E]{typed}
	}
	return nil
}

// erasedNotation adapts a typed notation to anyNotation.
type erasedNotation[C, A, V, E proto.Message] struct {
	typed Notation[C, A, V, E]
}

func (e erasedNotation[C, A, V, E]) Explain(config message, seats int) string {
	return e.typed.Explain(config.(C), seats)
}

func (e erasedNotation[C, A, V, E]) Syntax(config message) string { return e.typed.Syntax(config.(C)) }

func (e erasedNotation[C, A, V, E]) Parse(config message, words []string) (message, bool) {
	return e.typed.Parse(config.(C), words)
}

func (e erasedNotation[C, A, V, E]) Format(config, action message) string {
	return e.typed.Format(config.(C), action.(A))
}

func (e erasedNotation[C, A, V, E]) Draw(config, view message, viewer Seat) string {
	return e.typed.Draw(config.(C), view.(V), viewer)
}

func (e erasedNotation[C, A, V, E]) Narrate(config, event message) string {
	return e.typed.Narrate(config.(C), event.(E))
}

func (e erasedNotation[C, A, V, E]) quote(config message, text string) (message, bool) {
	if quoter, ok := e.typed.(Quoter[C, A]); ok {
		return quoter.Quote(config.(C), text), true
	}
	return nil, false
}

func (e erasedNotation[C, A, V, E]) sameMove(action, recorded message) bool {
	if quoter, ok := e.typed.(Quoter[C, A]); ok {
		return quoter.SameMove(action.(A), recorded.(A))
	}
	return proto.Equal(action, recorded)
}
