package reader

import (
	"context"
	"fmt"

	"google.golang.org/protobuf/proto"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/internal/replay"
	"github.com/parlor-games/parlor/internal/wire"
	storagev1 "github.com/parlor-games/parlor/proto/parlor/storage/v1"
	"github.com/parlor-games/parlor/service/internal/base/lru"
	"github.com/parlor-games/parlor/service/internal/referee/session"
)

// Move is an action of the past, with the match in which it was played.
type Move struct {
	Version int32
	Before  engines.Match
	Seat    engines.Seat
	Action  proto.Message
	Events  []engines.Event[proto.Message]
}

// Moves replays the actions after a version, for as long as visit wants more.
func (r *Reader) Moves(ctx context.Context, after int, visit func(Move) (more bool, err error)) error {
	if err := r.session.CheckAfter(after); err != nil {
		return err
	}
	at, err := r.replayTo(ctx, after)
	if err != nil {
		return err
	}
	for step, err := range r.referee.AllSteps(ctx, r.session.ID(), after, r.session.Version()) {
		if err != nil {
			return err
		}
		if _, action := wire.Unwrap(step.Action); action != nil {
			move := Move{step.Version, at.Match(), engines.Seat(step.Seat), action, r.session.GameEventsOf(step)}
			if more, err := visit(move); !more {
				r.checkpoints.add(r.session, at)
				return err
			}
		}
		if err := at.advance(step); err != nil {
			return err
		}
	}
	return nil
}

// position is a replay that has reached a version. It is a value, free to copy.
type position struct {
	replay.Replay
	// time is the time of the last step replayed.
	time int64
	// bytes is the memory that it holds, once it is a checkpoint.
	bytes int
}

func (p *position) advance(step *storagev1.Step) error {
	p.time = step.Time
	if err := p.Step(session.ShowStep(step, engines.Viewer{Over: true})); err != nil {
		// The cause is left out: it may quote secret events, and this error is logged.
		return fmt.Errorf("step %d of a stored session does not replay by its rules", step.Version)
	}
	return nil
}

// replayTo replays the session up to a version, from the nearest checkpoint.
func (r *Reader) replayTo(ctx context.Context, version int) (position, error) {
	at, err := r.nearestPosition(ctx, version)
	if err != nil {
		return at, err
	}
	for step, err := range r.referee.AllSteps(ctx, r.session.ID(), at.Version(), version) {
		if err == nil {
			err = at.advance(step)
		}
		if err != nil {
			return at, err
		}
	}
	return at, nil
}

func (r *Reader) nearestPosition(ctx context.Context, version int) (position, error) {
	s := r.session
	if at := r.checkpoints.nearest(s, version); at.Version() > 0 {
		// After a restore the store may have another history than the checkpoint's.
		last, err := r.referee.ReadSteps(ctx, s.ID(), at.Version()-1, at.Version())
		if err != nil || last[0].Time == at.time {
			return at, err
		}
	}
	terms := s.Summary()
	terms.Seed = s.Record().Terms.Seed
	start, err := replay.New(s.Match().Game(), terms)
	return position{Replay: start}, err
}

// checkpoints remember where replays stopped, so that the next page of a long session does
// not start from its first step. They are a bounded cache: losing one only costs time.
type checkpoints struct {
	bySession *lru.Cache[[]position]
}

const (
	maxCheckpointBytes = 16 << 20
	checkpointsEach    = 4
)

func newCheckpoints() checkpoints { return checkpoints{lru.New[[]position](maxCheckpointBytes)} }

// checkpointKey has the digest, since a mended script replaces the rules of the whole replay.
func checkpointKey(s *session.Session) string { return s.ID() + s.Record().Terms.RulesDigest }

func (c checkpoints) add(s *session.Session, at position) {
	snapshot, err := at.Match().Snapshot()
	if err != nil {
		return
	}
	at.bytes = lru.HeapBytes(len(snapshot.State) + proto.Size(s.Record().Terms))
	earlier := c.bySession.Get(checkpointKey(s))
	kept, bytes := append([]position{at}, earlier[:min(len(earlier), checkpointsEach-1)]...), 0
	for _, p := range kept {
		bytes += p.bytes
	}
	c.bySession.Add(checkpointKey(s), kept, bytes)
}

// nearest returns the last checkpoint up to a version, or else the zero position.
func (c checkpoints) nearest(s *session.Session, version int) (nearest position) {
	for _, at := range c.bySession.Get(checkpointKey(s)) {
		if at.Version() <= version && at.Version() > nearest.Version() {
			nearest = at
		}
	}
	return nearest
}
