package standings

import (
	"math"
	"slices"

	"github.com/parlor-games/parlor/engines"
	storagev1 "github.com/parlor-games/parlor/proto/parlor/storage/v1"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

var storedResults = map[parlorv1.SeatResult_Result]engines.Result{
	parlorv1.SeatResult_WIN:  engines.Win,
	parlorv1.SeatResult_DRAW: engines.Draw,
	parlorv1.SeatResult_LOSS: engines.Loss,
	parlorv1.SeatResult_NONE: engines.NoResult,
}

// judge returns how each seat of a played game finished, as standings count it. A player
// must gain nothing by stalling, or by leaving a solo game unfinished.
func judge(s *storagev1.Session) []engines.Placing {
	results := s.Outcome.Results
	placings := make([]engines.Placing, len(results))
	for i, r := range results {
		placings[i] = engines.Placing{Standing: engines.Standing{Result: storedResults[r.Result], Score: int(r.Score)}, Place: int(r.Place), Team: int(r.Team)}
	}
	// Stalled games have no places, and nor have those that formats 1 and 2 stored.
	if slices.ContainsFunc(placings, func(p engines.Placing) bool { return p.Place == 0 }) {
		derivePlaces(s, placings)
	}
	if len(placings) == 1 && s.Outcome.Reason != parlorv1.Outcome_COMPLETED {
		placings[0].Score = 0
	}
	return placings
}

// derivePlaces gives every seat a place and a result. Seats that resigned, and teams that
// stalled, share the last place whatever their scores.
func derivePlaces(s *storagev1.Session, placings []engines.Placing) {
	for i := range placings {
		stalled := slices.ContainsFunc(s.Stalled, func(seat int32) bool { return sameSide(placings, int(seat-1), i) })
		if stalled || slices.Contains(s.Resigned, int32(i+1)) {
			placings[i].Standing = engines.Standing{Result: engines.Loss, Score: math.MinInt}
		}
	}
	engines.PlaceByResult(placings)
	for i := range placings {
		placings[i].Score = int(s.Outcome.Results[i].Score)
		if placings[i].Result != engines.NoResult {
			continue
		}
		placings[i].Result = engines.Win
		for j, other := range placings {
			if other.Place == 1 && !sameSide(placings, i, j) {
				placings[i].Result = engines.Draw
			}
		}
	}
}

func sameSide(placings []engines.Placing, i, j int) bool {
	return i == j || placings[i].Team != 0 && placings[i].Team == placings[j].Team
}

// timedOut reports whether a seat, counted from 0, ever ran out of time.
func timedOut(s *storagev1.Session, i int) bool {
	if slices.ContainsFunc(s.Seats, (*storagev1.Seat).GetTimedOut) {
		return s.Seats[i].TimedOut
	}
	// Formats 1 and 2 stored a forfeit only as a resignation.
	return s.Outcome.Reason == parlorv1.Outcome_TIMED_OUT && slices.Contains(s.Resigned, int32(i+1))
}

// absent reports whether a session was not played because a seat, counted from 0, did not
// come or declined.
func absent(s *storagev1.Session, i int) bool {
	if len(s.Absent) > 0 {
		return slices.Contains(s.Absent, int32(i+1))
	}
	began := !slices.ContainsFunc(s.Seats, func(seat *storagev1.Seat) bool { return !seat.Ready })
	return !began && (!s.Seats[i].Ready || slices.Contains(s.Resigned, int32(i+1)))
}
