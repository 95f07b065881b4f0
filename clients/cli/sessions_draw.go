package cli

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

func drawSessions(found *parlorv1.ListSessionsResponse) string {
	if len(found.GetSessions()) == 0 {
		return "There are no such games."
	}
	rows := [][]string{headings("ID", "GAME", "AGE", "SEATS", "STATE")}
	for _, s := range found.GetSessions() {
		rows = append(rows, []string{s.GetId(), dashed(s.GetGame()), roughly(time.Since(s.GetCreateTime().AsTime())), drawSeats(s), drawState(s)})
	}
	return stack(align(rows), drawMore(found))
}

// drawChange is the line of a session that has just changed.
func drawChange(s *parlorv1.Session) string {
	return strings.Join([]string{
		faint.Render(lastChange(s).Local().Format(time.TimeOnly)), s.GetId(), dashed(s.GetGame()), drawSeats(s), drawState(s),
	}, "  ")
}

func lastChange(s *parlorv1.Session) time.Time {
	return cmp.Or(s.GetUpdateTime(), s.GetCreateTime()).AsTime()
}

// drawState says whom a session waits for, or how it ended.
func drawState(session *parlorv1.Session) string {
	s := &scene{Session: session, seat: session.GetYou(), alone: true}
	switch won := winners(session); {
	case isInvited(session):
		return green.Render("you are invited")
	case slices.Contains(s.GetToAct(), s.GetYou()):
		return green.Render("your turn")
	case s.GetStatus() == parlorv1.Session_ACTIVE:
		return s.names(s.GetToAct()) + " to play"
	case !s.over():
		return "waiting"
	case slices.Contains(won, s.GetYou()):
		return "you won"
	case len(won) > 0:
		return s.names(won) + " won"
	}
	switch at(s.GetOutcome().GetResults(), max(1, s.GetYou())).GetResult() {
	case parlorv1.SeatResult_DRAW:
		return "drawn"
	case parlorv1.SeatResult_LOSS:
		return "lost"
	default:
		return dashed(s.GetOutcome().GetReason().String())
	}
}

func winners(s *parlorv1.Session) (seats []int32) {
	for _, result := range s.GetOutcome().GetResults() {
		if result.GetResult() == parlorv1.SeatResult_WIN {
			seats = append(seats, result.GetSeat())
		}
	}
	return seats
}

func (a *app) writeSessionHeadings() error {
	return writeCSV(a.Stdout, "id", "game", "status", "version", "created", "updated", "labels", "outcome",
		"seat", "player_id", "bot", "name", "to_act", "result", "score")
}

// writeSessions writes a row of CSV for each seat, so that sessions of any size have the same columns.
func (a *app) writeSessions(sessions ...*parlorv1.Session) error {
	for _, s := range sessions {
		var labels []string
		for _, key := range slices.Sorted(maps.Keys(s.GetLabels())) {
			labels = append(labels, key+":"+s.GetLabels()[key])
		}
		for _, seat := range s.GetSeats() {
			var outcome, result, score any = "", "", ""
			if r := at(s.GetOutcome().GetResults(), seat.GetNumber()); r != nil {
				outcome, result, score = s.GetOutcome().GetReason(), r.GetResult(), r.GetScore()
			}
			if err := writeCSV(a.Stdout, s.GetId(), s.GetGame(), s.GetStatus(), s.GetVersion(),
				s.GetCreateTime().AsTime().Format(time.RFC3339), lastChange(s).Format(time.RFC3339), strings.Join(labels, " "), outcome,
				seat.GetNumber(), seat.GetPlayerId(), seat.GetBot(), seat.GetName(), slices.Contains(s.GetToAct(), seat.GetNumber()), result, score,
			); err != nil {
				return err
			}
		}
	}
	return nil
}
