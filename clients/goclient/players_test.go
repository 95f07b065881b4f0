package goclient_test

import (
	"context"
	"testing"
	"time"

	"github.com/parlor-games/parlor/clients/goclient"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service"
	"github.com/parlor-games/parlor/tests/kit/parlortest"
)

const apiKey = "the-key"

func withKey(config *service.Config) { config.APIKey = apiKey }

// must returns the answer to a call that a test cannot do without.
func must[T any](answer T, err error) T {
	if err != nil {
		panic(err)
	}
	return answer
}

func invite(ctx context.Context, operator *goclient.Client, player string) string {
	return must(operator.CreateSession(ctx, &parlorv1.CreateSessionRequest{
		Game: "connect_four", Seats: []*parlorv1.SeatRequest{{PlayerId: player, Invited: true}, {Bot: "random"}},
	})).GetSession().GetId()
}

func TestPlayersCallsSurviveLostAnswers(t *testing.T) {
	ctx, client := t.Context(), connect(t, parlortest.Start(t, withKey), goclient.WithAPIKey(apiKey), loseEveryOtherAnswer())
	ann := goclient.Token(must(client.IssueToken(ctx, &parlorv1.IssueTokenRequest{PlayerId: "ann"})).GetToken())

	id := invite(ctx, client, "ann")
	if s := must(client.JoinSession(ctx, &parlorv1.JoinSessionRequest{Id: id}, ann)).GetSession(); s.GetYou() != 1 || s.GetVersion() != 2 {
		t.Errorf("joining gave %v; want seat 1 at version 2", s)
	}
	if _, err := client.AbortSession(ctx, &parlorv1.AbortSessionRequest{Id: id}, goclient.AsPlayer("bob")); goclient.Reason(err) != "TOKEN_MISSING" {
		t.Errorf("the key, as a player without a seat, aborted with %v; want TOKEN_MISSING", err)
	}
	if s := must(client.AbortSession(ctx, &parlorv1.AbortSessionRequest{Id: id})).GetSession(); s.GetVersion() != 3 {
		t.Errorf("aborting gave %v; want version 3", s)
	}
	declined := must(client.RestartSession(ctx, &parlorv1.RestartSessionRequest{Id: id, Decline: true}, goclient.AsPlayer("ann")))
	if s := declined.GetSession(); s.GetOutcome().GetReason() != parlorv1.Outcome_ABANDONED {
		t.Errorf("declining gave %v; want an abandoned rematch", s)
	}
}

func TestFeedTellsOfAGameThatEndedWhileItWasCutOff(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	server := parlortest.Start(t, withKey)
	client := connect(t, server, goclient.WithAPIKey(apiKey))

	var id string
	for frame, err := range client.Feed(ctx, nil, goclient.AsPlayer("ann")) {
		if err != nil {
			t.Fatal(err)
		}
		if id == "" {
			// A feed that started anew, without its cursor, would leave a finished session out.
			server.Restart()
			invite(ctx, client, "bob")
			id = invite(ctx, client, "ann")
			must(client.AbortSession(ctx, &parlorv1.AbortSessionRequest{Id: id}))
		}
		if sessions := frame.GetSessions(); len(sessions) > 0 {
			if s := sessions[0]; s.GetId() != id || s.GetYou() != 1 || s.GetStatus() != parlorv1.Session_FINISHED {
				t.Errorf("the feed gave %v; want Ann's finished session, as she knows it", s)
			}
			return
		}
	}
}
