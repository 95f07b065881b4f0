package cli

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/parlor-games/parlor/clients/goclient"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

// story returns the server's line for each of some consecutive steps. It asks only if
// one of them has an event of the game's own.
func (a *app) story(ctx context.Context, id, token string, steps []*parlorv1.Step) ([]string, error) {
	if !slices.ContainsFunc(steps, hasGameEvent) {
		return make([]string, len(steps)), nil
	}
	var lines []string
	for len(lines) < len(steps) {
		request := &parlorv1.GetTextRequest{Id: id, After: new(steps[len(lines)].GetVersion() - 1)}
		text, err := a.client.GetText(ctx, request, goclient.Token(token))
		if err != nil {
			return nil, err
		}
		if len(text.GetStory()) == 0 {
			return nil, fmt.Errorf("the server has no words for step %d", request.GetAfter()+1)
		}
		lines = append(lines, scrubbed(text).GetStory()...)
	}
	return lines, nil
}

func hasGameEvent(step *parlorv1.Step) bool {
	return slices.ContainsFunc(step.GetEvents(), func(event *parlorv1.Event) bool {
		_, ofSession := tellSession(textGame{}, &scene{}, 0, event)
		return !ofSession
	})
}

var (
	oneSentence = regexp.MustCompile(`\S.*?(?:\. |$)`)
	seatFirst   = regexp.MustCompile(`^Seat (\d+) `)
)

// narrate words a step, a line for each sentence. What happened in the game comes from
// the server's story, with names for seats; how it ended is left to [verdict].
func narrate(g game, s *scene, step *parlorv1.Step, story string) []string {
	var lines []string
	events := step.GetEvents()
	if hasGameEvent(step) {
		story, _, _ = strings.Cut(story, "The game is over")
		for _, news := range oneSentence.FindAllString(story, -1) {
			news = g.restyle(s, strings.TrimSpace(news))
			lines = append(lines, withName(g, s, news))
		}
		events = slices.DeleteFunc(slices.Clone(events), func(event *parlorv1.Event) bool { return event.GetFinished() == nil })
	}
	for _, event := range events {
		line, _ := tellSession(g, s, step.GetSeat(), event)
		lines = append(lines, line)
	}
	return without(lines, "")
}

// withName puts a name in place of the seat with which a sentence begins.
func withName(g game, s *scene, news string) string {
	seat := seatFirst.FindStringSubmatch(news)
	if seat == nil {
		return news
	}
	number, _ := parseNumber(seat[1])
	if isTextGame(g) && s.isYou(number) {
		return seat[0] + "(you) " + news[len(seat[0]):] // its author's verb may not agree with "You"
	}
	return s.name(number) + " " + news[len(seat[0]):]
}

// tellSession words the events that all games share.
func tellSession(g game, s *scene, seat int32, event *parlorv1.Event) (line string, ok bool) {
	switch kind := event.GetKind().(type) {
	case *parlorv1.Event_Created:
		return "The session was created.", true
	case *parlorv1.Event_Joined:
		return fmt.Sprintf("%s took seat %d.", kind.Joined.GetName(), kind.Joined.GetSeat()), true
	case *parlorv1.Event_Left:
		return fmt.Sprintf("Seat %d was given back.", kind.Left.GetSeat()), true
	case *parlorv1.Event_Started:
		return "The game began.", true
	case *parlorv1.Event_Resigned:
		return s.name(kind.Resigned.GetSeat()) + " resigned.", true
	case *parlorv1.Event_TimedOut:
		if kind.TimedOut.GetForfeited() {
			return s.names(kind.TimedOut.GetSeats()) + " ran out of time.", true
		}
		return s.names(kind.TimedOut.GetSeats()) + " ran out of time, so a random move was made.", true
	case *parlorv1.Event_DeadlineRenewed:
		return "The clock was set anew after an outage.", true
	case *parlorv1.Event_Finished:
		if s.playing {
			return "", true // the table shows the verdict for as long as it stands
		}
		return verdict(g, s, kind.Finished.GetOutcome()), true
	case *parlorv1.Event_Restarted:
		if kind.Restarted.GetDeclined() {
			return s.name(seat) + " declined a rematch.", true
		}
		if s.playing {
			return s.name(seat) + " asked to play again.", true
		}
		return s.name(seat) + " asked to play again, in " + kind.Restarted.GetNextSessionId() + ".", true
	}
	return "", false
}

