package cli

import (
	"encoding/pem"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/parlor-games/parlor/clients/cli/internal/parse"
	"github.com/parlor-games/parlor/tests/kit/parlortest"
)

func TestOnlyAYesPlaysAgain(t *testing.T) {
	ann := newUser(t, parlortest.Start(t).GRPCAddr)
	for answer, want := range map[string]string{
		"y": "again", "Yes!": "again", "ok": "again", "play again": "again",
		"nope": "left", "No thanks": "left", "not now": "left", "q": "left",
		"what?": "asked", "4": "asked", "nein": "asked",
	} {
		output, status := ann.run("resign\n"+answer+"\n", "play", "c4")
		got := "left"
		if strings.Count(output, "Your turn") > 1 {
			got = "again"
		} else if status != 0 && strings.Contains(output, "type y to play again, or n") {
			got = "asked"
		}
		if got != want {
			t.Errorf("%q: got %s, want %s:\n%s", answer, got, want, output)
		}
	}
}

func TestMisspeltGameIsSuggested(t *testing.T) {
	ann := newUser(t, parlortest.Start(t).GRPCAddr)
	for typed, want := range map[string]string{
		"conect-four": "connect-four", "conect four": "connect-four", "conect4": "connect-four", "connect": "connect-four",
		"Minesweper --mode expert": "minesweeper", "batleship": "battleship", "blakjack": "blackjack", "memroy": "memory", "go": "",
	} {
		output, status := ann.run("", strings.Fields("play "+typed)...)
		_, suggested, _ := strings.Cut(strings.TrimSuffix(output, "?\n"), "did you mean ")
		if status != exitFailed || suggested != want {
			t.Errorf("%s: got status %d and %q, want the suggestion %q", typed, status, output, want)
		}
	}
}

func TestHTTPPortIsNamedAsSuch(t *testing.T) {
	server := parlortest.Start(t)
	secure := httptest.NewUnstartedServer(http.NotFoundHandler())
	secure.EnableHTTP2 = true
	secure.StartTLS()
	defer secure.Close()
	trusted := filepath.Join(t.TempDir(), "ca.pem")
	if err := os.WriteFile(trusted, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: secure.Certificate().Raw}), 0o600); err != nil {
		t.Fatal(err)
	}
	for address, flags := range map[string][]string{
		strings.TrimPrefix(server.URL, "http://"): nil, server.URL + "/parlor/": nil, secure.URL: {"--tls-ca", trusted},
	} {
		output, _ := newUser(t, address).run("", append(flags, "games")...)
		contains(t, output, "is an HTTP port", "gRPC address")
	}
}

func TestBetMayHaveThousandsAndABadLineIsQuotedAsTyped(t *testing.T) {
	output := newUser(t, parlortest.Start(t).GRPCAddr).succeeds("Deal 1,00\ndeal 1,000\n500\n", "play", "blackjack", "--rules", "casino", "--points", "2,000")
	contains(t, output, `"Deal 1,00" is not a move`, "not 1000", "with a bet of 500")
}

func TestVeryLongLineIsRefusedWholeAndTheNextIsRead(t *testing.T) {
	ann := newUser(t, parlortest.Start(t).GRPCAddr)
	for _, length := range []int{parse.MaxLineBytes, parse.MaxLineBytes + 1, 3*parse.MaxLineBytes + 1} {
		long := "1" + strings.Repeat(" ", length-2) + "2"
		output := ann.succeeds("#"+long+"\n"+long+"\r\n7", "play", "c4", "--name", "Ann", "--name", "Bob")
		contains(t, output, "over the limit of 64 KiB", "Ann dropped a disc into column 7")
		if strings.Count(output, "dropped") != 1 || strings.Count(output, "over the limit") != 1 {
			t.Errorf("a line of %d bytes gave:\n%s", length, output)
		}
	}
}

