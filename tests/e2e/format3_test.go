package e2e

import (
	"encoding/json"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"google.golang.org/protobuf/testing/protocmp"

	"github.com/parlor-games/parlor/engines/script"
	"github.com/parlor-games/parlor/internal/verify"
	pb "github.com/parlor-games/parlor/proto/parlor/v1"
)

// Ann, Bob and Cy have the fixture's seats, in that order. Its script exists only as the stored bundle.
func TestFormat3KeepsItsBanksPlacesAndScripts(t *testing.T) {
	var stored struct {
		// A running game whose deadline has passed, a finished one of three seats, and a running script's.
		Bank, Placed, Script storedSession
		Secrets              map[string]string // that sign each player's tokens; Bob's was imported
		Cursors              map[string]string // given out after the last step
	}
	if err := json.Unmarshal(must(os.ReadFile(format3+"sessions.json")), &stored); err != nil {
		t.Fatal(err)
	}
	tokens := map[int32]string{}
	for seat, player := range map[int32]string{1: "ann", 2: "bob", 3: "cy"} {
		claims := jwt.MapClaims{"sub": player, "exp": time.Now().Add(time.Hour).Unix()}
		tokens[seat] = must(jwt.NewWithClaims(jwt.SigningMethodHS256, claims).SignedString([]byte(stored.Secrets[player])))
	}
	pool := script.NewPool(64 << 20)
	defer pool.Close()

	onEachForm(t, format3, func(t *testing.T, form, store string) {
		s := start(t, withKey, withStore(store))
		open := func(session storedSession) (*table, *pb.Session) {
			was, steps := parse[pb.Session](string(session.Session)), parse[pb.ListStepsResponse](string(session.Steps)).Steps
			g := &table{server: s, id: was.Id, tokens: tokens}
			wantEqual(t, "the history of "+was.Game, g.history(1)[:len(steps)], steps)
			return g, was
		}

		placed, was := open(stored.Placed)
		wantEqual(t, "the session with places", placed.get(1), was)
		s.wantStandings(`{"game": "memory", "label": ["league:spring"]}`, "bob 1-0-0-0 2, ann 0-0-1-0 1, cy 0-0-1-0 0")

		scripted, was := open(stored.Script)
		wantEqual(t, "the script's session", scripted.get(1), was)
		bundle := must(pb.NewCatalogServiceClient(s.Conn).GetBundle(s.asOperator(), &pb.GetBundleRequest{Digest: was.RulesDigest}))
		check := verify.With(must(pool.Load(bundle.Code)))

		banked, was := open(stored.Bank)
		until(t, "the deadline is renewed", func() bool { return banked.get(1).Version > was.Version })
		renewed := banked.get(1)
		wantEqual(t, "the session with banks", renewed, was,
			protocmp.IgnoreFields(was, "version", "update_time", "deadline", "expire_time"), protocmp.IgnoreFields(was.Seats[0], "deadline"))
		wantEqual(t, "Bob's time", renewed.Seats[1].Deadline.AsTime().Sub(renewed.UpdateTime.AsTime()), was.Seats[1].TimeLeft.AsDuration())

		for origin, cursor := range stored.Cursors {
			changed := []string{banked.id}
			if origin != form { // another store's cursor replays
				changed = append(changed, placed.id, scripted.id)
			}
			wantEqual(t, "the changes since the cursor of "+origin, s.changedSince(placed.as(1), "ann", cursor), slices.Sorted(slices.Values(changed)))
		}

		for _, g := range []*table{banked, placed, scripted} {
			end := g.playAllSeats()
			wantEqual(t, "the end of "+end.Game, end.Outcome.Reason, pb.Outcome_COMPLETED)
			if err := check(end, g.history(spectator)); err != nil {
				t.Errorf("%s: %v", end.Game, err)
			}
		}
	})
}

// playAllSeats plays the first listed action of whoever is to act, and returns the end as a spectator sees it.
func (g *table) playAllSeats() *pb.Session {
	now := g.get(spectator)
	for ; now.Status != pb.Session_FINISHED; now = g.get(spectator) {
		seat := g.as(now.ToAct[0])
		must(g.Act(seat, &pb.ActRequest{Id: g.id, Action: must(g.ListActions(seat, &pb.ListActionsRequest{Id: g.id})).Actions[0]}))
	}
	return now
}
