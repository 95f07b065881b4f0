package session

import (
	"slices"

	"go.uber.org/zap"

	"github.com/parlor-games/parlor/internal/panics"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service/internal/store"
)

// Stored is one version of a session, as a query has read it from the store. Queries pass
// over no session: one whose game this server lacks, or whose game fails, has no view.
type Stored struct {
	// session has no match if the game is missing or cannot resume.
	session *Session
	game    string
	log     *zap.Logger
}

// Decode reads a record of the store. It fails only if the record is damaged.
func (r *Referee) Decode(stored store.Record) (*Stored, error) {
	s := &Stored{game: stored.Game, log: r.options.Log}
	if panics.Catch(func() (err error) { s.session, err = r.decode(stored); return err }) == nil {
		return s, nil
	}
	record, err := r.unmarshal(&stored)
	if err != nil {
		return nil, err
	}
	s.session = &Session{id: stored.ID, derived: new(termsCache), record: record}
	return s, nil
}

// Show returns the session as the caller may know it, with or without its view. A caller
// with another session's token is treated as a spectator.
func (s *Stored) Show(caller Caller, view bool) (shown *parlorv1.Session) {
	viewer, _ := s.session.authenticate(caller)
	hasGame := s.session.match.Game() != nil
	if view && hasGame {
		err := panics.Catch(func() error { shown = s.session.Show(viewer); return nil })
		if err == nil {
			return shown
		}
		s.log.Error("a session is sent without its view", zap.String("session", s.session.id), zap.Error(err))
	}
	if hasGame {
		shown = s.session.Summary()
	} else {
		shown = s.session.summaryWithoutGame()
		shown.Game, shown.ToAct = s.game, s.session.record.ToAct
		for _, seat := range shown.Seats {
			seat.Resigned = slices.Contains(s.session.record.Resigned, seat.Number)
		}
	}
	shown.You = int32(viewer)
	return shown
}
