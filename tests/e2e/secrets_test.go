package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/testing/protocmp"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/engines/blackjack"
	blackjackv1 "github.com/parlor-games/parlor/proto/parlor/blackjack/v1"
	pb "github.com/parlor-games/parlor/proto/parlor/v1"
)

var ignoreCircumstances = []cmp.Option{
	protocmp.IgnoreFields(&pb.Session{}, "id", "create_time", "update_time", "expire_time", "seed_commitment"),
	protocmp.IgnoreFields(&pb.Step{}, "time"),
}

// everythingTold gathers all that a viewer can get out of the server, an error included.
func (g *table) everythingTold(viewer int32, illegal string) []any {
	hint, hintErr := g.GetHint(g.as(viewer), &pb.GetHintRequest{Id: g.id})
	return []any{
		g.get(viewer),
		g.history(viewer),
		must(g.watch(viewer, 0).Recv()),
		must(g.ListActions(g.as(viewer), &pb.ListActionsRequest{Id: g.id})),
		hint, status.Convert(hintErr).Proto(),
		status.Convert(errOf(g.try(viewer, illegal))).Proto(),
	}
}

// fleet places the default fleet in five rows, from the given one.
func fleet(row int) string {
	var ships []string
	for i, name := range []string{"carrier", "battleship", "submarine", "destroyer", "patrol_boat"} {
		ships = append(ships, fmt.Sprintf(`{"name": %q, "cell": "A%d"}`, name, row+i))
	}
	return `{"battleship": {"place": {"ships": [` + strings.Join(ships, ",") + `]}}}`
}

func TestGamesThatDifferOnlyInSecretsLookAlike(t *testing.T) {
	type move struct {
		seat    int32
		actions [2]string
	}
	both := func(seat int32, action string) move { return move{seat, [2]string{action, action}} }
	fire := func(cell string) string { return `{"battleship": {"fire": {"cell": "` + cell + `"}}}` }

	for name, c := range map[string]struct {
		table   string
		seeds   [2]string
		moves   []move
		illegal string
	}{
		"Blackjack":   {`"config": {"blackjack": {}}`, seedsThatDealAlike(t), []move{both(1, dealBlackjack)}, `{"blackjack": {"move": "SPLIT"}}`},
		"Memory":      {`"config": {"memory": {}}, "seats": [{}, {}]`, [2]string{"a", "b"}, nil, `{"memory": {"card": 99}}`},
		"Minesweeper": {`"config": {"minesweeper": {}}`, [2]string{"a", "b"}, []move{both(1, selectA1)}, `{"minesweeper": {"chord": {"cell": "B2"}}}`},
		"Battleship": {`"config": {"battleship": {}}, "seats": [{}, {}]`, [2]string{"a", "b"}, []move{
			{2, [2]string{fleet(1), fleet(2)}}, both(1, fleet(1)), both(1, fire("A3")), both(1, fire("J10")), both(2, fire("J10")),
		}, fire("Z99")},
	} {
		t.Run(name, func(t *testing.T) {
			s := start(t)
			var twins [2]*table
			for i := range twins {
				twins[i] = s.create(fmt.Sprintf(`{%s, "seed": %q, "hints": "ALLOWED"}`, c.table, c.seeds[i]))
			}
			for played := 0; ; played++ {
				for _, viewer := range []int32{spectator, 1} {
					wantEqual(t, fmt.Sprintf("viewer %d after %d moves", viewer, played),
						twins[0].everythingTold(viewer, c.illegal), twins[1].everythingTold(viewer, c.illegal),
						append(ignoreCircumstances, ignoreHintsCutShort)...)
				}
				if played == len(c.moves) {
					break
				}
				for i, twin := range twins {
					twin.act(c.moves[played].seat, c.moves[played].actions[i])
				}
			}
			if name != "Minesweeper" && proto.Equal(must(twins[0].resign(1)).Session.View, must(twins[1].resign(1)).Session.View) {
				t.Error("the games have no different secrets to reveal, so nothing was checked")
			}
		})
	}
}

