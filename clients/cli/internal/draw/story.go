package draw

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/parlor-games/parlor/clients/cli/internal/ordinal"
	"github.com/parlor-games/parlor/clients/cli/internal/style"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

// Story words a step, a line for each of the server's sentences. It leaves out those of the
// events that hide reports, and of the game's end, which is for [Verdict] to tell.
func Story(s *Scene, step *parlorv1.Step, hide func(*parlorv1.Event) bool) (lines []string) {
	for _, sentence := range step.GetStory() {
		var event *parlorv1.Event
		if sentence.Event != nil {
			event = ordinal.At(step.GetEvents(), sentence.GetEvent()+1)
		}
		switch {
		case event.GetFinished() != nil, hide != nil && hide(event):
		case event.GetRestarted().GetDeclined():
			lines = append(lines, s.Name(step.GetSeat())+" declined a rematch.")
		case event.GetRestarted() != nil && s.Board != nil: // a history names the next game instead
			lines = append(lines, s.Name(step.GetSeat())+" asked to play again.")
		default:
			lines = append(lines, withNames(s, sentence))
		}
	}
	return lines
}

func withNames(s *Scene, sentence *parlorv1.Sentence) (line string) {
	for _, part := range sentence.GetParts() {
		switch {
		case part.GetSeat() == 0:
			line += style.Scrub(part.GetText())
		case line == "":
			line = s.Name(part.GetSeat())
		default:
			line += s.nameWithin(part.GetSeat())
		}
	}
	return line
}

// Verdict says how a session ended.
func Verdict(s *Scene) string {
	outcome := s.GetOutcome()
	seats := map[parlorv1.SeatResult_Result][]int32{}
	details := map[parlorv1.Outcome_Reason][]string{
		parlorv1.Outcome_RESIGNED: {"by resignation"}, parlorv1.Outcome_TIMED_OUT: {"on time"},
	}[outcome.GetReason()]
	ranking := places(s)
	for _, result := range outcome.GetResults() {
		seats[result.GetResult()] = append(seats[result.GetResult()], result.GetSeat())
		if s.Unit != "" && len(outcome.GetResults()) == 1 {
			details = append(details, style.Count(result.GetScore(), s.Unit))
		} else if s.Unit != "" && ranking == "" {
			details = append(details, s.Name(result.GetSeat())+": "+style.Count(result.GetScore(), s.Unit))
		}
	}
	won, drew, lost := seats[parlorv1.SeatResult_WIN], seats[parlorv1.SeatResult_DRAW], seats[parlorv1.SeatResult_LOSS]

	text, ink := "", style.Bold
	switch {
	case outcome.GetReason() == parlorv1.Outcome_ABANDONED:
		text = "The game was abandoned."
	case outcome.GetReason() == parlorv1.Outcome_STEP_LIMIT:
		text = "The game reached the limit on steps, and has no winner."
	case slices.ContainsFunc(won, s.isYou):
		text, ink = "You won!", style.Green.Bold(true)
	case len(won) > 0 && slices.ContainsFunc(lost, s.isYou):
		text, ink = "You lost; "+s.Names(won)+" won.", style.Red.Bold(true)
	case len(won) > 0:
		text = s.Names(won) + " won."
	case len(drew) == len(outcome.GetResults()):
		text = "It is a draw."
	case len(drew) > 0:
		text = s.Names(drew) + " drew."
	default:
		text, ink = s.Names(lost)+" lost.", style.Red.Bold(true)
	}
	if text = ink.Render(text); len(details) > 0 {
		text += " (" + strings.Join(details, ", ") + ")"
	}
	return style.Stack(text, ranking)
}

// places lists the seats of a finished game from first to last, if there are more than two.
func places(s *Scene) string {
	results := slices.SortedStableFunc(slices.Values(s.GetOutcome().GetResults()), func(a, b *parlorv1.SeatResult) int {
		return cmp.Or(cmp.Compare(a.GetPlace(), b.GetPlace()), cmp.Compare(a.GetTeam(), b.GetTeam()))
	})
	if len(results) <= 2 || results[0].GetPlace() == 0 {
		return ""
	}
	var rows [][]string
	for _, result := range results {
		row := []string{fmt.Sprintf("  %d.", result.GetPlace()), s.Name(result.GetSeat())}
		if result.GetTeam() != 0 {
			row = append(row, fmt.Sprintf("team %d", result.GetTeam()))
		}
		rows = append(rows, append(row, style.Count(result.GetScore(), cmp.Or(s.Unit, "point"))))
	}
	return style.Align(rows)
}

// WaitingFor says who keeps a session from starting, and how they can come.
func WaitingFor(s *Scene, invitation, wayBack string) string {
	var open int
	var late, invited []int32
	for _, seat := range s.GetSeats() {
		switch {
		case IsFree(seat):
			open++
		case !seat.GetReady() && seat.GetPlayerId() != "":
			invited = append(invited, seat.GetNumber())
		case !seat.GetReady():
			late = append(late, seat.GetNumber())
		}
	}
	switch {
	case IsMatched(s.Session):
		return "Waiting for " + style.Count(open, "more player") + " to ask for the same match."
	case open == 0 && len(late) == 0:
		return "Waiting for " + s.Names(invited) + " to join, with their own token:\n  " + style.Bold.Render(invitation)
	case open == 0 && wayBack == "":
		return "Waiting for " + s.Names(late) + " to play again."
	case open == 0:
		return "Waiting for " + s.Names(late) + " to play again. Whoever has left gets back with:\n  " + style.Bold.Render(wayBack)
	}
	return "Waiting for " + style.Count(open, "more player") + timeControl(s) + ". To take a seat:\n  " + style.Bold.Render(invitation)
}

func timeControl(s *Scene) (text string) {
	if limit := s.GetTurnLimit(); limit != nil {
		text = fmt.Sprintf(", with %v for each move", limit.AsDuration())
	}
	if bank := s.GetTimeBank(); bank != nil {
		text += fmt.Sprintf(", with a bank of %v", bank.AsDuration())
	}
	if increment := s.GetIncrement(); increment != nil {
		text += fmt.Sprintf(" plus %v a move", increment.AsDuration())
	}
	return text
}

// IsFree reports whether nobody has a seat. One that is filled by matching is not open to all.
func IsFree(seat *parlorv1.Seat) bool {
	return seat.GetOpen() || seat.GetName() == "" && seat.GetPlayerId() == ""
}

// IsMatched reports whether the players of a session are found by matching.
func IsMatched(session *parlorv1.Session) bool { return session.GetLabels()["pool"] != "" }

// Score words the score of a solved position.
func Score(score int32) string {
	switch {
	case score > 0:
		return style.Green.Render(fmt.Sprintf("win %+d", score))
	case score < 0:
		return style.Red.Render(fmt.Sprintf("loss %+d", score))
	}
	return "draw"
}
