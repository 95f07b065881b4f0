package faults

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/durationpb"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/parlor-games/parlor/engines/battleship"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

func parse[M proto.Message](t *testing.T, text string, message M) M {
	t.Helper()
	if err := protojson.Unmarshal([]byte(text), message); err != nil {
		t.Fatal(err)
	}
	return message
}

const (
	placeOneShip = `{"battleship":{"place":{"ships":[{"name":"carrier", "cell":"A1"}]}}}`
	placeTheRest = `{"battleship":{"autoPlace":{}}}`
)

// bankedHistory is a game of Battleship with banks of 20 s and an increment of 2 s, which
// starts at second 0. Each move is sent half a second before its step, and arrives at once.
//
//	step 2, second 2.5:  seat 1 places one ship, which does not advance the game
//	step 3, second 4.5:  seat 1 places the rest, and keeps 18 s
//	step 4, second 10.5: seat 2 places its ships, and keeps 12 s
//	step 5, second 29:   seat 1 has run out of time at second 28.5
func bankedHistory(t *testing.T) *history {
	t.Helper()
	h := &history{session: parse(t, `{"game":"battleship", "config":{"battleship":{}}, "seed":"seed", "seats":[{},{}], "timeBank":"20s", "increment":"2s"}`, new(parlorv1.Session))}
	h.session.RulesVersion = int32(battleship.Game.Info().RulesVersion)
	for i, step := range []struct {
		at   float64
		text string
	}{
		{0, `{"events":[{"started":{}}]}`},
		{2.5, `{"seat":1, "action":` + placeOneShip + `}`},
		{4.5, `{"seat":1, "action":` + placeTheRest + `}`},
		{10.5, `{"seat":2, "action":` + placeTheRest + `}`},
		{29, `{"events":[{"timedOut":{"seats":[1], "forfeited":true}}, {"finished":{}}]}`},
	} {
		stored := parse(t, step.text, &parlorv1.Step{})
		stored.Version, stored.Time = int32(i+1), timestamppb.New(second(step.at))
		if h.log = append(h.log, stored); stored.Action != nil {
			sent := second(step.at - 0.5)
			h.record(call{kind: move, start: sent, lastAttempt: sent, requestID: fmt.Sprint(i), seat: stored.Seat, version: stored.Version})
		}
	}
	h.show(1, reading{20, 20}, reading{20, 20})
	h.show(2, reading{17.5, 20}, reading{17.5, 20})
	h.show(3, reading{18, 0}, reading{15.5, 20})
	h.show(4, reading{18, 28.5}, reading{12, 0})
	h.show(5, reading{0, 0}, reading{12, 0})
	return h
}

// reading is a seat's clock as an answer shows it, in seconds. A deadline of 0 is none.
type reading struct{ left, deadline float64 }

// show records a look at a version, in place of the looks at it and at later ones.
func (h *history) show(version int32, seats ...reading) *parlorv1.Session {
	h.calls = slices.DeleteFunc(h.calls, func(c call) bool { return c.kind == look && c.version >= version })
	shown := new(parlorv1.Session)
	for _, r := range seats {
		seat := &parlorv1.Seat{TimeLeft: durationpb.New(time.Duration(r.left * 1e9))}
		if shown.Seats = append(shown.Seats, seat); r.deadline == 0 {
			continue
		}
		if seat.Deadline = timestamppb.New(second(r.deadline)); shown.Deadline == nil || second(r.deadline).Before(shown.Deadline.AsTime()) {
			shown.Deadline = seat.Deadline
		}
	}
	h.record(call{kind: look, version: version, clocks: shown})
	return shown
}

// endWith cuts the history short, with an event as the step of a version.
func (h *history) endWith(version int32, at float64, event *parlorv1.Event) {
	h.calls = slices.DeleteFunc(h.calls, func(c call) bool { return c.version >= version })
	h.log = append(h.log[:version-1], &parlorv1.Step{Version: version, Time: timestamppb.New(second(at)), Events: []*parlorv1.Event{event}})
}

// killAt has every server down for a second.
func (h *history) killAt(at float64) {
	h.outages, h.blackouts = []outage{{second(at), second(at + 1)}}, []time.Time{second(at)}
}

func forfeit(seats ...int32) *parlorv1.Event {
	return &parlorv1.Event{Kind: &parlorv1.Event_TimedOut{TimedOut: &parlorv1.TimedOut{Seats: seats, Forfeited: true}}}
}