// verdict says how a session ended.
func verdict(g game, s *scene, outcome *parlorv1.Outcome) string {
	seats := map[parlorv1.SeatResult_Result][]int32{}
	details := map[parlorv1.Outcome_Reason][]string{
		parlorv1.Outcome_RESIGNED: {"by resignation"}, parlorv1.Outcome_TIMED_OUT: {"on time"},
	}[outcome.GetReason()]
	for _, result := range outcome.GetResults() {
		seats[result.GetResult()] = append(seats[result.GetResult()], result.GetSeat())
		if unit := g.about().unit; unit != "" && len(outcome.GetResults()) == 1 {
			details = append(details, count(result.GetScore(), unit))
		} else if unit != "" {
			details = append(details, s.name(result.GetSeat())+": "+count(result.GetScore(), unit))
		}
	}
	won, drew, lost := seats[parlorv1.SeatResult_WIN], seats[parlorv1.SeatResult_DRAW], seats[parlorv1.SeatResult_LOSS]

	text, style := "", bold
	switch {
	case outcome.GetReason() == parlorv1.Outcome_ABANDONED:
		text = "The game was abandoned."
	case outcome.GetReason() == parlorv1.Outcome_STEP_LIMIT:
		text = "The game reached the limit on steps, and has no winner."
	case slices.ContainsFunc(won, s.isYou):
		text, style = "You won!", green.Bold(true)
	case len(won) > 0 && slices.ContainsFunc(lost, s.isYou):
		text, style = "You lost; "+s.names(won)+" won.", red.Bold(true)
	case len(won) > 0:
		text = s.names(won) + " won."
	case len(drew) == len(outcome.GetResults()):
		text = "It is a draw."
	case len(drew) > 0:
		text = s.names(drew) + " drew."
	default:
		text, style = s.names(lost)+" lost.", red.Bold(true)
	}
	if len(details) == 0 {
		return style.Render(text)
	}
	return style.Render(text) + " (" + strings.Join(details, ", ") + ")"
}

// waitingFor says who keeps a session from starting, and how they can come.
func waitingFor(s *scene, invitation, wayBack string) string {
	var open int
	var late, invited []int32
	for _, seat := range s.GetSeats() {
		switch {
		case seat.GetOpen():
			open++
		case !seat.GetReady() && seat.GetPlayerId() != "":
			invited = append(invited, seat.GetNumber())
		case !seat.GetReady():
			late = append(late, seat.GetNumber())
		}
	}
	switch {
	case isMatched(s.Session):
		return "Waiting for " + count(open, "more player") + " to ask for the same match."
	case open == 0 && len(late) == 0:
		return "Waiting for " + s.names(invited) + " to join, with their own token:\n  " + bold.Render(invitation)
	case open == 0 && wayBack == "":
		return "Waiting for " + s.names(late) + " to play again."
	case open == 0:
		return "Waiting for " + s.names(late) + " to play again. Whoever has left gets back with:\n  " + bold.Render(wayBack)
	}
	limit := ""
	if s.GetTurnLimit() != nil {
		limit = fmt.Sprintf(", with %v for each move", s.GetTurnLimit().AsDuration())
	}
	return "Waiting for " + count(open, "more player") + limit + ". To take a seat:\n  " + bold.Render(invitation)
}

// clock says how much time the seats to act have, if it is limited.
func clock(s *scene) string {
	if s.GetDeadline() == nil {
		return ""
	}
	left := max(0, time.Until(s.GetDeadline().AsTime()))
	if left > 0 {
		s.redrawIn(left%time.Second + time.Millisecond)
	}
	text := (left + time.Second - 1).Truncate(time.Second).String() + " left"
	if left < 10*time.Second {
		return red.Bold(true).Render(text)
	}
	return yellow.Render(text)
}

// drawHint gives the best action, and what the best few are worth.
func drawHint(g game, s *scene, hint *parlorv1.GetHintResponse) string {
	const most = 7
	head, is := "Hint: "+green.Bold(true).Render(at(hint.GetOptions(), 1).GetText()), ": "
	if !hint.GetExact() {
		head, is = head+" (by estimate)", " ≈ "
	}
	var options []string
	for _, option := range hint.GetOptions()[:min(most, len(hint.GetOptions()))] {
		options = append(options, option.GetText()+is+g.worth(s, option.GetValue()))
	}
	return stack(head, flow(options))
}

// drawHelp lists what can be typed at a table.
func drawHelp(g game) string {
	return align(append(g.about().moves,
		[]string{"hint", "show the best move, and what others are worth"},
		[]string{"resign, restart", "give up; or give up and play again"},
		[]string{"abort", "call a game between people off, until each has moved"},
		[]string{"leave, Esc", "go away, and keep the seat for parlor resume"},
	))
}
