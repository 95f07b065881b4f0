package cli

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/parlor-games/parlor/clients/cli/internal/draw"
	"github.com/parlor-games/parlor/clients/cli/internal/ordinal"
	"github.com/parlor-games/parlor/clients/cli/internal/style"
	"github.com/parlor-games/parlor/clients/cli/internal/terminal"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

func drawSessions(found *parlorv1.ListSessionsResponse) string {
	if len(found.GetSessions()) == 0 {
		return "There are no such games."
	}
	rows := [][]string{style.Headings("ID", "GAME", "AGE", "SEATS", "STATE")}
	for _, s := range found.GetSessions() {
		rows = append(rows, []string{s.GetId(), style.Dashed(s.GetGame()), roughly(time.Since(s.GetCreateTime().AsTime())), drawSeats(s), drawState(s)})
	}
	if found.GetNextPageToken() != "" {
		return style.Stack(style.Align(rows), style.Faint.Render("There are more; raise --limit to see them."))
	}
	return style.Align(rows)
}

// drawChange is the line of a session that has just changed.
func drawChange(s *parlorv1.Session) string {
	return strings.Join([]string{
		style.Faint.Render(lastChange(s).Local().Format(time.TimeOnly)), s.GetId(), style.Dashed(s.GetGame()), drawSeats(s), drawState(s),
	}, "  ")
}

func lastChange(s *parlorv1.Session) time.Time {
	return cmp.Or(s.GetUpdateTime(), s.GetCreateTime()).AsTime()
}

// drawState says whom a session waits for, or how it ended.
func drawState(session *parlorv1.Session) string {
	s := &draw.Scene{Session: session, Seat: session.GetYou(), Alone: true}
	switch won := winners(session); {
	case isInvited(session):
		return style.Green.Render("you are invited")
	case slices.Contains(s.GetToAct(), s.GetYou()):
		return style.Green.Render("your turn")
	case s.GetStatus() == parlorv1.Session_ACTIVE:
		return s.Names(s.GetToAct()) + " to play"
	case !s.Over():
		return "waiting"
	case slices.Contains(won, s.GetYou()):
		return "you won"
	case len(won) > 0:
		return s.Names(won) + " won"
	}
	switch ordinal.At(s.GetOutcome().GetResults(), max(1, s.GetYou())).GetResult() {
	case parlorv1.SeatResult_DRAW:
		return "drawn"
	case parlorv1.SeatResult_LOSS:
		return "lost"
	default:
		return style.Dashed(s.GetOutcome().GetReason().String())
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

func writeSessionHeadings(a *app) error {
	return terminal.WriteCSV(a.term.Stdout, "id", "game", "status", "version", "created", "updated", "labels", "outcome",
		"seat", "player_id", "bot", "name", "to_act", "result", "score", "place", "team")
}

// writeSessions writes a row of CSV for each seat, so that sessions of any size have the same columns.
func writeSessions(a *app, sessions ...*parlorv1.Session) error {
	for _, s := range sessions {
		var labels []string
		for _, key := range slices.Sorted(maps.Keys(s.GetLabels())) {
			labels = append(labels, key+":"+s.GetLabels()[key])
		}
		for _, seat := range s.GetSeats() {
			var outcome, result, score, place, team any = "", "", "", "", ""
			if r := ordinal.At(s.GetOutcome().GetResults(), seat.GetNumber()); r != nil {
				outcome, result, score, place, team = s.GetOutcome().GetReason(), r.GetResult(), r.GetScore(), r.GetPlace(), r.GetTeam()
			}
			if err := terminal.WriteCSV(a.term.Stdout, s.GetId(), s.GetGame(), s.GetStatus(), s.GetVersion(),
				s.GetCreateTime().AsTime().Format(time.RFC3339), lastChange(s).Format(time.RFC3339), strings.Join(labels, " "), outcome,
				seat.GetNumber(), seat.GetPlayerId(), seat.GetBot(), seat.GetName(), slices.Contains(s.GetToAct(), seat.GetNumber()), result, score, place, team,
			); err != nil {
				return err
			}
		}
	}
	return nil
}
