package faults

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/anishathalye/porcupine"
	"google.golang.org/protobuf/proto"

	"github.com/parlor-games/parlor/internal/verify"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

// guarantees are those of docs/reference/guarantees.md. Each checker returns the first breach
// that it finds in the history of a session.
var guarantees = []struct {
	name  string
	check func(*history) error
}{
	{"Durable", checkDurable},
	{"AtMostOnce", checkAtMostOnce},
	{"Linearizable", checkLinearizable},
	{"ExactStreams", checkExactStreams},
	{"EveryTurnOnce", checkEveryTurnOnce},
	{"DeadlinesOnce", checkDeadlinesOnce},
	{"NoMissedChange", checkNoMissedChange},
}

// checkDurable: whatever a caller was told had happened is in the log.
func checkDurable(h *history) error {
	if h.session == nil {
		return errors.New("the session is gone")
	}
	for _, c := range h.calls {
		switch {
		case c.acknowledged(move):
			step := h.step(c.version)
			if step == nil || !h.byPerson(step) || step.Seat != c.seat || !proto.Equal(step.Action, c.action) {
				return fmt.Errorf("{%v} by seat %d was acknowledged as step %d, but the log has %s", c.action, c.seat, c.version, describe(step))
			}
		case c.acknowledged(join):
			if holder := h.session.Seats[c.seat-1].Name; holder != c.name {
				return fmt.Errorf("%q was given seat %d, but %q has it", c.name, c.seat, holder)
			}
		case c.acknowledged(restart):
			if h.session.NextSessionId != c.successor {
				return fmt.Errorf("seat %d was sent on to %s, but the successor is %q", c.seat, c.successor, h.session.NextSessionId)
			}
		case c.acknowledged(abort):
			if reason := h.session.Outcome.GetReason(); reason != parlorv1.Outcome_ABANDONED {
				return fmt.Errorf("an abort was acknowledged, but the outcome is %v", reason)
			}
		case c.kind == look && c.version > h.session.Version:
			return fmt.Errorf("a client saw version %d, but the session ends at %d", c.version, h.session.Version)
		case c.commitment != "" && c.commitment != h.session.SeedCommitment:
			return fmt.Errorf("the seed is no longer that of version %d", c.version)
		}
	}
	return nil
}

// checkAtMostOnce: requests and people's steps pair off, one to one.
func checkAtMostOnce(h *history) error {
	versionOf, requestOf := make(map[string]int32), make(map[int32]string)
	var unknown []call
	for _, c := range h.calls {
		first, repeated := versionOf[c.requestID]
		switch {
		case c.kind != move:
		case repeated && c.refusal != "":
			return fmt.Errorf("a request made step %d, and its repeat was refused with %s", first, c.refusal)
		case repeated && first != c.version:
			return fmt.Errorf("a request made step %d, and its repeat step %d", first, c.version)
		case c.outcomeUnknown():
			unknown = append(unknown, c)
		case repeated || c.refusal != "":
		case requestOf[c.version] != "":
			return fmt.Errorf("two requests were both acknowledged as step %d", c.version)
		default:
			versionOf[c.requestID], requestOf[c.version] = c.version, c.requestID
		}
	}

	for _, step := range h.log {
		if !h.byPerson(step) || requestOf[step.Version] != "" {
			continue
		}
		i := slices.IndexFunc(unknown, func(c call) bool {
			return c.seat == step.Seat && proto.Equal(c.action, step.Action) && step.Time.AsTime().After(c.start)
		})
		if i < 0 {
			return fmt.Errorf("no request accounts for step %d, %s", step.Version, describe(step))
		}
		unknown = slices.Delete(unknown, i, i+1)
	}

	taken := make(map[int32]bool)
	for _, joined := range eventsIn((*parlorv1.Event).GetJoined, h.log...) {
		if taken[joined.Seat] {
			return fmt.Errorf("seat %d was taken twice", joined.Seat)
		}
		taken[joined.Seat] = true
	}
	if n := len(eventsIn((*parlorv1.Event).GetRestarted, h.log...)); n > 1 {
		return fmt.Errorf("the session was restarted %d times", n)
	}
	return nil
}

// versionModel is a session reduced to its version, which each step raises by one.
func versionModel(h *history) porcupine.Model {
	// fits reports whether a move passes the check of its ifVersion.
	fits := func(c call, version int32) bool {
		if c.ifVersion == nil {
			return !h.autoplayed(c.seat, version)
		}
		return h.unchangedSince(*c.ifVersion, version)
	}
	return porcupine.Model{
		Init: func() any { return int32(0) },
		Step: func(state, input, _ any) (bool, any) {
			version, c := state.(int32), input.(call)
			switch {
			case c.kind == look:
				return c.version == version, version
			case c.refusal != "":
				return !fits(c, version), version
			default:
				return c.version == version+1 && fits(c, version), c.version
			}
		},
	}
}

