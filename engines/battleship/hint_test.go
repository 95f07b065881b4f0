package battleship

import (
	"context"
	"testing"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/parlor-games/parlor/engines"
)

// Early in a classic game the odds are sampled, and two samples rank the cells differently.
func TestFollowingEstimatedHintsIsGradedBest(t *testing.T) {
	late, cancel := context.WithDeadline(t.Context(), time.Time{})
	defer cancel()
	config, err := Game.Configure(nil, engines.Table{})
	if err != nil {
		t.Fatal(err)
	}
	match, err := Game.Start(engines.Setup{Config: config, Seats: 2, Seed: "0"})
	if err != nil {
		t.Fatal(err)
	}
	var (
		events  []engines.Event[proto.Message]
		history engines.History
	)
	for move := range 24 {
		seat, ctx := match.ToAct()[0], []context.Context{late, late, t.Context()}[move%3]
		hint, err := match.Hint(ctx, seat, events)
		if err != nil {
			t.Fatal(err)
		}
		hinted := hint.Options[0].Action
		if g, err := match.Grade(t.Context(), seat, hinted, &history); err != nil || g.Verdict > engines.Best {
			t.Fatalf("move %d: the hinted {%v} is graded %+v, %v", move+1, hinted, g, err)
		}
		var effect engines.Effect[proto.Message]
		if match, effect, err = match.Act(seat, hinted); err != nil {
			t.Fatal(err)
		}
		events = append(events, effect.Events...)
		history.Add(effect.Events...)
	}
}
