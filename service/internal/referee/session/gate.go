package session

import (
	"context"
	"errors"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/parlor-games/parlor/engines"
	storagev1 "github.com/parlor-games/parlor/proto/parlor/storage/v1"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service/internal/base/refusal"
	"github.com/parlor-games/parlor/service/internal/store"
)

// change is a request to add one step to a session.
type change struct {
	id     string
	caller Caller
	// arrival is when the change reached the server, which decides whether it beat a deadline.
	arrival time.Time

	requestID string
	ifVersion *int32
	// seated requires the caller to have a seat. A spectator is refused before ifVersion or
	// the request id is checked.
	seated bool

	// thoughtOn, unless nil, is the session on which a bot chose its move. It may be under a mended script.
	thoughtOn *Session

	// repeat checks a retry against first, the step that its request id has already made.
	repeat func(s *Session, first *storagev1.Step) error
	// decide drafts the step, or leaves the draft empty to succeed without one. It may run
	// several times, so it must have no other effect.
	decide func(d *draft, seat engines.Seat) error
}

// receipt is the answer to a change that succeeded.
type receipt struct {
	session *Session
	seat    engines.Seat
	// step is the step that the change made, now or in an earlier call with the same request
	// id. It is nil if the change made none.
	step *storagev1.Step
}

// submit takes a change through the gate until it is stored, repeated or refused.
//
// The store accepts a step only for the newest version and a new request id. So a
// change that commits needs no other check, even if it started from a cached
// version. Every other answer is worked out from the store.
func (r *Referee) submit(ctx context.Context, c change) (receipt, error) {
	if c.arrival.IsZero() {
		c.arrival = time.Now()
	}
	if cached := r.inMemory(c.id); cached != nil {
		if answer, err := r.gate(ctx, cached, c); answer.step != nil || isFailure(err) {
			return answer, err
		}
	}
	for {
		s, err := r.load(ctx, c.id)
		if err != nil {
			return receipt{}, err
		}
		// A write that timed out may have landed since, with nobody to tell the watchers.
		r.caches.invalidate(store.Change{ID: s.id, Version: s.Version()})

		answer, err := r.gate(ctx, s, c)
		if answer.step != nil || isFailure(err) {
			return answer, err
		}
		if first, repeatErr := r.findRepeat(ctx, s, c); first.step != nil || repeatErr != nil {
			answer, err = first, repeatErr
		}
		if !errors.Is(err, store.ErrConflict) {
			return answer, err
		}
	}
}

// inMemory returns a recent version of a session, or nil.
func (r *Referee) inMemory(id string) *Session {
	if s := r.caches.newest(id); s != nil {
		return s
	}
	return r.written.newest(id)
}

// isFailure reports whether an error is neither a refusal nor a lost race.
func isFailure(err error) bool {
	_, refused := errors.AsType[*refusal.Error](err)
	return err != nil && !refused && !errors.Is(err, store.ErrConflict)
}

// gate takes a change through the checks, under a mended script if the session's own fails.
func (r *Referee) gate(ctx context.Context, s *Session, c change) (answer receipt, err error) {
	if c.thoughtOn != nil && c.thoughtOn.Version() == s.Version() && c.thoughtOn.record.UpdateTime == s.record.UpdateTime {
		s = c.thoughtOn
	}
	err = r.orMended(ctx, s, func(s *Session) (err error) {
		answer, err = r.check(ctx, s, c)
		return err
	})
	return answer, err
}

// check makes the checks that every change must pass, always in the same order, and commits
// the change's step. It returns store.ErrConflict if s is no longer the newest version, or
// the request id has been used.
func (r *Referee) check(ctx context.Context, s *Session, c change) (receipt, error) {
	if err := ctx.Err(); err != nil {
		return receipt{}, err
	}
	seat, err := s.authenticate(c.caller)
	if err != nil {
		return receipt{}, err
	}
	// A deadline that has passed takes effect first, even if the scheduler has not handled it yet.
	if s, err = r.enforceDeadline(ctx, s, c); err != nil {
		return receipt{}, err
	}
	if c.seated && seat == engines.Spectator {
		return receipt{}, errNoSeat
	}
	// A renewal changes nothing that an action could depend on.
	if c.ifVersion != nil && (*c.ifVersion > s.record.Version || *c.ifVersion < s.record.Version-s.record.Renewals) {
		return receipt{}, refusal.New(parlorv1.Error_VERSION_MISMATCH,
			"the session is at version %d, not %d; look at it again before you act", s.record.Version, *c.ifVersion).
			With("version", s.record.Version).With("ifVersion", *c.ifVersion)
	}

	d := s.draft()
	d.arrival = c.arrival.UnixMicro()
	if err := c.decide(d, seat); err != nil {
		return receipt{}, err
	}
	if len(d.step.Events) == 0 {
		return receipt{session: s, seat: seat}, nil
	}
	if err := r.commit(d, requestKey(seat, c.requestID)); err != nil {
		return receipt{}, err
	}
	return receipt{d.Session, seat, d.step}, nil
}

// findRepeat answers a change whose request id has made a step already. For any
// other change its receipt has no step.
func (r *Referee) findRepeat(ctx context.Context, s *Session, c change) (receipt, error) {
	seat, err := s.authenticate(c.caller)
	if err != nil || c.requestID == "" || c.seated && seat == engines.Spectator {
		return receipt{}, err
	}
	version, err := r.store.FindRequest(ctx, s.id, requestKey(seat, c.requestID))
	switch {
	case errors.Is(err, store.ErrNotFound):
		return receipt{}, nil
	case err != nil:
		return receipt{}, err
	case version > s.Version():
		return receipt{}, store.ErrConflict
	}
	steps, err := r.ReadSteps(ctx, s.id, version-1, version)
	if err != nil {
		return receipt{}, err
	}
	return receipt{s, seat, steps[0]}, c.repeat(s, steps[0])
}

// commit stores a draft, and only then lets anyone know of it. After an error
// other than a conflict the write may or may not have happened; watchers and the
// scheduler find out from the store.
func (r *Referee) commit(d *draft, requestKey []byte) error {
	now := time.Now()
	var outageEnd time.Time
	if d.record.Terms.TimeBank != 0 {
		outageEnd = r.uptime.OutageEnd()
	}
	d.complete(now, outageEnd, &r.options)
	record, err := d.encode(d.wakeTime(now))
	if err != nil {
		return err
	}
	steps := make([]store.Step, len(d.earlier)+1)
	for i, step := range append(d.earlier, d.step) {
		if steps[i].Data, err = proto.Marshal(step); err != nil {
			return err
		}
	}
	steps[len(d.earlier)].RequestKey = requestKey
	if err := r.write(&record, steps...); err != nil {
		return err
	}

	r.written.add(d.Session, &record)
	r.caches.publish(d, len(steps[len(d.earlier)].Data))
	if record.InFeed() {
		r.options.FeedChanged()
	}
	r.offerBotTurn(d.Session, now)
	return nil
}

func (r *Referee) write(record *store.Record, steps ...store.Step) error {
	start := time.Now()
	err := r.store.Commit(*record, steps...)
	r.uptime.Observe(context.Background(), start, err)
	switch {
	case err == nil:
		r.committed.Add(int64(len(steps)))
		r.scheduler.Expect(record.WakeTime)
	case !errors.Is(err, store.ErrConflict):
		r.caches.invalidate(store.Change{ID: record.ID, Version: record.Version})
	}
	return err
}
