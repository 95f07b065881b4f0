package cli

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/parlor-games/parlor/clients/cli/internal/remote"
	"github.com/parlor-games/parlor/clients/cli/internal/wallet"
	"github.com/parlor-games/parlor/clients/goclient"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service"
	"github.com/parlor-games/parlor/tests/kit/parlortest"
)

func TestTokensFileBecomesPrivate(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("files have no modes here")
	}
	file := filepath.Join(t.TempDir(), "tokens.csv")
	if err := os.WriteFile(file, []byte(strings.Repeat("an old line\n", 100)), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := os.Chmod(file, 0o644); err != nil {
		t.Fatal(err)
	}
	newUser(t, startWithKey(t).GRPCAddr).succeeds("", "tournament", "t", keyFlag, "--game=c4", "--bot=easy", "--bot=random", "--games=2", "--tokens", file)
	content, _ := os.ReadFile(file)
	if info, err := os.Stat(file); err != nil || info.Mode().Perm() != 0o600 || strings.Contains(string(content), "old") {
		t.Errorf("the file is %+v (%v), and holds:\n%s", info, err, content)
	}
}

func TestGuestOutlastsAnotherStoreAtItsAddress(t *testing.T) {
	first := parlortest.Start(t)
	u := newUser(t, first.GRPCAddr)
	guestID := func() string {
		p, interrupt := u.startInterruptible("play", "c4", "--match")
		defer interrupt()
		p.expect("Waiting up to")
		return remote.PlayerOf(wallet.In(u.folder).Guests(wallet.Endpoint{Server: u.server}, "")[0].Token).ID
	}
	before := guestID()
	first.Stop()
	second := parlortest.Start(t, func(config *service.Config) { config.GRPCAddr = first.GRPCAddr })
	between := guestID()
	second.Stop()
	first.Restart()
	if after := guestID(); after != before || between == before {
		t.Errorf("the guest was %s, then %s, and then %s", before, between, after)
	}
}

func TestOperatorWithAPlayersTokenKeepsTheKeysRights(t *testing.T) {
	server := startWithKey(t).GRPCAddr
	operator := newUser(t, server)
	asAnn := operator.tokenFlag("ann")
	others := findID(newUser(t, server).succeeds("", "play", "c4", keyFlag))
	contains(t, operator.succeeds("", "sessions", "--all", "--json", keyFlag, asAnn), others)
	contains(t, operator.succeeds("", "abort", others[:8], keyFlag, asAnn), "was aborted")
}

func TestRefusedUndoLeavesThePlayerAtTheTable(t *testing.T) {
	u := newUser(t, startWithKey(t).GRPCAddr)
	id := findID(u.succeeds("4\n", "play", "c4", keyFlag))
	contains(t, u.succeeds("undo\n1\n", "resume", id), "Taking a move back", "needs the API key", "column 1")
}

func TestScriptsLateLineIsNotPlayedInTheNextPosition(t *testing.T) {
	server := parlortest.Start(t).GRPCAddr
	p := newUser(t, server).start("play", "c4", "--open", "--turn-limit=2s", "--on-timeout=autoplay", "--json")
	id := p.expect(idInOutput)
	client, err := goclient.New(server)
	if err != nil {
		t.Fatal(err)
	}
	defer client.Close()
	joined, err := client.JoinSession(t.Context(), &parlorv1.JoinSessionRequest{Id: id})
	if err != nil {
		t.Fatal(err)
	}
	token := goclient.Token(joined.GetToken())
	turn, err := client.WaitTurn(t.Context(), &parlorv1.WaitTurnRequest{Id: id}, token)
	if err != nil {
		t.Fatal(err)
	}
	// If this move is late too, the clock makes it.
	_, _ = client.Act(t.Context(), &parlorv1.ActRequest{Id: id, Text: "1", IfVersion: new(turn.GetSession().GetVersion())}, token)
	p.expect(`"autoplayed": ?true[^\n]*"toAct": ?\[1\]|"toAct": ?\[1\][^\n]*"autoplayed": ?true`)
	p.say("4", "resign")
	contains(t, p.expect(`(?s).*RESIGNED`), "VERSION_MISMATCH")
	p.input.Close()
	p.wait()
}
