// Package standings adds up the results of the finished sessions that have a label.
// Standings are a query: the store holds no totals, only tags to find the sessions by.
package standings

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"go.uber.org/zap"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/timestamppb"

	storagev1 "github.com/parlor-games/parlor/proto/parlor/storage/v1"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service/internal/base/paging"
	"github.com/parlor-games/parlor/service/internal/base/player"
	"github.com/parlor-games/parlor/service/internal/base/refusal"
	"github.com/parlor-games/parlor/service/internal/base/workers"
	"github.com/parlor-games/parlor/service/internal/referee/session"
	"github.com/parlor-games/parlor/service/internal/store"
)

const (
	// maxSessions bounds the time and the memory of one answer. It holds for played and for
	// unplayed sessions separately.
	maxSessions = 250_000
	// maxPairings does the same for large tables, where one game makes up to 120 pairings.
	// Games of four seats or fewer never reach it.
	maxPairings = 2_000_000
	// maxAge is how old an answer may be for a caller without the API key.
	maxAge      = 10 * time.Second
	recordsRead = 1000
)

// Standings reads one store. It is safe for concurrent use.
type Standings struct {
	store   store.Store
	referee *session.Referee
	// pool is separate from those of bots and hints, so that standings delay neither.
	pool *workers.Pool
	// recent has, for each selection that was asked for lately, a *func() (*leaderboard, error).
	recent sync.Map
	// These are maxSessions and maxPairings, except in tests.
	limit, pairingLimit int
}

// Open returns the standings of a store. It first indexes the sessions that an earlier
// format stored, if no server has done so yet.
func Open(ctx context.Context, s store.Store, referee *session.Referee, log *zap.Logger) (*Standings, error) {
	if err := migrate(ctx, s, log); err != nil {
		return nil, fmt.Errorf("index the stored sessions for standings: %w", err)
	}
	return newStandings(s, referee), nil
}

func newStandings(s store.Store, referee *session.Referee) *Standings {
	return &Standings{store: s, referee: referee, pool: workers.New(1), limit: maxSessions, pairingLimit: maxPairings}
}

// selection says which sessions count.
type selection struct {
	game   string
	tags   []string
	ranked bool
}

// resultsTag finds the played or the unplayed sessions under the selection's first label.
func (s selection) resultsTag(played bool) string {
	return session.Results{Game: s.game, Played: played, Ranked: s.ranked}.Tag(s.tags[0])
}

// leaderboard is a complete set of standings. It is immutable.
type leaderboard struct {
	rows     []*parlorv1.Standing
	sessions int32
	// cursor is the moment before its sessions were read.
	cursor store.Cursor
	// These are nil unless the limit left out older sessions.
	since, unplayedSince *timestamppb.Timestamp
}

// rowsOf returns a player's row, if they have one, or all rows if playerID is empty.
func (l *leaderboard) rowsOf(playerID string) []*parlorv1.Standing {
	if playerID == "" {
		return l.rows
	}
	if i := slices.IndexFunc(l.rows, func(row *parlorv1.Standing) bool { return row.PlayerId == playerID }); i >= 0 {
		return l.rows[i : i+1]
	}
	return nil
}

// List returns a page of standings. Its work takes turns with that of other owners, and is
// charged to the budget.
func (s *Standings) List(ctx context.Context, caller session.Caller, owner string, budget workers.Budget, request *parlorv1.ListStandingsRequest) (*parlorv1.ListStandingsResponse, error) {
	job := workers.Job{Kind: "standings", Owner: owner, Budget: budget, MaxWait: 5 * time.Second, MaxRun: time.Minute}
	wanted, err := s.readSelection(request)
	if err != nil {
		return nil, err
	}
	start := 0
	size, err := paging.Read(request.PageSize, request.PageToken, "standings", &start)
	if err != nil {
		return nil, err
	}
	if start < 0 {
		return nil, paging.ErrToken
	}
	if err := s.checkReader(ctx, job, caller, wanted.tags); err != nil {
		return nil, err
	}
	// Later pages come from the same leaderboard as the first, as long as that is kept.
	fresh, reader := caller.Operator, caller.Player.ID
	if request.PageToken != "" {
		fresh, reader = false, ""
	}
	t, err := s.leaderboard(ctx, job, wanted, fresh, reader)
	if err != nil {
		return nil, err
	}
	rows := t.rowsOf(request.PlayerId)
	start = min(start, len(rows))
	end := min(start+size, len(rows))
	response := &parlorv1.ListStandingsResponse{
		Rows: rows[start:end], SessionCount: t.sessions, SinceTime: t.since, UnplayedSinceTime: t.unplayedSince,
	}
	if end < len(rows) {
		response.NextPageToken = paging.Token("standings", end)
	}
	return response, nil
}

