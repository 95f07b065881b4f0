package cli

import (
	"context"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"errors"
	"io/fs"
	"net"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	"github.com/parlor-games/parlor/clients/cli/internal/wallet"
	"github.com/parlor-games/parlor/internal/plaintext"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service"
	"github.com/parlor-games/parlor/tests/kit/parlortest"
)

func TestCommandsAnswer(t *testing.T) {
	ann := newUser(t, parlortest.Start(t).GRPCAddr)
	for args, want := range map[string][]string{
		"games":                           {"Blackjack", "--bot best", "Memory · 1 to 6 seats"},
		"solve 4 4 5 5 --per-column=no":   {"Seat 1 to move: win +18"},
		"diagram --cards 100":             {"forgetful · add 0.5-2", "█", "average", "sharp"},
		"diagram sharp --sub 0 --div 1":   {"sharp, changed · add 2-6 · mult 2-4 · sub 0-0 · div 1-1", "never forgot 100.0% ███"},
		"lobby":                           {"No games are listed"},
		"--version":                       {"parlor version"},
		"completion bash":                 {"complete"},
		"__complete play c4 -":            {"--opening\t"},
		"__complete play c4 --bot h":      {"hard\t"},
		"__complete play mines --mode ex": {"expert"},
	} {
		contains(t, ann.succeeds("", strings.Fields(args)...), want...)
	}
	output := ann.succeeds("add 3 1\nmult=2..3\n", "diagram", "--edit", "--cards", "100")
	contains(t, output, "average · add 0.5-4 · mult 1-3", "changed · add 0.5-4 · mult 2-3")
}

func TestMistakesFailAndSayWhatToDo(t *testing.T) {
	ann := newUser(t, parlortest.Start(t).GRPCAddr)
	running := findID(ann.succeeds("", "play", "mines"))
	for args, want := range map[string]string{
		"play chess --bot best":          "parlor games lists them",
		"play c4 --colums 5":             "unknown flag: --colums",
		"play c4 --columns 0":            "4 to 16",
		"play c4 --bot nobody":           "medium",
		"play c4 hard":                   "is not a flag",
		"play bj --rules vegas":          "simplified, house or casino",
		"play memory --reveal soon":      "such as 0.5s",
		"play mines --mode custom":       "columns",
		"play ships --fleet raft":        "a name and a length",
		"lobby --game chess":             "the games are",
		"watch":                          "give one session id",
		"watch nonesuch":                 "no session",
		"join " + running:                "seat",
		"verify " + running:              "not over",
		"resume nonesuch":                "no such seat",
		"resume " + running + " --token": "needs an argument",
		"solve 48":                       "8",
		"games --server nowhere":         "a host and its gRPC port",
	} {
		if output, status := ann.run("", strings.Fields(args)...); status != exitFailed || !strings.Contains(output, want) {
			t.Errorf("parlor %s gave status %d and %q; want a failure that says %q", args, status, output, want)
		}
	}
}

func TestWithoutAServerItSaysHowToStartOne(t *testing.T) {
	// The port stays ours, so no other program can come to answer on it.
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			conn.Close()
		}
	}()
	output, status := newUser(t, listener.Addr().String()).run("", "play", "blackjack")
	if status != exitFailed {
		t.Errorf("the status is %d", status)
	}
	contains(t, output, "no Parlor server answers at "+listener.Addr().String(), "parlord")
}

func TestAPIKeyIsAskedForAndSent(t *testing.T) {
	const key = "a key that is long enough to be safe"
	ann := newUser(t, parlortest.Start(t, func(config *service.Config) { config.APIKey = key }).GRPCAddr)
	output, _ := ann.run("", "play", "mines")
	contains(t, output, "--api-key")
	contains(t, ann.succeeds("", "play", "mines", "--api-key", key), "10 of 10 mines left")
}

func TestTLSTrustsOnlyWhatItIsToldTo(t *testing.T) {
	lender := httptest.NewTLSServer(nil) // of a certificate for 127.0.0.1
	lender.Close()
	key, err := x509.MarshalPKCS8PrivateKey(lender.TLS.Certificates[0].PrivateKey)
	if err != nil {
		t.Fatal(err)
	}
	file := filepath.Join(t.TempDir(), "both.pem")
	both := append(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: lender.Certificate().Raw}), pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})...)
	if err := os.WriteFile(file, both, 0o600); err != nil {
		t.Fatal(err)
	}

	ann := newUser(t, parlortest.Start(t, func(config *service.Config) { config.TLSCert, config.TLSKey = file, file }).GRPCAddr)
	contains(t, ann.succeeds("", "games", "--tls-ca", file), "Blackjack")
	output, _ := ann.run("", "games", "--tls")
	contains(t, output, "certificate")

	left := ann.succeeds("", "play", "mines", "--tls-ca", file)
	contains(t, left, "parlor resume", "--config-dir "+wallet.Quoted(ann.folder), "--tls-ca "+wallet.Quoted(file))
	output, _ = ann.run("", "resume")
	contains(t, output, "over TLS", findID(left), "--tls-ca "+wallet.Quoted(file))
	contains(t, ann.succeeds("", "resume", "--tls-ca", file), "Which cell?")
}

