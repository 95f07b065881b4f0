// Package matching seats players who ask for the same game with each other.
//
// For each set of terms, one stored value names the session that is being filled. Whoever
// finds that session full replaces the value, on condition that it is unchanged. So all
// replicas fill the same session, and the referee's conditional write does the rest.
package matching

import (
	"context"
	"errors"
	"fmt"
	"hash/maphash"
	"time"

	"golang.org/x/sync/semaphore"

	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service/internal/refusal"
	"github.com/parlor-games/parlor/service/internal/session"
	"github.com/parlor-games/parlor/service/internal/store"
)

// creationTime is how long a session may still be created after its id was stored. One
// that is missing later has been deleted, and its id is not used again.
const creationTime = 30 * time.Second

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
	ticket, err := m.referee.NewTicket(caller, request)
	if err != nil {
		return nil, err
	}
	lock := m.locks[maphash.String(m.seed, ticket.Key)%uint64(len(m.locks))]
	if err := lock.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer lock.Release(1)

	name := "match/" + ticket.Key
	for {
		filling, err := m.store.Value(ctx, name)
		if err != nil {
			return nil, err
		}
		// The order matters: read the value first. If another attempt at this request has a seat
		// in an earlier session, FindMatch sees it now. If it gets one in this session, SitDown
		// sees it.
		if earlier, err := m.referee.FindMatch(ctx, ticket); earlier != nil || err != nil {
			return earlier, err
		}
		var id string
		var named int64
		if _, err := fmt.Sscan(string(filling), &id, &named); err == nil {
			seated, err := m.referee.SitDown(ctx, ticket, id, time.Since(time.Unix(named, 0)) < creationTime)
			if !errors.Is(err, session.ErrNoRoom) {
				return seated, err
			}
		}
		next := fmt.Appendln(nil, session.NewID(), time.Now().Unix())
		if err := m.store.Swap(ctx, name, filling, next); err != nil && !errors.Is(err, store.ErrConflict) {
			return nil, err
		}
	}
}
