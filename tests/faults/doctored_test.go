package faults

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/durationpb"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/engines/connectfour"
	"github.com/parlor-games/parlor/internal/wire"
	connectfourv1 "github.com/parlor-games/parlor/proto/parlor/connectfour/v1"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

func drop(column int32) *parlorv1.Action {
	return wire.Wrap[*parlorv1.Action]("connect_four", &connectfourv1.Action{Column: column})
}

// second is a time in the honest history.
func second(n float64) time.Time { return time.Unix(1e9, int64(n*1e9)) }

// honestHistory is a game of Connect Four with a clock of 2 s. Ann joins in step 2
// and drops in column 1 in steps 3, 5 and 9; in step 7 the clock does so for her.
// A bot answers in column 2.
func honestHistory(t *testing.T) *history {
	t.Helper()
	const seed, salt = "seed", "0123456789abcdef0123456789abcdef"
	config, err := connectfour.Game.Configure(new(connectfourv1.Config), engines.Table{HasBot: true})
	if err != nil {
		t.Fatal(err)
	}
	match, err := connectfour.Game.Start(engines.Setup{Config: config, Seats: 2, Seed: seed})
	if err != nil {
		t.Fatal(err)
	}

	h := &history{log: []*parlorv1.Step{
		{Version: 1, Time: timestamppb.New(second(1)), Events: []*parlorv1.Event{{Kind: &parlorv1.Event_Created{Created: &parlorv1.Created{}}}}},
		{Version: 2, Time: timestamppb.New(second(2)), Seat: 1, Events: []*parlorv1.Event{
			{Kind: &parlorv1.Event_Joined{Joined: &parlorv1.Joined{Seat: 1, Name: "Ann"}}},
			{Kind: &parlorv1.Event_Started{Started: &parlorv1.Started{}}},
		}},
	}}
	h.record(call{kind: join, start: second(1.9), end: second(2.1), seat: 1, name: "Ann"})
	for i, at := range []float64{3, 4, 5, 6, 8.5, 9, 10} {
		seat := int32(i%2 + 1)
		step := &parlorv1.Step{Version: int32(i + 3), Time: timestamppb.New(second(at)), Seat: seat, Action: drop(seat)}
		if step.Autoplayed = step.Version == 7; step.Autoplayed {
			step.Events = []*parlorv1.Event{{Kind: &parlorv1.Event_TimedOut{TimedOut: &parlorv1.TimedOut{Seats: []int32{1}}}}}
		} else if seat == 1 {
			h.record(call{
				kind: move, start: second(at - 0.1), end: second(at + 0.1),
				requestID: fmt.Sprint("request ", step.Version), seat: 1, action: drop(1), version: step.Version,
				ifVersion: new(step.Version - 1),
			})
		}
		var effect engines.Effect[proto.Message]
		if match, effect, err = match.Act(engines.Seat(seat), step.Action.GetConnectFour()); err != nil {
			t.Fatal(err)
		}
		for _, event := range effect.Events {
			step.Events = append(step.Events, wire.Wrap[*parlorv1.Event]("connect_four", event.Payload))
		}
		h.log = append(h.log, step)
	}

	outcome := wire.Outcome(match, parlorv1.Outcome_COMPLETED)
	h.step(9).Events = append(h.step(9).Events, &parlorv1.Event{Kind: &parlorv1.Event_Finished{Finished: &parlorv1.Finished{Outcome: outcome}}})
	h.session = &parlorv1.Session{
		Game: "connect_four", RulesVersion: int32(connectfour.Game.Info().RulesVersion), Config: wire.Wrap[*parlorv1.Config]("connect_four", config),
		Status: parlorv1.Session_FINISHED, Version: 9, Outcome: outcome, TurnLimit: durationpb.New(2 * time.Second),
		Seats: []*parlorv1.Seat{{Name: "Ann"}, {Bot: "random"}}, View: wire.Wrap[*parlorv1.View]("connect_four", match.View(engines.Spectator)),
		Seed: seed, SeedSalt: salt, SeedCommitment: wire.Commitment(salt, seed),
	}
	watcher := h.newStream("gRPC")
	for _, step := range h.log {
		watcher.steps = append(watcher.steps, proto.CloneOf(step))
	}
	h.deliveries = []delivery{{to: "a feed", matches: true}, {to: "another feed"}}
	h.deliver(1, 2, 5, 9)
	return h
}