func TestJSONIsOneObjectALineInAndOut(t *testing.T) {
	ann := newUser(t, parlortest.Start(t).GRPCAddr)
	output := ann.succeeds("hint\nz99\n"+`{"minesweeper": {"uncover": {"cell": "A1"}}}`+"\nresign\n", "play", "mines", "--json", "--seed", "1")
	contains(t, output, `{"steps":[],"session":{`, `{"hint":{"action":`, `{"error":{"code":3,`, `"reason":"INVALID_ACTION"`, `"uncovered"`, `"FINISHED"`)
	id := findID(output)
	for _, args := range []string{"games", "lobby", "history " + id, "verify " + id, "solve 4455", "diagram --cards 10", "watch " + id, "watch nonesuch"} {
		more, _ := ann.run("", strings.Fields(args+" --json")...)
		output += more
	}
	contains(t, output, `"verified":true`, `"reason":"SESSION_NOT_FOUND"`)
	for line := range strings.Lines(output) {
		if !json.Valid([]byte(line)) {
			t.Errorf("this line is not JSON: %q", line)
		}
	}
}

func TestVerifyHoldsTheServerToTheSavedCommitment(t *testing.T) {
	server := parlortest.Start(t)
	ann, stranger := newUser(t, server.GRPCAddr), newUser(t, server.GRPCAddr)
	id := findID(ann.succeeds("resign\n", "play", "mines"))

	stranger.succeeds("", "watch", id) // too late to count
	contains(t, stranger.succeeds("", "verify", id), "No commitment was saved")

	if err := os.WriteFile(filepath.Join(ann.folder, "sessions", id+".commitment"), []byte("0123\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	output, status := ann.run("", "verify", id)
	if status != exitFailed || !strings.Contains(output, `the commitment was "0123"`) {
		t.Errorf("verify gave status %d and %q", status, output)
	}
}

func TestVerifyHoldsTheServerToTheGameThatWasSeen(t *testing.T) {
	ann := newUser(t, parlortest.Start(t).GRPCAddr)
	id := findID(ann.succeeds("a1\nc3\nresign\n", "play", "ships", "--name", "Ann", "--name", "Bob", "--fleet", "raft:2"))
	saved := wallet.In(ann.folder)
	seen, err := saved.Seen(id)
	if err != nil || len(seen) != 3 {
		t.Fatalf("%d steps were saved, and %v; want two fleets and a resignation", len(seen), err)
	}
	for want, alter := range map[string]func(*parlorv1.Step){
		"agrees with the 3 steps": func(*parlorv1.Step) {},
		"not verified: step 2":    func(s *parlorv1.Step) { s.GetAction().GetBattleship().GetPlace().GetShips()[0].Cell = "B2" },
		"step 2 is not the one":   func(s *parlorv1.Step) { s.Events = append(s.Events, s.GetEvents()[0]) },
		"not verified: step 5":    func(s *parlorv1.Step) { s.Version = 5 },
	} {
		first := proto.CloneOf(seen[0])
		alter(first)
		cutOff := []byte(`"CAIQ` + "\n")
		if err := errors.Join(os.WriteFile(filepath.Join(ann.folder, "sessions", id+".seen"), cutOff, 0o600), saved.Witness(id, append(seen[1:3:3], first))); err != nil {
			t.Fatal(err)
		}
		output, _ := ann.run("", "verify", id)
		contains(t, output, want)
	}
}

func TestTokensAreForTheUserAloneAndCanBeHandedOn(t *testing.T) {
	server := parlortest.Start(t)
	ann := newUser(t, server.GRPCAddr)
	output := ann.succeeds("e5\n", "play", "mines", "--mode", "expert")
	token := wallet.In(ann.folder).Tickets("")[0].Tokens[1]
	if strings.Contains(output, token) {
		t.Error("the token was printed")
	}
	contains(t, newUser(t, server.GRPCAddr).succeeds("", "resume", findID(output), "--token", token), "1 uncover action", "Which cell?")

	ann.server = parlortest.Start(t).GRPCAddr
	elsewhere, _ := ann.run("", "resume")
	contains(t, elsewhere, "on another server", server.GRPCAddr)

	err := filepath.WalkDir(filepath.Join(ann.folder, "sessions"), func(path string, _ fs.DirEntry, _ error) error {
		info, err := os.Stat(path)
		if err == nil && info.Mode().Perm()&0o077 != 0 && runtime.GOOS != "windows" {
			t.Errorf("%s has the mode %v", path, info.Mode())
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

// hostile is a server that lets any text through, and says the same of everything.
type hostile struct {
	parlorv1.UnimplementedSessionServiceServer
	parlorv1.UnimplementedCatalogServiceServer
	session *parlorv1.Session
}

const escapes = "\x1b]0;title\a\x1b[2J\u009b31m\r\u202eend"

func (h hostile) GetSession(_ context.Context, request *parlorv1.GetSessionRequest) (*parlorv1.GetSessionResponse, error) {
	if request.GetId() == "error" {
		return nil, status.Error(codes.NotFound, escapes)
	}
	return &parlorv1.GetSessionResponse{Session: h.session}, nil
}

func (h hostile) ListSessions(context.Context, *parlorv1.ListSessionsRequest) (*parlorv1.ListSessionsResponse, error) {
	return &parlorv1.ListSessionsResponse{Sessions: []*parlorv1.Session{h.session}}, nil
}

func (h hostile) ListSteps(context.Context, *parlorv1.ListStepsRequest) (*parlorv1.ListStepsResponse, error) {
	told := &parlorv1.Sentence{Parts: []*parlorv1.Sentence_Part{{Seat: 1}, {Text: escapes}}}
	return &parlorv1.ListStepsResponse{Steps: []*parlorv1.Step{{Story: []*parlorv1.Sentence{told}}}}, nil
}

func (h hostile) ListGames(context.Context, *parlorv1.ListGamesRequest) (*parlorv1.ListGamesResponse, error) {
	return &parlorv1.ListGamesResponse{Games: []*parlorv1.Game{{Id: h.session.GetGame(), Title: escapes}}}, nil
}

func (h hostile) GetBoard(context.Context, *parlorv1.GetBoardRequest) (*parlorv1.Board, error) {
	board := &parlorv1.Board{}
	for layout := range parlorv1.Area_Layout_name {
		for shape := range parlorv1.Piece_Shape_name {
			piece := &parlorv1.Piece{Id: escapes, Shape: parlorv1.Piece_Shape(shape), Label: escapes, Color: escapes}
			board.Areas = append(board.Areas, &parlorv1.Area{Title: escapes, Layout: parlorv1.Area_Layout(layout), Pieces: []*parlorv1.Piece{piece}})
		}
	}
	return board, nil
}

// serveOnly starts a hostile server of one session, and returns a user of it.
func serveOnly(t *testing.T, session *parlorv1.Session) user {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	server := grpc.NewServer()
	parlorv1.RegisterSessionServiceServer(server, hostile{session: session})
	parlorv1.RegisterCatalogServiceServer(server, hostile{session: session})
	go func() { _ = server.Serve(listener) }()
	t.Cleanup(server.Stop)
	return newUser(t, listener.Addr().String())
}

func TestNoSeatIsTakenInAGameWithoutText(t *testing.T) {
	ann := serveOnly(t, &parlorv1.Session{Id: "id", Game: "nine_mens_morris"}) // it has neither GetText nor JoinSession
	contains(t, ann.succeeds("", "lobby", "--game", "nine-mens-morris"), "nine-mens-morris")
	if output, status := ann.run("", "join", "id"); status != exitFailed || !strings.Contains(output, "GetText") {
		t.Errorf("parlor join gave status %d and %q", status, output)
	}
}

func TestNoTextFromTheServerCommandsTheTerminal(t *testing.T) {
	ann := serveOnly(t, &parlorv1.Session{
		Id: escapes, Game: "battleship", Status: parlorv1.Session_FINISHED, SeedSalt: escapes,
		Seats: []*parlorv1.Seat{{Number: 1, Name: escapes}},
	})
	for _, args := range []string{"games", "watch id", "watch error", "history id", "lobby", "verify id"} {
		for _, format := range []string{"", " --json"} {
			output, _ := ann.run("", strings.Fields(args+format)...)
			// Colours are stripped from a pipe, so an escape that got that far would be gone with its text.
			if !strings.Contains(output, "0;title") || strings.ContainsFunc(output, func(r rune) bool { return r != '\n' && plaintext.IsControl(r) }) {
				t.Errorf("parlor %s printed %q", args+format, output)
			}
		}
	}
}
