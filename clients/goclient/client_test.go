package goclient_test

import (
	"context"
	"testing"

	"google.golang.org/grpc"

	"github.com/parlor-games/parlor/clients/goclient"
	minesweeperv1 "github.com/parlor-games/parlor/proto/parlor/minesweeper/v1"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/tests/kit/parlortest"
)

func loseEveryOtherAnswer() goclient.Option {
	lost := false
	return goclient.WithDialOptions(grpc.WithChainUnaryInterceptor(
		func(ctx context.Context, method string, request, response any, conn *grpc.ClientConn, invoke grpc.UnaryInvoker, options ...grpc.CallOption) error {
			err := invoke(ctx, method, request, response, conn, options...)
			if lost = !lost; lost {
				return errDown
			}
			return err
		}))
}

func connect(t *testing.T, server *parlortest.Server, options ...goclient.Option) *goclient.Client {
	t.Helper()
	client, err := goclient.New(server.GRPCAddr, options...)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { client.Close() })
	return client
}

func TestCallsWhoseAnswersAreLostHappenOnce(t *testing.T) {
	client := connect(t, parlortest.Start(t), loseEveryOtherAnswer())

	created, err := client.CreateSession(t.Context(), &parlorv1.CreateSessionRequest{
		Config: &parlorv1.Config{Game: &parlorv1.Config_Minesweeper{Minesweeper: &minesweeperv1.Config{}}}, Listed: true,
	})
	if err != nil {
		t.Fatal(err)
	}
	selection := &minesweeperv1.Action{Kind: &minesweeperv1.Action_Select{Select: &minesweeperv1.Select{Cell: "A1"}}}
	request := &parlorv1.ActRequest{Id: created.GetSession().GetId(), Action: &parlorv1.Action{Game: &parlorv1.Action_Minesweeper{Minesweeper: selection}}}
	for range 3 {
		if _, err := client.Act(t.Context(), request, goclient.Token(created.GetTokens()[0].GetToken())); err != nil {
			t.Fatal(err)
		}
	}

	lobby, err := client.ListSessions(t.Context(), &parlorv1.ListSessionsRequest{})
	if sessions := lobby.GetSessions(); err != nil || len(sessions) != 1 || sessions[0].GetVersion() != 4 {
		t.Errorf("the lobby is %v, %v; want one session at version 4", lobby, err)
	}
}