// An estimate depends on how far it got in its second, and so on the machine's load.
var ignoreHintsCutShort = cmp.FilterValues(func(a, b protocmp.Message) bool {
	return a.Descriptor() != nil && a.Descriptor().Name() == "GetHintResponse" && (a["exact"] == nil || b["exact"] == nil)
}, cmp.Ignore())

// seedsThatDealAlike finds two seeds that show a player the same first three cards.
func seedsThatDealAlike(t *testing.T) [2]string {
	config := must(blackjack.Game.Configure(nil, engines.Table{}))
	seen := make(map[string]string)
	for i := 0; ; i++ {
		seed := fmt.Sprint(i)
		match, _, err := must(blackjack.Game.Start(engines.Setup{Config: config, Seats: 1, Seed: seed})).
			Act(1, &blackjackv1.Action{Move: blackjackv1.Action_DEAL})
		if err != nil {
			t.Fatal(err)
		}
		view := match.View(1).(*blackjackv1.View)
		if other, ok := seen[view.String()]; ok && view.Phase == blackjackv1.View_PLAYING {
			return [2]string{other, seed}
		}
		seen[view.String()] = seed
	}
}

func TestPlacementTellsOthersNoCellUntilTheEnd(t *testing.T) {
	g := start(t).create(twoAdmirals)
	live := map[int32]pb.SessionService_WatchSessionClient{spectator: g.watch(spectator, 1), 2: g.watch(2, 1)}
	for _, stream := range live {
		must(stream.Recv())
	}
	tellsCells := func(message proto.Message) bool {
		text := protojson.Format(message)
		return strings.Contains(text, `"A1"`) || strings.Contains(text, "SS")
	}

	if !tellsCells(g.act(1, fleet(1))) {
		t.Error("the seat is not shown its own ships")
	}
	for viewer, stream := range live {
		for _, frame := range []*pb.Frame{must(stream.Recv()), must(g.watch(viewer, 1).Recv())} {
			if tellsCells(frame) || !frame.Steps[0].Events[0].GetBattleship().GetPlaced().GetReady() {
				t.Errorf("viewer %d should learn that a fleet was placed, and no more: %v", viewer, frame)
			}
		}
	}
	must(g.resign(2))
	if step := g.history(spectator)[1]; !tellsCells(step.Action) || !tellsCells(step.Events[1]) {
		t.Errorf("the finished game still hides %v", step)
	}
}

func TestRefusedPlacementIsInvisible(t *testing.T) {
	g := start(t).create(twoAdmirals)
	before := g.everythingTold(2, selectA1)
	wantReason(t, errOf(g.try(1, fleet(7))), "INVALID_ACTION")
	overlap := `{"battleship": {"place": {"ships": [{"name": "carrier", "cell": "A1"}, {"name": "destroyer", "cell": "B1"}]}}}`
	wantReason(t, errOf(g.try(1, overlap)), "SHIPS_OVERLAP")
	wantEqual(t, "what the opponent is told", g.everythingTold(2, selectA1), before, ignoreHintsCutShort)
}

func TestReadsAndHintsChangeNoLaterCard(t *testing.T) {
	s := start(t)
	const request = `{"config": {"blackjack": {"maxRounds": 6}}, "seed": "undisturbed"}`
	calm, pestered := s.create(request), s.create(request)
	calm.act(1, dealBlackjack)
	pestered.act(1, dealBlackjack)
	for range 100 {
		pestered.get(1)
		must(s.GetHint(pestered.as(1), &pb.GetHintRequest{Id: pestered.id}))
	}
	calm.playOn()
	pestered.playOn()
	wantEqual(t, "the history", pestered.history(1), calm.history(1), ignoreCircumstances...)
}

func TestStreamOfAGivenBackSeatEnds(t *testing.T) {
	g := start(t).create(`{"config": {"memory": {}}, "seats": [{}, {"open": true}, {"open": true}]}`)
	g.tokens[2] = must(g.JoinSession(t.Context(), &pb.JoinSessionRequest{Id: g.id})).Token
	stream := g.watch(2, 0)
	must(stream.Recv())
	must(g.resign(2))
	wantReason(t, errOf(stream.Recv()), "TOKEN_INVALID")
}
