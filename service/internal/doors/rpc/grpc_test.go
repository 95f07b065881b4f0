package rpc_test

import (
	"context"
	"net"
	"testing"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/grpc/tap"

	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/tests/kit/parlortest"
)

// Limits refuse calls in the tap, and count on gRPC to let go of them. Were each kept
// until its deadline, a client over its limit could fill the memory.
func TestCallRefusedInTheTapIsReleasedBeforeItsDeadline(t *testing.T) {
	calls := make(chan context.Context, 1)
	server := grpc.NewServer(grpc.InTapHandle(func(ctx context.Context, _ *tap.Info) (context.Context, error) {
		calls <- ctx
		return nil, status.Error(codes.ResourceExhausted, "over the limit")
	}))
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	go func() { _ = server.Serve(listener) }()
	defer server.Stop()
	conn := parlortest.Dial(t, listener.Addr().String())

	ctx, cancel := context.WithTimeout(t.Context(), time.Hour)
	defer cancel()
	if _, err := parlorv1.NewCatalogServiceClient(conn).ListGames(ctx, new(parlorv1.ListGamesRequest)); status.Code(err) != codes.ResourceExhausted {
		t.Fatalf("the call ended with %v", err)
	}
	select {
	case <-(<-calls).Done():
	case <-time.After(20 * time.Second):
		t.Error("the server still holds the call")
	}
}
