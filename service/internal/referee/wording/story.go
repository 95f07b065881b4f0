package wording

import (
	"slices"
	"strconv"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/internal/wire"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

// Narrator tells the steps of one session, from those of their events that a viewer was shown.
type Narrator struct {
	// Text is nil if the game has no notation.
	Text  *engines.Text
	Seats int
	// Matched says that the seats are drawn only when the game starts.
	Matched bool
}

// Story returns the sentences of a step.
func (n Narrator) Story(step *parlorv1.Step) (story []*parlorv1.Sentence) {
	n.tell(step, func(name string) string { return name }, func(s engines.Sentence, event *int32) {
		parts := make([]*parlorv1.Sentence_Part, len(s))
		for i, part := range s {
			parts[i] = &parlorv1.Sentence_Part{Text: part.Text, Seat: int32(part.Seat)}
			if int(part.Seat) > n.Seats { // a game's mistake must not make clients look for the seat
				parts[i] = &parlorv1.Sentence_Part{Text: engines.Sentence{part}.String()}
			}
		}
		story = append(story, &parlorv1.Sentence{Parts: parts, Event: event})
	})
	return story
}

// Line returns the story of a step as one line of plain text.
func (n Narrator) Line(step *parlorv1.Step) string {
	var sentences []engines.Sentence
	n.tell(step, strconv.Quote, func(s engines.Sentence, _ *int32) { sentences = append(sentences, s) })
	return join(sentences)
}

// tell calls say at least once, with each sentence and the place of its event.
func (n Narrator) tell(step *parlorv1.Step, spell func(name string) string, say func(s engines.Sentence, event *int32)) {
	told := step.Autoplayed
	if step.Autoplayed {
		say(sentence("The server moved for {seat:%d}.", step.Seat), nil)
	}
	queued := n.Matched && !slices.ContainsFunc(step.Events, func(e *parlorv1.Event) bool { return e.GetStarted() != nil })
	for i, event := range step.Events {
		for _, s := range n.word(event, spell, queued) {
			if len(s) > 0 {
				say(s, new(int32(i)))
				told = true
			}
		}
	}
	if !told {
		say(sentence("{seat:%d} moved.", step.Seat), nil)
	}
}

func (n Narrator) word(event *parlorv1.Event, spell func(string) string, queued bool) []engines.Sentence {
	var s engines.Sentence
	switch kind := event.Kind.(type) {
	case *parlorv1.Event_Created:
		s = sentence("The session was created.")
	case *parlorv1.Event_Joined:
		// The seat may have another holder by now, so this names the person.
		what := " took seat " + strconv.Itoa(int(kind.Joined.Seat)) + "."
		if queued {
			what = " asked for a game."
		}
		s = engines.Sentence{{Text: spell(kind.Joined.Name) + what}}
	case *parlorv1.Event_Left:
		s = sentence("Seat %d was given back.", kind.Left.Seat)
	case *parlorv1.Event_Started:
		s = sentence("The game started.")
	case *parlorv1.Event_Resigned:
		s = sentence("{seat:%d} resigned.", kind.Resigned.Seat)
	case *parlorv1.Event_TimedOut:
		if s = sentence("Time ran out for %s.", seatList(kind.TimedOut.Seats)); kind.TimedOut.Absent {
			s = sentence("%s never moved, so the game does not count.", seatList(kind.TimedOut.Seats))
		}
	case *parlorv1.Event_DeadlineRenewed:
		s = sentence("The clock started again after an outage.")
	case *parlorv1.Event_Finished:
		return outcome(kind.Finished.Outcome)
	case *parlorv1.Event_Restarted:
		if s = sentence("The next game is session %s.", kind.Restarted.NextSessionId); kind.Restarted.Declined {
			s = sentence("A rematch was declined.")
		}
	default:
		if _, payload := wire.Unwrap(event); n.Text != nil {
			s = n.Text.Narrate(payload)
		}
	}
	return []engines.Sentence{s}
}
