package strategy

import (
	"math"
	"testing"
)

func near(a, b float64) bool { return math.Abs(a-b) < 1e-9 }

func TestSolitaireTakesTheKnownNumberOfTurns(t *testing.T) {
	for pairs, want := range map[int]float64{2: 8.0 / 3, 4: 5.9238, 8: 12.3930, 18: 28.5332} {
		if got := -For(1).Options(Turn{Position: Position{Unseen: pairs}})[0].Value; math.Abs(got-want) > 5e-5 {
			t.Errorf("%d pairs take %v turns, want %v", pairs, got, want)
		}
	}
}

// The theorem of Zwick and Paterson names the best turn by how many new cards it
// risks, for n pairs of which k have had one card seen.
func TestTwoSeatsFollowZwickAndPatersonsTheorem(t *testing.T) {
	theorem := func(n, k int) int {
		switch {
		case (n+k)%2 == 1 && 3*k >= 2*(n+1):
			return 0
		case k >= 1 && (n+k)%2 == 0, n == 6 && k == 1:
			return 1
		default:
			return 2
		}
	}
	for n := 1; n <= MaxPairs; n++ {
		for k := range n { // with k = n, any new card wins them all
			at := Position{Unseen: n - k, Singles: k}
			got := 2
			switch {
			case For(2).Options(Turn{Position: at})[0].Kind == Spare:
				got = 0
			case For(2).Options(Turn{Position: at.withNewSingle(), Open: Single, OpenIsNew: true})[0].Kind == Spare:
				got = 1
			}
			if want := theorem(n, k); got != want {
				t.Errorf("n = %d, k = %d: turns %d new cards, want %d", n, k, got, want)
			}
		}
	}
}

// The table is filled on the assumption that it pays to take a known pair at once
// and never to open with a single but to pass. No option may prove that wrong.
func TestNoOptionBeatsTheTableAloneOrAtTwoSeats(t *testing.T) {
	for seats := 1; seats <= 2; seats++ {
		plan := For(seats)
		eachPosition(func(at Position) {
			want := plan.value(plan.worth(at))
			if got := plan.Options(Turn{Position: at})[0]; !near(got.Value, want) {
				t.Fatalf("%d seats at %+v: the best first card is %+v, and the table says %v", seats, at, got, want)
			}
			if at.Known == 0 {
				return
			}
			if got := plan.Options(Turn{Position: at, Open: Paired})[0]; got.Kind != Sure {
				t.Fatalf("%d seats at %+v: %+v beats taking the pair", seats, at, got)
			}
		})
	}
}

func TestEveryPairGoesToSomeSeat(t *testing.T) {
	for seats := 2; seats <= MaxSeats; seats++ {
		eachPosition(func(at Position) {
			total := 0.0
			for _, pairs := range For(seats).worth(at) {
				total += pairs
			}
			if !near(total, float64(at.Unseen+at.Singles+at.Known)) {
				t.Fatalf("%d seats at %+v expect %v pairs between them", seats, at, total)
			}
		})
	}
}

func TestMoreThanTwoSeatsNeverPassOrLeaveAPair(t *testing.T) {
	for seats := 3; seats <= MaxSeats; seats++ {
		eachPosition(func(at Position) {
			want := Unseen
			if at.Known > 0 {
				want = Sure
			}
			if got := For(seats).Options(Turn{Position: at}); len(got) != 1 || got[0].Kind != want {
				t.Fatalf("%d seats at %+v may open with %+v", seats, at, got)
			}
		})
	}
}

// eachPosition visits every position of a running game with up to two known pairs.
func eachPosition(visit func(Position)) {
	for known := range 3 {
		for unseen := 0; known+unseen <= MaxPairs; unseen++ {
			for singles := 0; known+unseen+singles <= MaxPairs; singles++ {
				if at := (Position{unseen, singles, known}); at != (Position{}) {
					visit(at)
				}
			}
		}
	}
}

func BenchmarkSolve(b *testing.B) {
	for b.Loop() {
		solve(MaxSeats)
	}
}
