package e2e

import (
	"testing"

	pb "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/tests/kit/testgames"
)

// Another spelling could have been another move in that position, as bxc4 is beside Bxc4.
func TestRepeatInAnAddedGameHasTheSameTextOrTheExactName(t *testing.T) {
	const exact, loose, marked = "Take 2 (A)*", "take 2 (a)*", "Hmm.\nFinal answer: take 2 a"
	s := start(t, withGames(testgames.Heaps))
	for _, first := range []string{exact, loose, marked} {
		g := s.create(`{"game": "` + testgames.Heaps.Info().ID + `", "seats": [{}, {}]}`)
		for _, text := range []string{first, exact, loose, marked} {
			want := "REQUEST_ID_REUSED"
			if text == first || text == exact {
				want = "OK"
			}
			_, err := g.Act(g.as(1), &pb.ActRequest{Id: g.id, Text: text, RequestId: "once"})
			wantReason(t, err, want)
		}
	}
}
