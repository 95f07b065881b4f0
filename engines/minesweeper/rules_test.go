package minesweeper

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/testing/protocmp"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/engines/grid"
	pb "github.com/parlor-games/parlor/proto/parlor/minesweeper/v1"
)

func custom(columns, rows, mines int) *pb.Config {
	return &pb.Config{Columns: new(int32(columns)), Rows: new(int32(rows)), Mines: new(int32(mines))}
}

func setUp(t testing.TB, config *pb.Config, seed string) engines.Setup {
	t.Helper()
	filled, err := Game.Configure(config, engines.Table{})
	if err != nil {
		t.Fatal(err)
	}
	return engines.Setup{Config: filled, Seats: 1, Seed: seed}
}

func start(t testing.TB, config *pb.Config, seed string) engines.Match {
	t.Helper()
	match, err := Game.Start(setUp(t, config, seed))
	if err != nil {
		t.Fatal(err)
	}
	return match
}

// laid returns a game from a picture: "*" a mine, "o" an uncovered cell, and
// "." any other.
func laid(t testing.TB, rows ...string) engines.Match {
	t.Helper()
	var mines, uncovered cellSet
	for i, c := range strings.Join(rows, "") {
		switch c {
		case '*':
			mines.add(grid.Cell(i))
		case 'o':
			uncovered.add(grid.Cell(i))
		}
	}
	state, err := proto.Marshal(&pb.State{Mines: mines, Uncovered: uncovered})
	if err != nil {
		t.Fatal(err)
	}
	match, err := Game.Resume(setUp(t, custom(len(rows[0]), len(rows), mines.count()), ""), engines.Snapshot{State: state})
	if err != nil {
		t.Fatal(err)
	}
	return match
}

// field is the board of most tests.
var field = []string{
	"*...*",
	".....",
	".....",
	"*...*",
}

// action reads such as "uncover B7", "flag", or "select A1".
func action(text string) *pb.Action {
	verb, cell, _ := strings.Cut(text, " ")
	switch verb {
	case "select":
		return &pb.Action{Kind: &pb.Action_Select{Select: &pb.Select{Cell: cell}}}
	case "uncover":
		return &pb.Action{Kind: &pb.Action_Uncover{Uncover: &pb.Uncover{Cell: cell}}}
	case "chord":
		return &pb.Action{Kind: &pb.Action_Chord{Chord: &pb.Chord{Cell: cell}}}
	case "nothing":
		return &pb.Action{}
	}
	marker := map[string]pb.Mark_Marker{"flag": pb.Mark_DETECTED, "suspect": pb.Mark_SUSPECTED, "clear": pb.Mark_NONE, "scrawl": 9}[verb]
	return &pb.Action{Kind: &pb.Action_Mark{Mark: &pb.Mark{Cell: cell, Marker: marker}}}
}

// play returns the match after some actions, and the effect of the last.
func play(t testing.TB, match engines.Match, actions ...string) (engines.Match, engines.Effect[proto.Message]) {
	t.Helper()
	var effect engines.Effect[proto.Message]
	for _, text := range actions {
		var err error
		if match, effect, err = match.Act(1, action(text)); err != nil {
			t.Fatalf("%s: %v", text, err)
		}
	}
	return match, effect
}

func viewOf(match engines.Match) *pb.View { return match.View(1).(*pb.View) }

func fromJSON[M proto.Message](t *testing.T, message M, text string) M {
	t.Helper()
	if err := protojson.Unmarshal([]byte(text), message); err != nil {
		t.Fatal(err)
	}
	return message
}

func TestConfigIsFilledIn(t *testing.T) {
	for given, want := range map[string]string{
		`{}`:                                  `{"mode":"BEGINNER","columns":9,"rows":9,"mines":10}`,
		`{"noGuess":true}`:                    `{"mode":"BEGINNER","columns":9,"rows":9,"mines":10,"noGuess":true}`,
		`{"mode":"INTERMEDIATE"}`:             `{"mode":"INTERMEDIATE","columns":16,"rows":16,"mines":40}`,
		`{"mode":"EXPERT","rows":16}`:         `{"mode":"EXPERT","columns":30,"rows":16,"mines":99}`,
		`{"columns":1,"rows":10,"mines":1}`:   `{"mode":"CUSTOM","columns":1,"rows":10,"mines":1}`,
		`{"columns":99,"rows":2,"mines":189}`: `{"mode":"CUSTOM","columns":99,"rows":2,"mines":189}`,
	} {
		got, err := Game.Configure(fromJSON(t, &pb.Config{}, given), engines.Table{})
		if err != nil || !proto.Equal(got, fromJSON(t, &pb.Config{}, want)) {
			t.Errorf("%s gives {%v}, %v; want %s", given, got, err, want)
		}
	}
}

