package memory_test

import (
	"context"
	"encoding/csv"
	"errors"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/engines/memory"
	memoryv1 "github.com/parlor-games/parlor/proto/parlor/memory/v1"
)

func diagram(t *testing.T, mind *memoryv1.Mind, cards int, seed string) memory.Retention {
	t.Helper()
	retention, err := memory.Diagram(t.Context(), mind, cards, seed)
	if err != nil {
		t.Fatal(err)
	}
	return retention
}

// steadyMind has no chance in it.
func steadyMind(add, mult, sub, div float64) *memoryv1.Mind {
	only := func(x float64) *memoryv1.Range { return &memoryv1.Range{Min: x, Max: x} }
	return &memoryv1.Mind{Add: only(add), Mult: only(mult), Sub: only(sub), Div: only(div)}
}

func TestBarIsTheLastTurnOnWhichACardIsKnown(t *testing.T) {
	for name, c := range map[string]struct {
		mind *memoryv1.Mind
		want memory.Retention
	}{
		"1 is not known":   {steadyMind(1, 1, 0, 1), memory.Retention{NeverRemembered: 1}},
		"2, 1":             {steadyMind(1, 2, 1, 1), memory.Retention{Shares: []float64{1}}},
		"12, 5, 1.5, 0":    {steadyMind(4, 3, 2, 2), memory.Retention{Shares: []float64{0, 0, 1}}},
		"201 down to 1":    {steadyMind(201, 1, 1, 1), memory.Retention{Shares: append(make([]float64, 199), 1)}},
		"202 down to 2":    {steadyMind(202, 1, 1, 1), memory.Retention{NeverForgotten: 1}},
		"too large to say": {steadyMind(1e308, 1e308, 1e308, 5e-324), memory.Retention{NeverForgotten: 1}},
	} {
		if diff := cmp.Diff(c.want, diagram(t, c.mind, 10, "")); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

// deviation is how many standard errors a diagram of the given size lies from a
// share found with 2 million cards. Turn 0 is the cards never remembered.
func deviation(retention memory.Retention, cards, turn int, want float64) float64 {
	got := append([]float64{retention.NeverRemembered}, retention.Shares...)
	got = append(got, make([]float64, turn)...)
	p := max(want, 1/float64(cards))
	return math.Abs(got[turn]-want) / math.Sqrt(p*(1-p)*(1/float64(cards)+1/2e6))
}

func TestBuiltInMindsHaveTheirKnownDiagrams(t *testing.T) {
	const cards = 40_000
	for name, shares := range map[string]map[int]float64{
		"forgetful": {0: 0.1291, 1: 0.2542, 2: 0.3089, 4: 0.0732},
		"average":   {0: 0.0275, 3: 0.0709, 7: 0.1170, 12: 0.0298},
		"sharp":     {0: 0, 18: 0.0286, 26: 0.0795, 33: 0.0257},
	} {
		retention := diagram(t, memory.BuiltInMinds()[name], cards, name)
		for turn, want := range shares {
			if z := deviation(retention, cards, turn, want); z > 4 {
				t.Errorf("%s, turn %d: %.1f standard errors from %v in %+v", name, turn, z, want, retention)
			}
		}
	}
}

// A card seen once is never known if add × mult ≤ 1, and is known for one turn if
// 1 < add × mult ≤ div + sub. With add from 0.5 and mult from 1, the area in which
// the product is at most x is the integral of x/mult − 0.5 while that is positive.
func TestFirstBarsAgreeWithTheirIntegrals(t *testing.T) {
	const cards, steps = 100_000, 50
	at := func(r *memoryv1.Range, step int) float64 { return r.Min + (r.Max-r.Min)*(float64(step)+0.5)/steps }
	for _, name := range []string{"forgetful", "average"} {
		mind := memory.BuiltInMinds()[name]
		area := func(x float64) float64 {
			top := min(2*x, mind.Mult.Max)
			return x*math.Log(top) - (top-1)/2
		}
		whole, firstTurn := (mind.Add.Max-mind.Add.Min)*(mind.Mult.Max-mind.Mult.Min), 0.0
		for i := range steps * steps {
			firstTurn += (area(at(mind.Div, i/steps)+at(mind.Sub, i%steps)) - area(1)) / (steps * steps)
		}
		retention := diagram(t, mind, cards, name)
		for turn, want := range []float64{area(1) / whole, firstTurn / whole} {
			if z := deviation(retention, cards, turn, want); z > 4 {
				t.Errorf("%s, turn %d: %.1f standard errors from %v in %+v", name, turn, z, want, retention)
			}
		}
	}
}

func TestBuiltInMindsMatchTheReferenceDiagrams(t *testing.T) {
	folder := os.Getenv("PARLOR_REFERENCE_DATA")
	if folder == "" {
		t.Skip("set PARLOR_REFERENCE_DATA to a folder that holds memory-diagrams.csv")
	}
	file, err := os.Open(filepath.Join(folder, "memory-diagrams.csv"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	rows, err := csv.NewReader(file).ReadAll()
	if err != nil || len(rows) < 2 {
		t.Fatalf("read %d rows: %v", len(rows), err)
	}

	const cards = 1_000_000
	diagrams := map[string]memory.Retention{}
	for name, mind := range memory.BuiltInMinds() {
		diagrams[name] = diagram(t, mind, cards, name)
	}
	worst := 0.0
	for _, row := range rows[1:] {
		turn, turnErr := strconv.Atoi(row[1])
		want, shareErr := strconv.ParseFloat(row[2], 64)
		if err := errors.Join(turnErr, shareErr); err != nil {
			t.Fatal(err)
		}
		z := deviation(diagrams[row[0]], cards, turn, want)
		if worst = max(worst, z); z > 4 {
			t.Errorf("%s, turn %d: %.1f standard errors from %v", row[0], turn, z, want)
		}
	}
	t.Logf("the worst of %d bars is off by %.2f standard errors", len(rows)-1, worst)
}

func TestDiagramDefaultsToTheAverageMindAndFollowsItsSeed(t *testing.T) {
	got := diagram(t, nil, 0, "a")
	if diff := cmp.Diff(diagram(t, memory.BuiltInMinds()["average"], 10_000, "a"), got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	if cmp.Equal(got, diagram(t, nil, 0, "b")) {
		t.Error("two seeds give the same diagram")
	}
}

func TestDiagramRefusesBadInput(t *testing.T) {
	for _, cards := range []int{-1, 1_000_001} {
		_, err := memory.Diagram(t.Context(), nil, cards, "")
		demandRefusal(t, err, engines.ReasonInvalidConfig, "cards", "from 1 to 1000000")
	}
	_, err := memory.Diagram(t.Context(), steadyMind(1, 1, 1, 0), 0, "")
	demandRefusal(t, err, engines.ReasonInvalidConfig, "mind.div", "above 0")
}

func TestDiagramStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := memory.Diagram(ctx, nil, 0, ""); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want %v", err, context.Canceled)
	}
}

func BenchmarkDiagram(b *testing.B) {
	for _, c := range []struct {
		name  string
		mind  *memoryv1.Mind
		cards int
	}{
		{"default", nil, 0},
		{"sharp at full accuracy", memory.BuiltInMinds()["sharp"], 1_000_000},
		{"slowest", steadyMind(200, 1, 1, 1), 1_000_000},
	} {
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				if _, err := memory.Diagram(b.Context(), c.mind, c.cards, ""); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
