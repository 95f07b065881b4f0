// Package matching seats players who ask for the same game with each other.
//
// For each set of terms, one stored value names the session that is being filled. Whoever
// finds that session full replaces the value, on condition that it is unchanged. So all
// replicas fill the same session, and the referee's conditional write does the rest.
//
// That value, the pointer, is replaced or deleted only once its session can take no more players.
package matching

import (
	"context"
	"errors"
	"hash/maphash"

	"golang.org/x/sync/semaphore"

	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service/internal/base/refusal"
	"github.com/parlor-games/parlor/service/internal/referee/session"
	"github.com/parlor-games/parlor/service/internal/store"
)

// Matcher is safe for concurrent use.
type Matcher struct {
	store   store.Store
	referee *session.Referee

	// locks serialize this server's requests with the same terms, so that they do not race for every seat.
	locks [64]*semaphore.Weighted
	seed  maphash.Seed
}

// New returns the matcher of a store.
func New(s store.Store, referee *session.Referee) *Matcher {
	m := &Matcher{store: s, referee: referee, seed: maphash.MakeSeed()}
	for i := range m.locks {
		m.locks[i] = semaphore.NewWeighted(1)
	}
	return m
}

// Match seats a player in the session that waits with the same terms, or in a new one.
func (m *Matcher) Match(ctx context.Context, caller session.Caller, request *parlorv1.MatchSessionRequest) (*parlorv1.Session, error) {
	if caller.Player.ID == "" {
		return nil, refusal.New(parlorv1.Error_TOKEN_MISSING, `matching is for a player; send a token from IssueToken as "authorization: Bearer TOKEN"`)
	}
	ticket, err := m.newTicket(caller, request)
	if err != nil {
		return nil, err
	}
	lock := m.locks[maphash.String(m.seed, ticket.Terms.MatchKey)%uint64(len(m.locks))]
	if err := lock.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer lock.Release(1)

	name := pointerPrefix + ticket.Terms.MatchKey
	for {
		filling, err := m.store.Value(ctx, name)
		if err != nil {
			return nil, err
		}
		// The order matters: read the value first. If another attempt at this request has a seat
		// in an earlier session, findMatch sees it now. If it gets one in this session, SitDown
		// sees it.
		if earlier, err := m.findMatch(ctx, ticket); earlier != nil || err != nil {
			return earlier, err
		}
		if id, age, ok := readPointer(filling); ok {
			seated, err := m.referee.SitDown(ctx, &ticket.Entrant, id, age < creationTime)
			if !errors.Is(err, session.ErrNoRoom) {
				return seated, err
			}
		}
		next := newPointer(session.NewID())
		if err := m.store.Swap(ctx, name, filling, next); err != nil && !errors.Is(err, store.ErrConflict) {
			return nil, err
		}
	}
}
