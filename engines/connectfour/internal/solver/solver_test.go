package solver

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"sync"
	"testing"
	"time"
)

// oracle scores positions by trying every move, with none of the solver's ideas.
type oracle map[Position]int

func (o oracle) score(p Position) int {
	best, known := o[p]
	if known {
		return best
	}
	best = -unbounded
	for column := range Columns {
		if p.landing(column) != 0 {
			best = max(best, o.scoreOf(p, column))
		}
	}
	o[p] = best
	return best
}

func (o oracle) scoreOf(p Position, column int) int {
	if score, over := p.ends(p.landing(column)); over {
		return score
	}
	return -o.score(p.Play(column))
}

// randomPosition has so many discs, and mostly comes from moves that do not lose
// at once, as in a real game.
func randomPosition(random *rand.Rand, discs int) Position {
	var p Position
	for tries := 0; p.discs() < discs; tries++ {
		if tries == 200 {
			p, tries = Position{}, 0
		}
		column := random.IntN(Columns)
		safe := p.landing(column)&nodeOf(p).safeCells() != 0
		if p.continues(column) && (safe || random.IntN(40) == 0) {
			p = p.Play(column)
		}
	}
	return p
}

func after(moves string) Position {
	var p Position
	for _, digit := range moves {
		p = p.Play(int(digit - '1'))
	}
	return p
}

func samples(full int) int {
	if testing.Short() {
		return full / 5
	}
	return full
}

func TestEndgamesAgreeWithBruteForce(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for i := range samples(300) {
		p, truth := randomPosition(random, 27+i%15), oracle{}
		want := truth.score(p)
		columns := ScoreColumns(t.Context(), p)
		for _, got := range []Analysis{columns, Score(t.Context(), p), ScoreUnaided(t.Context(), p)} {
			if got.Bounds != (Bounds{want, want}) {
				t.Fatalf("%#v scores %v, want %d", p, got.Bounds, want)
			}
		}
		if len(columns.Options) != count(p.playable()) {
			t.Fatalf("%#v has the options %v", p, columns.Options)
		}
		for _, o := range columns.Options {
			if want := truth.scoreOf(p, o.Column); o.Bounds != (Bounds{want, want}) {
				t.Fatalf("%#v: column %d scores %v, want %d", p, o.Column, o.Bounds, want)
			}
		}
		if column, err := Choose(t.Context(), p); err != nil || truth.scoreOf(p, column) != want {
			t.Fatalf("%#v: chose column %d (%v), which does not score %d", p, column, err, want)
		}
	}
}

func TestFollowingUpNeverPromisesTooMuch(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	var promises [2]int
	for i := range samples(3000) {
		p := randomPosition(random, 28+i%8)
		promised := followUp(p, threats(p.theirs(), p.empty()))
		if promised == -unbounded {
			continue
		}
		promises[p.discs()%2]++
		if score := -(oracle{}).score(p); promised > score {
			t.Fatalf("%#v: the follower is promised %d, but scores %d", p, promised, score)
		}
	}
	if min(promises[0], promises[1]) < 10 {
		t.Errorf("the two sides got only %v promises, so little was checked", promises)
	}
}

func TestBoundsOfAStoppedSearchHoldTheScore(t *testing.T) {
	random, shared := rand.New(rand.NewPCG(3, 3)), newTable(1<<16)
	stops := 0
	for range samples(20) {
		p := randomPosition(random, 15)
		want, s, v := ScoreUnaided(t.Context(), p).Score(), newSearcher(t.Context(), shared), glance(p)
		for ; !v.Exact(); stops++ {
			s.allow(1 + s.nodes)
			if v = s.narrow(p, v, Bounds.Exact); want < v.Low || v.High < want {
				t.Fatalf("%#v: after %d nodes the bounds are %v, but the score is %d", p, s.nodes, v.Bounds, want)
			}
		}
		stops--
	}
	if stops <= 0 {
		t.Error("no search was stopped, so nothing was checked")
	}
}