func TestBadConfigIsRefusedByName(t *testing.T) {
	for _, c := range []struct{ config, field, says string }{
		{`{"mode":9}`, "mode", "or custom, not 9"},
		{`{"mode":"CUSTOM"}`, "columns", "is needed"},
		{`{"columns":9,"mines":3}`, "rows", "is needed"},
		{`{"columns":9,"rows":9}`, "mines", "is needed"},
		{`{"mode":"EXPERT","columns":16}`, "columns", "must be 30 on the expert board, not 16"},
		{`{"mode":"BEGINNER","mines":0}`, "mines", "must be 10 on the beginner board, not 0"},
		{`{"columns":0,"rows":9,"mines":1}`, "columns", "from 1 to 99"},
		{`{"columns":-4,"rows":-4,"mines":1}`, "columns", "from 1 to 99"},
		{`{"columns":9,"rows":100,"mines":1}`, "rows", "from 1 to 99"},
		{`{"columns":3,"rows":3,"mines":1}`, "", "at least 10 cells"},
		{`{"columns":5,"rows":5,"mines":0}`, "mines", "from 1 to 16"},
		{`{"columns":5,"rows":5,"mines":17}`, "mines", "from 1 to 16"},
		{`{"columns":9,"rows":9,"mines":10,"noGuess":true}`, "noGuess", "expert board"},
	} {
		_, err := Game.Configure(fromJSON(t, &pb.Config{}, c.config), engines.Table{})
		refusal, ok := errors.AsType[*engines.Refusal](err)
		if !ok || refusal.Reason != engines.ReasonInvalidConfig || refusal.Field != c.field || !strings.Contains(refusal.Message, c.says) {
			t.Errorf("%s: got %#v; want field %q and %q", c.config, err, c.field, c.says)
		}
	}
}

func TestActionsChangeTheView(t *testing.T) {
	const untouched = `"rows":["#####","#####","#####","#####"],"state":"PLAYING","minesLeft":4`
	for _, c := range []struct{ name, actions, view string }{
		{"select takes any spelling", "select  b 2", untouched + `,"selected":"B2"`},
		{"select off the board only clears", "select B2,select Z9", untouched},
		{"select of nonsense only clears", "select B2,select what?", untouched},
		{"select of an uncovered cell only clears", "uncover B1,select A1,select B1",
			`"rows":["#1###","#####","#####","#####"],"state":"PLAYING","minesLeft":4,"uncoverActions":1`},
		{"uncover takes the selected cell", "select B1,uncover",
			`"rows":["#1###","#####","#####","#####"],"state":"PLAYING","minesLeft":4,"uncoverActions":1`},
		{"mark takes the selected cell unless it names one", "select A1,flag,select B1,suspect C1",
			`"rows":["F#?##","#####","#####","#####"],"state":"PLAYING","minesLeft":3,"suspected":1`},
		{"a marker replaces another", "flag A1,suspect A1,suspect B1,flag B1,flag C1,clear C1",
			`"rows":["?F###","#####","#####","#####"],"state":"PLAYING","minesLeft":3,"suspected":1`},
		{"the last flag can be set again", "flag A1,flag B1,flag C1,flag D1,flag D1",
			`"rows":["FFFF#","#####","#####","#####"],"state":"PLAYING"`},
		{"a zero opens its region and clears marks in it", "flag C4,suspect B1,flag A2,suspect C2,uncover C2",
			`"rows":["#101#","F101#","#101#","#101#"],"state":"PLAYING","minesLeft":3,"uncoverActions":1`},
		{"a chord opens the other neighbours", "uncover C2,flag A1,suspect A2,select E2,chord B2",
			`"rows":["F101#","1101#","1101#","#101#"],"state":"PLAYING","minesLeft":3,"uncoverActions":2`},
		{"a chord on a wrong flag loses", "uncover C2,flag A2,chord B2",
			`"rows":["X101*","!101#","1101#","*101*"],"state":"LOST","minesLeft":3,"uncoverActions":2,"threeBv":5`},
		{"a mine loses", "flag A1,flag B1,suspect E1,suspect C1,suspect A4,uncover A4",
			`"rows":["F!?#*","#####","#####","X###*"],"state":"LOST","minesLeft":2,"suspected":2,"uncoverActions":1,"threeBv":5`},
		{"the last safe cell wins", "flag E4,uncover C2,uncover A2,uncover A3,uncover E2,uncover E3",
			`"rows":["*101*","11011","11011","*101F"],"state":"WON","minesLeft":3,"uncoverActions":5,"threeBv":5`},
	} {
		match, _ := play(t, laid(t, field...), strings.Split(c.actions, ",")...)
		want := fromJSON(t, &pb.View{}, `{"mines":4,`+c.view+`}`)
		if diff := cmp.Diff(want, viewOf(match), protocmp.Transform()); diff != "" {
			t.Errorf("%s (-want +got):\n%s", c.name, diff)
		}
		if won := match.Standings()[0] == (engines.Standing{Result: engines.Win, Score: 1}); won != (want.State == pb.View_WON) {
			t.Errorf("%s: standings are %v", c.name, match.Standings())
		}
	}
}

