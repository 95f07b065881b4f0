package session

import (
	"context"
	"errors"
	"slices"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/parlor-games/parlor/engines"
	storagev1 "github.com/parlor-games/parlor/proto/parlor/storage/v1"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service/internal/base/refusal"
)

var errStepsLost = refusal.New(parlorv1.Error_OUT_OF_RANGE,
	"the store has lost steps that this stream has sent, as after a restore or a failover; read the session again from the start")

// Watcher is a cursor into a session's log. Live delivery, resuming and catching up after
// a stall all use the same code. It is not safe for concurrent use.
type Watcher struct {
	// Board and Story add those to the frames.
	Board, Story bool
	// Encoded makes a frame's Session fit only to be sent as protobuf, which saves encoding it for each watcher.
	Encoded bool

	referee *Referee
	cache   *cache
	signal  *signal
	id      string
	caller  Caller

	seen   cacheState
	viewer engines.Seat
	// cursor is the last version delivered.
	cursor int
	// sentFrame is set once a frame has been delivered.
	sentFrame bool
	// sentPresent are the seats that the last frame listed as present.
	sentPresent []int32
	// disconnect is nil unless the watcher makes a seat present.
	disconnect func()
}

// Watch returns a watcher whose first frame starts after the given version, or at
// the present for nil. The caller must close it.
func (r *Referee) Watch(ctx context.Context, caller Caller, id string, after *int32) (*Watcher, error) {
	w, err := r.newWatcher(ctx, caller, id)
	if errors.Is(err, errStepsLost) {
		// The loss matters only to watchers that were sent those steps. A new cache starts from the store.
		w, err = r.newWatcher(ctx, caller, id)
	}
	if err != nil || after == nil {
		return w, err
	}
	w.cursor = int(*after)
	if err := w.seen.head.CheckAfter(w.cursor); err != nil {
		w.Close()
		return nil, err
	}
	return w, nil
}

func (r *Referee) newWatcher(ctx context.Context, caller Caller, id string) (*Watcher, error) {
	// Join before loading, or a step between the two would be missed.
	w := &Watcher{referee: r, signal: newSignal(), id: id, caller: caller}
	w.cache = r.caches.join(id, w.signal)
	err := w.refresh(ctx, w.cache.head())
	if err == nil {
		err = w.update(ctx)
	}
	if err != nil {
		w.Close()
		return nil, err
	}
	w.cursor = w.seen.head.Version()
	return w, nil
}

// Close releases the watcher.
func (w *Watcher) Close() {
	if w.disconnect != nil {
		w.disconnect()
	}
	w.referee.caches.leave(w.cache, w.signal)
}

// Heartbeat returns a frame with no news.
func (w *Watcher) Heartbeat() *parlorv1.Frame { return &parlorv1.Frame{Present: w.sentPresent} }

// Next returns the next frame, or nil if there is no news. The first call always
// has a frame.
func (w *Watcher) Next(ctx context.Context) (*parlorv1.Frame, error) {
	if err := w.update(ctx); err != nil {
		return nil, err
	}
	s, wasPresent := w.seen.head, w.sentPresent
	w.sentPresent = w.present()
	if w.sentFrame && w.cursor == s.Version() {
		if slices.Equal(w.sentPresent, wasPresent) {
			return nil, nil
		}
		return w.Heartbeat(), nil
	}
	steps, err := w.unread(ctx)
	if err != nil {
		return nil, err
	}
	first := !w.sentFrame
	w.sentFrame, w.cursor = true, w.cursor+len(steps)
	frame := &parlorv1.Frame{Steps: s.ShowSteps(steps, w.viewer), Present: w.sentPresent}
	switch {
	case w.cursor < s.Version():
		w.Wake()
	case first && w.cache.audience.size() == 1:
		frame.Session = s.show(w.viewer) // nobody shares it, so an idle session need not keep it
	case w.Encoded:
		if frame.Session, err = s.showEncoded(w.viewer); err != nil {
			return nil, err
		}
	default:
		frame.Session = s.Show(w.viewer)
	}
	if w.Board && frame.Session != nil {
		frame.Board = s.frameBoard(w.viewer)
	}
	if w.Story {
		s.AddStories(frame.Steps)
	}
	return frame, nil
}

// Finished reports whether the frames have reached the end of the game.
func (w *Watcher) Finished() bool { return w.seen.head.Finished() && w.cursor == w.seen.head.Version() }

// Changed receives a value when [Watcher.Next] may have another frame. Any goroutine may wait on it.
func (w *Watcher) Changed() <-chan struct{} { return w.signal.raised }

// Wake sends a value to [Watcher.Changed]. Any goroutine may call it.
func (w *Watcher) Wake() { w.signal.raise() }

