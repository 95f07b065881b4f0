package cli

import (
	"bytes"
	"context"
	"encoding/csv"
	"io"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"google.golang.org/grpc"
	"google.golang.org/grpc/metadata"

	"github.com/parlor-games/parlor/clients/cli/internal/wallet"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service"
	"github.com/parlor-games/parlor/tests/kit/parlortest"
)

const (
	testKey  = "the-key"
	keyFlag  = "--api-key=" + testKey
	firstWin = "1\n2\n1\n2\n1\n2\n1\n" // of Connect Four
)

func startWithKey(t *testing.T) *parlortest.Server {
	return parlortest.Start(t, func(config *service.Config) { config.APIKey = testKey })
}

// tokenFlag returns the flag that makes a command speak for a player.
func (u user) tokenFlag(player string, flags ...string) string {
	u.t.Helper()
	return "--token=" + strings.TrimSpace(u.succeeds("", append([]string{"token", player, keyFlag}, flags...)...))
}

// fails is run for a command that must fail, and say some things.
func (u user) fails(args []string, texts ...string) {
	u.t.Helper()
	output, status := u.run("", args...)
	if status != exitFailed {
		u.t.Fatalf("parlor %q ended with status %d:\n%s", args, status, output)
	}
	contains(u.t, output, texts...)
}

// startInterruptible is start for a command that runs until Ctrl-C.
func (u user) startInterruptible(args ...string) (p *process, interrupt func()) {
	ctx, cancel := context.WithCancel(u.t.Context())
	in, typing := io.Pipe()
	p = newProcess(u.t, typing)
	p.launch(func() int { return u.program(ctx, in, p, p, args) })
	return p, func() {
		cancel()
		<-p.ended
	}
}

func readCSV(t *testing.T, text string) [][]string {
	t.Helper()
	rows, err := csv.NewReader(strings.NewReader(text)).ReadAll()
	if err != nil {
		t.Fatalf("%v in:\n%s", err, text)
	}
	return rows
}

func TestPlayersFindTheirGamesFromAnyComputerAndSwapSeatsForTheRematch(t *testing.T) {
	server := startWithKey(t).GRPCAddr
	ann, bob := newUser(t, server), newUser(t, server)
	asAnn, asBob := ann.tokenFlag("ann", "--name", "Ann"), bob.tokenFlag("bob")
	feed, stopFeed := bob.startInterruptible("sessions", "--follow", asBob)
	defer stopFeed()

	first := ann.start("play", "c4", "--invite", "bob", "--rotate-seats", asAnn, keyFlag)
	id := first.expect(`Waiting for bob to join.*\n  parlor join ` + idInOutput)
	feed.expect(id + `  connect-four  Ann, bob  you are invited`)
	contains(t, bob.succeeds("", "sessions", "--to-act", asBob), id, "you are invited")
	bob.fails([]string{"resume", id, asBob}, "you are invited", "parlor join "+id)

	first.say("1", "1", "1", "1", "y")
	bob.succeeds("2\n", "join", id[:6], asBob)
	second := newUser(t, server).start("resume", asBob)
	second.say("2", "2", "y", "4", "leave")
	feed.expect(id + `.*Ann won`)
	first.expect(`(?s)You won!.*bob dropped a disc into column 4.*Your turn`)
	first.say("abort", "leave")
	first.expect("The game was abandoned")
	first.wait()
	second.wait()
}

func TestDecliningEndsTheWait(t *testing.T) {
	server := startWithKey(t).GRPCAddr
	ann, bob := newUser(t, server), newUser(t, server)
	asBob := bob.tokenFlag("bob")

	inviting := ann.start("play", "c4", "--invite", "bob", keyFlag)
	id := inviting.expect(`parlor join ` + idInOutput)
	bob.fails([]string{"decline", id}, "you hold no seat")
	for range 2 {
		contains(t, bob.succeeds("", "decline", id, asBob), "You declined")
	}
	inviting.expect("The game was abandoned")
	inviting.say("leave")
	inviting.wait()

	for _, decline := range []func(id string){
		func(id string) { bob.succeeds("", "decline", id) },
		func(id string) { bob.succeeds("no\n", "resume", id) },
	} {
		playing := ann.start("play", "c4", "--open", keyFlag)
		id = playing.expect(`parlor join ` + idInOutput)
		playing.say("resign", "y")
		bob.succeeds("", "join", id)
		playing.expect("to play again")
		decline(id)
		playing.expect("The game was abandoned")
		playing.say("leave")
		playing.wait()
	}
}

