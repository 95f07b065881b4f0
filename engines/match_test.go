package engines_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"google.golang.org/protobuf/proto"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/engines/battleship"
	"github.com/parlor-games/parlor/engines/memory"
	battleshipv1 "github.com/parlor-games/parlor/proto/parlor/battleship/v1"
	memoryv1 "github.com/parlor-games/parlor/proto/parlor/memory/v1"
)

// scored returns a running game of Memory in which each seat has the given
// number of pairs, and seat 1 is to act.
func scored(t *testing.T, scores ...int) engines.Match {
	t.Helper()
	match := start(t, memory.Game, len(scores))
	deal := match.CallOff().View(engines.Spectator).(*memoryv1.View)
	cardsOf := map[int32][]int32{}
	for i, card := range deal.Cards {
		cardsOf[card.Face] = append(cardsOf[card.Face], int32(i+1))
	}
	face := int32(0)
	for _, score := range scores {
		for range score {
			face++
			match = turn(t, match, cardsOf[face]...)
		}
		match = turn(t, match, cardsOf[17][0], cardsOf[18][0])
	}
	return match
}

func turn(t *testing.T, match engines.Match, cards ...int32) engines.Match {
	t.Helper()
	for _, card := range cards {
		var err error
		if match, _, err = match.Act(match.ToAct()[0], &memoryv1.Action{Card: card}); err != nil {
			t.Fatal(err)
		}
	}
	return match
}

func snapshot(t *testing.T, match engines.Match) engines.Snapshot {
	t.Helper()
	stored, err := match.Snapshot()
	if err != nil {
		t.Fatal(err)
	}
	return stored
}

// describe tells all that leaving a match can change.
func describe(match engines.Match) string {
	status := "running"
	switch {
	case match.Over() && match.Conceded():
		status = "conceded"
	case match.Over():
		status = "over"
	case match.Conceded():
		status = "conceded yet running"
	}
	return fmt.Sprint(status, " ", match.Standings())
}

func TestLeavingAMatch(t *testing.T) {
	for name, c := range map[string]struct {
		match engines.Match
		want  string
	}{
		"a lone seat resigns":             {scored(t, 3).Resign(1), "conceded [{LOSS 3}]"},
		"the leader of two resigns":       {scored(t, 3, 1).Resign(1), "conceded [{LOSS 3} {WIN 1}]"},
		"a seat resigns out of turn":      {scored(t, 0, 0).Resign(2), "conceded [{WIN 0} {LOSS 0}]"},
		"both resign at once":             {scored(t, 3, 1).Resign(2, 1), "conceded [{LOSS 3} {LOSS 1}]"},
		"the winner resigns too late":     {scored(t, 3, 1).Resign(1).Resign(2), "conceded [{LOSS 3} {WIN 1}]"},
		"nobody resigns":                  {scored(t, 3, 1).Resign(), "running [{WIN 3} {LOSS 1}]"},
		"the leader of three resigns":     {scored(t, 3, 1, 2).Resign(1), "running [{LOSS 3} {LOSS 1} {WIN 2}]"},
		"those left are level":            {scored(t, 3, 1, 1, 0).Resign(1), "running [{LOSS 3} {DRAW 1} {DRAW 1} {LOSS 0}]"},
		"a tie is with one who has left":  {scored(t, 2, 2, 1).Resign(1), "running [{LOSS 2} {WIN 2} {LOSS 1}]"},
		"a seat resigns again and again":  {scored(t, 3, 1, 2).Resign(1, 1).Resign(1), "running [{LOSS 3} {LOSS 1} {WIN 2}]"},
		"the last seat left wins":         {scored(t, 3, 0, 2).Resign(3).Resign(1), "conceded [{LOSS 3} {WIN 0} {LOSS 2}]"},
		"two of four resign at once":      {scored(t, 3, 0, 2, 1).Resign(3, 1), "running [{LOSS 3} {LOSS 0} {LOSS 2} {WIN 1}]"},
		"the last two resign at once":     {scored(t, 3, 0, 2).Resign(1).Resign(2, 3), "conceded [{LOSS 3} {LOSS 0} {LOSS 2}]"},
		"called off alone":                {scored(t, 3).CallOff(), "over [{NONE 3}]"},
		"called off":                      {scored(t, 3, 1).CallOff(), "over [{NONE 3} {NONE 1}]"},
		"called off through one's fault":  {scored(t, 3, 1).CallOff(1), "over [{LOSS 3} {NONE 1}]"},
		"called off after a resignation":  {scored(t, 3, 1, 2).Resign(2).CallOff(), "over [{NONE 3} {LOSS 1} {NONE 2}]"},
		"called off too late":             {scored(t, 3, 1).Resign(1).CallOff(2), "conceded [{LOSS 3} {WIN 1}]"},
		"resigning once it is called off": {scored(t, 3, 1).CallOff().Resign(1), "over [{NONE 3} {NONE 1}]"},
	} {
		if got := describe(c.match); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
		resumed, err := memory.Game.Resume(setUp(t, memory.Game, len(c.match.Standings())), snapshot(t, c.match))
		if err != nil {
			t.Fatal(err)
		}
		if got := describe(resumed); got != c.want {
			t.Errorf("%s, once stored: got %s, want %s", name, got, c.want)
		}
	}
}