// deliver has the first feed get some versions on a stream.
func (h *history) deliver(stream int, versions ...int32) {
	for _, version := range versions {
		h.deliveries[0].arrivals = append(h.deliveries[0].arrivals, arrival{stream, version, h.step(version).GetTime().AsTime()})
	}
}

// moveOf returns the call that made a step.
func (h *history) moveOf(version int32) *call {
	return &h.calls[slices.IndexFunc(h.calls, func(c call) bool { return c.kind == move && c.version == version })]
}

// again records a call once more, after the game, with a change.
func (h *history) again(c *call, change func(*call)) {
	later := *c
	later.start, later.end = second(20), second(21)
	change(&later)
	h.record(later)
}

func (h *history) lookAt(at float64, version int32) {
	h.record(call{kind: look, start: second(at), end: second(at + 0.01), version: version})
}

// renewAt turns the timeout, which was due at second 8, into a renewal.
func (h *history) renewAt(at float64, outages ...outage) {
	h.step(7).Time, h.outages = timestamppb.New(second(at)), outages
	h.step(7).Events[0] = renewal
}

var renewal = &parlorv1.Event{Kind: &parlorv1.Event_DeadlineRenewed{DeadlineRenewed: &parlorv1.DeadlineRenewed{}}}

// missTurn records an attempt at the move that the clock made, which a server turned down.
func (h *history) missTurn(start, end float64) {
	h.record(call{
		kind: move, start: second(start), end: second(9), turnedDown: []span{{second(start), second(end)}},
		requestID: "missed", seat: 1, ifVersion: new(int32(6)), refusal: "VERSION_MISMATCH",
	})
}

// mismatchAt records a move of Ann's that was refused for its ifVersion.
func (h *history) mismatchAt(at float64, ifVersion *int32) {
	h.record(call{kind: move, start: second(at), end: second(at + 0.01), seat: 1, ifVersion: ifVersion, refusal: "VERSION_MISMATCH"})
}

func TestIfVersionHoldsAcrossRenewalsOnly(t *testing.T) {
	for _, test := range []struct {
		name         string
		linearizable bool
		doctor       func(*history)
	}{
		{"accepted after a renewal", true, func(h *history) { h.moveOf(9).ifVersion = new(int32(7)) }},
		{"accepted after a move and a renewal", false, func(h *history) { h.moveOf(9).ifVersion = new(int32(6)) }},
		{"refused after a renewal", false, func(h *history) { h.lookAt(9.1, 8); h.mismatchAt(9.2, new(int32(7))) }},
		{"refused after a move and a renewal", true, func(h *history) { h.lookAt(9.1, 8); h.mismatchAt(9.2, new(int32(6))) }},
	} {
		h := honestHistory(t)
		h.log[7] = &parlorv1.Step{Version: 8, Events: []*parlorv1.Event{renewal}}
		test.doctor(h)
		if err := checkLinearizable(h); (err == nil) != test.linearizable {
			t.Errorf("%s: Linearizable says %v", test.name, err)
		}
	}
}

