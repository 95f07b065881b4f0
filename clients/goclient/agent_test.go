package goclient_test

import (
	"context"
	"fmt"
	"testing"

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
			if err := client.RunAgent(ctx, nil, leftmost, player); ctx.Err() == nil {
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

func TestAnAgentOutlivesALateMoveButNotAnIllegalOne(t *testing.T) {
	client := connect(t, parlortest.Start(t, withKey), goclient.WithAPIKey(apiKey))
	first, second := invite(t.Context(), client, "ann"), ""
	err := client.RunAgent(t.Context(), nil, func(ctx context.Context, session *parlorv1.Session) (*parlorv1.Action, error) {
		if session.GetId() != first {
			return dropInto(8), nil
		}
		must(client.AbortSession(ctx, &parlorv1.AbortSessionRequest{Id: first}))
		second = invite(ctx, client, "ann")
		return dropInto(1), nil
	}, goclient.AsPlayer("ann"))
	if goclient.Reason(err) != "INVALID_ACTION" || second == "" {
		t.Errorf("the agent ended with %v; want INVALID_ACTION, in its second game", err)
	}
}