// Mute keeps changes from waking anyone until [Watcher.Next] is called, which the caller must do.
func (w *Watcher) Mute() { w.signal.muted.Store(true) }

// Recheck makes the watcher's next read check the store, unless one of the session's
// watchers has done so within the given time. It bounds the delay that a lost notification
// causes.
func (w *Watcher) Recheck(within time.Duration) { w.cache.markStaleIfOlder(within) }

// update brings the watcher's snapshot up to date. It checks the token each time, so that
// someone who gave a seat back never sees the next holder's secrets.
func (w *Watcher) update(ctx context.Context) error {
	for {
		w.signal.reset()
		state, stale := w.cache.snapshot()
		if state.lost {
			return errStepsLost
		}
		if !stale {
			w.seen = state
			return w.authenticate()
		}
		if err := w.refresh(ctx, state.head); err != nil {
			w.cache.markStale(0) // pass the job on to another watcher
			return err
		}
	}
}

// authenticate finds the watcher's seat in the version that it has seen.
func (w *Watcher) authenticate() error {
	viewer, err := w.seen.head.authenticate(w.caller)
	if err != nil {
		return err
	}
	if seated := viewer != engines.Spectator; seated != (w.viewer != engines.Spectator) {
		w.cache.audience.place(w.signal, seated)
		w.Wake() // the spectators' signal of a newer step may be under way, and would miss it now
	}
	w.viewer = viewer
	w.connect()
	return nil
}

// refresh reads the store on behalf of all the cache's watchers. The argument head is the
// newest version that they know, or nil if the cache is new.
func (w *Watcher) refresh(ctx context.Context, head *Session) error {
	s, err := w.referee.load(ctx, w.id)
	if err != nil {
		return err
	}
	if head == nil {
		w.cache.advance(s)
		return nil
	}
	if s.record.Terms.Secret != head.record.Terms.Secret {
		return errNoSession // deleted, and then created again by a repeated request
	}

	// Read head's own step too, to check that the store still has it.
	var steps []*storagev1.Step
	headTime := s.record.UpdateTime
	if s.Version() > head.Version() {
		if steps, err = w.referee.ReadSteps(ctx, w.id, head.Version()-1, min(s.Version(), head.Version()+recentSteps)); err != nil {
			return err
		}
		headTime, steps = steps[0].Time, steps[1:]
	}
	if s.Version() < head.Version() || head.record.UpdateTime != 0 && headTime != head.record.UpdateTime {
		w.referee.caches.discard(w.cache)
		return errStepsLost
	}
	if !s.EndsWith(steps) || slices.ContainsFunc(steps, func(step *storagev1.Step) bool { return proto.Size(step) > maxRecentBytes }) {
		steps = nil
	}
	w.cache.advance(s, slices.Clone(steps)...) // the copy does not hold on to head's step
	return nil
}

// unread returns one list of the steps after the cursor.
func (w *Watcher) unread(ctx context.Context) ([]*storagev1.Step, error) {
	recent, behind := w.seen.recent, w.seen.head.Version()-w.cursor
	if behind <= len(recent) {
		return recent[len(recent)-behind:], nil
	}
	return w.referee.ReadSteps(ctx, w.id, w.cursor, w.seen.head.Version())
}

// maxWait stays under the idle timeout of common proxies.
const maxWait = 30 * time.Second

// Wait returns when the caller is to act or the game is over, or for a spectator
// on any step; failing that, after 30 s or when stop is closed.
func (r *Referee) Wait(ctx context.Context, caller Caller, request *parlorv1.WaitTurnRequest, stop <-chan struct{}) (*parlorv1.WaitTurnResponse, error) {
	w, err := r.Watch(ctx, caller, request.Id, request.After)
	if err != nil {
		return nil, err
	}
	defer w.Close()

	timeout := time.NewTimer(maxWait)
	defer timeout.Stop()
	for waiting := true; ; {
		if err := w.update(ctx); err != nil {
			return nil, err
		}
		if !waiting || w.worthWaking() {
			break
		}
		select {
		case <-w.Changed():
		case <-timeout.C:
			waiting = false
			w.Recheck(maxWait / 2)
		case <-stop:
			waiting = false
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}

	s := w.seen.head
	steps, err := w.unread(ctx)
	if err != nil {
		return nil, err
	}
	return &parlorv1.WaitTurnResponse{Session: s.Show(w.viewer), Steps: s.ShowSteps(steps, w.viewer), More: !s.EndsWith(steps)}, nil
}

func (w *Watcher) worthWaking() bool {
	s := w.seen.head
	if w.viewer == engines.Spectator {
		return s.Finished() || s.Version() > w.cursor
	}
	return s.Finished() || slices.Contains(s.PeopleToAct(), w.viewer)
}