func TestBadLineHasAReasonInJSON(t *testing.T) {
	ann := newUser(t, parlortest.Start(t).GRPCAddr)
	long := strings.Repeat("x", parse.MaxLineBytes)
	for _, c := range []struct{ command, input, code, reason string }{
		{"play c4", "four", "3", "INVALID_ACTION"},
		{"play c4", "{oops", "3", "INVALID_ACTION"},
		{"play c4", long, "3", "INVALID_ACTION"},
		{"play c4", "resign\n4", "9", "GAME_OVER"},
		{"diagram --edit --cards 10", "add lots", "3", "INVALID_REQUEST"},
		{"diagram --edit --cards 10", long, "3", "INVALID_REQUEST"},
		{"play conect4", "", "3", "INVALID_REQUEST"},
	} {
		output, _ := ann.run(c.input, strings.Fields("--json "+c.command)...)
		contains(t, output, `{"error":{"code":`+c.code+`,`, `"reason":"`+c.reason+`"`)
	}
}

func TestPlacedShipIsNamedToItsOwnerAlone(t *testing.T) {
	server := parlortest.Start(t)
	ann := newUser(t, server.GRPCAddr).start("play", "battleship", "--name", "Ann")
	spectator := newUser(t, server.GRPCAddr).start("watch", ann.expect(idInOutput))
	spectator.expect(idInOutput)
	ann.say("patrol boat b7 down", "leave")
	contains(t, ann.wait(), "patrol boat B7 down.")
	spectator.expect("Ann placed part of the fleet")
	if strings.Contains(spectator.String(), "B7") {
		t.Errorf("the spectator saw:\n%s", spectator)
	}
}

func TestRefusalsAreInTheWordsOfTheCommandLine(t *testing.T) {
	ann := newUser(t, parlortest.Start(t).GRPCAddr)
	for _, c := range []struct{ command, input, want string }{
		{"play c4 --turn-limit 0.01", "", "parlor: --turn-limit must be"},
		{"play c4 --on-timeout autoplay", "", "parlor: --on-timeout needs"},
		{"play c4 --bot NOBODY", "", `parlor: --bot `},
		{"play c4 --bot NOBODY", "", `"NOBODY"`},
		{"play c4 --name " + strings.Repeat("n", 99), "", "parlor: --name has 99 characters"},
		{"play ships --fleet raft:0", "", "parlor: --fleet length must"},
		{"play memory --mind owl:div=0", "", "parlor: --mind "},
		{"play blackjack --max-rounds -1", "", "--max-rounds"},
		{"play blackjack", "double", "Double is a move of the casino rules only"},
		{"play memory --pairs 2 --name Ann --name Bob --seed 1", "1 2\n1 3\n1 4\n1", "is already taken"},
	} {
		output, _ := ann.run(c.input, strings.Fields(c.command)...)
		if contains(t, output, c.want); strings.Contains(output, "by seat") {
			t.Errorf("%s names a seat by its number:\n%s", c.command, output)
		}
	}
}

func TestResultSaysHowTheGameEnded(t *testing.T) {
	ann := newUser(t, parlortest.Start(t).GRPCAddr)
	contains(t, ann.succeeds("resign\n", "play", "c4"), "medium won. (by resignation)")
	late := ann.start("play", "c4", "--turn-limit", "0.1")
	id := late.expect(idInOutput)
	late.expect("Play again")
	contains(t, ann.succeeds("", "resume", id), "medium won. (on time)")
}

func TestInsuranceShowsItsPriceAndItsResult(t *testing.T) {
	output := newUser(t, parlortest.Start(t).GRPCAddr).succeeds("deal 100\ninsure\nstand\n", "play", "blackjack", "--rules", "casino", "--seed", "s0")
	contains(t, output, "insurance for 50 points", "the insurance, which lost 50 points")
}

func TestWaitingTableSaysHowToComeAndNamesItsClock(t *testing.T) {
	server := parlortest.Start(t)
	ann, bob := newUser(t, server.GRPCAddr).start("play", "c4", "--open", "--turn-limit", "90m"), newUser(t, server.GRPCAddr)
	id := ann.expect(`1h30m0s for each move. To take a seat:\s+parlor join (\w+)`)
	guest := bob.start("join", id, "--name", "you")
	ann.expect(`○ you \(2\)`)
	ann.say("resign")
	guest.say("n") // before the rematch is asked for, or it would decline that
	guest.wait()
	ann.say("y")
	bob.start("resume", ann.expect(`gets back with:\s+parlor resume (\w+)`)).say("y")
	ann.expect("The game started")
}
