package blackjack

import (
	"testing"

	"google.golang.org/protobuf/proto"

	"github.com/parlor-games/parlor/engines"
	pb "github.com/parlor-games/parlor/proto/parlor/blackjack/v1"
)

// One view serves every table in turn, as it does the games of a run.
func TestRecycledViewKeepsNothingOfTheOneBefore(t *testing.T) {
	var r rules
	recycled, random := new(pb.View), engines.NewChance("moves").Stream("")
	for _, settings := range []string{casino(`"penetration": 50, "surrender": true`), `{"points": 500}`} {
		config := parseConfig(t, settings)
		if err := r.Configure(config, engines.Table{}); err != nil {
			t.Fatal(err)
		}
		chance := engines.NewChance(settings)
		quiet, told := r.Start(config, 1, chance), r.Start(config, 1, chance)
		for range 500 {
			viewer := engines.Viewer{Seat: player, Over: random.IntN(4) == 0}
			if r.UpdateView(config, quiet, viewer, recycled); !proto.Equal(recycled, r.View(config, told, viewer)) {
				t.Fatalf("the recycled view is {%v}, want {%v}", recycled, r.View(config, told, viewer))
			}
			view := r.View(config, told, engines.Viewer{Seat: player})
			action := &pb.Action{Move: view.Moves[random.IntN(len(view.Moves))]}
			if action.Move == pb.Action_QUIT {
				action.Move = pb.Action_DEAL
			}
			if _, err := r.Apply(config, told, player, action, chance); err != nil {
				t.Fatal(err)
			}
			if err := r.ApplyQuietly(config, quiet, player, action, chance); err != nil || !proto.Equal(quiet, told) {
				t.Fatalf("after {%v} the state is {%v} without events, and {%v} with them; %v", action, quiet, told, err)
			}
		}
	}
}
