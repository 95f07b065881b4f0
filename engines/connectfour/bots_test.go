package connectfour_test

import (
	"cmp"
	"fmt"
	"slices"
	"testing"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/engines/connectfour"
	pb "github.com/parlor-games/parlor/proto/parlor/connectfour/v1"
)

func TestBotsTakeAWinAndBlockALoss(t *testing.T) {
	for _, c := range []struct {
		config *pb.Config
		moves  string
		want   int32
	}{
		{nil, "717171", 7},
		{nil, "4444443371717", 7},
		{sized(4, 4, 4), "414141", 4},
		{sized(4, 4, 4), "41414", 4},
	} {
		match, _ := play(t, start(t, c.config, ""), c.moves)
		for _, bot := range []string{"easy", "medium", "hard", "best"} {
			action, _, err := match.Think(t.Context(), engines.BotSeat{Seat: match.ToAct()[0], Bot: bot})
			if err != nil || action.(*pb.Action).GetColumn() != c.want {
				t.Errorf("after %s, %s plays {%v}, %v; want column %d", c.moves, bot, action, err, c.want)
			}
		}
	}
}

func TestEachBotBeatsTheOneBelow(t *testing.T) {
	for _, c := range []struct {
		stronger, weaker string
		games            int
	}{{"easy", "random", 40}, {"medium", "easy", 40}, {"hard", "medium", 12}} {
		if testing.Short() && c.stronger == "hard" {
			continue
		}
		wins := 0
		for game := range c.games {
			bots := []string{c.stronger, c.weaker}
			if game%2 == 1 {
				slices.Reverse(bots)
			}
			end, err := start(t, nil, fmt.Sprint(game)).PlayOut(t.Context(), bots, nil)
			if err != nil {
				t.Fatal(err)
			}
			if end.Standings()[game%2].Result == engines.Win {
				wins++
			}
		}
		if 3*wins < 2*c.games {
			t.Errorf("%s wins only %d of %d games against %s", c.stronger, wins, c.games, c.weaker)
		}
	}
}

func TestBestWinsAsSeat1AndGivesNothingUp(t *testing.T) {
	if testing.Short() {
		t.Skip("whole games take millions of nodes")
	}
	for _, bots := range [][]string{{"best", "hard"}, {"medium", "best"}} {
		seat := engines.Seat(1 + slices.Index(bots, "best"))
		moves, secured := "", -1 // the outcome that best is sure of: -1, 0 or 1
		watch := func(move engines.Move) {
			moves += fmt.Sprint(move.Action.(*pb.Action).GetColumn())
			if costly := 6 < len(moves) && len(moves) < 13; costly || move.After.Over() {
				return
			}
			solution, err := connectfour.Solve(t.Context(), moves, false)
			if err != nil {
				t.Fatal(err)
			}
			outcome := cmp.Compare(solution.Score, 0)
			if move.Seat == seat {
				outcome = -outcome
			}
			if outcome < secured {
				t.Errorf("%v: %s turns an outcome of %d into %d", bots, moves, secured, outcome)
			}
			secured = outcome
		}
		end, err := start(t, nil, "best").PlayOut(t.Context(), bots, watch)
		if err != nil {
			t.Fatal(err)
		}
		if result := end.Standings()[seat-1].Result; (seat == 1 || secured > 0) && result != engines.Win {
			t.Errorf("%v: %s is a %v for best", bots, moves, result)
		}
	}
}
