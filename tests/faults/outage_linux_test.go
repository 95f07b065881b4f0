package faults

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

// interruption is a fault near a deadline.
type interruption struct {
	name   string
	deploy deployer
	// prepare returns a function that begins the fault.
	prepare func(*deployment) (begin func() (end func()))
	// from and to are counted from the deadline.
	from, to time.Duration
}

func standbyAway(d *deployment) func() func() {
	standby := d.database.StartStandby()
	d.database.SetSynchronous(true)
	return func() func() {
		standby.Stop()
		return standby.Restart
	}
}

func firstFrozen(d *deployment) func() func() { return d.servers[0].process.freeze }
func firstCutOff(d *deployment) func() func() { return d.links[0].disconnect }

func firstUnanswered(d *deployment) func() func() {
	return func() func() { return mute(d.links[0]) }
}

func TestNobodyLosesOnTimeToAnOutage(t *testing.T) {
	begin(t)
	const ms = time.Millisecond
	for _, fault := range []interruption{
		{"the standby is away across the deadline", deployOnPostgreSQL, standbyAway, -1500 * ms, 1000 * ms},
		{"the standby is back just before the deadline", deployOnPostgreSQL, standbyAway, -2500 * ms, -500 * ms},
		{"the only server is frozen", deployOnPebble, firstFrozen, -900 * ms, 600 * ms},
		{"the replica with the move is frozen", deployOnPostgreSQL, firstFrozen, -1200 * ms, 1000 * ms},
		{"the replica with the move is frozen for a second turn", deployOnPostgreSQL, firstFrozen, -1200 * ms, 4500 * ms},
		{"the replica with the move is cut off", deployOnPostgreSQL, firstCutOff, -1200 * ms, 1000 * ms},
		{"the replica with the move gets no answers", deployOnPostgreSQL, firstUnanswered, -1200 * ms, 1000 * ms},
	} {
		t.Run(fault.name, func(t *testing.T) {
			t.Parallel()
			d := fault.deploy(t)
			begin := fault.prepare(d)
			// A machine that is too slow to keep the timetable gets a longer one.
			for _, scale := range []time.Duration{1, 2, 4, 8} {
				if fault.strike(t, d, begin, scale) {
					return
				}
			}
			t.Error("the moves could not be sent in time")
		})
	}
}

// awaitTimeouts returns once an unattended game has been lost on time. A server that has
// just started renews deadlines, which would save the games whatever it made of a fault.
func awaitTimeouts(t *testing.T, e *endpoint) {
	t.Helper()
	idle := sitDown(t, `{"game":"connect_four", "seats":[{},{}], "turnLimit":"0.5s"}`, e)[0]
	must(t, idle.follow(patient(t), new(stream)))
}

// strike sends moves to the first server during the fault, and checks that all are played.
// It reports false, and checks nothing, if it could not send them in time.
func (f interruption) strike(t *testing.T, d *deployment, begin func() func(), scale time.Duration) bool {
	ctx, turnLimit := patient(t), 3*time.Second*scale
	awaitTimeouts(t, d.endpoints[0])

	// The last game's move is sent only when its deadline has been dealt with, like the
	// repeat of a client that backs off.
	transports := []string{overGRPC, overREST, overPlay, overBatch, overGRPC}
	games, sessions := make([][]*client, len(transports)), make([]*parlorv1.Session, len(transports))
	for i, transport := range transports {
		var err error
		request := fmt.Sprintf(`{"game":"connect_four", "seats":[{},{}], "turnLimit":"%gs"}`, turnLimit.Seconds())
		games[i], sessions[i], err = newClient(overGRPC, d.endpoints[0]).create(ctx, request)
		must(t, err)
		games[i][0].transport = transport
	}
	last := len(games) - 1
	firstDeadline, lastDeadline := sessions[0].Deadline.AsTime(), sessions[last].Deadline.AsTime()

	start := firstDeadline.Add(f.from * scale)
	time.Sleep(time.Until(start))
	end := begin()
	var moving errgroup.Group
	moves := make([]call, len(games))
	for i, players := range games {
		moving.Go(func() (err error) {
			if i == last {
				err = players[0].awaitStepAfter(ctx, sessions[i].Version)
			}
			if err == nil {
				m := newMove(drop(1))
				m.ifVersion = &sessions[i].Version
				moves[i], err = players[0].move(ctx, m)
			}
			return err
		})
	}
	time.Sleep(time.Until(lastDeadline.Add(f.to)))
	end()
	injected := outage{start, time.Now()}
	must(t, moving.Wait())
	if slices.ContainsFunc(moves[:last], func(m call) bool { return m.start.Sub(start) > 400*time.Millisecond*scale }) {
		return false
	}

	for i, players := range games {
		must(t, players[1].abort(ctx))
		must(t, players[0].readBack(ctx))
		h := players[0].history
		if m := moves[i]; m.refusal != "" {
			t.Errorf("a move over %s, sent %v before the deadline, was refused with %s after %s", transports[i],
				sessions[i].Deadline.AsTime().Sub(m.start).Round(time.Millisecond), m.refusal, describe(h.step(*m.ifVersion+1)))
		}
		if heard := players[0].heard; heard != nil {
			must(t, players[0].fork(overGRPC).follow(ctx, heard))
		}
		h.outages = []outage{injected}
		for name, err := range breaches(h) {
			t.Errorf("%s is broken over %s: %v", name, transports[i], err)
		}
	}
	return true
}