func TestAbortTakesASeatOrTheKey(t *testing.T) {
	server := startWithKey(t).GRPCAddr
	ann, other := newUser(t, server), newUser(t, server)
	unbegun := findID(ann.succeeds("", "play", "c4", "--name", "A", "--name", "B", keyFlag))
	begun := findID(ann.succeeds("1\n2\n", "play", "c4", "--name", "A", "--name", "B", keyFlag))

	other.fails([]string{"abort", unbegun}, "you hold no seat")
	contains(t, ann.succeeds("", "abort", strings.ToUpper(unbegun[:8])), unbegun+" was aborted")
	ann.fails([]string{"abort", begun}, "too late")
	contains(t, other.succeeds("", "abort", begun[:8], keyFlag), begun+" was aborted")
	contains(t, ann.succeeds("", "sessions"), begun, "abandoned", unbegun, "abandoned")
}

func TestAnAmbiguousPrefixIsRefused(t *testing.T) {
	ann := newUser(t, parlortest.Start(t).GRPCAddr)
	id := findID(ann.succeeds("", "play", "c4"))
	twin := wallet.Ticket{Endpoint: wallet.Endpoint{Server: ann.server}, ID: id[:5] + strings.Repeat("0", len(id)-5), Tokens: map[int32]string{1: "x"}}
	if err := wallet.In(ann.folder).Keep(twin, &parlorv1.Session{}); err != nil {
		t.Fatal(err)
	}
	ann.fails([]string{"history", id[:5]}, "2 sessions start with", twin.ID, id)
	contains(t, ann.succeeds("", "history", id[:6]), "The session was created")
}

func TestSessionsByLabelAsCSVKeepNamesText(t *testing.T) {
	server := startWithKey(t)
	for _, room := range []string{"a", "b"} {
		_, err := parlorv1.NewSessionServiceClient(server.Conn).CreateSession(metadata.AppendToOutgoingContext(t.Context(), "x-api-key", testKey),
			&parlorv1.CreateSessionRequest{
				Game: "connect_four", Labels: map[string]string{"room": room},
				Seats: []*parlorv1.SeatRequest{{PlayerId: "@ann", Name: "=1+1"}, {PlayerId: "bob-1", Name: `x;-1,"y"`}},
			})
		if err != nil {
			t.Fatal(err)
		}
	}
	rows := readCSV(t, newUser(t, server.GRPCAddr).succeeds("", "sessions", "--label", "room:a", "--csv", keyFlag))
	want := [][]string{
		{"labels", "outcome", "seat", "player_id", "bot", "name", "to_act", "result", "score", "place", "team"},
		{"room:a", "", "1", "'@ann", "", "'=1+1", "true", "", "", "", ""},
		{"room:a", "", "2", "bob-1", "", `x;'-1,"y"`, "false", "", "", "", ""},
	}
	if !slices.EqualFunc(rows, want, func(got, want []string) bool { return slices.Equal(got[6:], want) }) {
		t.Errorf("the rows are %q; want them to end in %q", rows, want)
	}
}

func TestBadUsesOfPlayersNameTheCause(t *testing.T) {
	ann := newUser(t, startWithKey(t).GRPCAddr)
	token := ann.tokenFlag("ann")
	ann.fails([]string{"token", "ann"}, "--api-key")
	ann.fails([]string{"token", "", keyFlag}, "the player's id is empty")
	ann.fails([]string{"token", "ann", "--ttl", "400d", keyFlag}, "--ttl")
	ann.fails([]string{"sessions", token[:60]}, "not a whole token")
	ann.fails([]string{"sessions", "--label", "room"}, "--label")
	ann.fails([]string{"sessions", "--follow"}, "--follow needs")
	ann.fails([]string{"sessions", "--csv", "--json"}, "not both")
}