func TestDeadlinesOncePassesHonestClocks(t *testing.T) {
	for name, doctor := range map[string]func(*history){
		"a plain game":          func(*history) {},
		"banks that nobody saw": func(h *history) { h.show(1, reading{20, 20}, reading{20, 20}) },
		"a move slow to arrive": func(h *history) { h.show(4, reading{18, 28.5}, reading{11.5, 0}) },
		"an outage not charged": func(h *history) { h.killAt(6); h.show(4, reading{18, 28.5}, reading{19, 0}) },
		"an outage early in the turn": func(h *history) {
			h.killAt(11)
			h.endWith(5, 29, renewal)
			h.show(5, reading{18, 47}, reading{12, 0})
		},
		"two seats late at once": func(h *history) { h.endWith(3, 20, forfeit(1, 2)) },
	} {
		h := bankedHistory(t)
		doctor(h)
		if err := checkDeadlinesOnce(h); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestDeadlinesOnceCatchesDoctoredClocks(t *testing.T) {
	for _, test := range []struct {
		fault, says string
		doctor      func(*history)
	}{
		{"a clock runs out of turn", "seat 1 has a deadline: true", func(h *history) { h.show(3, reading{18, 22.5}, reading{15.5, 20}) }},
		{"a clock stands still", "seat 2 has a deadline: false", func(h *history) { h.show(3, reading{18, 0}, reading{15.5, 0}) }},
		{"another seat's move resets a clock", "seat 2 is off by 4.5s", func(h *history) { h.show(3, reading{18, 0}, reading{15.5, 24.5}) }},
		{"it does so without a bank", "seat 2 is off by 4.5s", func(h *history) {
			h.session.TurnLimit, h.session.TimeBank, h.session.Increment = h.session.TimeBank, nil, nil
			h.show(3, reading{}, reading{0, 24.5})
		}},
		{"the session shows another deadline", "not the earliest", func(h *history) { h.show(3, reading{18, 0}, reading{15.5, 20}).Deadline = nil }},
		{"a turn limit is ignored", "seat 1 is off by 5s", func(h *history) { h.session.TurnLimit = durationpb.New(15 * time.Second) }},
		{"a timeout takes a seat that has moved", "seat 1, whose clock was not running", func(h *history) { h.endWith(4, 20, forfeit(1, 2)) }},
		{"a timeout goes by another seat's deadline", "8.5s before its deadline", func(h *history) { h.endWith(5, 20, forfeit(1)) }},
		{"a late move passes", "1s after the deadline of seat 2", func(h *history) { h.moveOf(4).start = second(21) }},

		{"a turn is free", "seat 1 has 22s", func(h *history) { h.show(3, reading{22, 0}, reading{15.5, 20}) }},
		{"a move gains no increment", "seat 1 has 16s", func(h *history) { h.show(3, reading{16, 0}, reading{15.5, 20}) }},
		{"rearranging gains one", "seat 1 has 19.5s", func(h *history) { h.show(2, reading{19.5, 22}, reading{17.5, 20}) }},
		{"a timeout is free", "seat 1 has 18s", func(h *history) { h.show(5, reading{18, 0}, reading{12, 0}) }},
		{"a bank drains out of turn", "seat 2 has 11s", func(h *history) { h.show(5, reading{}, reading{11, 0}) }},
		{"the time to store a move is charged", "seat 2 has 11.5s", func(h *history) {
			h.moveOf(4).start, h.moveOf(4).lastAttempt = second(7), second(7)
			h.show(4, reading{18, 28.5}, reading{11.5, 0})
		}},

		{"an outage is charged", "seat 2 has 12s", func(h *history) { h.killAt(6) }},
		{"the time after an outage is free", "seat 2 has 22s", func(h *history) { h.killAt(5); h.show(4, reading{18, 28.5}, reading{22, 0}) }},
		{"an early outage renews nothing", "every server was down", func(h *history) { h.killAt(11) }},
		{"a renewal has no outage", "no outage near", func(h *history) { h.endWith(5, 29, renewal) }},
		{"a renewal charges the turn", "seat 1 has 1s", func(h *history) {
			h.killAt(11)
			h.endWith(5, 29, renewal)
			h.show(5, reading{1, 30}, reading{12, 0})
		}},
	} {
		h := bankedHistory(t)
		test.doctor(h)
		if err := checkDeadlinesOnce(h); err == nil || !strings.Contains(err.Error(), test.says) {
			t.Errorf("%s: DeadlinesOnce says %v; want %q", test.fault, err, test.says)
		}
	}
}