func TestDeadlineMayBeRenewedAfterAnOutage(t *testing.T) {
	for name, doctor := range map[string]func(*history){
		"long overdue":               func(h *history) { h.renewAt(13.1) },
		"an outage late in the turn": func(h *history) { h.renewAt(8.1, outage{second(6.5), second(7)}) },
		"an outage past the turn":    func(h *history) { h.renewAt(9.5, outage{second(8.1), second(9.4)}) },
	} {
		h := honestHistory(t)
		doctor(h)
		if err := checkDeadlinesOnce(h); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestCheckersPassWhatAnHonestServerMayDo(t *testing.T) {
	for name, doctor := range map[string]func(*history){
		"a plain game":                   func(*history) {},
		"a late repeat":                  func(h *history) { h.again(h.moveOf(3), func(*call) {}) },
		"looks during a move":            func(h *history) { h.lookAt(4.92, 4); h.lookAt(4.95, 5) },
		"a secret kept":                  func(h *history) { h.streams[0].steps[2].Action, h.streams[0].steps[2].Events = nil, nil },
		"a slow first attempt":           func(h *history) { c := h.moveOf(5); c.refusal, c.unanswered, c.ifVersion = "NOT_YOUR_TURN", 1, nil },
		"a change sent twice":            func(h *history) { h.deliver(1, 9) },
		"an older state later":           func(h *history) { h.deliver(2, 8) },
		"a move sent at the last moment": func(h *history) { h.missTurn(7.9, 8.6) },
		"a move stored after its deadline": func(h *history) {
			h.step(9).Time, h.moveOf(9).end = timestamppb.New(second(11.5)), second(11.6)
			h.streams[0].steps[8].Time, h.deliveries[0].arrivals[2].updated = h.step(9).Time, second(11.5)
		},
		"no ifVersion before an autoplay": func(h *history) { h.moveOf(5).ifVersion = nil },
		"no ifVersion after an autoplay":  func(h *history) { h.mismatchAt(9.5, nil) },
		"a race lost": func(h *history) {
			h.record(call{kind: move, start: second(2.9), end: second(3.1), requestID: "rival", ifVersion: new(int32(2)), refusal: "VERSION_MISMATCH"})
		},
	} {
		h := honestHistory(t)
		doctor(h)
		if found := breaches(h); len(found) > 0 {
			t.Errorf("%s: %v", name, found)
		}
	}
}

func TestCheckersCatchDoctoredHistories(t *testing.T) {
	restarted := &parlorv1.Step{Events: []*parlorv1.Event{{Kind: &parlorv1.Event_Restarted{Restarted: &parlorv1.Restarted{}}}}}
	for _, test := range []struct {
		guarantee, says string
		doctor          func(*history)
	}{
		{"Durable", "session is gone", func(h *history) { h.session, h.log = nil, nil }},
		{"Durable", "no such step", func(h *history) { h.log = h.log[:8] }},
		{"Durable", "acknowledged as step 5", func(h *history) { h.step(5).Action = drop(7) }},
		{"Durable", "acknowledged as step 7", func(h *history) { h.moveOf(5).version = 7 }},
		{"Durable", `"Bob" was given seat 1`, func(h *history) { h.record(call{kind: join, seat: 1, name: "Bob"}) }},
		{"Durable", "sent on to other", func(h *history) { h.record(call{kind: restart, successor: "other"}) }},
		{"Durable", "outcome is COMPLETED", func(h *history) { h.record(call{kind: abort}) }},
		{"Durable", "saw version 10", func(h *history) { h.lookAt(11, 10) }},
		{"Durable", "seed", func(h *history) { h.record(call{kind: look, version: 1, commitment: "other"}) }},

		{"AtMostOnce", "its repeat step 5", func(h *history) { h.moveOf(5).requestID = h.moveOf(3).requestID }},
		{"AtMostOnce", "repeat was refused", func(h *history) { h.again(h.moveOf(3), func(c *call) { c.refusal = "GAME_OVER" }) }},
		{"AtMostOnce", "both acknowledged as step 3", func(h *history) { h.again(h.moveOf(3), func(c *call) { c.requestID = "rival" }) }},
		{"AtMostOnce", "accounts for step 3", func(h *history) { h.calls = slices.Delete(h.calls, 1, 2) }},
		{"AtMostOnce", "accounts for step 5", func(h *history) { h.moveOf(5).refusal = "NOT_YOUR_TURN" }},
		{"AtMostOnce", "accounts for step 9", func(h *history) { // one call with an unknown outcome excuses one step
			h.calls = h.calls[:3]
			h.calls[2].refusal, h.calls[2].unanswered, h.calls[2].ifVersion = "NOT_YOUR_TURN", 1, nil
		}},
		{"AtMostOnce", "taken twice", func(h *history) { h.step(1).Events = h.step(2).Events }},
		{"AtMostOnce", "restarted 2 times", func(h *history) { h.log = append(h.log, restarted, restarted) }},

		{"Linearizable", "no order", func(h *history) { h.lookAt(5.5, 4) }},                   // stale
		{"Linearizable", "no order", func(h *history) { h.lookAt(4.5, 5) }},                   // before the move was sent
		{"Linearizable", "no order", func(h *history) { h.lookAt(6.1, 6); h.lookAt(6.2, 5) }}, // a bot's move undone
		{"Linearizable", "no order", func(h *history) { h.moveOf(5).ifVersion = new(int32(3)) }},
		{"Linearizable", "no order", func(h *history) {
			h.record(call{kind: move, start: second(11), end: second(12), ifVersion: new(int32(9)), refusal: "VERSION_MISMATCH"})
		}},
		{"Linearizable", "no order", func(h *history) { h.moveOf(9).ifVersion = nil }}, // after an autoplay
		{"Linearizable", "no order", func(h *history) { h.mismatchAt(4.5, nil) }},      // before any

		{"ExactStreams", "step 5 after step 3", func(h *history) { h.streams[0].steps = slices.Delete(h.streams[0].steps, 3, 4) }},
		{"ExactStreams", "step 3 after step 3", func(h *history) { h.streams[0].steps = slices.Insert(h.streams[0].steps, 3, h.step(3)) }},
		{"ExactStreams", "step 4 that is not", func(h *history) { h.streams[0].steps[3].Events = h.step(6).Events }},
		{"ExactStreams", "step 4 that is not", func(h *history) { h.streams[0].steps[3].Time.Nanos++ }},
		{"ExactStreams", "nothing after step 8", func(h *history) { h.streams[0].steps = h.streams[0].steps[:8] }},

		{"EveryTurnOnce", "stuck", func(h *history) { h.session.Status = parlorv1.Session_ACTIVE }},
		{"EveryTurnOnce", "step 5: the rules refuse", func(h *history) { h.step(5).Seat, h.step(5).Action = 2, drop(2) }},

		{"DeadlinesOnce", "500ms before", func(h *history) { h.step(7).Time = timestamppb.New(second(7.5)) }},
		{"DeadlinesOnce", "step 8 is a timeout", func(h *history) { h.step(8).Events = h.step(7).Events }},
		{"DeadlinesOnce", "only 500ms overdue", func(h *history) { h.renewAt(8.5) }},
		{"DeadlinesOnce", "no outage near", func(h *history) { h.renewAt(8.5, outage{second(1), second(3.9)}) }},
		{"DeadlinesOnce", "no outage near", func(h *history) { h.renewAt(8.5, outage{second(8.6), second(9)}) }},
		{"DeadlinesOnce", "renewal 500ms before", func(h *history) { h.renewAt(7.5, outage{second(6), second(7)}) }},
		{"DeadlinesOnce", "1s after", func(h *history) { h.moveOf(9).start, h.moveOf(9).end = second(12), second(13) }},
		{"DeadlinesOnce", "sent 1.5s before", func(h *history) { h.missTurn(6.5, 8.6) }},   // held until it was too late
		{"DeadlinesOnce", "sent 500ms before", func(h *history) { h.missTurn(7.5, 7.75) }}, // failed by the store

		{"NoMissedChange", "nothing after version 5 of 9", func(h *history) { h.deliveries[0].arrivals = h.deliveries[0].arrivals[:2] }},
		{"NoMissedChange", "nothing after version 0 of 9", func(h *history) { h.deliveries[1].matches = true }},
		{"NoMissedChange", "version 8 after version 9", func(h *history) { h.deliver(1, 8) }},
		{"NoMissedChange", "version 10 that is not", func(h *history) { h.deliver(1, 10) }},
		{"NoMissedChange", "version 5 that is not", func(h *history) { h.deliveries[0].arrivals[1].updated = second(5.1) }},
		{"NoMissedChange", "does not match", func(h *history) { h.deliveries[0].matches = false }},
	} {
		h := honestHistory(t)
		test.doctor(h)
		if err := breaches(h)[test.guarantee]; err == nil || !strings.Contains(err.Error(), test.says) {
			t.Errorf("%s says %v; want %q", test.guarantee, err, test.says)
		}
	}
}
