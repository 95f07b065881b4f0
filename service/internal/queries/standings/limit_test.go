package standings

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"go.uber.org/zap"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/parlor-games/parlor/engines/catalog"
	storagev1 "github.com/parlor-games/parlor/proto/parlor/storage/v1"
	pb "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service/internal/referee/library"
	"github.com/parlor-games/parlor/service/internal/referee/session"
	"github.com/parlor-games/parlor/service/internal/store"
	"github.com/parlor-games/parlor/service/internal/store/pebble"
)

// league is a store whose nth session was created n seconds after the Unix epoch.
type league struct {
	store.Store
	t        *testing.T
	sessions int
	// listed counts the records that List has returned.
	listed int
}

func newLeague(t *testing.T) *league {
	s, err := pebble.OpenMemory(zap.NewNop())
	check(t, err)
	t.Cleanup(func() { check(t, s.Close()) })
	return &league{Store: s, t: t}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (l *league) List(ctx context.Context, query store.Query) ([]store.Record, error) {
	records, err := l.Store.List(ctx, query)
	l.listed += len(records)
	return records, err
}

func won(winner, loser int) *storagev1.Session {
	return finished(pb.Outcome_COMPLETED, []int{winner, loser}, pb.SeatResult_WIN, pb.SeatResult_LOSS)
}

// aborted returns a session to which neither player came.
func aborted(a, b int) *storagev1.Session {
	s := finished(pb.Outcome_ABANDONED, []int{a, b}, pb.SeatResult_NONE, pb.SeatResult_NONE)
	s.Absent = []int32{1, 2}
	return s
}

// record returns the next session's record, with the label class:VALUE.
func (l *league) record(game, class string, s *storagev1.Session) store.Record {
	l.sessions++
	created := time.Unix(int64(l.sessions), 0)
	s.Status, s.Terms.Labels, s.Terms.CreateTime = pb.Session_FINISHED, map[string]string{"class": class}, created.UnixMicro()
	data, err := proto.Marshal(s)
	check(l.t, err)
	record, err := session.Retag(store.Record{ID: fmt.Sprint(l.sessions), Version: 1, Data: data, Game: game, Status: int(s.Status), CreateTime: created})
	check(l.t, err)
	return record
}

func (l *league) add(copies int, game, class string, s *storagev1.Session) {
	for range copies {
		check(l.t, l.Commit(l.record(game, class, s), store.Step{}))
	}
}

func (l *league) standings(limit int, caller session.Caller, ranked bool) (*pb.ListStandingsResponse, error) {
	s := newStandings(l, session.New(session.Options{Library: library.New(catalog.Games(), l, nil), Store: l}))
	s.limit = limit
	return s.List(l.t.Context(), caller, "", nil, &pb.ListStandingsRequest{Game: "connect_four", Label: []string{"class:a"}, Ranked: ranked})
}

// want checks each row as "WHO wins-losses-unplayed", and then the two times in seconds.
func (l *league) want(limit int, ranked bool, want string) {
	l.t.Helper()
	response, err := l.standings(limit, session.Caller{Operator: true}, ranked)
	check(l.t, err)
	var got []string
	for _, row := range response.Rows {
		got = append(got, fmt.Sprintf("%s %d-%d-%d", row.PlayerId, row.Wins, row.Losses, row.Unplayed))
	}
	note := func(words string, since *timestamppb.Timestamp) {
		if since != nil {
			got = append(got, fmt.Sprint(words, since.Seconds))
		}
	}
	note("since ", response.SinceTime)
	note("unplayed since ", response.UnplayedSinceTime)
	if got := strings.Join(got, ", "); got != want {
		l.t.Errorf("got %q, want %q", got, want)
	}
}

func TestBeyondTheLimitTheNewestGamesCount(t *testing.T) {
	l := newLeague(t)
	l.add(1, "connect_four", "a", won(2, 1))
	l.add(1, "connect_four", "a", aborted(1, 2))
	l.add(2, "connect_four", "a", won(1, 2))
	l.add(1, "connect_four", "a", aborted(1, 2))
	l.want(3, false, "1 2-1-2, 2 1-2-2")
	l.want(2, false, "1 2-0-1, 2 0-2-1, since 3")
}

func TestBeyondTheLimitOfPairingsTheNewestGamesCount(t *testing.T) {
	l := newLeague(t)
	for _, table := range []string{"a:1 b:2 c:3", "d:1 e:2 f:3", "g:1 h:2 i:3"} {
		l.add(1, "connect_four", "a", placed(pb.Outcome_COMPLETED, table))
	}
	s := newStandings(l, nil)
	s.pairingLimit = 6
	got, err := s.compute(t.Context(), selection{game: "connect_four", tags: []string{session.LabelTag("class", "a")}})
	if check(t, err); got.sessions != 2 || got.since.GetSeconds() != 2 {
		t.Errorf("got %d sessions since %v", got.sessions, got.since)
	}
}

func TestOtherSessionsCrowdOutNoGame(t *testing.T) {
	l := newLeague(t)
	ranked, unfilled := won(1, 2), aborted(3, 4)
	ranked.Terms.Ranked, unfilled.Seats[1].PlayerId = true, ""
	l.add(1, "connect_four", "a", ranked)
	l.add(5, "memory", "a", won(3, 4))
	l.add(5, "connect_four", "a", unfilled)
	if l.want(3, false, "1 1-0-0, 2 0-1-0"); l.listed != 1 {
		t.Errorf("read %d records for one game", l.listed)
	}
	l.add(5, "connect_four", "a", aborted(3, 4))
	l.want(3, false, "1 1-0-0, 2 0-1-0, 3 0-0-3, 4 0-0-3, unplayed since 14")
	l.add(5, "connect_four", "a", won(3, 4))
	l.want(3, true, "1 1-0-0, 2 0-1-0")
}

func TestRowHasTheNameOfTheNewestSeat(t *testing.T) {
	l := newLeague(t)
	for i, s := range []*storagev1.Session{won(1, 2), won(1, 2), aborted(1, 2)} {
		s.Seats[0].Name = fmt.Sprint("name ", i)
		l.add(1, "connect_four", "a", s)
	}
	response, err := l.standings(maxSessions, session.Caller{Operator: true}, false)
	if check(t, err); response.Rows[0].Name != "name 2" {
		t.Errorf("got %v", response.Rows[0])
	}
}

func TestFloodHidesNoSeatOfAReader(t *testing.T) {
	l := newLeague(t)
	l.add(1, "memory", "a", won(1, 2))
	l.add(1000, "memory", "b", aborted(1, 3))
	l.add(1000, "memory", "a", aborted(4, 5))
	for id, want := range map[string]error{"1": nil, "2": nil, "3": errNotReader, "6": errNotReader} {
		var reader session.Caller
		reader.Player.ID, l.listed = id, 0
		if _, err := l.standings(3, reader, false); !errors.Is(err, want) || l.listed > 1500 {
			t.Errorf("player %s got %v after %d records, want %v", id, err, l.listed, want)
		}
	}
}
