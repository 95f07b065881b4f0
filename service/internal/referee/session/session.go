package session

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/durationpb"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/internal/wire"
	storagev1 "github.com/parlor-games/parlor/proto/parlor/storage/v1"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service/internal/base/refusal"
	"github.com/parlor-games/parlor/service/internal/referee/library"
	"github.com/parlor-games/parlor/service/internal/store"
)

var (
	errNoSession  = refusal.New(parlorv1.Error_SESSION_NOT_FOUND, "there is no session with this id; check it, or create a session")
	errNotStarted = refusal.New(parlorv1.Error_NOT_STARTED, "the game has not started; wait until every seat is ready")
	errGameOver   = refusal.New(parlorv1.Error_GAME_OVER, "the game is over; restart it to play again")
)

// Session is a session at one version, with all its secrets. Once committed it never changes,
// so any number of goroutines may share it.
type Session struct {
	id      string
	record  *storagev1.Session
	match   engines.Match
	derived *termsCache
	// past is set for an earlier version, whose clocks are not known.
	past bool
	// shown has an entry for each viewer, so that a thousand spectators cost one view.
	shown []shown
}

type shown struct {
	session atomic.Pointer[parlorv1.Session]
	encoded atomic.Pointer[[]byte]
	// board draws the board for frames, once for all who call it.
	board atomic.Pointer[func() *parlorv1.Board]
}

// termsCache holds values derived from a session's terms. They are computed once, and
// shared by all the session's versions in memory.
type termsCache struct {
	// largeBoard is set once a board was too large for a frame, so that no more are drawn in vain.
	largeBoard atomic.Bool

	once                          sync.Once
	commitment                    string
	createTime                    *timestamppb.Timestamp
	turnLimit, waitLimit          *durationpb.Duration
	timeBank, increment, botPause *durationpb.Duration
}

func (s *Session) fromTerms() *termsCache {
	f, terms := s.derived, s.record.Terms
	f.once.Do(func() {
		f.commitment, f.createTime = wire.Commitment(terms.SeedSalt, terms.Seed), timestamp(terms.CreateTime)
		f.turnLimit, f.waitLimit = duration(terms.TurnLimit), duration(terms.WaitLimit)
		f.timeBank, f.increment, f.botPause = duration(terms.TimeBank), duration(terms.Increment), duration(terms.BotPause)
	})
	return f
}

func newSession(id string, derived *termsCache, record *storagev1.Session, match engines.Match) *Session {
	return &Session{id: id, derived: derived, record: record, match: match, shown: make([]shown, len(record.Seats)+1)}
}

// load reads the newest version of a session from the store.
func (r *Referee) load(ctx context.Context, id string) (*Session, error) {
	stored, err := r.loadRecord(ctx, id)
	if err != nil {
		return nil, err
	}
	return r.decode(stored)
}

// Load returns the newest version of a session, and the caller's seat in it.
func (r *Referee) Load(ctx context.Context, caller Caller, id string) (*Session, engines.Seat, error) {
	s, err := r.load(ctx, id)
	if err != nil {
		return nil, 0, err
	}
	viewer, err := s.authenticate(caller)
	return s, viewer, err
}

func (r *Referee) decode(stored store.Record) (*Session, error) {
	if s := r.written.decoded(&stored); s != nil {
		return s, nil
	}
	record, err := r.unmarshal(&stored)
	if err != nil {
		return nil, err
	}
	return r.resume(stored.ID, record)
}

// resume gives a record its game. A session whose game or rules version this server lacks
// is kept for a server that has it.
func (r *Referee) resume(id string, record *storagev1.Session) (*Session, error) {
	gameID, config := wire.Unwrap(record.GetTerms().GetConfig())
	game, err := r.gameOf(gameID, config, record.Terms)
	if err != nil {
		return nil, err
	}
	match, err := game.Resume(
		engines.Setup{Config: config, Seats: len(record.Seats), Seed: record.Terms.Seed},
		engines.Snapshot{
			State:     record.State,
			Moves:     int(record.Moves),
			Resigned:  wire.Seats[engines.Seat](record.Resigned),
			CalledOff: record.CalledOff,
		})
	if err != nil {
		return nil, fmt.Errorf("resume session %s: %w", id, err)
	}
	s := newSession(id, new(termsCache), record, match)
	s.splitDeadline()
	return s, nil
}

// gameOf returns the rules that a session plays by.
func (r *Referee) gameOf(id string, config proto.Message, terms *storagev1.Terms) (*engines.Game, error) {
	found := r.library.Newest(id)
	if terms.RulesDigest != "" {
		var err error
		if found, err = r.library.ByDigest(terms.RulesDigest); err != nil && !errors.Is(err, library.ErrNoBundle) {
			return nil, err
		}
	}
	if found == nil || found.Digest != terms.RulesDigest {
		return nil, refusal.New(parlorv1.Error_GAME_UNAVAILABLE, "the session is of the game %q, which this server lacks; it is kept for a server that has it", id)
	}
	game, err := found.AtVersion(config, int(terms.RulesVersion))
	if err != nil {
		return nil, refusal.New(parlorv1.Error_GAME_UNAVAILABLE, "%v. The session is kept for a server that has it", err)
	}
	return game, nil
}

