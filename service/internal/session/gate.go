package session

import (
	"context"
	"errors"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/parlor-games/parlor/engines"
	storagev1 "github.com/parlor-games/parlor/proto/parlor/storage/v1"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service/internal/refusal"
	"github.com/parlor-games/parlor/service/internal/store"
)

// change is a request to add one step to a session.
type change struct {
	id        string
	token     string
	requestID string
	ifVersion *int32

	// repeat judges a call whose request id has made the step first already.
	repeat func(s *session, first *storagev1.Step) error
	// decide drafts the step, or leaves the draft empty to succeed without one. It
	// may run several times, and must do nothing else.
	decide func(d *draft, caller engines.Seat) error
}

// receipt is the answer to a change that succeeded.
type receipt struct {
	session *session
	caller  engines.Seat
	// step is the change's own, be it new or that of the first call; nil for none.
	step *storagev1.Step
}

// admit takes a change through the gate until it is stored, repeated or refused.
//
// The first try is hopeful: it starts from the version in memory, if the session
// is watched, and does not look for a repeat. The store checks both assumptions as
// it writes, so a try that commits was right. Any other answer might rest on
// them, and is worked out again from the store.
func (r *Referee) admit(ctx context.Context, c change) (receipt, error) {
	s := r.feeds.newest(c.id)
	for hopeful := true; ; hopeful, s = false, nil {
		if err := ctx.Err(); err != nil {
			return receipt{}, err
		}
		guessed := hopeful && (s != nil || c.requestID != "")
		if s == nil {
			var err error
			if s, err = r.load(ctx, c.id); err != nil {
				return receipt{}, err
			}
			// A write that timed out may have landed since, with nobody to tell the watchers.
			r.feeds.nudge(store.Change{ID: s.id, Version: s.version()})
		}

		answer, err := r.gate(ctx, s, c, hopeful)
		_, refused := errors.AsType[*refusal.Error](err)
		unconfirmed := refused || err == nil && answer.step == nil
		if !errors.Is(err, store.ErrConflict) && (!guessed || !unconfirmed) {
			return answer, err
		}
	}
}

// gate makes the checks that every change must pass, in their one order, and
// commits its step. It returns store.ErrConflict if s is no longer the newest.
func (r *Referee) gate(ctx context.Context, s *session, c change, hopeful bool) (receipt, error) {
	caller, err := s.authenticate(c.token)
	if err != nil {
		return receipt{}, err
	}

	key := requestKey(caller, c.requestID)
	if key != nil && !hopeful {
		first, err := r.findRequest(ctx, s, key)
		if err != nil {
			return receipt{}, err
		}
		if first != nil {
			return receipt{s, caller, first}, c.repeat(s, first)
		}
	}

	if c.ifVersion != nil && *c.ifVersion != s.record.Version {
		return receipt{}, refusal.New(parlorv1.Error_VERSION_MISMATCH,
			"the session is at version %d, not %d; look at it again before you act", s.record.Version, *c.ifVersion)
	}

	d := s.draft()
	if now := time.Now(); due(s.record.Deadline, now) {
		// The deadline came first, whether or not the scheduler has got to it.
		if err := d.timeOut(ctx, now); err != nil {
			return receipt{}, err
		}
		if err := r.commit(d, nil); err != nil {
			return receipt{}, err
		}
		return receipt{}, store.ErrConflict
	}

	if err := c.decide(d, caller); err != nil {
		return receipt{}, err
	}
	if len(d.step.Events) == 0 {
		return receipt{session: s, caller: caller}, nil
	}
	return receipt{&d.session, caller, d.step}, r.commit(d, key)
}

// findRequest returns the step that a request made, or nil.
func (r *Referee) findRequest(ctx context.Context, s *session, key []byte) (*storagev1.Step, error) {
	version, err := r.store.FindRequest(ctx, s.id, key)
	switch {
	case errors.Is(err, store.ErrNotFound):
		return nil, nil
	case err != nil:
		return nil, err
	case version > s.version():
		return nil, store.ErrConflict
	}
	steps, err := r.readSteps(ctx, s.id, version-1, version)
	if err != nil {
		return nil, err
	}
	return steps[0], nil
}

// commit stores a draft, and only then lets anyone know of it. After an error
// other than a conflict the write may or may not have happened; watchers and the
// scheduler find out from the store.
func (r *Referee) commit(d *draft, requestKey []byte) error {
	now := time.Now()
	d.settle(now, &r.options)
	wake := d.wakeTime(now)
	record, err := d.encode(wake)
	if err != nil {
		return err
	}
	step, err := proto.Marshal(d.step)
	if err != nil {
		return err
	}
	if err := r.store.Commit(record, store.Step{Data: step, RequestKey: requestKey}); err != nil {
		if !errors.Is(err, store.ErrConflict) {
			r.feeds.nudge(store.Change{ID: d.id, Version: d.version()})
		}
		return err
	}

	r.committed.Add(1)
	r.feeds.publish(&d.session, d.step)
	r.alarm.notice(wake)
	if due(d.record.BotTime, now) {
		r.bots.enqueue(&d.session)
	}
	return nil
}
