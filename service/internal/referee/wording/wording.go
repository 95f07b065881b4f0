// Package wording puts a session's own events and state into words. A game's notation
// describes the rest. In plain text, names are quoted, so that none can be mistaken for the
// server's words.
package wording

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/parlor-games/parlor/engines"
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
	deadline := s.Deadline
	if s.You != 0 && s.Seats[s.You-1].Deadline != nil {
		deadline = s.Seats[s.You-1].Deadline
	}
	if deadline != nil {
		clock = " The deadline is " + deadline.AsTime().Format(time.RFC3339) + "."
	}
	switch {
	case s.Status == parlorv1.Session_WAITING:
		return "The game starts when every seat is ready."
	case s.Status == parlorv1.Session_FINISHED:
		return join(outcome(s.Outcome))
	case slices.Contains(s.ToAct, s.You):
		return "It is your turn." + clock
	case slices.Contains(s.MayAct, s.You):
		return sentence("It is the turn of %s, but you may act too.", seatList(s.ToAct)).String() + clock
	default:
		return sentence("It is the turn of %s.", seatList(s.ToAct)).String() + clock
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

func outcome(o *parlorv1.Outcome) []engines.Sentence {
	sentences := []engines.Sentence{sentence("%s", endings[o.Reason])}
	for _, result := range o.Results {
		if verb := results[result.Result]; verb != "" {
			if result.Result == parlorv1.SeatResult_LOSS && len(o.Results) > 2 && result.Place != 0 && result.Team == 0 {
				verb = fmt.Sprint("took place ", result.Place)
			}
			sentences = append(sentences, sentence("{seat:%d} %s, scoring %d.", result.Seat, verb, result.Score))
		}
	}
	return sentences
}

func sentence(format string, args ...any) engines.Sentence {
	return engines.ParseSentence(fmt.Sprintf(format, args...))
}

func join(sentences []engines.Sentence) string {
	texts := make([]string, len(sentences))
	for i, s := range sentences {
		texts[i] = s.String()
	}
	return strings.Join(texts, " ")
}

func seatList(seats []int32) string {
	var references []string
	for _, seat := range seats {
		references = append(references, fmt.Sprintf("{seat:%d}", seat))
	}
	return strings.Join(references, " and ")
}
