package goclient_test

import (
	"context"
	"slices"
	"testing"
	"time"

	"github.com/parlor-games/parlor/clients/goclient"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/tests/kit/parlortest"
)

func TestWatchYieldsAChangeOfPresence(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	client := must(goclient.New(parlortest.Start(t).GRPCAddr))
	defer client.Close()
	created := must(client.CreateSession(ctx, &parlorv1.CreateSessionRequest{Game: "connect_four", Seats: []*parlorv1.SeatRequest{{}, {}}, Presence: true}))
	request := &parlorv1.WatchSessionRequest{Id: created.GetSession().GetId()}
	for frame, err := range client.Watch(ctx, request) {
		switch {
		case err != nil:
			t.Fatal(err)
		case frame.GetSession() != nil:
			must(client.WatchSession(ctx, request, goclient.Token(created.GetTokens()[1].GetToken())))
		case slices.Equal(frame.GetPresent(), []int32{2}):
			return
		}
	}
}
