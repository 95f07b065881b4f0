package matching

import (
	"context"
	"fmt"
	"slices"
	"testing"
	"time"

	"go.uber.org/zap"

	pb "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service/internal/store"
	"github.com/parlor-games/parlor/service/internal/store/pebble"
	"github.com/parlor-games/parlor/service/internal/store/storetest"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func oldPointer(id string) []byte { return fmt.Appendln(nil, id, time.Now().Add(-time.Hour).Unix()) }

// racingStore moves a pointer on to a new session while its old session is being loaded.
type racingStore struct{ store.Store }

func (s racingStore) Load(ctx context.Context, id string) (store.Record, error) {
	if id == "raced" {
		pointer, err := s.Value(ctx, "match/raced")
		if err == nil {
			err = s.Swap(ctx, "match/raced", pointer, newPointer("next"))
		}
		if err != nil {
			return store.Record{}, err
		}
	}
	return s.Store.Load(ctx, id)
}

func TestSweepKeepsOnlyThePointersThatAPlayerMayNeed(t *testing.T) {
	s, err := pebble.OpenMemory(zap.NewNop())
	check(t, err)
	defer s.Close()
	values := map[string][]byte{"a": oldPointer("gone"), "z": oldPointer("gone"), "match/new": newPointer("notCreatedYet"), "match/raced": oldPointer("raced")}
	for _, status := range []pb.Session_Status{pb.Session_WAITING, pb.Session_ACTIVE, pb.Session_FINISHED} {
		record := storetest.Record(status.String(), 1)
		record.Status = int(status)
		check(t, s.Commit(record, store.Step{}))
		values["match/"+record.ID] = oldPointer(record.ID)
	}
	for i := range namesRead {
		values[fmt.Sprint("match/", i)] = oldPointer("gone")
	}
	for name, value := range values {
		check(t, s.Swap(t.Context(), name, nil, value))
	}

	check(t, sweep(t.Context(), racingStore{s}))
	names, err := s.ValueNames(t.Context(), "!", 10)
	check(t, err)
	if want := []string{"a", "match/WAITING", "match/new", "match/raced", "z"}; !slices.Equal(names, want) {
		t.Errorf("got %q, want %q", names, want)
	}
}
