package engines_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/parlor-games/parlor/engines"
	pb "github.com/parlor-games/parlor/proto/parlor/connectfour/v1"
)

// careless is rules that change their arguments, and return what a test tells them to.
type careless struct {
	engines.Rules[*pb.Config, *pb.State, *pb.Action, *pb.View, *pb.Event]
	events []engines.Event[*pb.Event]
	next   []engines.Seat
}

func (careless) Info() engines.Info                              { return engines.Info{MinSeats: 1, MaxSeats: 1} }
func (careless) Start(*pb.Config, int, engines.Chance) *pb.State { return new(pb.State) }
func (careless) Standings(*pb.Config, *pb.State) []engines.Standing {
	return make([]engines.Standing, 1)
}

func (careless) View(config *pb.Config, _ *pb.State, _ engines.Viewer) *pb.View {
	return &pb.View{Rows: []string{config.Opening}}
}

func (c careless) ToAct(_ *pb.Config, state *pb.State) []engines.Seat {
	if len(state.Moves) == 0 {
		return []engines.Seat{1}
	}
	return c.next
}

func (c careless) Apply(config *pb.Config, state *pb.State, _ engines.Seat, action *pb.Action, _ engines.Chance) (engines.Effect[*pb.Event], error) {
	config.Opening, action.Column, state.Moves = "changed", 99, append(state.Moves, 1)
	return engines.Effect[*pb.Event]{Events: c.events}, nil
}

func (c careless) start(t *testing.T, config *pb.Config) engines.Match {
	t.Helper()
	match, err := engines.Define[*pb.Config, *pb.State, *pb.Action, *pb.View, *pb.Event](c).Start(engines.Setup{Config: config, Seats: 1})
	if err != nil {
		t.Fatal(err)
	}
	return match
}

func TestMatchSharesNeitherConfigNorAction(t *testing.T) {
	config, action := &pb.Config{Opening: "kept"}, &pb.Action{Column: 1}
	match := careless{events: []engines.Event[*pb.Event]{{Payload: new(pb.Event)}}}.start(t, config)
	config.Opening = "changed by the caller"
	after, _, err := match.Act(1, action)
	if err != nil || action.Column != 1 || after.View(1).(*pb.View).Rows[0] != "kept" {
		t.Errorf("got %v, with the action {%v} and the view {%v}", err, action, after.View(1))
	}
}

func TestMoveThatBreaksTheContractFailsAndNamesTheFault(t *testing.T) {
	public := []engines.Event[*pb.Event]{{Payload: new(pb.Event)}}
	for want, rules := range map[string]careless{
		"no event":       {},
		"a nil event":    {events: make([]engines.Event[*pb.Event], 1)},
		"for seat 2":     {events: []engines.Event[*pb.Event]{{Payload: new(pb.Event), Only: 2}}},
		"ToAct returned": {events: public, next: []engines.Seat{2}},
	} {
		_, _, err := rules.start(t, new(pb.Config)).Act(1, new(pb.Action))
		if _, refused := errors.AsType[*engines.Refusal](err); err == nil || refused || !strings.Contains(err.Error(), want) {
			t.Errorf("got %#v, want a fault that says %q", err, want)
		}
	}
}
