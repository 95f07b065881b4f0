package cli

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/parlor-games/parlor/clients/goclient"
	connectfourv1 "github.com/parlor-games/parlor/proto/parlor/connectfour/v1"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service"
	"github.com/parlor-games/parlor/tests/kit/parlortest"
)

// blunder stores a finished game in which seat 1 lets a forced win go.
func blunder(t *testing.T, server, name string, labels map[string]string) (id string) {
	t.Helper()
	client, err := goclient.New(server, goclient.WithAPIKey(testKey))
	if err != nil {
		t.Fatal(err)
	}
	defer client.Close()
	made, err := client.CreateSession(t.Context(), &parlorv1.CreateSessionRequest{
		Config: &parlorv1.Config{Game: &parlorv1.Config_ConnectFour{ConnectFour: &connectfourv1.Config{Opening: "4455"}}},
		Seats:  []*parlorv1.SeatRequest{{Name: name}, {Name: "Bo"}},
		Labels: labels,
	})
	if err != nil {
		t.Fatal(err)
	}
	id, first := made.GetSession().GetId(), goclient.Token(made.GetTokens()[0].GetToken())
	if _, err := client.Act(t.Context(), &parlorv1.ActRequest{Id: id, Text: "1"}, first); err != nil {
		t.Fatal(err)
	}
	if _, err := client.ResignSession(t.Context(), &parlorv1.ResignSessionRequest{Id: id}, first); err != nil {
		t.Fatal(err)
	}
	return id
}

func TestReviewShowsEachMistakeWithTheBetterMove(t *testing.T) {
	server := startWithKey(t).GRPCAddr
	u, id := newUser(t, server), blunder(t, server, "Ann", nil)
	words := strings.Join(strings.Fields(u.succeeds("", "review", id[:6], keyFlag)), " ")
	contains(t, words, "Bo won", "2 Ann blunder 1 ", " +18 ", "MEAN REGRET Ann 1 0 0 0 1 ", "Values: score.")

	var printed struct {
		Session struct{ ID string }
		Review  struct{ Grades []struct{ Verdict string } }
	}
	for line := range strings.Lines(u.succeeds("", "review", id, "--json")) {
		if err := json.Unmarshal([]byte(line), &printed); err != nil {
			t.Fatal(err)
		}
	}
	if grades := printed.Review.Grades; printed.Session.ID != id || len(grades) != 1 || grades[0].Verdict != "BLUNDER" {
		t.Errorf("--json gave %+v", printed)
	}
}

func TestReviewOfARunningGameIsForItsSeatAlone(t *testing.T) {
	server := parlortest.Start(t).GRPCAddr
	ann := newUser(t, server)
	id := findID(ann.succeeds("e5\n", "play", "minesweeper"))
	contains(t, ann.succeeds("", "review", id), "Every graded move was a best one.", "chance of surviving")
	newUser(t, server).fails([]string{"review", id}, "until the game is over")
}

func TestReviewOfAClassWaitsOutTheRateLimitAndKeepsNamesText(t *testing.T) {
	store := t.TempDir()
	keyed := func(config *service.Config) { config.APIKey, config.Store = testKey, store }
	server := parlortest.Start(t, keyed)
	class := map[string]string{"class": "7b"}
	want := []string{"id"}
	for range 16 {
		want = append(want, blunder(t, server.GRPCAddr, "=1+1", class))
	}
	blunder(t, server.GRPCAddr, "Flo", map[string]string{"class": "7a"})

	server.Stop()
	// A burst is 12 calls, and the review takes 17.
	u := newUser(t, parlortest.Start(t, keyed, func(config *service.Config) { config.RateLimit = 4 }).GRPCAddr)
	rows := readCSV(t, u.succeeds("", "review", "--label", "class:7b", "--csv", keyFlag))
	var ids []string
	for _, row := range rows {
		ids = append(ids, row[0])
	}
	if !slices.Equal(ids, want) {
		t.Fatalf("the rows are of %q, want %q", ids, want)
	}
	for heading, want := range map[string]string{"name": "'=1+1", "move": "1", "best_value": "18", "verdict": "BLUNDER", "exact": "true"} {
		if got := rows[1][slices.Index(rows[0], heading)]; got != want {
			t.Errorf("%s is %q, want %q", heading, got, want)
		}
	}
}

func TestReviewSaysWhatItNeeds(t *testing.T) {
	u := newUser(t, startWithKey(t).GRPCAddr)
	u.fails([]string{"review"}, "one session id or --label")
	u.fails([]string{"review", "abcd", "--label", "a:b"}, "one session id or --label")
	u.fails([]string{"review", "--label", "a:b"}, "no finished game", "--api-key")
	u.fails([]string{"review", "--label", "ab", keyFlag}, "KEY:VALUE")
}
