package goclient_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/parlor-games/parlor/clients/goclient"
	connectfourv1 "github.com/parlor-games/parlor/proto/parlor/connectfour/v1"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service"
)

// Two people play Connect Four, and a spectator reads what happened.
func Example() {
	address, stop := startServer()
	defer stop()
	if err := play(context.Background(), address); err != nil {
		fmt.Println(err)
	}
	// Output:
	// Bob is refused: NOT_YOUR_TURN
	// step 2: seat 1 plays column 4
	// step 3: seat 2 plays column 1
	// step 4: seat 1 plays column 4
	// step 5: seat 2 plays column 1
	// step 6: seat 1 plays column 4
	// seat 1: WIN
}

func play(ctx context.Context, address string) error {
	client, err := goclient.New(address)
	if err != nil {
		return err
	}
	defer client.Close()

	created, err := client.CreateSession(ctx, &parlorv1.CreateSessionRequest{
		Config: &parlorv1.Config{Game: &parlorv1.Config_ConnectFour{ConnectFour: &connectfourv1.Config{Connect: new(int32(3))}}},
		Seats:  []*parlorv1.SeatRequest{{Name: "Ann"}, {Name: "Bob"}},
	})
	if err != nil {
		return err
	}
	id, version := created.GetSession().GetId(), created.GetSession().GetVersion()
	drop := func(player int, column int32) error {
		action := &parlorv1.Action{Game: &parlorv1.Action_ConnectFour{ConnectFour: &connectfourv1.Action{Column: column}}}
		// With the version, a move that comes late is not played in another position.
		played, err := client.Act(ctx, &parlorv1.ActRequest{Id: id, Action: action, IfVersion: new(version)}, goclient.Token(created.GetTokens()[player].GetToken()))
		if err == nil {
			version = played.GetSession().GetVersion()
		}
		return err
	}

	fmt.Println("Bob is refused:", goclient.Reason(drop(1, 4)))
	for turn, column := range []int32{4, 1, 4, 1, 4} {
		if err := drop(turn%2, column); err != nil {
			return err
		}
	}

	for frame, err := range client.Watch(ctx, &parlorv1.WatchSessionRequest{Id: id, After: new(int32(1))}) {
		if err != nil {
			return err
		}
		for _, step := range frame.GetSteps() {
			fmt.Printf("step %d: seat %d plays column %d\n", step.GetVersion(), step.GetSeat(), step.GetAction().GetConnectFour().GetColumn())
		}
		if outcome := frame.GetSession().GetOutcome(); outcome != nil {
			fmt.Println("seat 1:", outcome.GetResults()[0].GetResult())
		}
	}
	return nil
}

// startServer stands in for a running parlord.
func startServer() (address string, stop func()) {
	folder, err := os.MkdirTemp("", "parlor")
	if err != nil {
		log.Fatal(err)
	}
	config := service.DefaultConfig()
	config.GRPCAddr, config.HTTPAddr, config.Store = "127.0.0.1:0", "127.0.0.1:0", folder
	server, err := service.Start(context.Background(), config)
	if err != nil {
		log.Fatal(err)
	}
	return server.GRPCAddr(), func() {
		_ = server.Shutdown(context.Background())
		os.RemoveAll(folder)
	}
}
