package standings

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"go.uber.org/zap"
	"golang.org/x/sync/errgroup"

	"github.com/parlor-games/parlor/service/internal/store"
)

// failingStore fails every Reindex after the first few, as if the server had been killed.
type failingStore struct {
	store.Store
	left atomic.Int64
}

func (s *failingStore) Reindex(ctx context.Context, record store.Record) error {
	if s.left.Add(-1) < 0 {
		return store.ErrUnavailable
	}
	return s.Store.Reindex(ctx, record)
}

// addFormat2 stores games with only the tags of their players and labels.
func (l *league) addFormat2(games int) {
	for range games {
		record := l.record("connect_four", "a", won(1, 2))
		record.Tags = slices.DeleteFunc(record.Tags, func(tag string) bool { return strings.HasPrefix(tag, "s:") })
		check(l.t, l.Commit(record, store.Step{}))
	}
}

func TestInterruptedMigrationIsFinishedBySeveralReplicasAtOnce(t *testing.T) {
	l := newLeague(t)
	unreadable := l.record("connect_four", "b", won(1, 2))
	unreadable.Data = []byte{0xff}
	check(t, l.Commit(unreadable, store.Step{}))
	l.addFormat2(2100)

	killed := &failingStore{Store: l}
	killed.left.Store(1200)
	if err := migrate(t.Context(), killed, zap.NewNop()); !errors.Is(err, store.ErrUnavailable) {
		t.Fatalf("got %v", err)
	}
	l.want(maxSessions, false, "1 1200-0-0, 2 0-1200-0")

	var replicas errgroup.Group
	for range 3 {
		replica := &failingStore{Store: l}
		replica.left.Store(900) // too few to do any work twice
		replicas.Go(func() error { return migrate(t.Context(), replica, zap.NewNop()) })
	}
	check(t, replicas.Wait())
	l.want(maxSessions, false, "1 2100-0-0, 2 0-2100-0")

	// A later start does not look at the sessions again.
	l.addFormat2(1)
	check(t, migrate(t.Context(), &failingStore{Store: l}, zap.NewNop()))
}
