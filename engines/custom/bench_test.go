package custom_test

import (
	"fmt"
	"testing"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/tests/kit/testgames"
)

// BenchmarkHeartsStrength reports the points that a bot takes in a deal against three random
// seats. One operation is a game to 100 points, so run it with -benchtime 10x.
func BenchmarkHeartsStrength(b *testing.B) {
	for _, bot := range []string{"easy", "medium", "best"} {
		b.Run(bot, func(b *testing.B) {
			var games, points, deals, wins float64
			for ; b.Loop(); games++ {
				end := must(begin(testgames.Hearts, "{}", fmt.Sprint(games)).PlayOut(b.Context(), []string{bot, "random", "random", "random"}, nil))
				points += float64(end.Standings()[0].Score)
				deals += end.View(0).(*structpb.Struct).Fields["Deal"].GetNumberValue()
				if end.Standings()[0].Result == engines.Win {
					wins++
				}
			}
			b.ReportMetric(points/deals, "points/deal")
			b.ReportMetric(deals, "deals")
			b.ReportMetric(wins/games, "won")
		})
	}
}
