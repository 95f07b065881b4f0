package rpc

import (
	"errors"
	"io"
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"go.uber.org/zap"
	"google.golang.org/grpc/metadata"
	"google.golang.org/protobuf/proto"

	"github.com/parlor-games/parlor/engines/catalog"
	pb "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service/internal/base/refusal"
	"github.com/parlor-games/parlor/service/internal/doors/limits"
	"github.com/parlor-games/parlor/service/internal/queries/query"
	"github.com/parlor-games/parlor/service/internal/referee/library"
	"github.com/parlor-games/parlor/service/internal/referee/session"
	"github.com/parlor-games/parlor/service/internal/store/pebble"
)

func TestCatchingUpEndsWhenTheBudgetIsUsedUpButNotForTheKey(t *testing.T) {
	log := zap.NewNop()
	store, storeErr := pebble.OpenMemory(log)
	games := library.New(catalog.Games(), store, nil)
	referee := session.New(session.Options{Library: games, Store: store, MaxSteps: 9})
	queries, queriesErr := query.New(store, referee, []byte("secret"), log)
	shares := limits.New(limits.Options{RateLimit: 500, MaxStreams: 1, MaxStreamsPerClient: 1})
	api, apiErr := New(Options{
		Library: games, Referee: referee, Queries: queries, Limits: shares, APIKey: "sesame", Heartbeat: time.Minute, Log: log, Metrics: prometheus.NewRegistry(),
	})
	if err := errors.Join(storeErr, queriesErr, apiErr); err != nil {
		t.Fatal(err)
	}
	defer store.Close()

	watch := func(headers metadata.MD) (frames int, err error) {
		read := func(proto.Message, int, func(int) error) error { return nil }
		err = api.Stream(t.Context(), pb.SessionService_WatchSessions_FullMethodName, headers, read, func(frame proto.Message) error {
			if frames++; frame.(*pb.WatchSessionsResponse).CaughtUp {
				return io.EOF
			}
			return nil
		})
		return frames, err
	}
	shares.AnalysisBudget(limits.Client{}).Spend(time.Minute)
	if frames, err := watch(nil); frames != 1 || err.(*refusal.Error).Reason != "RATE_LIMITED" { //nolint:errorlint // The API wraps no error.
		t.Errorf("a spectator got %d frames and %v", frames, err)
	}
	if frames, err := watch(metadata.Pairs("x-api-key", "sesame")); frames != 2 {
		t.Errorf("the key got %d frames and %v", frames, err)
	}
}
