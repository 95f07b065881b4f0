package web_test

import (
	"slices"
	"testing"

	"google.golang.org/grpc/metadata"

	connectfourv1 "github.com/parlor-games/parlor/proto/parlor/connectfour/v1"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

// This is the server's promise to any page, so it uses a bare EventSource and
// none of the client's code.
func TestEventSourceResumesExactlyAndStopsAtTheEnd(t *testing.T) {
	server := serve(t)
	sessions := parlorv1.NewSessionServiceClient(server.Conn)
	created, err := sessions.CreateSession(t.Context(), &parlorv1.CreateSessionRequest{
		Config: &parlorv1.Config{Game: &parlorv1.Config_ConnectFour{ConnectFour: &connectfourv1.Config{}}},
		Seats:  []*parlorv1.SeatRequest{{Name: "Ann"}, {Name: "Bo"}},
	})
	if err != nil {
		t.Fatal(err)
	}
	// Each seat keeps to the column of its number, so seat 1 wins with the seventh disc.
	play := func(seats ...int32) {
		t.Helper()
		for _, seat := range seats {
			ctx := metadata.AppendToOutgoingContext(t.Context(), "authorization", "Bearer "+created.Tokens[seat-1].Token)
			action := &parlorv1.Action{Game: &parlorv1.Action_ConnectFour{ConnectFour: &connectfourv1.Action{Column: seat}}}
			if _, err := sessions.Act(ctx, &parlorv1.ActRequest{Id: created.Session.Id, Action: action}); err != nil {
				t.Fatal(err)
			}
		}
	}

	p := open(t, server.URL+"/diagram", unreachable)
	await[bool](p, `(() => {
		window.versions = [];
		window.source = new EventSource(%s);
		source.onmessage = ({data}) => versions.push(...JSON.parse(data).steps.map((step) => step.version));
		return true;
	})()`, "/v1/sessions/"+created.Session.Id+":watch?after=0")
	play(1, 2)
	await[bool](p, `versions.includes(3)`)

	server.Stop()
	await[bool](p, `source.readyState === EventSource.CONNECTING`)
	server.Restart()
	play(1, 2)
	await[bool](p, `versions.includes(5)`)
	play(1, 2, 1)

	got := await[[]int](p, `source.readyState === EventSource.CLOSED && versions`)
	if want := []int{1, 2, 3, 4, 5, 6, 7, 8}; !slices.Equal(got, want) {
		t.Errorf("got steps %v, want %v", got, want)
	}
}
