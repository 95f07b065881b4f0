package custom_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"google.golang.org/protobuf/proto"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/engines/custom"
	"github.com/parlor-games/parlor/tests/kit/testgames"
)

// stones is Nim, whose theory gives the value of every move.
var stones = custom.Define(custom.Info{ID: "stones", Rules: "Whoever takes the last stone wins."},
	func(config struct{ Heaps []int }, _ int) *nim { return &nim{Heaps: config.Heaps, Turn: 1} })

type nim struct {
	Heaps []int
	Turn  int
}

type take struct{ count, heap int }

func (t take) String() string { return fmt.Sprintf("%d from %c", t.count, 'A'+t.heap) }

func (n *nim) ToAct() int {
	if slices.Max(n.Heaps) == 0 {
		return 0
	}
	return n.Turn
}

func (n *nim) Actions() (takes []take) {
	for heap, size := range n.Heaps {
		for count := range size {
			takes = append(takes, take{count + 1, heap})
		}
	}
	return takes
}

func (n *nim) Apply(t take) { n.Heaps[t.heap], n.Turn = n.Heaps[t.heap]-t.count, 3-n.Turn }

func (n *nim) Scores() []int {
	scores := make([]int, 2)
	if n.ToAct() == 0 {
		scores[2-n.Turn] = 1
	}
	return scores
}

func TestHintsAndGradesAgreeWithTheTheoryOfNim(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 10 {
		heaps := []int{1 + random.IntN(5), 1 + random.IntN(5), 1 + random.IntN(5)}
		match := begin(stones, fmt.Sprintf(`{"heaps": [%d, %d, %d]}`, heaps[0], heaps[1], heaps[2]), "")
		hint := must(match.Hint(t.Context(), 1, nil))
		for _, action := range (&nim{Heaps: heaps}).Actions() {
			after := &nim{Heaps: slices.Clone(heaps)}
			after.Apply(action)
			value, verdict := -1.0, engines.Best
			if after.Heaps[0]^after.Heaps[1]^after.Heaps[2] == 0 {
				value = 1
			} else if heaps[0]^heaps[1]^heaps[2] != 0 {
				verdict = engines.Blunder
			}
			listed := move(action.String())
			hinted := slices.ContainsFunc(hint.Options, func(o engines.Option[proto.Message]) bool { return proto.Equal(o.Action, listed) && o.Value == value })
			grade := must(match.Grade(t.Context(), 1, move(action.String()), new(engines.History)))
			if !hinted || !hint.Exact || !grade.Exact || grade.Value != value || grade.Verdict != verdict {
				t.Fatalf("%v of %v is worth %v, but has the grade %+v and the hint %v", action, heaps, value, grade, hint)
			}
		}
	}
}

// row is too large to solve: whoever has four neighbouring cells of a 6 by 6 board in a row or a column wins.
type row struct {
	Cells        [36]int
	Turn, Winner int
}

var fourInARow = custom.Define(custom.Info{ID: "row", Rules: "Four in a row win."}, func(struct{}, int) *row { return &row{Turn: 1} })

func (r *row) ToAct() int { return r.Turn }

func (r *row) Actions() []int {
	free := make([]int, 0, len(r.Cells))
	for i, seat := range r.Cells {
		if seat == 0 {
			free = append(free, i)
		}
	}
	return free
}

func (r *row) Apply(cell int) {
	r.Cells[cell] = r.Turn
	for _, line := range [][2]int{{cell / 6 * 6, 1}, {cell % 6, 6}} {
		for i, run := 0, 0; i < 6; i++ {
			if run++; r.Cells[line[0]+i*line[1]] != r.Turn {
				run = 0
			} else if run == 4 {
				r.Winner = r.Turn
			}
		}
	}
	if r.Turn = 3 - r.Turn; r.Winner != 0 || !slices.Contains(r.Cells[:], 0) {
		r.Turn = 0
	}
}

func (r *row) Scores() []int { return [][]int{{0, 0}, {1, 0}, {0, 1}}[r.Winner] }

func after(moves ...string) engines.Match {
	match := begin(fourInARow, "{}", "")
	for _, text := range moves {
		match = must(try(match, text))
	}
	return match
}

func TestSamplingWinsAndBlocks(t *testing.T) {
	if testing.Short() {
		t.Skip("long searches are left out under -short")
	}
	for want, match := range map[string]engines.Match{
		"3":  after("0", "35", "1", "34", "2", "33"),
		"32": after("0", "35", "7", "34", "2", "33"),
	} {
		if played, _, err := match.Think(t.Context(), engines.BotSeat{Seat: 1, Bot: "best"}); err != nil || nameOf(played) != want {
			t.Errorf("best plays %v, %v; want %s", played, err, want)
		}
	}
	grade := must(after("0", "35", "1", "34", "2", "33").Grade(t.Context(), 1, move("20"), new(engines.History)))
	if grade.Exact || grade.Verdict != engines.Blunder || nameOf(grade.BestAction) != "3" {
		t.Errorf("overlooking a win has the grade %+v", grade)
	}
}

func TestOnceTimeIsUpAHintAnswersAndABotFails(t *testing.T) {
	late, cancel := context.WithCancel(t.Context())
	cancel()
	if hint, err := after().Hint(late, 1, nil); err != nil || hint.Exact || len(hint.Options) < 10 {
		t.Errorf("got %v, %v", hint, err)
	}
	if _, _, err := after().Think(late, engines.BotSeat{Seat: 1, Bot: "best"}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestSearchEndsWhereAPositionCanComeRoundAgain(t *testing.T) {
	if hint, err := begin(testgames.Trap(nil), "{}", "").Hint(t.Context(), 1, nil); err != nil || hint.Exact || len(hint.Options) != 2 {
		t.Errorf("got %v, %v", hint, err)
	}
}
