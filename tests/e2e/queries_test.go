package e2e

import (
	"bufio"
	"context"
	"encoding/base64"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp/cmpopts"
	"golang.org/x/sync/errgroup"

	pb "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/tests/kit/pgtest"
)

func onBothStoresWithKey(t *testing.T, test func(t *testing.T, s *server)) {
	t.Run("Pebble", func(t *testing.T) { test(t, start(t, withKey)) })
	t.Run("PostgreSQL", func(t *testing.T) { test(t, start(t, withKey, withStore(pgtest.Start(t).URL))) })
}

// createMany creates n sessions at once.
func (s *server) createMany(n int, request string) {
	var group errgroup.Group
	group.SetLimit(64)
	for range n {
		group.Go(func() error { return errOf(s.CreateSession(s.asOperator(), parse[pb.CreateSessionRequest](request))) })
	}
	if err := group.Wait(); err != nil {
		s.t.Fatal(err)
	}
}

func TestListShowsEachCallerTheMatchingSessionsThatItMaySee(t *testing.T) {
	onBothStoresWithKey(t, func(t *testing.T, s *server) {
		names := map[string]string{}
		for _, c := range [][2]string{
			{"private", annAndBob(`, "labels": {"room": "7", "kind": "a:b"}`)},
			{"public", annAndBob(`, "listed": true, "labels": {"room": "7"}`)},
			{"invitation", `{"game": "memory", "seats": [{"playerId": "eve"}, {"playerId": "bob", "invited": true}]}`},
			{"open", `{"game": "memory", "seats": [{"playerId": "ann"}, {"open": true}], "listed": true}`},
			{"plain", twoPeople},
		} {
			names[s.createAs(s.asOperator(), c[1]).Id] = c[0]
		}
		for _, c := range []struct {
			as            context.Context
			request, want string
		}{
			{t.Context(), `{}`, "open public"},
			{t.Context(), `{"playerId": "bob"}`, "public"},
			{t.Context(), `{"joinable": true}`, "open"},
			{s.asPlayer("ann"), `{"joinable": true}`, ""},
			{s.asPlayer("ann"), `{}`, "open public private"},
			{s.asPlayer("ann"), `{"game": "memory"}`, "open"},
			{s.asPlayer("ann"), `{"toAct": true}`, "public private"},
			{s.asPlayer("bob"), `{"toAct": true}`, "invitation"},
			{s.asPlayer("eve"), `{"label": ["room:7"]}`, "public"},
			{s.asOperator(), `{}`, "plain open invitation public private"},
			{s.asOperator(), `{"label": ["room:7", "kind:a:b"]}`, "private"},
			{s.asOperator(), `{"playerId": "bob", "status": "ACTIVE"}`, "public private"},
		} {
			var got []string
			request := parse[pb.ListSessionsRequest](c.request)
			for request.PageSize = 1; ; {
				page := must(s.ListSessions(c.as, request))
				for _, session := range page.Sessions {
					got = append(got, names[session.Id])
				}
				if request.PageToken = page.NextPageToken; page.NextPageToken == "" {
					break
				}
			}
			wantEqual(t, c.request, strings.Join(got, " "), c.want)
		}
		for _, bad := range []string{"label=room", "label=:7", "playerId=a+b", "toAct=true", "pageToken=abc"} {
			wantReason(t, s.rest("GET /v1/sessions?"+bad, "").err(), "INVALID_REQUEST")
		}
	})
}

func TestPageDoesBoundedWorkAndItsTokenHidesWhatItSkipped(t *testing.T) {
	s := start(t, withKey, withStore(":memory:"))
	visible := s.createAs(s.asOperator(), annAndBob(`, "listed": true`)).Id
	s.createMany(1001, annAndBob(""))

	first := must(s.ListSessions(t.Context(), &pb.ListSessionsRequest{PlayerId: "ann"}))
	lastSkipped := must(s.ListSessions(s.asOperator(), &pb.ListSessionsRequest{PageSize: 1000})).Sessions[999].Id
	if token := string(must(base64.RawURLEncoding.DecodeString(first.NextPageToken))); len(first.Sessions) > 0 || token == "" || strings.Contains(token, lastSkipped) {
		t.Fatalf("the first page has %d sessions and the token %q", len(first.Sessions), token)
	}
	second := must(s.ListSessions(t.Context(), &pb.ListSessionsRequest{PlayerId: "ann", PageToken: first.NextPageToken}))
	if len(second.Sessions) != 1 || second.Sessions[0].Id != visible || second.NextPageToken != "" {
		t.Errorf("the second page is %v", second)
	}
}

// feedReader keeps the newest state of each session that a feed has sent.
type feedReader struct {
	t      *testing.T
	stream pb.SessionService_WatchSessionsClient
	cursor string
	seen   map[string]*pb.Session
}

// follow opens a feed, and reads it until it has caught up.
func (s *server) follow(ctx context.Context, request *pb.WatchSessionsRequest) *feedReader {
	f := &feedReader{t: s.t, stream: must(s.WatchSessions(ctx, request)), seen: make(map[string]*pb.Session)}
	for !f.next().CaughtUp {
		continue
	}
	return f
}