func TestEventsTellEachChange(t *testing.T) {
	const mines = `"mines":["A1","E1","A4","E4"]`
	for _, c := range []struct {
		actions    string
		rearranged bool
		events     []string
	}{
		{"select b2", true, []string{`{"selected":{"cell":"B2"}}`}},
		{"select Z9", true, []string{`{"selected":{}}`}},
		{"select b2,suspect", true, []string{`{"marked":{"cell":"B2","marker":"SUSPECTED"}}`}},
		{"uncover C1", false, []string{`{"uncovered":{
			"cells":["C1","B1","D1","B2","C2","D2","B3","C3","D3","B4","C4","D4"],"numbers":[0,1,1,1,0,1,1,0,1,1,0,1]}}`}},
		{"uncover C1,flag A2,chord B2", false, []string{
			`{"uncovered":{"cells":["A3"],"numbers":[1]}}`, `{"exploded":{"cells":["A1"],` + mines + `}}`}},
		{"uncover C1,uncover A2,uncover A3,flag E1,chord D2", false, []string{
			`{"uncovered":{"cells":["E2","E3"],"numbers":[1,1]}}`, `{"cleared":{` + mines + `}}`}},
	} {
		_, effect := play(t, laid(t, field...), strings.Split(c.actions, ",")...)
		same := slices.EqualFunc(effect.Events, c.events, func(got engines.Event[proto.Message], want string) bool {
			return proto.Equal(got.Payload, fromJSON(t, &pb.Event{}, want))
		})
		if !same || effect.Rearranged != c.rearranged {
			t.Errorf("%s: got %v; want %v, rearranged %v", c.actions, effect, c.events, c.rearranged)
		}
	}
}

func TestEachIllegalActionHasItsOwnReason(t *testing.T) {
	for _, c := range []struct{ actions, reason, says string }{
		{"nothing", "INVALID_ACTION", "select, uncover, mark and chord"},
		{"uncover F1", "INVALID_ACTION", "A1 to E4"},
		{"flag A5", "INVALID_ACTION", "A1 to E4"},
		{"select B1,chord", "INVALID_ACTION", "A1 to E4"},
		{"unspecified A1", "INVALID_ACTION", "detected, suspected or none"},
		{"scrawl A1", "INVALID_ACTION", "detected, suspected or none"},
		{"uncover", "NO_CELL_SELECTED", "select"},
		{"select A1,flag,clear", "NO_CELL_SELECTED", "select"},
		{"uncover B1,uncover b1", "CELL_UNCOVERED", "B1"},
		{"uncover B1,flag B1", "CELL_UNCOVERED", "B1"},
		{"flag B1,select B1,uncover", "CELL_MARKED", "B1"},
		{"flag A1,flag B1,flag C1,flag D1,suspect E1,flag E1", "TOO_MANY_FLAGS", "(4)"},
		{"chord B1", "CELL_COVERED", "B1"},
		{"uncover B1,suspect A1,chord B1", "WRONG_FLAG_COUNT", "shows 1, but the flags around it number 0"},
		{"uncover B1,flag A1,flag A2,chord B1", "WRONG_FLAG_COUNT", "number 2"},
		{"uncover C1,chord C1", "NOTHING_TO_UNCOVER", "C1"},
		{"uncover A1,select B1", "GAME_OVER", "over"},
	} {
		actions := strings.Split(c.actions, ",")
		match, _ := play(t, laid(t, field...), actions[:len(actions)-1]...)
		_, _, err := match.Act(1, action(actions[len(actions)-1]))
		if refusal, ok := errors.AsType[*engines.Refusal](err); !ok || refusal.Reason != c.reason || !strings.Contains(refusal.Message, c.says) {
			t.Errorf("%s: got %#v; want %s and %q", c.actions, err, c.reason, c.says)
		}
	}
}

