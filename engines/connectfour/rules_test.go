package connectfour_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/testing/protocmp"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/engines/connectfour"
	"github.com/parlor-games/parlor/engines/enginetest"
	pb "github.com/parlor-games/parlor/proto/parlor/connectfour/v1"
)

const (
	wonByTheLastDisc = "211131416572345677654327654322345677654321"
	drawn            = "111111222222533333344444455555666667777776"
)

func sized(columns, rows, connect int32) *pb.Config {
	return &pb.Config{Columns: &columns, Rows: &rows, Connect: &connect}
}

func start(t testing.TB, config *pb.Config, seed string) engines.Match {
	t.Helper()
	filled, err := connectfour.Game.Configure(config, engines.Table{})
	if err != nil {
		t.Fatal(err)
	}
	match, err := connectfour.Game.Start(engines.Setup{Config: filled, Seats: 2, Seed: seed})
	if err != nil {
		t.Fatal(err)
	}
	return match
}

// play plays digits, and returns the events of the last one.
func play(t testing.TB, match engines.Match, digits string) (_ engines.Match, events []proto.Message) {
	t.Helper()
	for i, digit := range digits {
		if match.Over() {
			t.Fatalf("%s is over before move %d", digits, i+1)
		}
		next, effect, err := match.Act(match.ToAct()[0], &pb.Action{Column: digit - '0'})
		if err != nil {
			t.Fatalf("move %d of %s: %v", i+1, digits, err)
		}
		match, events = next, nil
		for _, event := range effect.Events {
			events = append(events, event.Payload)
		}
	}
	return match, events
}

func viewOf(match engines.Match) *pb.View { return match.View(engines.Spectator).(*pb.View) }

func cells(columnsAndRows ...int32) []*pb.Cell {
	var all []*pb.Cell
	for pair := range slices.Chunk(columnsAndRows, 2) {
		all = append(all, &pb.Cell{Column: pair[0], Row: pair[1]})
	}
	return all
}