func (f *feedReader) next() *pb.WatchSessionsResponse {
	frame := must(f.stream.Recv())
	for _, session := range frame.Sessions {
		if session.Version < f.seen[session.Id].GetVersion() {
			f.t.Errorf("a session went back from version %d to %d", f.seen[session.Id].Version, session.Version)
		}
		f.seen[session.Id] = session
	}
	f.cursor = frame.Cursor
	return frame
}

func (f *feedReader) await(s *pb.Session) *pb.Session {
	for f.seen[s.Id].GetVersion() < s.Version {
		f.next()
	}
	return f.seen[s.Id]
}

func (f *feedReader) wantSeen(what string, want ...*pb.Session) {
	f.t.Helper()
	got, wanted := map[string]int32{}, map[string]int32{}
	for id, session := range f.seen {
		got[id] = session.Version
	}
	for _, session := range want {
		wanted[session.Id] = session.Version
	}
	wantEqual(f.t, what, got, wanted, cmpopts.EquateEmpty())
}

func TestFeedStartsWithWhatIsUnfinishedAndResumesWithWhatChanged(t *testing.T) {
	onBothStoresWithKey(t, func(t *testing.T, s *server) {
		resign := func(id string) *pb.Session {
			return must(s.ResignSession(s.asPlayer("ann"), &pb.ResignSessionRequest{Id: id})).Session
		}
		old := resign(s.createAs(s.asOperator(), annAndBob("")).Id)
		idle, played := s.createAs(s.asOperator(), annAndBob("")), s.createAs(s.asOperator(), annAndBob(""))
		s.createAs(s.asOperator(), twoPeople) // in no feed

		feed := s.follow(s.asOperator(), new(pb.WatchSessionsRequest))
		feed.wantSeen("at the start", idle, played)
		feed.await(s.move("ann", played.Id, drop("1")))

		s.Restart()
		played = resign(played.Id)
		s.follow(s.asOperator(), &pb.WatchSessionsRequest{Cursor: feed.cursor}).wantSeen("resumed", played)

		other := start(t, withKey)
		foreign := other.follow(other.asOperator(), new(pb.WatchSessionsRequest)).cursor
		s.follow(s.asOperator(), &pb.WatchSessionsRequest{Cursor: foreign}).wantSeen("from another store's cursor", old, idle, played)
		for _, bad := range []string{"!", "AAAA", "start."} {
			wantReason(t, errOf(must(s.WatchSessions(t.Context(), &pb.WatchSessionsRequest{Cursor: bad})).Recv()), "INVALID_REQUEST")
		}
	})
}

func TestFeedSendsWhatMatchesAsTheCallerKnowsIt(t *testing.T) {
	s := start(t, withKey)
	anns, eves := s.follow(s.asPlayer("ann"), &pb.WatchSessionsRequest{Views: true}), s.follow(s.asPlayer("eve"), &pb.WatchSessionsRequest{PlayerId: "ann"})
	keys := s.follow(s.asOperator(), &pb.WatchSessionsRequest{PlayerId: "ann", Game: "battleship", Views: true})

	other := s.createAs(s.asOperator(), annAndBob(""))
	private := s.createAs(s.asOperator(), `{"game": "battleship", "seats": [{"playerId": "ann"}, {"playerId": "bob"}]}`)
	private = s.move("ann", private.Id, autoPlace)
	wantEqual(t, "what Ann gets", anns.await(private), private)
	wantEqual(t, "what the key gets", keys.await(private), must(s.GetSession(t.Context(), &pb.GetSessionRequest{Id: private.Id})).Session)
	keys.wantSeen("the key's", private)
	anns.await(other)

	public := s.createAs(s.asOperator(), annAndBob(`, "listed": true`))
	if eves.await(public).View != nil {
		t.Error("a view came that was not asked for")
	}
	eves.wantSeen("a stranger's", public)
}

func TestFeedResumesFromAnEventSourcesLastID(t *testing.T) {
	s := start(t, withKey)
	route := "GET /v1/sessions:watch?access_token=" + must(s.issue(s.asOperator(), `{"playerId": "ann"}`)).Token
	readUntilCaughtUp := func(headers ...string) (id string, sessions int) {
		response := s.open(route, "", append(headers, acceptEvents)...)
		defer response.Body.Close()
		for lines := bufio.NewScanner(response.Body); lines.Scan(); {
			if _, err := fmt.Sscanf(lines.Text(), "id: %s", &id); err == nil {
				continue
			}
			if data, ok := strings.CutPrefix(lines.Text(), "data: "); ok {
				frame := parse[pb.WatchSessionsResponse](data)
				if sessions += len(frame.Sessions); frame.CaughtUp {
					break
				}
			}
		}
		return id, sessions
	}
	s.createMany(2, annAndBob(""))
	id, before := readUntilCaughtUp()
	s.createMany(1, annAndBob(""))
	_, after := readUntilCaughtUp("Last-Event-ID: " + id)
	wantEqual(t, "sessions", []int{before, after}, []int{2, 1})
}