func TestListedActionsAreAllLegalUncoversAndChords(t *testing.T) {
	match, _ := play(t, laid(t, field...), "uncover C1", "flag A2", "suspect E2", "flag E1", "flag E3")
	var legal []proto.Message
	for _, verb := range []string{"uncover ", "chord "} {
		for cell := range grid.Cell(20) {
			candidate := action(verb + grid.Grid{Columns: 5, Rows: 4}.Address(cell))
			if _, _, err := match.Act(1, candidate); err == nil {
				legal = append(legal, candidate)
			}
		}
	}
	if diff := cmp.Diff(legal, match.Actions(1), protocmp.Transform()); diff != "" {
		t.Errorf("-legal +listed:\n%s", diff)
	}
}

func TestResigningShowsTheMinesIfThereAreAny(t *testing.T) {
	running, _ := play(t, laid(t, field...), "uncover B1")
	if view := viewOf(running.Resign(1)); view.Rows[0] != "*1##*" || view.State != pb.View_LOST || view.GetThreeBv() != 5 {
		t.Errorf("in mid-game: {%v}", view)
	}
	ready, _ := play(t, start(t, nil, "early"), "flag A1")
	if view := viewOf(ready); view.State != pb.View_READY {
		t.Errorf("before the first uncover: {%v}", view)
	}
	if view := viewOf(ready.Resign(1)); view.Rows[0] != "F########" || view.State != pb.View_LOST || view.ThreeBv != nil {
		t.Errorf("resigned before the first uncover: {%v}", view)
	}
}

func TestMinesFallEvenlyOutsideTheFirstOpening(t *testing.T) {
	const games = 4000
	var mined [20]int
	for seed := range games {
		match, _ := play(t, start(t, custom(5, 4, 7), fmt.Sprint(seed)), "uncover B1")
		for i, c := range strings.Join(viewOf(match.CallOff()).Rows, "") {
			if c == showMine {
				mined[i]++
			}
		}
	}
	for cell, count := range mined {
		low, high := games/2-130, games/2+130 // 7 mines in 14 cells, within four standard deviations
		if cell%5 < 3 && cell/5 < 2 {
			low, high = 0, 0
		}
		if count < low || count > high {
			t.Errorf("cell %d held a mine in %d games; want %d to %d", cell, count, low, high)
		}
	}
}

func TestThreeBVIsTheFewestUncoversThatWin(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for seed := range 50 {
		config := custom(12, 8, 1+random.IntN(30))
		match, _ := play(t, start(t, config, fmt.Sprint(seed)), "uncover A1")
		b := boardOf(config, stateOf(t, match))
		for _, zerosOnly := range []bool{true, false} {
			for cell := range grid.Cell(b.Cells()) {
				covered := !boardOf(config, stateOf(t, match)).uncovered.has(cell)
				if covered && !b.mines.has(cell) && (!zerosOnly || b.around(cell, b.mines) == 0) {
					match, _ = play(t, match, "uncover "+b.Address(cell))
				}
			}
		}
		if view := viewOf(match); view.State != pb.View_WON || view.GetThreeBv() != view.UncoverActions {
			t.Errorf("seed %d: {%v}", seed, view)
		}
	}
}

func stateOf(t testing.TB, match engines.Match) *pb.State {
	t.Helper()
	snapshot, err := match.Snapshot()
	if err != nil {
		t.Fatal(err)
	}
	state := &pb.State{}
	if err := proto.Unmarshal(snapshot.State, state); err != nil {
		t.Fatal(err)
	}
	return state
}

func TestLargestBoardsAreWonAtOnceInASmallStep(t *testing.T) {
	for _, mines := range []int{1, 99*99 - 9} {
		match, effect := play(t, start(t, custom(99, 99, mines), "largest"), "uncover AX50")
		size := 0
		for _, event := range effect.Events {
			text, err := protojson.Marshal(event.Payload)
			if err != nil {
				t.Fatal(err)
			}
			size += len(text)
		}
		view := viewOf(match)
		if shown := strings.Count(strings.Join(view.Rows, ""), "*"); view.State != pb.View_WON || shown != mines || size > 128<<10 {
			t.Errorf("%d mines: %v with %d mines shown and %d bytes of events", mines, view.State, shown, size)
		}
	}
}