func TestChoiceIsTheSameWhateverRunsBeside(t *testing.T) {
	random := rand.New(rand.NewPCG(4, 4))
	var group sync.WaitGroup
	for range 3 * privateTables {
		p := randomPosition(random, 20)
		wantColumn, _ := Choose(t.Context(), p)
		want := ScoreUnaided(t.Context(), p)
		group.Go(func() {
			if column, err := Choose(t.Context(), p); err != nil || column != wantColumn {
				t.Errorf("%#v: chose %d, and then %d (%v)", p, wantColumn, column, err)
			}
			if got := ScoreUnaided(t.Context(), p); got.Nodes != want.Nodes {
				t.Errorf("%#v took %d nodes, and then %d", p, want.Nodes, got.Nodes)
			}
			if got := ScoreColumns(t.Context(), p); got.Bounds != want.Bounds {
				t.Errorf("%#v scores %v with the shared table, want %v", p, got.Bounds, want.Bounds)
			}
		})
	}
	group.Wait()
	if tables := len(spareTables.idle); tables > privateTables {
		t.Errorf("%d tables were made, want at most %d", tables, privateTables)
	}
}

func TestResetTableKnowsNothing(t *testing.T) {
	table, k, stored := newTable(1<<10), keyOf(1, 2, 3), Bounds{-21, 21}
	table.put(k, stored, 1<<40)
	if got := table.get(k); got != stored {
		t.Fatalf("got %v back, want %v", got, stored)
	}
	for resets := 1; resets < 40; resets++ {
		if table.reset(); table.get(k) != (Bounds{-unbounded, unbounded}) {
			t.Fatalf("after %d resets the table has %v", resets, table.get(k))
		}
	}
}

func TestSearchEndsWithItsContext(t *testing.T) {
	late, cancel := context.WithDeadline(t.Context(), time.Time{})
	defer cancel()
	p := after("17271626")
	if got := ScoreColumns(late, p); got.Exact() || got.Nodes > 2*pollNodes || len(got.Options) != Columns {
		t.Errorf("with no time left, got %+v", got)
	}
	if _, err := Choose(late, p); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("with no time left, Choose gave %v", err)
	}
}

func TestUndecidedSearchKeepsItsLimitAndASafeMove(t *testing.T) {
	const limit = 10 * pollNodes
	p, s := after("1727162"), newSearcher(t.Context(), newTable(1<<20))
	v := s.decide(p, limit)
	if v.decided() || s.nodes > limit+pollNodes || p.landing(v.column)&nodeOf(p).safeCells() == 0 {
		t.Errorf("got %+v after %d nodes", v, s.nodes)
	}
}

func TestWaitForATableEndsWithItsContext(t *testing.T) {
	pool := tablePool{lent: make(chan struct{}, 1)}
	if _, err := pool.borrow(t.Context()); err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := pool.borrow(ctx); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v from a pool with no table left", err)
	}
}

// The hardest positions for Choose are those just beyond the book.
func BenchmarkDecideAfterRandomOpening(b *testing.B) {
	random, table := rand.New(rand.NewPCG(6, 6)), newTable(privateTableBytes)
	undecided := 0
	for b.Loop() {
		table.reset()
		if !newSearcher(b.Context(), table).decide(randomPosition(random, completeDiscs+1), decideNodes).decided() {
			undecided++
		}
	}
	b.ReportMetric(float64(undecided), "undecided")
}

func BenchmarkMiddleGame(b *testing.B) {
	random := rand.New(rand.NewPCG(5, 5))
	var nodes int64
	for b.Loop() {
		nodes += ScoreUnaided(b.Context(), randomPosition(random, 14)).Nodes
	}
	b.ReportMetric(float64(nodes)/b.Elapsed().Seconds(), "nodes/s")
}

// A hint has a second, and needs it most just beyond the book.
func BenchmarkScoreColumns(b *testing.B) {
	for _, discs := range []int{7, 8, 10, 12} {
		b.Run(fmt.Sprint(discs, " discs"), func(b *testing.B) {
			random := rand.New(rand.NewPCG(7, 7))
			var nodes int64
			for b.Loop() {
				nodes += ScoreColumns(b.Context(), randomPosition(random, discs)).Nodes
			}
			b.ReportMetric(float64(nodes)/float64(b.N), "nodes/op")
		})
	}
}

// A grade costs the most just beyond the book, and from an empty table.
func BenchmarkCompare(b *testing.B) {
	random, table := rand.New(rand.NewPCG(8, 8)), newTable(sharedTableBytes)
	var nodes, most int64
	for b.Loop() {
		table.reset()
		p, s := randomPosition(random, completeDiscs+1), newSearcher(b.Context(), table)
		options := openings().options(p)
		if _, _, err := s.compare(p, options[random.IntN(len(options))].Column); err != nil {
			b.Fatal(err)
		}
		nodes, most = nodes+s.nodes, max(most, s.nodes)
	}
	b.ReportMetric(float64(nodes)/float64(b.N), "nodes/op")
	b.ReportMetric(float64(most), "most-nodes")
}