func (s *Standings) readSelection(request *parlorv1.ListStandingsRequest) (wanted selection, err error) {
	switch {
	case request.Game == "":
		return wanted, refusal.Invalid("game", "is required, as in game=connect_four")
	case len(request.Label) == 0:
		return wanted, refusal.Invalid("label", "is required, as in label=pool:default")
	case request.PlayerId != "":
		if err := player.CheckID("playerId", request.PlayerId); err != nil {
			return wanted, err
		}
	}
	wanted.ranked = request.Ranked
	if wanted.game, err = s.referee.FindGame(request.Game); err == nil {
		wanted.tags, err = session.LabelTags(request.Label)
	}
	return wanted, err
}

// leaderboard returns new standings if fresh is set, and otherwise ones at most maxAge
// old, which count every finished session of the reader, if that is a player's id. Concurrent
// callers share the work.
func (s *Standings) leaderboard(ctx context.Context, job workers.Job, wanted selection, fresh bool, reader string) (*leaderboard, error) {
	key := fmt.Sprintf("%s %q %t", wanted.game, wanted.tags, wanted.ranked)
	compute := new(sync.OnceValues(func() (*leaderboard, error) {
		return workers.Do(ctx, s.pool, job, func(ctx context.Context) (*leaderboard, error) { return s.compute(ctx, wanted) })
	}))
	if fresh {
		s.recent.Store(key, compute)
	}
	shared := false
	if kept, _ := s.recent.LoadOrStore(key, compute); kept == compute {
		time.AfterFunc(maxAge, func() { s.recent.CompareAndDelete(key, kept) })
	} else if !fresh {
		compute, shared = kept.(*func() (*leaderboard, error)), true
	}
	t, err := (*compute)()
	if err != nil {
		s.recent.CompareAndDelete(key, compute)
		if shared && ctx.Err() == nil {
			// The caller whose work we shared may have left, or used up its budget.
			return s.leaderboard(ctx, job, wanted, true, "")
		}
		return nil, err
	}
	if !shared || reader == "" {
		return t, nil
	}
	if stale, err := s.finishedSince(ctx, t.cursor, wanted, reader); err != nil || !stale {
		return t, err
	}
	// Whatever takes its place began after this call did, so it counts that session.
	s.recent.CompareAndDelete(key, compute)
	return s.leaderboard(ctx, job, wanted, false, "")
}

// finishedSince reports whether a player has finished a session of a selection after a cursor.
// So a player causes new work only by finishing a game, however often they ask.
func (s *Standings) finishedSince(ctx context.Context, cursor store.Cursor, wanted selection, playerID string) (bool, error) {
	counts := func(r store.Record) bool {
		return r.HasTags(wanted.tags...) && (r.HasTags(wanted.resultsTag(true)) || r.HasTags(wanted.resultsTag(false)))
	}
	for {
		page, err := s.store.Changes(ctx, store.ChangeQuery{After: cursor, Tag: session.PlayerTag(playerID), Limit: recordsRead})
		if found := slices.ContainsFunc(page.Records, counts); err != nil || found || page.CaughtUp {
			return found, err
		}
		cursor = page.Next
	}
}

func (s *Standings) compute(ctx context.Context, wanted selection) (*leaderboard, error) {
	cursor, err := s.store.Now(ctx)
	if err != nil {
		return nil, err
	}
	t := newTally()
	since, err := s.addNewest(ctx, t, wanted, true, nil)
	if err != nil {
		return nil, err
	}
	unplayedSince, err := s.addNewest(ctx, t, wanted, false, since)
	if err != nil {
		return nil, err
	}
	return &leaderboard{t.rows(), t.sessions, cursor, since, unplayedSince}, nil
}

// addNewest adds to a tally the played or the unplayed sessions of a selection, back to
// those created at oldest, if that is set. If the limit leaves some out, it returns when the
// last one that it read was created.
func (s *Standings) addNewest(ctx context.Context, t *tally, wanted selection, played bool, oldest *timestamppb.Timestamp) (*timestamppb.Timestamp, error) {
	query := store.Query{Tag: wanted.resultsTag(played), Limit: recordsRead}
	for read := 0; ctx.Err() == nil; {
		records, err := s.store.List(ctx, query)
		if err != nil {
			return nil, err
		}
		for _, record := range records {
			if oldest != nil && record.CreateTime.Before(oldest.AsTime()) {
				return nil, nil
			}
			if read++; read > s.limit || played && t.results.Pairings() >= s.pairingLimit {
				return timestamppb.New(query.After.CreateTime), nil
			}
			query.After = store.Position{CreateTime: record.CreateTime, ID: record.ID}
			if !record.HasTags(wanted.tags...) {
				continue
			}
			finished := new(storagev1.Session)
			if err := proto.Unmarshal(record.Data, finished); err != nil {
				return nil, fmt.Errorf("decode session %s: %w", record.ID, err)
			}
			t.add(finished)
		}
		if len(records) < query.Limit {
			return nil, nil
		}
	}
	return nil, ctx.Err()
}
