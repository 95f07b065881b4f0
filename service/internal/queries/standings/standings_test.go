package standings

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/parlor-games/parlor/engines/catalog"
	pb "github.com/parlor-games/parlor/proto/parlor/v1"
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
