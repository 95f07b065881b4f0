package standings

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	storagev1 "github.com/parlor-games/parlor/proto/parlor/storage/v1"
	pb "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service/internal/base/player"
)

// placed returns a session from a list of seats, each as WHO:PLACE or WHO:PLACE:TEAM.
// Place 1 wins, and place 0 has no result.
func placed(reason pb.Outcome_Reason, table string) *storagev1.Session {
	s := &storagev1.Session{Terms: new(storagev1.Terms), Outcome: &pb.Outcome{Reason: reason}}
	for i, text := range strings.Fields(table) {
		parts := strings.Split(text+":0", ":")
		place, _ := strconv.Atoi(parts[1])
		team, _ := strconv.Atoi(parts[2])
		result := []pb.SeatResult_Result{pb.SeatResult_NONE, pb.SeatResult_WIN, pb.SeatResult_LOSS}[min(place, 2)]
		seat := &storagev1.Seat{PlayerId: parts[0], Name: "Seat of " + parts[0], Ready: true}
		if parts[0] == "bot" {
			seat.PlayerId, seat.Bot = "", "bot"
		}
		s.Seats = append(s.Seats, seat)
		s.Outcome.Results = append(s.Outcome.Results, &pb.SeatResult{Seat: int32(i + 1), Result: result, Place: int32(place), Team: int32(team)})
	}
	return s
}

func describe(rows []*pb.Standing, format func(*pb.Standing) string) string {
	var lines []string
	for _, row := range rows {
		lines = append(lines, row.PlayerId+row.Bot+" "+format(row))
	}
	return strings.Join(lines, ", ")
}

func TestTablesAreRankedByPlace(t *testing.T) {
	stalledBy := func(table string, seats ...int32) *storagev1.Session {
		s := placed(pb.Outcome_ABANDONED, table)
		s.Stalled = seats
		return s
	}
	// In this game of format 2, the seat that resigned had the highest score.
	old := finished(pb.Outcome_COMPLETED, []int{1, 2, 3, 4}, pb.SeatResult_LOSS, pb.SeatResult_LOSS, pb.SeatResult_WIN, pb.SeatResult_LOSS)
	old.Resigned, old.Outcome.Results[0].Score, old.Outcome.Results[3].Score = []int32{1}, 9, 1

	// Each row is its rank, wins-draws-losses, mean place, and whether it gained (+), lost (-), kept (=) or has no (?) rating.
	for name, c := range map[string]struct {
		session *storagev1.Session
		want    string
	}{
		"four seats":           {placed(pb.Outcome_COMPLETED, "a:3 b:1 c:4 d:2"), "b #1 1-0-0 1+, d #2 0-0-1 2+, a #3 0-0-1 3-, c #4 0-0-1 4-"},
		"a shared place":       {placed(pb.Outcome_COMPLETED, "a:1 b:2 c:2 d:4"), "a #1 1-0-0 1+, b #2 0-0-1 2=, c #2 0-0-1 2=, d #4 0-0-1 4-"},
		"a bot in three seats": {placed(pb.Outcome_COMPLETED, "bot:1 a:2 bot:3 bot:4"), "a #1 0-0-1 2+, bot #2 1-0-2 2.7-"},
		"a bot against itself": {placed(pb.Outcome_COMPLETED, "bot:1 bot:2 bot:3"), "bot #1 1-0-2 2?"},
		"two against two":      {placed(pb.Outcome_COMPLETED, "a:1:1 b:2:2 c:1:1 d:2:2"), "a #1 1-0-0 1+, c #1 1-0-0 1+, b #3 0-0-1 2-, d #3 0-0-1 2-"},
		"a bot in both teams":  {placed(pb.Outcome_COMPLETED, "a:1:1 b:2:2 bot:1:1 bot:2:2"), "a #1 1-0-0 1+, bot #2 1-0-1 1.5=, b #3 0-0-1 2-"},
		"a winner's partner resigned": {
			placed(pb.Outcome_COMPLETED, "a:1:1 b:2:2 c:3:1 d:2:2"), "a #1 1-0-0 1+, b #2 0-0-1 2=, d #2 0-0-1 2=, c #4 0-0-1 3-",
		},
		"a loser's partner resigned": {
			placed(pb.Outcome_COMPLETED, "a:2:1 b:1:2 c:3:1 d:1:2"), "b #1 1-0-0 1+, d #1 1-0-0 1+, a #3 0-0-1 2-, c #4 0-0-1 3-",
		},
		"co-operative":               {placed(pb.Outcome_COMPLETED, "a:1:1 b:1:1"), "a #1 1-0-0 1?, b #1 1-0-0 1?"},
		"co-operative, one resigned": {placed(pb.Outcome_COMPLETED, "a:2:1 b:1:1 c:1:1"), "b #1 1-0-0 1?, c #1 1-0-0 1?, a #3 0-0-1 2?"},
		"co-operative, one stalled":  {stalledBy("a:0:1 b:0:1", 1), "a #1 0-0-1 2?, b #1 0-0-1 2?"},
		"one of three stalled":       {stalledBy("a:0 b:0 c:0", 1), "b #1 0-1-0 1+, c #1 0-1-0 1+, a #3 0-0-1 3-"},
		"everyone stalled":           {stalledBy("a:0 b:0", 1, 2), "a #1 0-0-1 2?, b #1 0-0-1 2?"},
		"a partner stalled":          {stalledBy("a:0:1 b:0:2 c:0:1 d:0:2", 1), "b #1 1-0-0 1+, d #1 1-0-0 1+, a #3 0-0-1 2-, c #3 0-0-1 2-"},
		"stored without places":      {old, "3 #1 1-0-0 1+, 4 #2 0-0-1 2+, 2 #3 0-0-1 3-, 1 #4 0-0-1 4-"},
	} {
		got := describe(rowsOf(c.session), func(r *pb.Standing) string {
			change := "="
			switch {
			case r.Rating == nil:
				change = "?"
			case *r.Rating > 1500:
				change = "+"
			case *r.Rating < 1500:
				change = "-"
			}
			return fmt.Sprintf("#%d %d-%d-%d %.2g%s", r.Rank, r.Wins, r.Draws, r.Losses, r.MeanPlace, change)
		})
		if got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", name, got, c.want)
		}
	}
}

