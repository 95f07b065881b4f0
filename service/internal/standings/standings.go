// Package standings adds up the results of the finished sessions that have a label.
// It stores nothing: standings are a query.
package standings

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"google.golang.org/protobuf/proto"

	storagev1 "github.com/parlor-games/parlor/proto/parlor/storage/v1"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service/internal/paging"
	"github.com/parlor-games/parlor/service/internal/refusal"
	"github.com/parlor-games/parlor/service/internal/session"
	"github.com/parlor-games/parlor/service/internal/store"
	"github.com/parlor-games/parlor/service/internal/workers"
)

const (
	// maxSessions bounds the time and the memory of one answer.
	maxSessions = 250_000
	// maxAge is how old an answer may be for a caller without the API key.
	maxAge      = 10 * time.Second
	recordsRead = 1000
)

var errTooMany = refusal.New(parlorv1.Error_TOO_LARGE,
	"the first label has over 250,000 finished sessions, which is the most that standings count; use a new label or pool for each season")

// Standings reads one store. It is safe for concurrent use.
type Standings struct {
	store   store.Store
	referee *session.Referee
	// pool is separate from those of bots and hints, so that standings delay neither.
	pool *workers.Pool
	// recent has, for each selection that was asked for lately, a *func() (*leaderboard, error).
	recent sync.Map
}

// New returns the standings of a store.
func New(s store.Store, referee *session.Referee) *Standings {
	return &Standings{store: s, referee: referee, pool: workers.New(1)}
}

// selection says which sessions count.
type selection struct {
	game   string
	tags   []string
	ranked bool
}

// leaderboard is a complete set of standings. It is immutable.
type leaderboard struct {
	rows     []*parlorv1.Standing
	sessions int32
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
	t, err := s.leaderboard(ctx, job, wanted, caller.Operator && request.PageToken == "")
	if err != nil {
		return nil, err
	}
	start = min(start, len(t.rows))
	end := min(start+size, len(t.rows))
	response := &parlorv1.ListStandingsResponse{Rows: t.rows[start:end], SessionCount: t.sessions}
	if end < len(t.rows) {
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
	}
	wanted.ranked = request.Ranked
	if wanted.game, err = s.referee.FindGame(request.Game); err == nil {
		wanted.tags, err = session.LabelTags(request.Label)
	}
	return wanted, err
}

// checkReader refuses a caller who may not read the standings of one of the labels.
func (s *Standings) checkReader(ctx context.Context, job workers.Job, caller session.Caller, tags []string) error {
	private := slices.DeleteFunc(slices.Clone(tags), func(tag string) bool {
		return caller.Operator || strings.HasPrefix(tag, session.LabelTag(session.PoolLabel, ""))
	})
	if len(private) > 0 && caller.Player.ID != "" {
		var err error
		wanted := private
		private, err = workers.Do(ctx, s.pool, job, func(ctx context.Context) ([]string, error) {
			return s.notPlayedUnder(ctx, caller.Player.ID, wanted)
		})
		if err != nil && !errors.Is(err, errTooMany) {
			return err
		}
	}
	if len(private) > 0 {
		return refusal.New(parlorv1.Error_API_KEY_INVALID, "these standings are for the API key, and for players who have had a seat under the label; only a pool's are public")
	}
	return nil
}

// notPlayedUnder returns the tags that none of a player's sessions has.
func (s *Standings) notPlayedUnder(ctx context.Context, playerID string, tags []string) ([]string, error) {
	tags = slices.Clone(tags)
	err := s.scan(ctx, store.Query{Tag: session.PlayerTag(playerID)}, func(record *store.Record) (more bool, _ error) {
		tags = slices.DeleteFunc(tags, func(tag string) bool { return slices.Contains(record.Tags, tag) })
		return len(tags) > 0, nil
	})
	return tags, err
}

// leaderboard returns new standings if fresh is set, and otherwise ones at most maxAge
// old. Concurrent callers share the work.
func (s *Standings) leaderboard(ctx context.Context, job workers.Job, wanted selection, fresh bool) (*leaderboard, error) {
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
	if err != nil && !errors.Is(err, errTooMany) {
		s.recent.CompareAndDelete(key, compute)
		if shared && ctx.Err() == nil {
			// The caller whose work we shared may have left, or used up its budget.
			return s.leaderboard(ctx, job, wanted, true)
		}
	}
	return t, err
}

func (s *Standings) compute(ctx context.Context, wanted selection) (*leaderboard, error) {
	t := newTally()
	query := store.Query{Tag: wanted.tags[0], Status: int(parlorv1.Session_FINISHED)}
	err := s.scan(ctx, query, func(record *store.Record) (more bool, _ error) {
		lacks := func(tag string) bool { return !slices.Contains(record.Tags, tag) }
		if record.Game != wanted.game || slices.ContainsFunc(wanted.tags, lacks) {
			return true, nil
		}
		finished := new(storagev1.Session)
		if err := proto.Unmarshal(record.Data, finished); err != nil {
			return false, fmt.Errorf("decode session %s: %w", record.ID, err)
		}
		if finished.Terms.Ranked || !wanted.ranked {
			t.add(finished)
		}
		return true, nil
	})
	if err != nil {
		return nil, err
	}
	return &leaderboard{t.rows(), t.sessions}, nil
}

// scan visits the records of a query, newest first, for as long as visit wants more.
func (s *Standings) scan(ctx context.Context, query store.Query, visit func(*store.Record) (more bool, err error)) error {
	// The first page is small, since it often suffices.
	query.Limit = 16
	for seen := 0; ctx.Err() == nil; query.Limit = recordsRead {
		records, err := s.store.List(ctx, query)
		if err != nil {
			return err
		}
		if seen += len(records); seen > maxSessions {
			return errTooMany
		}
		for i := range records {
			if more, err := visit(&records[i]); !more {
				return err
			}
			query.After = store.Position{CreateTime: records[i].CreateTime, ID: records[i].ID}
		}
		if len(records) < query.Limit {
			return nil
		}
	}
	return ctx.Err()
}
