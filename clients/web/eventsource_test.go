package web_test

import (
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"slices"
	"strings"
	"testing"

	"google.golang.org/grpc/metadata"

	connectfourv1 "github.com/parlor-games/parlor/proto/parlor/connectfour/v1"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/tests/kit/parlortest"
)

// startDiscs starts Connect Four, and returns a function that plays a disc for each given seat.
func startDiscs(t *testing.T, server *parlortest.Server) (*parlorv1.CreateSessionResponse, func(seats ...int32)) {
	sessions := parlorv1.NewSessionServiceClient(server.Conn)
	created, err := sessions.CreateSession(t.Context(), &parlorv1.CreateSessionRequest{
		Config: &parlorv1.Config{Game: &parlorv1.Config_ConnectFour{ConnectFour: &connectfourv1.Config{}}},
		Seats:  []*parlorv1.SeatRequest{{Name: "Ann"}, {Name: "Bo"}},
	})
	if err != nil {
		t.Fatal(err)
	}
	// Each seat keeps to the column of its number, so seat 1 wins with the seventh disc.
	return created, func(seats ...int32) {
		t.Helper()
		for _, seat := range seats {
			ctx := metadata.AppendToOutgoingContext(t.Context(), "authorization", "Bearer "+created.Tokens[seat-1].Token)
			action := &parlorv1.Action{Game: &parlorv1.Action_ConnectFour{ConnectFour: &connectfourv1.Action{Column: seat}}}
			if _, err := sessions.Act(ctx, &parlorv1.ActRequest{Id: created.Session.Id, Action: action}); err != nil {
				t.Fatal(err)
			}
		}
	}
}

// This is the server's promise to any page, so it uses a bare EventSource and
// none of the client's code.
func TestEventSourceResumesExactlyAndStopsAtTheEnd(t *testing.T) {
	server := serve(t)
	created, play := startDiscs(t, server)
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

func TestEventSourceOfTheGuideOutlivesABadGateway(t *testing.T) {
	guide, err := os.ReadFile("../../docs/api.md")
	if err != nil {
		t.Fatal(err)
	}
	_, snippet, _ := strings.Cut(string(guide), "```js\n")
	snippet, _, _ = strings.Cut(snippet, "```")

	server := serve(t)
	created, play := startDiscs(t, server)
	target, err := url.Parse(server.URL)
	if err != nil {
		t.Fatal(err)
	}
	forward := httputil.NewSingleHostReverseProxy(target)
	forward.ErrorHandler = func(w http.ResponseWriter, _ *http.Request, _ error) { w.WriteHeader(http.StatusBadGateway) }
	proxy := httptest.NewServer(forward)
	t.Cleanup(proxy.Close)

	p := open(t, proxy.URL+"/diagram", "502", "401")
	await[bool](p, `(() => {
		Object.assign(window, {versions: [], errors: [], sources: []});
		window.EventSource = class extends EventSource { constructor(url) { super(url); sources.push(this); } };
		const draw = (frame) => versions.push(...frame.steps.map((step) => step.version));
		const explain = (error) => errors.push(error.details[0].reason);
		`+snippet+`
		window.watch = watch;
		watch(%s, %s);
		return true;
	})()`, created.Session.Id, created.Tokens[0].Token)
	play(1, 2)
	await[bool](p, `versions.includes(3)`)

	server.Stop()
	await[bool](p, `sources.length > 1`)
	server.Restart()
	play(1, 2, 1, 2, 1)
	got := await[[]int](p, `versions.includes(8) && sources.every((source) => source.readyState === EventSource.CLOSED) && versions`)
	if want := []int{1, 2, 3, 4, 5, 6, 7, 8}; !slices.Equal(got, want) {
		t.Errorf("got steps %v, want %v", got, want)
	}

	await[bool](p, `(watch(%s, "wrong"), true)`, created.Session.Id)
	await[bool](p, `errors.join() === "TOKEN_INVALID"`)
}