func TestPartnersResignationCostsNoMoreThanALoss(t *testing.T) {
	lost := rowsOf(placed(pb.Outcome_COMPLETED, "a:2:1 b:1:2 c:2:1 d:1:2"))[2]
	deserted := rowsOf(placed(pb.Outcome_COMPLETED, "a:2:1 b:1:2 c:3:1 d:1:2"))[2]
	if lost.PlayerId != "a" || deserted.PlayerId != "a" || lost.GetRating() != deserted.GetRating() {
		t.Errorf("got %v and %v", lost, deserted)
	}
}

// The figures are those that the release with store format 2 gave.
func TestGamesOfTwoKeepTheirRatings(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	games := make([]*storagev1.Session, 30)
	for i := range games {
		games[i] = randomGame(random, 4)
	}
	got := describe(rowsOf(games...), func(r *pb.Standing) string { return fmt.Sprint(r.GetRating(), "±", r.GetRatingMargin()) })
	if want := "1 1555.6±126.8, 2 1517.6±170.5, 0 1508.4±139, 3 1418.3±129.4"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestUnplayedCountsAgainstThoseWhoDidNotCome(t *testing.T) {
	for name, c := range map[string]struct {
		absent, resigned, unready []int32
		want                      string
	}{
		"one is recorded as absent":       {absent: []int32{2}, unready: []int32{3}, want: "a 0, c 0, b 1"},
		"an invitation lapsed":            {unready: []int32{1}, want: "b 0, c 0, a 1"},
		"the host resigned while waiting": {resigned: []int32{1}, unready: []int32{2}, want: "c 0, a 1, b 1"},
		"the operator aborted the game":   {resigned: []int32{1}, want: "a 0, b 0, c 0"},
	} {
		s := placed(pb.Outcome_ABANDONED, "a:0 b:0 c:0")
		s.Absent, s.Resigned = c.absent, c.resigned
		for _, seat := range c.unready {
			s.Seats[seat-1].Ready = false
		}
		if got := describe(rowsOf(s), func(r *pb.Standing) string { return fmt.Sprint(r.Unplayed) }); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestTimeoutsAreToldFromResignations(t *testing.T) {
	s := placed(pb.Outcome_TIMED_OUT, "a:1 b:2 c:2")
	s.Resigned, s.Seats[2].TimedOut = []int32{2, 3}, true
	old := placed(pb.Outcome_TIMED_OUT, "a:1 c:2")
	old.Resigned = []int32{2}
	if got := describe(rowsOf(s, old), func(r *pb.Standing) string { return fmt.Sprint(r.Timeouts) }); got != "a 0, b 0, c 2" {
		t.Errorf("got %s", got)
	}
}

func TestNamelessGameRenamesNoRecord(t *testing.T) {
	guest := player.NewGuest()
	for _, c := range []struct {
		id          string
		oldestFirst []string
		want        string
	}{
		{guest, []string{"Annie", "Ann", "Guest", "Player 12", player.GuestName(guest)}, "Ann"},
		{guest, []string{"Guest", "Player 2"}, player.GuestName(guest)},
		{guest, []string{"Ann", "Player One"}, "Player One"},
		{"u17", []string{"Ann", "u17"}, "Ann"},
		{"u17", []string{"u17"}, "u17"},
	} {
		var forwards, backwards rowName
		for i, name := range c.oldestFirst {
			j := len(c.oldestFirst) - 1 - i
			forwards.consider(&storagev1.Seat{PlayerId: c.id, Name: name}, int64(i))
			backwards.consider(&storagev1.Seat{PlayerId: c.id, Name: c.oldestFirst[j]}, int64(j))
		}
		if forwards.text != c.want || backwards.text != c.want {
			t.Errorf("%q gave %q and %q, want %q", c.oldestFirst, forwards.text, backwards.text, c.want)
		}
	}
}
