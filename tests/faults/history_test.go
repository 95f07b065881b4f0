package faults

import (
	"fmt"
	"slices"
	"sync"
	"time"

	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

// history is what the clients of one session were told, and what was stored in the end.
type history struct {
	id string

	mu      sync.Mutex
	calls   []call // in the order in which they ended
	streams []*stream

	// session and log are read back after the last fault; nil if the session is gone.
	session *parlorv1.Session
	log     []*parlorv1.Step
	// deliveries are what each reader of the feed, and the webhook, got of it.
	deliveries []delivery
	// outages are those of the whole run.
	outages []outage
	// blackouts are the moments of the run at which no server was alive. Unlike other
	// outages, they cannot have gone unnoticed.
	blackouts []time.Time
}

type span struct{ start, end time.Time }

// outage is a time in which a server was not running, was stalled, or could not use its store.
type outage span

type callKind int

const (
	look callKind = iota // any answer that shows the session's version
	move
	join
	restart
	abort
)

// call is one request, from its first attempt to the answer that a server gave.
type call struct {
	kind       callKind
	start, end time.Time
	// unanswered counts the attempts before the last. Any of them may have arrived.
	unanswered  int
	lastAttempt time.Time
	// turnedDown are the attempts that a server refused or failed, and so is known to have received.
	turnedDown []span

	requestID string
	action    *parlorv1.Action
	// text, unless empty, is sent in place of action.
	text      string
	ifVersion *int32
	name      string // of whoever joins

	// refusal is the server's reason; empty if the call succeeded.
	refusal string
	seat    int32
	// version is that of a move's own step, or the one that a look saw.
	version    int32
	commitment string // if a look saw it
	successor  string // of a restart
	// clocks is what a look saw of them, if anything.
	clocks *parlorv1.Session
}

func (c call) acknowledged(kind callKind) bool { return c.kind == kind && c.refusal == "" }

// outcomeUnknown reports whether a refused move may have been played anyway: an earlier attempt
// whose connection broke can arrive late, when the move is legal again. With ifVersion it
// never is.
func (c call) outcomeUnknown() bool {
	return c.kind == move && c.refusal != "" && c.unanswered > 0 && c.ifVersion == nil
}

// delivery is what one reader of the feed got of one session.
type delivery struct {
	to string
	// matches is set if the reader asked for the session, and may see it.
	matches  bool
	arrivals []arrival
}

// arrival is a state of a session, and the number of the stream that brought it.
type arrival struct {
	stream  int
	version int32
	updated time.Time
}

func (d delivery) newest() (version int32) {
	for _, a := range d.arrivals {
		version = max(version, a.version)
	}
	return version
}

// stream is what one watcher received, over however many connections.
type stream struct {
	transport string
	steps     []*parlorv1.Step
	clocks    []*parlorv1.Session
	resumes   int
	finished  bool
}

func (s *stream) take(frame *parlorv1.Frame) {
	s.steps = append(s.steps, frame.GetSteps()...)
	if clocks := clocksOf(frame.GetSession()); clocks != nil {
		s.clocks = append(s.clocks, clocks)
	}
	s.finished = s.finished || frame.GetSession().GetStatus() == parlorv1.Session_FINISHED
}

// clocksOf returns the part of a session that shows its clocks, or nil if it has none.
func clocksOf(s *parlorv1.Session) *parlorv1.Session {
	if s.GetTurnLimit() == nil && s.GetTimeBank() == nil {
		return nil
	}
	return &parlorv1.Session{Version: s.Version, Deadline: s.Deadline, Seats: s.Seats}
}

// shownClocks returns the clocks that any answer or frame showed, by version.
func (h *history) shownClocks() map[int32][]*parlorv1.Session {
	shown := make(map[int32][]*parlorv1.Session)
	for _, c := range h.calls {
		if c.clocks != nil {
			shown[c.version] = append(shown[c.version], c.clocks)
		}
	}
	for _, s := range h.streams {
		for _, clocks := range s.clocks {
			shown[clocks.Version] = append(shown[clocks.Version], clocks)
		}
	}
	return shown
}

// cursor is the version to resume after.
func (s *stream) cursor() int32 {
	if len(s.steps) == 0 {
		return 0
	}
	return s.steps[len(s.steps)-1].Version
}

func (h *history) record(c call) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.calls = append(h.calls, c)
}

func (h *history) newStream(transport string) *stream {
	h.mu.Lock()
	defer h.mu.Unlock()
	s := &stream{transport: transport}
	h.streams = append(h.streams, s)
	return s
}

// step returns the stored step of a version, or nil.
func (h *history) step(version int32) *parlorv1.Step {
	if i := slices.IndexFunc(h.log, func(step *parlorv1.Step) bool { return step.Version == version }); i >= 0 {
		return h.log[i]
	}
	return nil
}

// moves returns the first acknowledgement of each move, without its repeats.
func (h *history) moves() []call {
	seen := make(map[string]bool)
	var firsts []call
	for _, c := range h.calls {
		if c.acknowledged(move) && !seen[c.requestID] {
			seen[c.requestID] = true
			firsts = append(firsts, c)
		}
	}
	return firsts
}

// unchangedSince reports whether a session at version has had only renewals since an earlier one.
func (h *history) unchangedSince(earlier, version int32) bool {
	for version > earlier && isRenewal(h.step(version)) {
		version--
	}
	return version == earlier
}

func isRenewal(step *parlorv1.Step) bool {
	return len(step.GetEvents()) == 1 && step.Events[0].GetDeadlineRenewed() != nil
}

// autoplayed reports whether, at a version, the clock had made a seat's last move.
func (h *history) autoplayed(seat, version int32) bool {
	for _, step := range slices.Backward(h.log) {
		if step.Version <= version && step.Seat == seat && step.Action != nil {
			return step.Autoplayed
		}
	}
	return false
}

func (h *history) byBot(step *parlorv1.Step) bool {
	return step.Action != nil && h.session.Seats[step.Seat-1].Bot != ""
}

func (h *history) byPerson(step *parlorv1.Step) bool {
	return step.Action != nil && !step.Autoplayed && !h.byBot(step)
}

// eventsIn returns the events of one kind, given its getter.
func eventsIn[E any](get func(*parlorv1.Event) *E, steps ...*parlorv1.Step) []*E {
	var found []*E
	for _, step := range steps {
		for _, event := range step.GetEvents() {
			if e := get(event); e != nil {
				found = append(found, e)
			}
		}
	}
	return found
}

func describe(step *parlorv1.Step) string {
	switch {
	case step == nil:
		return "no such step"
	case step.Action != nil:
		return fmt.Sprintf("{%v} by seat %d", step.Action, step.Seat)
	}
	return fmt.Sprint(step.Events)
}
