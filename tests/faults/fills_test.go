package faults

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"google.golang.org/protobuf/types/known/timestamppb"

	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

// checkFill: the bots of a matched session take their seats in the step that starts the
// game, and only once the whole wait has passed.
func checkFill(h *history) error {
	start := slices.IndexFunc(h.log, func(step *parlorv1.Step) bool { return len(eventsIn((*parlorv1.Event).GetStarted, step)) > 0 })
	if start < 1 {
		return errors.New("the game never started")
	}
	isBot := func(joined *parlorv1.Joined) bool { return joined.Name == h.session.FillBot }
	if slices.ContainsFunc(eventsIn((*parlorv1.Event).GetJoined, h.log[:start]...), isBot) {
		return errors.New("a bot sat down before the step that started the game")
	}
	seated := eventsIn((*parlorv1.Event).GetJoined, h.log[start])
	if len(seated) != len(h.session.Seats) {
		return fmt.Errorf("the game started with %d of %d seats", len(seated), len(h.session.Seats))
	}
	waited := h.log[start].Time.AsTime().Sub(h.log[start-1].Time.AsTime())
	if slices.ContainsFunc(seated, isBot) && waited < h.session.WaitLimit.AsDuration() {
		return fmt.Errorf("bots took the seats after only %v", waited)
	}
	return nil
}

// checkUnseen is for a matched game in which no person moved. It is abandoned with no result,
// and is unplayed for the seat that ran out of time alone. The rows are the players', by id.
func checkUnseen(h *history, rows map[string]*parlorv1.Standing) error {
	timeouts := eventsIn((*parlorv1.Event).GetTimedOut, h.log...)
	if len(timeouts) != 1 || !timeouts[0].Absent || h.session.Outcome.Reason != parlorv1.Outcome_ABANDONED {
		return fmt.Errorf("it ended as %v after the timeouts %v", h.session.Outcome.Reason, timeouts)
	}
	for i, seat := range h.session.Seats {
		var unplayed int32
		if slices.Contains(timeouts[0].Seats, int32(i+1)) {
			unplayed = 1
		}
		switch row, result := rows[seat.PlayerId], h.session.Outcome.Results[i].Result; {
		case result != parlorv1.SeatResult_NONE:
			return fmt.Errorf("seat %d has the result %v", i+1, result)
		case row.GetGames() != 0 || row.GetUnplayed() != unplayed:
			return fmt.Errorf("seat %d has %d games and %d unplayed; want 0 and %d", i+1, row.GetGames(), row.GetUnplayed(), unplayed)
		}
	}
	return nil
}

func TestFillCheckersCatchDoctoredGames(t *testing.T) {
	var rows map[string]*parlorv1.Standing
	for says, doctor := range map[string]func(*history){
		"":                   func(*history) {},
		"never started":      func(h *history) { h.step(2).Events = h.step(2).Events[:3] },
		"sat down before":    func(h *history) { h.step(1).Events = h.step(2).Events[:1] },
		"with 2 of 3 seats":  func(h *history) { h.step(2).Events = h.step(2).Events[1:] },
		"after only 500ms":   func(h *history) { h.step(2).Time = timestamppb.New(second(1.5)) },
		"forfeited:true":     func(h *history) { h.step(3).Events[0] = forfeit(2) },
		"ended as TIMED_OUT": func(h *history) { h.session.Outcome.Reason = parlorv1.Outcome_TIMED_OUT },
		"the result LOSS":    func(h *history) { h.session.Outcome.Results[1].Result = parlorv1.SeatResult_LOSS },
		"seat 2 has 1 games": func(*history) { rows["ann"].Games = 1 },
		"want 0 and 1":       func(*history) { delete(rows, "ann") },
		"want 0 and 0":       func(*history) { rows["bob"] = rows["ann"] },
	} {
		rows = map[string]*parlorv1.Standing{"ann": {Unplayed: 1}}
		h := &history{session: parse(t, `{"fillBot":"sharp", "waitLimit":"1s", "seats":[{"bot":"sharp"}, {"playerId":"ann"}, {"playerId":"bob"}],
			"outcome":{"reason":"ABANDONED", "results":[{"result":"NONE"}, {"result":"NONE"}, {"result":"NONE"}]}}`, new(parlorv1.Session))}
		for i, events := range []string{
			`{"created":{}}`,
			`{"joined":{"name":"sharp"}}, {"joined":{"name":"ann"}}, {"joined":{"name":"bob"}}, {"started":{}}`,
			`{"timedOut":{"seats":[2], "absent":true}}`,
		} {
			step := parse(t, `{"events":[`+events+`]}`, new(parlorv1.Step))
			step.Version, step.Time = int32(i+1), timestamppb.New(second(float64(i+1)))
			h.log = append(h.log, step)
		}
		doctor(h)
		if err := errors.Join(checkFill(h), checkUnseen(h, rows)); (err == nil) != (says == "") || err != nil && !strings.Contains(err.Error(), says) {
			t.Errorf("the checkers say %v; want %q", err, says)
		}
	}
}