func lacksGame(err error) bool {
	refused, ok := errors.AsType[*refusal.Error](err)
	return ok && refused.Reason == parlorv1.Error_GAME_UNAVAILABLE.String()
}

func (s *Session) encode(wake time.Time) (store.Record, error) {
	snapshot, err := s.match.Snapshot()
	if err != nil {
		return store.Record{}, err
	}
	record := s.record
	record.State, record.Moves = snapshot.State, int32(snapshot.Moves)
	record.Resigned, record.CalledOff = wire.Seats[int32](snapshot.Resigned), snapshot.CalledOff
	record.ToAct = wire.Seats[int32](s.toAct())
	data, err := proto.Marshal(record)
	return store.Record{
		ID:         s.id,
		Version:    s.Version(),
		Data:       data,
		WakeTime:   wake,
		Game:       s.GameID(),
		Status:     int(record.Status),
		Listed:     record.Terms.Listed,
		Tags:       s.tags(),
		CreateTime: time.UnixMicro(record.Terms.CreateTime),
	}, err
}

// CheckPlaying refuses a seat that has no running game to play in.
func (s *Session) CheckPlaying(seat engines.Seat) error {
	switch {
	case seat == engines.Spectator:
		return errNoSeat
	case s.waiting():
		return errNotStarted
	case s.Finished():
		return errGameOver
	case s.match.HasResigned(seat):
		return refusal.New(parlorv1.Error_GAME_OVER, "your seat is out of the game; you can watch the others finish")
	}
	return nil
}

// ID returns the session's id.
func (s *Session) ID() string { return s.id }

// Record returns what is stored of the session. It must not be changed.
func (s *Session) Record() *storagev1.Session { return s.record }

// Match returns the game as it stands.
func (s *Session) Match() engines.Match { return s.match }

// Version returns the version of the newest step.
func (s *Session) Version() int { return int(s.record.Version) }

// GameID returns the id of the game.
func (s *Session) GameID() string { return s.match.Game().Info().ID }

// Finished reports whether the game is over.
func (s *Session) Finished() bool { return s.record.Status == parlorv1.Session_FINISHED }

func (s *Session) waiting() bool { return s.record.Status == parlorv1.Session_WAITING }

// At returns the session at an earlier version, of which a replay gives the record and the match.
func (s *Session) At(record *storagev1.Session, match engines.Match) *Session {
	then := newSession(s.id, s.derived, record, match)
	then.past = true
	return then
}

// matched reports whether matching fills the seats.
func (s *Session) matched() bool { return s.record.Terms.MatchKey != "" }

func (s *Session) seat(seat engines.Seat) *storagev1.Seat { return s.record.Seats[seat-1] }

func (s *Session) toAct() []engines.Seat {
	if s.record.Status != parlorv1.Session_ACTIVE {
		return nil
	}
	return s.match.ToAct()
}

func (s *Session) mayAct() []engines.Seat {
	if s.record.Status != parlorv1.Session_ACTIVE {
		return nil
	}
	return s.match.MayAct()
}

// CanAct reports whether a person in this seat has legal moves, in turn or out of it.
func (s *Session) CanAct(seat engines.Seat) bool {
	return (slices.Contains(s.toAct(), seat) || slices.Contains(s.mayAct(), seat)) && !s.automatic(seat)
}

// automatic reports whether the server moves for a seat.
func (s *Session) automatic(seat engines.Seat) bool {
	return s.seat(seat).Bot != "" || s.match.HasResigned(seat)
}

// PeopleToAct returns the seats to act that the server does not move for.
func (s *Session) PeopleToAct() []engines.Seat {
	return slices.DeleteFunc(s.toAct(), s.automatic)
}

// botsToAsk returns the bots that may act out of turn, and then the first seat to act that
// the server moves for. The first of them that wants to move does.
func (s *Session) botsToAsk() []engines.Seat {
	seats := slices.DeleteFunc(s.mayAct(), func(seat engines.Seat) bool { return !s.automatic(seat) })
	if toAct := s.toAct(); slices.ContainsFunc(toAct, s.automatic) {
		seats = append(seats, toAct[slices.IndexFunc(toAct, s.automatic)])
	}
	return seats
}

// hasPeople reports whether any person is still in the game.
func (s *Session) hasPeople() bool {
	for i := range s.record.Seats {
		if !s.automatic(engines.Seat(i + 1)) {
			return true
		}
	}
	return false
}