// checkLinearizable: the calls can be put in one order, each at a moment between its
// start and its end, in which every answer is right.
func checkLinearizable(h *history) error {
	if len(h.calls) == 0 {
		return nil
	}
	var operations []porcupine.Operation
	add := func(c call) {
		origin := h.calls[0].start // differences use the monotonic clock
		operations = append(operations, porcupine.Operation{Input: c, Call: int64(c.start.Sub(origin)), Return: int64(c.end.Sub(origin))})
	}
	for _, c := range h.calls {
		if c.kind == look || c.refusal == parlorv1.Error_VERSION_MISMATCH.String() {
			add(c)
		}
	}
	acknowledged := make(map[int32]bool)
	for _, c := range h.moves() {
		add(c)
		acknowledged[c.version] = true
	}
	// Nobody timed the other steps, such as a bot's, so they may have come at any moment.
	for _, step := range h.log {
		if !acknowledged[step.Version] {
			operations = append(operations, porcupine.Operation{Input: call{kind: move, version: step.Version}, Call: math.MinInt64, Return: math.MaxInt64})
		}
	}
	if !porcupine.CheckOperations(versionModel(h), operations) {
		return fmt.Errorf("no order of its %d operations explains their answers", len(operations))
	}
	return nil
}

// checkExactStreams: each watcher got the log, from step 1 to the end of the game.
func checkExactStreams(h *history) error {
	for _, s := range h.streams {
		for i, got := range s.steps {
			if got.Version != int32(i+1) {
				return fmt.Errorf("a watcher over %s got step %d after step %d", s.transport, got.Version, i)
			}
			if stored := h.step(got.Version); !isSightOf(got, stored) {
				return fmt.Errorf("a watcher over %s got a step %d that is not the log's", s.transport, got.Version)
			}
		}
		if len(eventsIn((*parlorv1.Event).GetFinished, s.steps...)) == 0 {
			return fmt.Errorf("a watcher over %s got nothing after step %d", s.transport, s.cursor())
		}
	}
	return nil
}

// isSightOf reports whether got is the stored step, less any secrets.
func isSightOf(got, stored *parlorv1.Step) bool {
	if stored == nil || got.Seat != stored.Seat || !proto.Equal(got.Time, stored.Time) ||
		got.Action != nil && !proto.Equal(got.Action, stored.Action) {
		return false
	}
	unmatched := got.Events
	for _, event := range stored.Events {
		if len(unmatched) > 0 && proto.Equal(unmatched[0], event) {
			unmatched = unmatched[1:]
		}
	}
	return len(unmatched) == 0
}

// checkEveryTurnOnce: a turn that the server dropped would leave the game unfinished,
// and one that it played twice would not survive a replay by the rules.
func checkEveryTurnOnce(h *history) error {
	if h.session.Status != parlorv1.Session_FINISHED {
		return fmt.Errorf("the game is stuck at version %d, with seats %v to act", h.session.Version, h.session.ToAct)
	}
	game, err := rulesOf(h.session)
	if err != nil {
		return err
	}
	return verify.With(game)(h.session, h.log)
}

// checkNoMissedChange: each reader that the session matches got its last version, and no
// other got any. Only states of the log came, and on each stream in order.
func checkNoMissedChange(h *history) error {
	for _, d := range h.deliveries {
		if !d.matches && len(d.arrivals) > 0 {
			return fmt.Errorf("%s got a session that it does not match", d.to)
		}
		var last arrival
		for _, a := range d.arrivals {
			if step := h.step(a.version); step == nil || !step.Time.AsTime().Equal(a.updated) {
				return fmt.Errorf("%s got a version %d that is not the log's", d.to, a.version)
			}
			if a.stream == last.stream && a.version < last.version {
				return fmt.Errorf("%s got version %d after version %d, on one stream", d.to, a.version, last.version)
			}
			last = a
		}
		if d.matches && d.newest() < h.session.Version {
			return fmt.Errorf("%s got nothing after version %d of %d", d.to, d.newest(), h.session.Version)
		}
	}
	return nil
}

// breaches returns an error for each guarantee that a history breaks, by its name.
func breaches(h *history) map[string]error {
	found := make(map[string]error)
	for _, guarantee := range guarantees {
		if err := guarantee.check(h); err != nil {
			found[guarantee.name] = err
		}
		if h.session == nil {
			break // Durable has said so, and the rest have nothing to compare with
		}
	}
	return found
}
