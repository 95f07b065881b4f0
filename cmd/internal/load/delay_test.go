package load

import (
	"testing"

	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

func TestAStateTimesEveryMoveUpToItsVersionOnce(t *testing.T) {
	moves := &transit{underWay: make(map[string][]sentMove)}
	for version := range int32(3) {
		moves.add("game", version+2)
	}
	for _, step := range []struct {
		version     int32
		timed, left int
	}{{1, 0, 1}, {3, 2, 1}, {3, 0, 1}, {4, 1, 0}} {
		moves.arrive(&parlorv1.Session{Id: "game", Version: step.version})
		if timed, left := len(moves.delays.lap()), moves.sessionsUnderWay(); timed != step.timed || left != step.left {
			t.Errorf("version %d timed %d moves and left %d sessions; want %+v", step.version, timed, left, step)
		}
	}
}
