package session

import (
	"context"
	"fmt"
	"iter"

	"google.golang.org/protobuf/proto"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/internal/wire"
	storagev1 "github.com/parlor-games/parlor/proto/parlor/storage/v1"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service/internal/base/paging"
	"github.com/parlor-games/parlor/service/internal/base/refusal"
	"github.com/parlor-games/parlor/service/internal/store"
)

// MaxListBytes bounds the stored size of a list of steps. Its JSON is several times larger
// and must stay within 1 MiB, and each stalled stream keeps one such list in memory.
const MaxListBytes = 96 << 10

// ReadSteps returns the steps with after < version <= through, stopping early at the size
// limits of one list. It returns at least one step if after < through.
func (r *Referee) ReadSteps(ctx context.Context, id string, after, through int) ([]*storagev1.Step, error) {
	if after >= through {
		return nil, nil
	}
	stored, err := r.store.Steps(ctx, id, store.Span{After: after, Through: min(through, after+paging.MaxSize), MaxBytes: MaxListBytes})
	if err != nil {
		return nil, err
	}
	if len(stored) == 0 {
		return nil, errNoSession // deleted since it was loaded
	}
	steps := make([]*storagev1.Step, len(stored))
	for i := range stored {
		steps[i] = new(storagev1.Step)
		if err := proto.Unmarshal(stored[i].Data, steps[i]); err != nil {
			return nil, fmt.Errorf("decode step %d of session %s: %w", after+i+1, id, err)
		}
	}
	return steps, nil
}

// AllSteps yields all the steps with after < version <= through, or an error.
func (r *Referee) AllSteps(ctx context.Context, id string, after, through int) iter.Seq2[*storagev1.Step, error] {
	return func(yield func(*storagev1.Step, error) bool) {
		for after < through {
			steps, err := r.ReadSteps(ctx, id, after, through)
			if err != nil {
				yield(nil, err)
				return
			}
			for _, step := range steps {
				if err := ctx.Err(); !yield(step, err) || err != nil {
					return
				}
			}
			after += len(steps)
		}
	}
}

// GameEvents returns the game's own events in the steps with after < version <= through.
func (r *Referee) GameEvents(ctx context.Context, s *Session, after, through int) (events []engines.Event[proto.Message], err error) {
	if recent, ok := r.caches.steps(s, after); ok && through == s.Version() {
		for _, step := range recent {
			events = append(events, s.GameEventsOf(step)...)
		}
		return events, nil
	}
	for step, err := range r.AllSteps(ctx, s.id, after, through) {
		if err != nil {
			return nil, err
		}
		events = append(events, s.GameEventsOf(step)...)
	}
	return events, nil
}

// GameEventsOf returns the game's own events in a step.
func (s *Session) GameEventsOf(step *storagev1.Step) (events []engines.Event[proto.Message]) {
	for _, event := range step.Events {
		if kind, payload := wire.Unwrap(event.Event); kind == s.GameID() {
			events = append(events, engines.Event[proto.Message]{Payload: payload, Only: engines.Seat(event.Only)})
		}
	}
	return events
}

// EndsWith reports whether a list from ReadSteps reaches the session's version.
func (s *Session) EndsWith(steps []*storagev1.Step) bool {
	return len(steps) == 0 || steps[len(steps)-1].Version == s.record.Version
}

// CheckAfter refuses a version that a list of steps cannot start after.
func (s *Session) CheckAfter(after int) error {
	switch {
	case after < 0:
		return refusal.Invalid("after", "must not be negative; 0 gives the whole history")
	case after > s.Version():
		beyond := refusal.New(parlorv1.Error_OUT_OF_RANGE, "after is %d, but the session is at version %d; pass a version that you have received", after, s.Version())
		return beyond.Of("after", fmt.Sprintf("must be at most %d", s.Version()))
	}
	return nil
}

// CheckVersion refuses a version that the session has not had.
func (s *Session) CheckVersion(version int) error {
	if version < 1 || version > s.Version() {
		missing := refusal.New(parlorv1.Error_OUT_OF_RANGE, "there is no version %d; the session has versions 1 to %d", version, s.Version())
		return missing.Of("version", fmt.Sprintf("must be from 1 to %d", s.Version()))
	}
	return nil
}
