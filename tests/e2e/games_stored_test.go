package e2e

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"testing"

	"github.com/parlor-games/parlor/internal/verify"
	pb "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service"
	"github.com/parlor-games/parlor/tests/kit/testgames"
)

// The fixture has a finished and a running session of both Heaps and Auction. In that format
// moves are told in lower case, and neither they nor events have data.
func TestAddedGamesOfFormat2PlayOnForkAndVerify(t *testing.T) {
	var sessions []struct {
		ID     string
		Tokens []string
	}
	if err := json.Unmarshal(must(os.ReadFile(format2+"added/sessions.json")), &sessions); err != nil || len(sessions) != 4 {
		t.Fatalf("%d sessions, %v", len(sessions), err)
	}
	store := t.TempDir()
	must(service.Import(t.Context(), service.Config{Store: store}, bytes.NewReader(must(os.ReadFile(format2+"added/sessions.archive")))))
	s := start(t, withKey, withStore(store), withGames(testgames.Heaps, testgames.Auction))
	check := verify.With(testgames.Heaps, testgames.Auction)

	for _, stored := range sessions {
		g := &table{server: s, id: stored.ID, tokens: map[int32]string{1: stored.Tokens[0], 2: stored.Tokens[1]}}
		before := g.get(1)
		if before.Game == "heaps" {
			first := must(s.Act(g.as(1), &pb.ActRequest{Id: g.id, Text: "Take 1 (A)*", RequestId: "0"})).Steps[0]
			wantEqual(t, "a repeat of the first move", first.Events[0].GetCustom().Value.AsMap(), map[string]any{"text": "Seat 1 plays take 1 a."})
		}
		g.playAllSeats()
		wantEqual(t, "the stored view, replayed", must(s.GetSession(g.as(1), &pb.GetSessionRequest{Id: g.id, Version: &before.Version})).Session.View, before.View)

		fork := &table{server: s, id: must(s.ForkSession(s.asOperator(), parse[pb.ForkSessionRequest](
			fmt.Sprintf(`{"id": %q, "version": 3, "seats": [{"bot": "best"}, {"bot": "random"}]}`, g.id)))).Session.Id}
		s.awaitEnd(fork.id)
		for _, ended := range []*table{g, fork} {
			if err := check(ended.get(spectator), ended.history(spectator)); err != nil {
				t.Errorf("%s: %v", before.Game, err)
			}
		}
	}
}
