package query

import (
	"testing"
	"time"

	"go.uber.org/zap"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/parlor-games/parlor/engines/catalog"
	pb "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service/internal/referee/library"
	"github.com/parlor-games/parlor/service/internal/referee/session"
	"github.com/parlor-games/parlor/service/internal/store"
	"github.com/parlor-games/parlor/service/internal/store/pebble"
)

func TestRecordThatCannotBeDecodedComesAsAnOutline(t *testing.T) {
	for name, data := range map[string][]byte{"no protobuf": {0xff}, "no terms": nil} {
		t.Run(name, func(t *testing.T) {
			s := must(pebble.OpenMemory(zap.NewNop()))
			defer s.Close()
			created := time.Unix(1e9, 0)
			record := store.Record{ID: "a", Version: 1, Data: data, Game: "memory", Status: int(pb.Session_ACTIVE), Listed: true, CreateTime: created}
			if err := s.Commit(record, store.Step{Data: []byte("step")}); err != nil {
				t.Fatal(err)
			}
			q := must(New(s, session.New(session.Options{Library: library.New(catalog.Games(), s, nil), Store: s}), []byte("secret"), zap.NewNop()))
			feed := must(q.Watch(t.Context(), session.Caller{}, &pb.WatchSessionsRequest{Views: true}))
			defer feed.Close()

			want := &pb.Session{Id: "a", Version: 1, Game: "memory", Status: pb.Session_ACTIVE, Listed: true, CreateTime: timestamppb.New(created)}
			for where, got := range map[string][]*pb.Session{
				"list": must(q.List(t.Context(), session.Caller{}, new(pb.ListSessionsRequest))).Sessions,
				"feed": must(feed.Next(t.Context())).Sessions,
				"post": {must(q.Newest(t.Context(), "a"))},
			} {
				if len(got) != 1 || !proto.Equal(got[0], want) {
					t.Errorf("the %s has %v", where, got)
				}
			}
		})
	}
}
