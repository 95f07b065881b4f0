package engines_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/parlor-games/parlor/engines"
	pb "github.com/parlor-games/parlor/proto/parlor/connectfour/v1"
)

// ranked is a game that stands still, with fixed scores, places and teams.
type ranked struct {
	engines.Rules[*pb.Config, *pb.State, *pb.Action, *pb.View, *pb.Event]
	scores, places, teams []int
}

func (r ranked) Info() engines.Info                               { return engines.Info{MinSeats: 1, MaxSeats: 4} }
func (ranked) Start(*pb.Config, int, engines.Chance) *pb.State    { return new(pb.State) }
func (ranked) ToAct(*pb.Config, *pb.State) []engines.Seat         { return []engines.Seat{1} }
func (r ranked) Rank(*pb.Config, *pb.State) (places, teams []int) { return r.places, r.teams }

func (r ranked) Standings(*pb.Config, *pb.State) (standings []engines.Standing) {
	for _, score := range r.scores {
		standings = append(standings, engines.Standing{Result: engines.Loss, Score: score})
		if score == 9 {
			standings[len(standings)-1].Result = engines.Win
		}
	}
	return standings
}

func TestPlacesAndTeamsDecideTheResults(t *testing.T) {
	pairs, together := []int{1, 2, 1, 2}, []int{1, 1, 1}
	for name, c := range map[string]struct {
		game     ranked
		resigned []engines.Seat
		want     string
	}{
		"by score":                   {ranked{scores: []int{2, 9, 5, 2}}, nil, "3 LOSS, 1 WIN, 2 LOSS, 3 LOSS"},
		"lowest wins":                {ranked{scores: []int{2, 9, 5}, places: []int{1, 3, 2}}, nil, "1 WIN, 3 LOSS, 2 LOSS"},
		"a shared first place":       {ranked{scores: []int{0, 0, 0}, places: []int{1, 1, 3}}, nil, "1 DRAW, 1 DRAW, 3 LOSS"},
		"teams":                      {ranked{scores: []int{1, 0, 1, 0}, teams: pairs}, nil, "1 WIN, 2 LOSS, 1 WIN, 2 LOSS"},
		"a team's seats share":       {ranked{scores: []int{8, 5, 0, 5}, teams: pairs}, nil, "2 LOSS, 1 WIN, 2 LOSS, 1 WIN"},
		"level teams":                {ranked{scores: []int{1, 1, 1, 1}, teams: pairs}, nil, "1 DRAW, 1 DRAW, 1 DRAW, 1 DRAW"},
		"a co-operative win":         {ranked{scores: []int{1, 1, 1}, teams: together}, nil, "1 WIN, 1 WIN, 1 WIN"},
		"a co-operative loss":        {ranked{scores: []int{0, 0, 0}, teams: together}, nil, "2 LOSS, 2 LOSS, 2 LOSS"},
		"a loss alone":               {ranked{scores: []int{3}}, nil, "2 LOSS"},
		"the leader resigns":         {ranked{scores: []int{2, 9, 5, 1}}, []engines.Seat{2}, "2 LOSS, 4 LOSS, 1 WIN, 3 LOSS"},
		"a partner resigns":          {ranked{scores: []int{1, 0, 1, 0}, teams: pairs}, []engines.Seat{1}, "3 LOSS, 2 LOSS, 1 WIN, 2 LOSS"},
		"a whole team resigns":       {ranked{scores: []int{1, 0, 1, 0}, teams: pairs}, []engines.Seat{1, 3}, "2 LOSS, 1 WIN, 2 LOSS, 1 WIN, over"},
		"a co-operative game is cut": {ranked{scores: []int{1, 1, 1}, teams: together}, []engines.Seat{1, 2}, "2 LOSS, 2 LOSS, 2 LOSS, over"},
	} {
		game := engines.Define[*pb.Config, *pb.State, *pb.Action, *pb.View, *pb.Event](c.game)
		match, err := game.Start(engines.Setup{Config: new(pb.Config), Seats: len(c.game.scores)})
		if err != nil {
			t.Fatal(err)
		}
		match = match.Resign(c.resigned...)
		var got []string
		for i, p := range match.Placings() {
			if got = append(got, fmt.Sprint(p.Place, " ", p.Result)); match.Standings()[i] != p.Standing {
				t.Errorf("%s: the standings are %v", name, match.Standings())
			}
		}
		if match.Over() {
			got = append(got, "over")
		}
		if strings.Join(got, ", ") != c.want {
			t.Errorf("%s: got %q, want %s", name, got, c.want)
		}
	}
}