func demandEqual(t *testing.T, what string, got, want any) {
	t.Helper()
	if diff := cmp.Diff(want, got, protocmp.Transform()); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func demandRefusal(t *testing.T, err error, reason, field, message string) {
	t.Helper()
	refusal, ok := errors.AsType[*engines.Refusal](err)
	if !ok || refusal.Reason != reason || refusal.Field != field || !strings.Contains(refusal.Message, message) {
		t.Errorf("got %#v, want %s of field %q, saying %q", err, reason, field, message)
	}
}

func TestSuite(t *testing.T) {
	cases := []enginetest.Case[*pb.Config]{
		{Name: "Classic", Config: &pb.Config{Opening: "444441233"}},
		{Name: "Smallest", Config: sized(4, 4, 4)},
		{Name: "OddCells", Config: sized(5, 5, 3)},
	}
	if testing.Short() {
		cases[1].Config.Opening = "2233"
		cases[2].Config.Opening = "15"
	}
	enginetest.Suite[*pb.Config, *pb.State, *pb.Action]{
		Game:  connectfour.Game,
		Cases: cases,
		Arbitrary: func(config *pb.Config, random *rand.Rand) *pb.Action {
			return &pb.Action{Column: random.Int32N(config.GetColumns()+3) - 1}
		},
		Invariant: func(config *pb.Config, state *pb.State) error {
			heights := make([]int32, config.GetColumns())
			for _, column := range state.GetMoves() {
				if heights[column]++; heights[column] > config.GetRows() {
					return fmt.Errorf("column %d overflows", column+1)
				}
			}
			return nil
		},
	}.Run(t)
}

func TestDiscFallsToTheLowestFreeRow(t *testing.T) {
	match, events := play(t, start(t, nil, ""), "44")
	demandEqual(t, "view", viewOf(match), &pb.View{
		Rows:        []string{".......", ".......", ".......", ".......", "...2...", "...1..."},
		LastMove:    &pb.Cell{Column: 4, Row: 5},
		OpenColumns: []int32{1, 2, 3, 4, 5, 6, 7},
	})
	demandEqual(t, "events", events, []proto.Message{
		&pb.Event{Kind: &pb.Event_Dropped{Dropped: &pb.Dropped{Column: 4, Row: 5, Seat: 2}}},
	})
}

func TestLineMadeByTheLastDiscWins(t *testing.T) {
	match, events := play(t, start(t, nil, ""), wonByTheLastDisc)
	demandEqual(t, "standings", match.Standings(), []engines.Standing{{Result: engines.Loss}, {Result: engines.Win, Score: 1}})
	demandEqual(t, "events after the drop", events[1:], []proto.Message{
		&pb.Event{Kind: &pb.Event_Connected{Connected: &pb.Connected{Seat: 2, Line: viewOf(match).GetWinningLine()}}},
	})
}

func TestFullBoardWithoutALineIsADraw(t *testing.T) {
	match, events := play(t, start(t, nil, ""), drawn)
	demandEqual(t, "over", match.Over(), true)
	demandEqual(t, "standings", match.Standings(), []engines.Standing{{Result: engines.Draw}, {Result: engines.Draw}})
	demandEqual(t, "events after the drop", events[1:], []proto.Message{&pb.Event{Kind: &pb.Event_Filled{Filled: &pb.Filled{}}}})
}

func TestWinningLineHoldsAllOfALongerLine(t *testing.T) {
	match, _ := play(t, start(t, nil, ""), "112244553")
	demandEqual(t, "five in a row", viewOf(match).GetWinningLine(), cells(1, 6, 2, 6, 3, 6, 4, 6, 5, 6))
}

// Seeded games, in which the sides avoid any other end, reach each line.
func TestEachOfThe69LinesWins(t *testing.T) {
	var lines [][]*pb.Cell
	for _, step := range [][2]int32{{1, 0}, {0, 1}, {1, 1}, {-1, 1}} {
		for i := range int32(42) {
			column, row, right, down := 1+i%7, 1+i/7, step[0], step[1]
			if end := column + 3*right; 1 <= end && end <= 7 && row+3*down <= 6 {
				lines = append(lines, cells(column, row, column+right, row+down, column+2*right, row+2*down, end, row+3*down))
			}
		}
	}
	demandEqual(t, "lines", len(lines), 69)

	random := rand.New(rand.NewPCG(6, 9))
	for _, line := range lines {
		if !slices.ContainsFunc(make([]int, 200), func(int) bool { return buildLine(t, line, random) }) {
			t.Errorf("no game was won by %v", line)
		}
	}
}

// buildLine plays a random game in which seat 1 alone may take the cells of line,
// and reports whether that line won it.
func buildLine(t *testing.T, line []*pb.Cell, random *rand.Rand) bool {
	same := func(a, b *pb.Cell) bool { return proto.Equal(a, b) }
	match := start(t, nil, "")
	for moved := true; moved; {
		seat := match.ToAct()[0]
		moved = false
		var chosen engines.Match
		for _, column := range random.Perm(7) {
			next, _, err := match.Act(seat, &pb.Action{Column: int32(column + 1)})
			if err != nil {
				continue
			}
			view := viewOf(next)
			if seat == 1 && slices.EqualFunc(view.GetWinningLine(), line, same) {
				return next.Over() && next.Standings()[0].Result == engines.Win
			}
			onLine := slices.ContainsFunc(line, func(c *pb.Cell) bool { return same(c, view.GetLastMove()) })
			if !next.Over() && (onLine && seat == 1 || !onLine && !moved) {
				chosen, moved = next, true
			}
		}
		match = chosen
	}
	return false
}

func TestLineDoesNotWrapAroundTheEdge(t *testing.T) {
	// Seat 1 has the last two cells of one row and the first two of the next.
	match, _ := play(t, start(t, nil, ""), "1627647")
	demandEqual(t, "rows", viewOf(match).GetRows()[4:], []string{".....11", "11.2.22"})
	demandEqual(t, "over", match.Over(), false)
}

func TestLineHasTheConfiguredLength(t *testing.T) {
	match, _ := play(t, start(t, sized(9, 4, 5), ""), "11223344")
	match, _ = play(t, match, "5")
	demandEqual(t, "line", viewOf(match).GetWinningLine(), cells(1, 4, 2, 4, 3, 4, 4, 4, 5, 4))
}

func TestOpeningIsPlayedBeforeTheStart(t *testing.T) {
	opened := start(t, &pb.Config{Opening: " 4, 4 5\r\n"}, "")
	played, _ := play(t, start(t, nil, ""), "445")
	demandEqual(t, "view", viewOf(opened), viewOf(played))
	demandEqual(t, "to act", opened.ToAct(), []engines.Seat{2})
}

func TestIllegalActionIsRefusedWithItsReason(t *testing.T) {
	match, _ := play(t, start(t, sized(4, 4, 4), ""), "3333")
	over, _ := play(t, match, "1212121")
	for _, c := range []struct {
		match                  engines.Match
		seat                   engines.Seat
		column                 int32
		reason, field, message string
	}{
		{match, 1, 3, "COLUMN_FULL", "", "column 3 is full; open columns are 1, 2, 4"},
		{match, 1, 0, "INVALID_ACTION", "column", "from 1 to 4"},
		{match, 1, 5, "INVALID_ACTION", "column", "from 1 to 4"},
		{match, 1, -1 << 31, "INVALID_ACTION", "column", "from 1 to 4"},
		{match, 2, 1, "NOT_YOUR_TURN", "", "seat 1"},
		{over, 2, 4, "GAME_OVER", "", "over"},
	} {
		_, _, err := c.match.Act(c.seat, &pb.Action{Column: c.column})
		demandRefusal(t, err, c.reason, c.field, c.message)
	}
}

func TestBadConfigIsRefusedByField(t *testing.T) {
	for _, c := range []struct {
		config         *pb.Config
		field, message string
	}{
		{sized(0, 6, 4), "columns", "from 4 to 16, not 0"},
		{sized(17, 6, 4), "columns", "from 4 to 16"},
		{sized(7, 3, 4), "rows", "from 4 to 16"},
		{sized(7, 17, 4), "rows", "from 4 to 16"},
		{sized(7, 6, 2), "connect", "from 3 to 7"},
		{sized(7, 6, 8), "connect", "from 3 to 7"},
		{&pb.Config{Columns: new(int32(10)), Opening: "1"}, "opening", "at most 9 columns"},
		{&pb.Config{Columns: new(int32(4)), Opening: "15"}, "opening", "move 2 is '5'; give each move as a digit from 1 to 4"},
		{&pb.Config{Opening: "4444444"}, "opening", "move 7 is in column 4, which is full"},
		{&pb.Config{Opening: "1212121"}, "opening", "move 7 wins the game"},
		{&pb.Config{Opening: drawn}, "opening", "move 42 fills the board"},
	} {
		_, err := connectfour.Game.Configure(c.config, engines.Table{})
		demandRefusal(t, err, "INVALID_CONFIG", c.field, c.message)
	}
}
