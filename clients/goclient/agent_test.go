package goclient_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"google.golang.org/grpc"

	"github.com/parlor-games/parlor/clients/goclient"
	connectfourv1 "github.com/parlor-games/parlor/proto/parlor/connectfour/v1"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/tests/kit/parlortest"
)

// leftmost is an agent for Connect Four.
func leftmost(_ context.Context, session *parlorv1.Session) (*parlorv1.Action, error) {
	return dropInto(session.GetView().GetConnectFour().GetOpenColumns()[0]), nil
}

func dropInto(column int32) *parlorv1.Action {
	return &parlorv1.Action{Game: &parlorv1.Action_ConnectFour{ConnectFour: &connectfourv1.Action{Column: column}}}
}

// Two guests ask for a match, and an agent plays for each.
func ExampleClient_RunAgent() {
	address, stopServer := startServer()
	defer stopServer()
	client := must(goclient.New(address))
	defer client.Close()
	ctx, stopAgents := context.WithCancel(context.Background())
	defer stopAgents()

	var id string
	for range 2 {
		player := goclient.Token(must(client.IssueToken(ctx, &parlorv1.IssueTokenRequest{})).GetToken())
		id = must(client.MatchSession(ctx, &parlorv1.MatchSessionRequest{Game: "connect_four"}, player)).GetSession().GetId()
		go func() {
			if err := client.RunAgent(ctx, &parlorv1.WatchSessionsRequest{Label: []string{"pool:default"}}, leftmost, player); ctx.Err() == nil {
				panic(err)
			}
		}()
	}

	for frame, err := range client.Watch(ctx, &parlorv1.WatchSessionRequest{Id: id}) {
		if session := must(frame, err).GetSession(); session.GetOutcome() != nil {
			fmt.Println(session.GetView().GetConnectFour().GetRows()[5], session.GetOutcome().GetResults()[0].GetResult())
		}
	}
	// Output: 1111... WIN
}

func TestAnAgentWithoutAPlayersTokenIsRefused(t *testing.T) {
	client := connect(t, parlortest.Start(t))
	for _, options := range [][]grpc.CallOption{nil, {goclient.Token("ann")}} {
		if err := client.RunAgent(t.Context(), nil, leftmost, options...); err == nil || !strings.Contains(err.Error(), "an agent is a player") {
			t.Errorf("with %d options, RunAgent gave %v; want it to ask for a player's token", len(options), err)
		}
	}
}

func TestAnAgentLosesOnlyTheGameInWhichItFailsAndLeavesPracticeAlone(t *testing.T) {
	client := connect(t, parlortest.Start(t, withKey), goclient.WithAPIKey(apiKey))
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	practice := must(client.CreateSession(ctx, &parlorv1.CreateSessionRequest{
		Game: "connect_four", Seats: []*parlorv1.SeatRequest{{PlayerId: "ann"}, {Bot: "easy"}},
	})).GetSession().GetId()

	turns := make(chan goclient.Agent, 1)
	ended := make(chan error)
	go func() {
		ended <- client.RunAgent(ctx, nil, func(ctx context.Context, session *parlorv1.Session) (*parlorv1.Action, error) {
			if session.GetId() == practice {
				return leftmost(ctx, session)
			}
			return (<-turns)(ctx, session)
		}, goclient.AsPlayer("ann"))
	}()
	for _, test := range []struct {
		agent goclient.Agent
		want  parlorv1.Outcome_Reason
	}{
		{func(context.Context, *parlorv1.Session) (*parlorv1.Action, error) { return nil, errors.New("no idea") }, parlorv1.Outcome_RESIGNED},
		{func(context.Context, *parlorv1.Session) (*parlorv1.Action, error) { panic("a bug") }, parlorv1.Outcome_RESIGNED},
		{func(ctx context.Context, session *parlorv1.Session) (*parlorv1.Action, error) { // too late
			must(client.AbortSession(ctx, &parlorv1.AbortSessionRequest{Id: session.GetId()}))
			return dropInto(1), nil
		}, parlorv1.Outcome_ABANDONED},
		{func(context.Context, *parlorv1.Session) (*parlorv1.Action, error) { return dropInto(8), nil }, parlorv1.Outcome_RESIGNED},
	} {
		turns <- test.agent
		var outcome *parlorv1.Outcome
		for frame, err := range client.Watch(ctx, &parlorv1.WatchSessionRequest{Id: invite(ctx, client, "ann")}) {
			outcome = must(frame, err).GetSession().GetOutcome()
		}
		if outcome.GetReason() != test.want {
			t.Errorf("the outcome is %v, want %v", outcome, test.want)
		}
	}
	if now := must(client.GetSession(ctx, &parlorv1.GetSessionRequest{Id: practice})).GetSession(); now.GetVersion() != 1 {
		t.Errorf("the agent played its owner's game: %v", now)
	}
	stop()
	<-ended
}
