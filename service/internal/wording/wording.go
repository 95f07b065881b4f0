// Package wording puts a session's own events and state into plain text. A game's notation
// describes the rest. Names are quoted, so that none can be mistaken for the server's
// words.
package wording

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/internal/wire"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

// Summary returns two lines: who sits where, and whose turn it is or how the game ended.
func Summary(s *parlorv1.Session) string {
	var seats []string
	for _, seat := range s.Seats {
		who := fmt.Sprintf("%q", seat.Name)
		switch {
		case seat.Name == "":
			who = "empty"
		case seat.Number == s.You:
			who += " (you)"
		case seat.Bot != "":
			who += " (a bot)"
		}
		if seat.Resigned {
			who += ", out of the game"
		}
		seats = append(seats, fmt.Sprintf("Seat %d is %s.", seat.Number, who))
	}
	return strings.Join(seats, " ") + "\n" + status(s) + "\n"
}

func status(s *parlorv1.Session) string {
	clock := ""
	if s.Deadline != nil {
		clock = " The deadline is " + s.Deadline.AsTime().Format(time.RFC3339) + "."
	}
	switch {
	case s.Status == parlorv1.Session_WAITING:
		return "The game starts when every seat is ready."
	case s.Status == parlorv1.Session_FINISHED:
		return outcome(s.Outcome)
	case slices.Contains(s.ToAct, s.You):
		return "It is your turn." + clock
	default:
		return "It is the turn of " + seatList(s.ToAct) + "." + clock
	}
}

var (
	endings = map[parlorv1.Outcome_Reason]string{
		parlorv1.Outcome_COMPLETED:  "The game is over.",
		parlorv1.Outcome_RESIGNED:   "The game is over by resignation.",
		parlorv1.Outcome_TIMED_OUT:  "The game is over on time.",
		parlorv1.Outcome_ABANDONED:  "The game is over: it was called off.",
		parlorv1.Outcome_STEP_LIMIT: "The game is over: it reached the limit of steps.",
	}
	results = map[parlorv1.SeatResult_Result]string{
		parlorv1.SeatResult_WIN: "won", parlorv1.SeatResult_LOSS: "lost", parlorv1.SeatResult_DRAW: "drew",
	}
)

func outcome(o *parlorv1.Outcome) string {
	sentences := []string{endings[o.Reason]}
	for _, result := range o.Results {
		if verb := results[result.Result]; verb != "" {
			sentences = append(sentences, fmt.Sprintf("Seat %d %s, scoring %d.", result.Seat, verb, result.Score))
		}
	}
	return strings.Join(sentences, " ")
}

// Step returns one line for a step, from those of its events that the reader was shown.
func Step(text engines.Text, step *parlorv1.Step) string {
	var sentences []string
	if step.Autoplayed {
		sentences = append(sentences, fmt.Sprintf("The server moved for seat %d.", step.Seat))
	}
	for _, event := range step.Events {
		if sentence := word(text, event); sentence != "" {
			sentences = append(sentences, sentence)
		}
	}
	return cmp.Or(strings.Join(sentences, " "), fmt.Sprintf("Seat %d moved.", step.Seat))
}

func word(text engines.Text, event *parlorv1.Event) string {
	switch kind := event.Kind.(type) {
	case *parlorv1.Event_Created:
		return "The session was created."
	case *parlorv1.Event_Joined:
		return fmt.Sprintf("%q took seat %d.", kind.Joined.Name, kind.Joined.Seat)
	case *parlorv1.Event_Left:
		return fmt.Sprintf("Seat %d was given back.", kind.Left.Seat)
	case *parlorv1.Event_Started:
		return "The game started."
	case *parlorv1.Event_Resigned:
		return fmt.Sprintf("Seat %d resigned.", kind.Resigned.Seat)
	case *parlorv1.Event_TimedOut:
		return "Time ran out for " + seatList(kind.TimedOut.Seats) + "."
	case *parlorv1.Event_DeadlineRenewed:
		return "The clock started again after an outage."
	case *parlorv1.Event_Finished:
		return outcome(kind.Finished.Outcome)
	case *parlorv1.Event_Restarted:
		if kind.Restarted.Declined {
			return "A rematch was declined."
		}
		return "The next game is session " + kind.Restarted.NextSessionId + "."
	}
	_, payload := wire.Unwrap(event)
	return text.Story(payload)
}

func seatList(seats []int32) string {
	var names []string
	for _, seat := range seats {
		names = append(names, fmt.Sprint("seat ", seat))
	}
	return strings.Join(names, " and ")
}
