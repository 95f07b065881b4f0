package blackjacklab

import (
	"context"
	"errors"
	"math"
	"testing"

	pb "github.com/parlor-games/parlor/proto/parlor/blackjack/v1"
)

func TestBotsWinWhatIsExpectedOfThem(t *testing.T) {
	rounds := 300_000
	if testing.Short() {
		rounds /= 10
	}
	for _, c := range []struct {
		rules pb.Config_Rules
		bot   string
		want  float64
	}{
		{pb.Config_SIMPLIFIED, "dealer", +0.049692229},
		{pb.Config_HOUSE, "dealer", -0.174963400},
		{pb.Config_SIMPLIFIED, "best", +0.063803388},
		{pb.Config_HOUSE, "best", -0.123389203},
		{pb.Config_CASINO, "best", -0.00406},
	} {
		counts, err := Simulate(t.Context(), &pb.Config{Rules: c.rules}, c.bot, "test", rounds)
		if err != nil {
			t.Fatal(err)
		}
		var mean, meanSquare float64
		for won, count := range counts {
			mean += won * float64(count) / float64(rounds)
			meanSquare += won * won * float64(count) / float64(rounds)
		}
		if standardError := math.Sqrt((meanSquare - mean*mean) / float64(rounds)); !(math.Abs(mean-c.want) <= 3*standardError) {
			t.Errorf("%s under %s wins %.4f a round, want %.4f ± %.4f", c.bot, c.rules, mean, c.want, 3*standardError)
		}
	}
}

func TestCancelledSimulationFails(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Simulate(ctx, nil, "best", "", math.MaxInt); !errors.Is(err, context.Canceled) {
		t.Errorf("Simulate gives %v, want %v", err, context.Canceled)
	}
}

func BenchmarkSimulatedRound(b *testing.B) {
	if _, err := Simulate(b.Context(), &pb.Config{Rules: pb.Config_CASINO}, "best", "", b.N); err != nil {
		b.Fatal(err)
	}
}
