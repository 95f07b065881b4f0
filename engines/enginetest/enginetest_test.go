package enginetest

import (
	"context"
	"math/rand/v2"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/engines/connectfour"
	pb "github.com/parlor-games/parlor/proto/parlor/connectfour/v1"
)

type (
	testSuite = Suite[*pb.Config, *pb.State, *pb.Action]
	testCase  = Case[*pb.Config]
	testRules = engines.Rules[*pb.Config, *pb.State, *pb.Action, *pb.View, *pb.Event]
)

// demandFailure runs a check in a process of its own, since its failure would fail this test.
func demandFailure(t *testing.T, says string, check func(*testing.T)) {
	const inChild = "ENGINETEST_CHILD"
	if os.Getenv(inChild) != "" {
		check(t)
		return
	}
	child := exec.CommandContext(t.Context(), os.Args[0], "-test.v", "-test.run=^"+t.Name()+"$")
	child.Env = append(os.Environ(), inChild+"=1")
	if output, err := child.CombinedOutput(); err == nil || !strings.Contains(string(output), says) {
		t.Errorf("want a failure that says %q; the check ended with %v:\n%s", says, err, output)
	}
}

func TestRefusedEnvironmentFailsTheSuite(t *testing.T) {
	demandFailure(t, "rows must be", func(t *testing.T) {
		testSuite{Game: connectfour.Game}.checkEnv(t, testCase{Config: &pb.Config{Rows: new(int32(1))}})
	})
}

// faulty is a game of some moves, which only counts them. Its estimates depend on events that
// it claims not to need, and it changes the actions of its encoding.
type faulty struct {
	testRules
	moves int
	// reward is that of a game, which is always won.
	reward float64
}

var sharedActions = []*pb.Action{{}}

func (faulty) Info() engines.Info {
	return engines.Info{MinSeats: 1, MaxSeats: 1, DefaultSeats: 1}
}
func (faulty) Configure(*pb.Config, engines.Table) error               { return nil }
func (faulty) Start(*pb.Config, int, engines.Chance) *pb.State         { return new(pb.State) }
func (faulty) Actions(*pb.Config, *pb.View, engines.Seat) []*pb.Action { return sharedActions }
func (faulty) HintNeedsEarlier(*pb.Config, []*pb.Event) bool           { return false }

func (faulty) Standings(_ *pb.Config, state *pb.State) []engines.Standing {
	return []engines.Standing{{Result: engines.Win, Score: len(state.Moves)}}
}

func (faulty) View(_ *pb.Config, state *pb.State, _ engines.Viewer) *pb.View {
	return &pb.View{Rows: make([]string, len(state.Moves))}
}

func (f faulty) ToAct(_ *pb.Config, state *pb.State) []engines.Seat {
	if len(state.Moves) == f.moves {
		return nil
	}
	return []engines.Seat{1}
}

func (faulty) Apply(_ *pb.Config, state *pb.State, _ engines.Seat, action *pb.Action, _ engines.Chance) (engines.Effect[*pb.Event], error) {
	state.Moves = append(state.Moves, 1)
	action.Column++
	return engines.Effect[*pb.Event]{Events: []engines.Event[*pb.Event]{{Payload: new(pb.Event)}}}, nil
}

func (faulty) Hint(_ context.Context, turn engines.Turn[*pb.Config, *pb.View, *pb.Event]) (engines.Hint[*pb.Action], error) {
	return engines.Hint[*pb.Action]{Options: []engines.Option[*pb.Action]{{Action: new(pb.Action), Value: float64(len(turn.Events))}}}, nil
}

func (f faulty) Encoding(*pb.Config, int) engines.Encoding[*pb.Action, *pb.View, *pb.Event] {
	return engines.Encoding[*pb.Action, *pb.View, *pb.Event]{
		Actions: sharedActions, Shape: []int{1}, High: []byte{255}, Meaning: "The moves so far.",
		Observe: func(_ engines.Seat, view *pb.View, observation, mask []byte) {
			observation[0], mask[0] = byte(len(view.Rows)), 1
		},
		Round: func(view *pb.View) (float64, bool) { return f.reward, len(view.Rows) == f.moves },
	}
}

func (f faulty) suite() testSuite {
	return testSuite{Game: engines.Define(testRules(f)), Arbitrary: func(*pb.Config, *rand.Rand) *pb.Action { return new(pb.Action) }}
}

func TestEstimateThatNeedsTrimmedEventsFailsTheSuite(t *testing.T) {
	demandFailure(t, "the hint from the last 0 events", func(t *testing.T) { faulty{moves: 3}.suite().checkHints(t, testCase{}) })
}

func TestChangeToAnActionThatEncodingsShareFailsTheSuite(t *testing.T) {
	demandFailure(t, "playing changed", func(t *testing.T) { faulty{moves: 3, reward: 1}.suite().checkEnv(t, testCase{}) })
}

func TestWrongRewardOfALongEpisodeFailsTheSuite(t *testing.T) {
	demandFailure(t, "has the reward -1", func(t *testing.T) { faulty{moves: 250, reward: -1}.suite().checkEnv(t, testCase{}) })
}

func TestDisguiseThatChangesNothingFailsTheEnvironmentsCheck(t *testing.T) {
	demandFailure(t, "no twin differed", func(t *testing.T) {
		testSuite{Game: connectfour.Game, Disguise: func(scene Scene[*pb.Config, *pb.State, *pb.Action], _ *rand.Rand) Twin[*pb.State, *pb.Action] {
			return Twin[*pb.State, *pb.Action]{Before: scene.Before, Action: scene.Action}
		}}.checkEnv(t, testCase{})
	})
}