// stalling passes calls on to a server, but keeps the answer to the first join to itself.
type stalling struct {
	parlorv1.UnimplementedSessionServiceServer
	server parlorv1.SessionServiceClient
	joined chan struct{}
}

func (s *stalling) GetText(ctx context.Context, request *parlorv1.GetTextRequest) (*parlorv1.GetTextResponse, error) {
	return s.server.GetText(ctx, request)
}

func (s *stalling) JoinSession(ctx context.Context, request *parlorv1.JoinSessionRequest) (*parlorv1.JoinSessionResponse, error) {
	response, err := s.server.JoinSession(ctx, request)
	select {
	case <-s.joined:
		return response, err
	default:
		close(s.joined)
		<-ctx.Done()
		return nil, ctx.Err()
	}
}

func TestAJoinThatWasInterruptedGetsItsSeatNextTime(t *testing.T) {
	server := parlortest.Start(t)
	proxy := &stalling{server: parlorv1.NewSessionServiceClient(server.Conn), joined: make(chan struct{})}
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	serving := grpc.NewServer()
	parlorv1.RegisterSessionServiceServer(serving, proxy)
	go func() { _ = serving.Serve(listener) }()
	defer serving.Stop()
	created, err := proxy.server.CreateSession(t.Context(), &parlorv1.CreateSessionRequest{Game: "connect_four", Seats: []*parlorv1.SeatRequest{{}, {Open: true}}})
	if err != nil {
		t.Fatal(err)
	}

	bob, id := newUser(t, listener.Addr().String()), created.GetSession().GetId()
	joining, interrupt := bob.startInterruptible("join", id, "--name", "Bob")
	<-proxy.joined
	interrupt()
	contains(t, joining.String(), "the seat may be yours")
	output, _ := bob.run("", "join", id) // it ends when the proxy refuses the table's first call
	contains(t, output, "Your seat is kept")
	if tickets := wallet.In(bob.folder).Tickets(id); len(tickets) != 1 || tickets[0].Tokens[2] == "" {
		t.Errorf("the wallet holds %v, want the token of seat 2", tickets)
	}
}

// The fixture was made by the first release: a wallet with a finished game and a running
// one, and the export of their server.
func TestAWalletOfTheFirstReleaseStillWorks(t *testing.T) {
	const finished, running = "dskyriikxaeiar736gtz53ap74", "uj3kh427wse4mvodo2x6rmywpu"
	server := parlortest.Start(t, func(config *service.Config) {
		archive, err := os.ReadFile("testdata/wallet1/server.archive")
		if err == nil {
			_, err = service.Import(t.Context(), *config, bytes.NewReader(archive))
		}
		if err != nil {
			t.Fatal(err)
		}
	})
	ann := newUser(t, server.GRPCAddr)
	saved, _ := filepath.Glob("testdata/wallet1/sessions/*")
	if err := wallet.In(ann.folder).Check(); err != nil { // it makes the folder
		t.Fatal(err)
	}
	for _, path := range saved {
		content, err := os.ReadFile(path)
		if err == nil {
			err = os.WriteFile(filepath.Join(ann.folder, "sessions", filepath.Base(path)), bytes.ReplaceAll(content, []byte("127.0.0.1:39190"), []byte(server.GRPCAddr)), 0o600)
		}
		if err != nil {
			t.Fatal(err)
		}
	}

	contains(t, ann.succeeds("", "sessions"), running, "your turn", finished, "you won")
	contains(t, ann.succeeds("", "verify", finished[:4]), "is the one saved", "agrees with the 7 steps")
	contains(t, ann.succeeds(firstWin, "resume"), "Cy won")
}
