package cli

import (
	"strings"
	"testing"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

func TestStandingsBeyondTheLimitSaySinceWhen(t *testing.T) {
	standings := &parlorv1.ListStandingsResponse{Rows: []*parlorv1.Standing{{PlayerId: "ann"}}}
	if drawn := drawStandings(standings); strings.Contains(drawn, "since") {
		t.Errorf("whole standings are drawn as:\n%s", drawn)
	}
	standings.SinceTime = timestamppb.New(time.Date(2030, time.March, 4, 5, 6, 7, 0, time.Local))
	if drawn := drawStandings(standings); !strings.Contains(drawn, "Only games since 2030-03-04 05:06:07 count.") {
		t.Errorf("partial standings are drawn as:\n%s", drawn)
	}
}