func TestResignedSeatIsPlayedOnAndLosesWithTheMostPairs(t *testing.T) {
	match := scored(t, 10, 0, 0).Resign(1)
	if !match.HasResigned(1) || match.HasResigned(2) || !slices.Equal(match.ToAct(), []engines.Seat{1}) {
		t.Fatalf("resigned: %v and %v; to act: %v", match.HasResigned(1), match.HasResigned(2), match.ToAct())
	}
	end, err := match.PlayOut(t.Context(), []string{"random", "best", "random"}, nil)
	if err != nil {
		t.Fatal(err)
	}
	if got := end.Standings(); got[0].Result != engines.Loss || got[1].Result != engines.Win {
		t.Errorf("got %s, want a win for seat 2", describe(end))
	}
}

func TestMatchThatEndedByItsRulesKeepsItsResult(t *testing.T) {
	end, err := start(t, memory.Game, 2).PlayOut(t.Context(), []string{"best", "random"}, nil)
	if err != nil {
		t.Fatal(err)
	}
	for _, late := range []engines.Match{end.Resign(1), end.CallOff(), end.CallOff(1)} {
		if describe(late) != describe(end) || late.HasResigned(1) {
			t.Errorf("%s became %s", describe(end), describe(late))
		}
	}
}

func TestBranchesLeaveAMatchAsItWas(t *testing.T) {
	match := scored(t, 0, 0, 0, 0, 0, 0).Resign(5, 5, 5) // the repeats leave room for an append to scribble in
	before := snapshot(t, match)

	turn(t, match, 1, 2)
	match.Resign(1)
	match.CallOff(2)
	match.View(1).(*memoryv1.View).Cards[0].TakenBy = 1
	snapshot(t, match).Resigned[0] = 3

	if diff := cmp.Diff(before, snapshot(t, match)); diff != "" {
		t.Errorf("(-before +after):\n%s", diff)
	}
}

func TestActionIsRefusedOutOfTurnAndAfterTheEnd(t *testing.T) {
	match := start(t, memory.Game, 2)
	for _, c := range []struct {
		match        engines.Match
		seat         engines.Seat
		reason, text string
	}{
		{match, 2, engines.ReasonNotYourTurn, "wait for seat 1"},
		{match, engines.Spectator, engines.ReasonNotYourTurn, "wait for seat 1"},
		{start(t, battleship.Game, 2), 3, engines.ReasonNotYourTurn, "wait for seat 1 and 2"},
		{match.Resign(2), 1, engines.ReasonGameOver, "the game is over"},
		{match.CallOff(), 1, engines.ReasonGameOver, "the game is over"},
	} {
		_, _, err := c.match.Act(c.seat, &memoryv1.Action{Card: 1})
		demandRefusal(t, err, c.reason, c.text)
		_, _, err = c.match.Think(t.Context(), engines.BotSeat{Seat: c.seat, Bot: engines.RandomBot})
		demandRefusal(t, err, c.reason, c.text)
		_, err = c.match.Hint(t.Context(), c.seat, nil)
		demandRefusal(t, err, c.reason, c.text)
		if actions := c.match.Actions(c.seat); len(actions) > 0 {
			t.Errorf("seat %d is offered %v", c.seat, actions)
		}
	}
}

func TestAnotherGamesActionIsRefused(t *testing.T) {
	for _, action := range []proto.Message{nil, &battleshipv1.Action{}, &memoryv1.Config{}} {
		_, _, err := start(t, memory.Game, 2).Act(1, action)
		demandRefusal(t, err, engines.ReasonInvalidAction, "this is a game of Memory")
	}
}

func TestSeatsThatActTogetherMayDoSoInEitherOrder(t *testing.T) {
	autoPlace := &battleshipv1.Action{Kind: &battleshipv1.Action_AutoPlace{AutoPlace: &battleshipv1.AutoPlace{}}}
	for _, order := range [][]engines.Seat{{1, 2}, {2, 1}} {
		match := start(t, battleship.Game, 2)
		for i, seat := range order {
			if got, want := match.ToAct(), slices.Sorted(slices.Values(order[i:])); !slices.Equal(got, want) {
				t.Fatalf("seats %v are to act, want %v", got, want)
			}
			var err error
			if match, _, err = match.Act(seat, autoPlace); err != nil {
				t.Fatal(err)
			}
		}
	}
}

func TestSeatThatIsNotAtTheTableCannotResign(t *testing.T) {
	game := battleship.Game
	config, err := game.Configure(nil, engines.Table{})
	if err != nil {
		t.Fatal(err)
	}
	match, err := game.Start(engines.Setup{Config: config, Seats: 2})
	if err != nil {
		t.Fatal(err)
	}
	if match.Resign(engines.Spectator, 3).Over() {
		t.Error("the match ended, though both its seats are still in it")
	}
}

func TestMatchNeedsItsOwnGamesConfig(t *testing.T) {
	for _, config := range []proto.Message{nil, memory.Game.NewConfig()} {
		if _, err := battleship.Game.Start(engines.Setup{Config: config, Seats: 2}); err == nil {
			t.Errorf("Start accepted the config %T", config)
		}
	}
}
