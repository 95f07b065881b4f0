package standings

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/google/go-cmp/cmp"
	"google.golang.org/protobuf/testing/protocmp"

	storagev1 "github.com/parlor-games/parlor/proto/parlor/storage/v1"
	pb "github.com/parlor-games/parlor/proto/parlor/v1"
)

// finished returns a session in which the players sit in order, with these results.
func finished(reason pb.Outcome_Reason, players []int, results ...pb.SeatResult_Result) *storagev1.Session {
	s := &storagev1.Session{Terms: new(storagev1.Terms), Outcome: &pb.Outcome{Reason: reason}}
	for i, player := range players {
		s.Seats = append(s.Seats, &storagev1.Seat{PlayerId: fmt.Sprint(player), Ready: true})
		s.Outcome.Results = append(s.Outcome.Results, &pb.SeatResult{Seat: int32(i + 1), Result: results[i]})
	}
	return s
}

func randomGame(random *rand.Rand, players int) *storagev1.Session {
	a := random.IntN(players)
	pair := []int{a, (a + 1 + random.IntN(players-1)) % players}
	if random.IntN(10) == 0 {
		return finished(pb.Outcome_COMPLETED, pair, pb.SeatResult_DRAW, pb.SeatResult_DRAW)
	}
	return finished(pb.Outcome_COMPLETED, pair, pb.SeatResult_WIN, pb.SeatResult_LOSS)
}

func rowsOf(sessions ...*storagev1.Session) []*pb.Standing {
	t := newTally()
	for _, s := range sessions {
		t.add(s)
	}
	return t.rows()
}

func TestOrderOfTheGamesDoesNotMatter(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	games := make([]*storagev1.Session, 500)
	for i := range games {
		games[i] = randomGame(random, 12)
	}
	before := rowsOf(games...)
	random.Shuffle(len(games), func(i, j int) { games[i], games[j] = games[j], games[i] })
	if diff := cmp.Diff(before, rowsOf(games...), protocmp.Transform()); diff != "" || before[0].GetRating() <= before[11].GetRating() {
		t.Errorf("%v\n%s", before, diff)
	}
}

func TestStepLimitIsALossForTheSeatToAct(t *testing.T) {
	s := finished(pb.Outcome_STEP_LIMIT, []int{1, 2}, pb.SeatResult_NONE, pb.SeatResult_NONE)
	s.Stalled = []int32{1}
	if rows := rowsOf(s); rows[0].PlayerId != "2" || rows[0].Wins != 1 || rows[1].Losses != 1 {
		t.Errorf("got %v", rows)
	}
}

func TestScoreMarginIsStudents(t *testing.T) {
	var games []*storagev1.Session
	for _, score := range []int32{8, 10, 12} {
		s := finished(pb.Outcome_COMPLETED, []int{1}, pb.SeatResult_WIN)
		s.Outcome.Results[0].Score, games = score, append(games, s)
	}
	// The deviation is 2, and t is 4.303 for two degrees of freedom.
	if row := rowsOf(games...)[0]; row.MeanScore != 10 || math.Abs(row.GetScoreMargin()-4.303*2/math.Sqrt(3)) > 0.001 || row.Rating != nil {
		t.Errorf("got %v", row)
	}
}
