package minesweeper

import (
	"fmt"
	"math"
	"math/bits"
	"slices"
	"testing"

	"google.golang.org/protobuf/proto"

	"github.com/parlor-games/parlor/engines"
	pb "github.com/parlor-games/parlor/proto/parlor/minesweeper/v1"
)

func gradeOf(t *testing.T, match engines.Match, played proto.Message) engines.Grade[proto.Message] {
	t.Helper()
	g, err := match.Grade(t.Context(), 1, played, new(engines.History))
	if err != nil {
		t.Fatal(err)
	}
	return g
}

// survivalByBruteForce plays an action on every layout that shows the same view,
// and returns the share that survive.
func survivalByBruteForce(t *testing.T, config *pb.Config, match engines.Match, played proto.Message) float64 {
	state := stateOf(t, match)
	s := sightOf(config, viewOf(match))
	var fitting, survived float64
	for layout := range uint(1) << s.Cells() {
		if bits.OnesCount(layout) != s.mines {
			continue
		}
		state.Mines = []byte{byte(layout), byte(layout >> 8)}
		if b := boardOf(config, state); b.lost() || string(b.draw()) != s.picture {
			continue
		}
		after := proto.CloneOf(state)
		if _, err := (rules{}).Apply(config, after, 1, played.(*pb.Action), engines.NewChance("")); err != nil {
			t.Fatal(err)
		}
		if fitting++; !boardOf(config, after).lost() {
			survived++
		}
	}
	return survived / fitting
}

func TestGradesOfUncoversAndChordsAgreeWithBruteForce(t *testing.T) {
	config, random := custom(5, 3, 4), engines.NewChance("grades").Stream("flags")
	riskyChords := 0
	for game := range 12 {
		match, _ := play(t, start(t, config, fmt.Sprint(game)), "uncover A1")
		for !match.Over() {
			s := sightOf(config, viewOf(match))
			if cells := s.uncoverable(); viewOf(match).MinesLeft > 0 {
				match, _ = play(t, match, "flag "+s.Address(cells[random.IntN(min(3, len(cells)))]))
			}
			actions := match.Actions(1)
			for _, played := range actions {
				want := survivalByBruteForce(t, config, match, played)
				if g := gradeOf(t, match, played); math.Abs(g.Value-want) > 1e-9 || !g.Exact || want == 0 && g.Verdict != engines.Blunder {
					t.Fatalf("%v: {%v} has the grade %+v, and survives %v", viewOf(match).Rows, played, g, want)
				}
				if played.(*pb.Action).GetChord() != nil && 0 < want && want < 1 {
					riskyChords++
				}
			}
			match, _, _ = match.Act(1, actions[random.IntN(len(actions))])
		}
	}
	if riskyChords == 0 {
		t.Error("no chord was a gamble, so their odds were not checked")
	}
}

func TestGradeJudgesByWhatTheNumbersShow(t *testing.T) {
	// One of A1 and B1 is a mine. The 1 on B2 then proves C1, C2 and C3 safe.
	board := []string{"*...*", "oo...", "oo..."}
	for _, c := range []struct {
		before  []string
		played  string
		value   float64
		verdict engines.Verdict
	}{
		{nil, "uncover C1", 1, engines.Best},
		{[]string{"select C1"}, "uncover", 1, engines.Best},
		{nil, "uncover B1", 0.5, engines.Blunder}, // though it is in fact safe
		{nil, "uncover E1", 0.833333333, engines.Mistake},
		{[]string{"flag A1"}, "chord B2", 0.5, engines.Blunder},
		{[]string{"flag C1"}, "chord B2", 0, engines.Blunder},
		{nil, "flag A1", 0, engines.NotGraded},
		{nil, "select A1", 0, engines.NotGraded},
	} {
		match, _ := play(t, laid(t, board...), c.before...)
		if g := gradeOf(t, match, action(c.played)); g.Value != c.value || g.Verdict != c.verdict {
			t.Errorf("%s after %v: got %+v, want %v and %v", c.played, c.before, g, c.value, c.verdict)
		}
	}
}

func TestGuessOfBestIsNoMistakeThoughAnotherCellIsSafer(t *testing.T) {
	for game := range 40 {
		match := start(t, custom(9, 9, 20), fmt.Sprint(game))
		for !match.Over() {
			options := hintOf(t, match).Options
			g := gradeOf(t, match, options[0].Action)
			if g.Verdict != engines.Best {
				t.Fatalf("%v: {%v} has the grade %+v", viewOf(match).Rows, options[0].Action, g)
			}
			if options[1].Value > options[0].Value+1e-6 {
				if safer := gradeOf(t, match, options[1].Action); safer.Regret() != 0 || !proto.Equal(safer.BestAction, options[0].Action) {
					t.Errorf("%v: the safer {%v} has the grade %+v", viewOf(match).Rows, options[1].Action, safer)
				}
				return
			}
			match, _, _ = match.Act(1, options[0].Action)
		}
	}
	t.Error("best always took the safest cell, so nothing was checked")
}

func TestGradeOnATangledBoardIsAnEstimate(t *testing.T) {
	if testing.Short() {
		t.Skip("it analyses the largest board")
	}
	match := lattice(t)
	options := hintOf(t, match).Options
	guess := options[slices.IndexFunc(options, func(o engines.Option[proto.Message]) bool { return o.Value < 0.6 })]
	if g := gradeOf(t, match, guess.Action); g.Exact || math.Abs(g.Value-guess.Value) > 1e-9 {
		t.Errorf("got %+v, want an estimate of %v", g, guess.Value)
	}
}
