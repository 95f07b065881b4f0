package session

import (
	"context"
	"errors"
	"slices"

	"go.uber.org/zap"
	"google.golang.org/protobuf/proto"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/internal/panics"
	"github.com/parlor-games/parlor/internal/replay"
	"github.com/parlor-games/parlor/internal/wire"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service/internal/base/lru"
	"github.com/parlor-games/parlor/service/internal/referee/library"
)

// When a session's own script fails on a move, the newest script of that game may take the
// session over. The change of rules is stored with the move, so only if the move then succeeds.

// maxMendedBytes bounds the memory of mend's answers, which spare each retry of a failing move a replay.
const maxMendedBytes = 8 << 20

// mending is mend's answer for one version of a session and one script.
type mending struct {
	updateTime int64
	digest     string
	// session is nil if the script does not replay the log.
	session *Session
}

// orMended runs work on s. If that fails by a fault of the session's script, it runs work
// again under the newest script, provided that this replays the log to the same events and views.
func (r *Referee) orMended(ctx context.Context, s *Session, work func(*Session) error) error {
	if s.record.Terms.RulesDigest == "" {
		return work(s)
	}
	err := panics.Catch(func() error { return work(s) })
	if !isFailure(err) || !isFault(ctx, err) || errors.Is(err, engines.ErrBusy) || errors.Is(err, ErrNoRoom) {
		return err
	}
	newest := r.library.Newest(s.GameID())
	if newest == nil || newest.Digest == "" || newest.Digest == s.record.Terms.RulesDigest {
		return err
	}
	known := r.mended.Get(s.id)
	if known.updateTime != s.record.UpdateTime || known.digest != newest.Digest {
		known = mending{updateTime: s.record.UpdateTime, digest: newest.Digest}
		cause := panics.Catch(func() (err error) { known.session, err = r.mend(ctx, s, newest); return err })
		if cause != nil && (!isFault(ctx, cause) || errors.Is(cause, engines.ErrBusy)) {
			return cause
		}
		r.mended.Add(s.id, known, lru.HeapBytes(len(s.record.State)))
		// The cause is left out, since it may quote secret events.
		r.options.Log.Warn("a session's script failed, so the newest script replayed its log", zap.String("session", s.id),
			zap.String("digest", newest.Digest), zap.Bool("sameGame", cause == nil), zap.Error(err))
	}
	if known.session == nil {
		return err
	}
	return work(known.session)
}

// mend returns the same version of a session under another script.
func (r *Referee) mend(ctx context.Context, s *Session, script *library.Game) (*Session, error) {
	record := proto.CloneOf(s.record)
	_, config := wire.Unwrap(record.Terms.Config)
	config, err := script.Configure(config, engines.Table{HasBot: countPeople(record.Seats) < len(record.Seats)})
	if err != nil {
		return nil, err
	}
	terms := record.Terms
	terms.Config = wire.Wrap[*parlorv1.Config](s.GameID(), config)
	terms.RulesDigest, terms.RulesVersion = script.Digest, int32(script.RulesVersion(config))
	for _, seat := range record.Seats {
		seat.Notes, seat.NotesVersion = nil, 0
	}

	fixed := s.Summary()
	fixed.Config, fixed.RulesVersion, fixed.Seed = terms.Config, terms.RulesVersion, terms.Seed
	replayed, err := replay.New(script.Game, fixed)
	if err != nil {
		return nil, err
	}
	for step, err := range r.AllSteps(ctx, s.id, 0, s.Version()) {
		if err == nil {
			err = replayed.Step(ShowStep(step, engines.Viewer{Over: true}))
		}
		if err != nil {
			return nil, err
		}
	}
	if !looksTheSame(replayed.Match(), s.match, len(record.Seats)) {
		return nil, errors.New("the log leads to other views")
	}
	return newSession(s.id, s.derived, record, replayed.Match()), r.library.Keep(ctx, script)
}

// looksTheSame reports whether no viewer could tell two matches apart. Equal events do not show
// that, since a deal makes none.
func looksTheSame(a, b engines.Match, seats int) bool {
	for viewer := range engines.Seat(seats + 1) {
		if !proto.Equal(a.View(viewer), b.View(viewer)) {
			return false
		}
	}
	return slices.Equal(a.ToAct(), b.ToAct())
}
