package standings

import (
	"context"
	"errors"
	"slices"
	"testing"
	"time"

	"github.com/parlor-games/parlor/engines/catalog"
	pb "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service/internal/base/workers"
	"github.com/parlor-games/parlor/service/internal/referee/library"
	"github.com/parlor-games/parlor/service/internal/referee/session"
	"github.com/parlor-games/parlor/service/internal/store"
)

// endlessStore takes as long to list as its caller allows.
type endlessStore struct{ store.Store }

func (endlessStore) List(ctx context.Context, _ store.Query) ([]store.Record, error) {
	<-ctx.Done()
	return nil, ctx.Err()
}

func (endlessStore) Now(context.Context) (cursor store.Cursor, _ error) { return cursor, nil }

var errSpent = errors.New("the budget is spent")

type spentBudget struct{}

func (spentBudget) Check() error        { return errSpent }
func (spentBudget) Spend(time.Duration) {}

func TestCostlyStandingsAreRefusedOnceTheBudgetIsSpent(t *testing.T) {
	standings := newStandings(endlessStore{}, session.New(session.Options{Library: library.New(catalog.Games(), nil, nil), Store: endlessStore{}}))
	var player session.Caller
	player.Player.ID = "ann"
	// For a label that is no pool, the cost is in finding whether the player has played under it.
	for _, label := range []string{"pool:default", "class:a"} {
		request := &pb.ListStandingsRequest{Game: "connect_four", Label: []string{label}}
		if _, err := standings.List(t.Context(), player, "an address", spentBudget{}, request); !errors.Is(err, errSpent) {
			t.Errorf("%s: got %v", label, err)
		}
	}
}

func TestOnlyFinishingAGameGivesAPlayerNewStandings(t *testing.T) {
	l := newLeague(t)
	standings := newStandings(l, session.New(session.Options{Library: library.New(catalog.Games(), l, nil), Store: l}))
	wanted := selection{game: "connect_four", tags: []string{session.LabelTag("class", "a")}}
	counted := func(reader string) int32 {
		board, err := standings.leaderboard(t.Context(), workers.Job{MaxWait: time.Minute, MaxRun: time.Minute}, wanted, false, reader)
		check(t, err)
		return board.sessions
	}
	l.add(1, "connect_four", "a", won(1, 2))
	got := []int32{counted("1")}
	l.add(1, "connect_four", "a", won(2, 3))
	l.add(1, "connect_four", "b", won(1, 2))
	l.add(1, "battleship", "a", won(1, 2))
	got = append(got, counted("1"), counted(""), counted("2"))
	l.add(1, "connect_four", "a", aborted(1, 4))
	got = append(got, counted("2"), counted("3"), counted("1"))
	if want := []int32{1, 1, 1, 2, 2, 2, 3}; !slices.Equal(got, want) {
		t.Errorf("the standings counted %v sessions, want %v", got, want)
	}
}
