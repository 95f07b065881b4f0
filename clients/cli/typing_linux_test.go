package cli

import (
	"io"
	"strings"
	"testing"

	"github.com/parlor-games/parlor/tests/kit/parlortest"
)

// press sends keys in one piece, as a paste or a slow link does.
func (p *process) press(keys string) {
	p.t.Helper()
	if _, err := io.WriteString(p.input, keys); err != nil {
		p.t.Fatal(err)
	}
}

func TestMovesTypedAheadAreNotPlayedInPositionsThatNobodySaw(t *testing.T) {
	ann := newUser(t, parlortest.Start(t).GRPCAddr)
	for _, c := range []struct {
		game, keys, move string
		want             int
	}{
		{"c4 --name Ann --name Bob", "4\r4\r4\r", "dropped a disc", 1},
		{"c4", "4\r4\r4\r", "Player 1 dropped a disc", 1},
		{"blackjack --rules casino --seed s0", "deal 100\rdecline\rdouble\r", "declined", 0},
		{"memory --name Ann --name Bob", "1 2\r3\r", "turned card", 2},
		{"minesweeper", "flag a1\rflag a2\rflag a3\r", "flagged", 3},
		{"battleship --fleet raft:1,punt:1", "a1\rc3\rc3\r", "Player 1 fired", 0},
	} {
		player := ann.startOnTerminal("1", strings.Fields("play "+c.game)...)
		id := player.expect(idInOutput)
		player.press(c.keys + "leave\r")
		player.wait()
		if history := ann.succeeds("", "history", id); strings.Count(history, c.move) != c.want {
			t.Errorf("%s after %q has not %d times %q:\n%s", c.game, c.keys, c.want, c.move, history)
		}
	}
}

func TestMoveTypedThriceWhileTheServerRestartsIsPlayedOnce(t *testing.T) {
	server := parlortest.Start(t)
	player := newUser(t, server.GRPCAddr).startOnTerminal("1", "play", "c4", "--name", "Ann", "--name", "Bob")
	player.expect("Which column")
	server.Stop()
	player.press("4\r4\r4\r")
	server.Restart()
	contains(t, player.page(`(?s)typed ahead[^>]*typed ahead[^>]*your turn`), "Ann dropped", "Bob, your turn")
}

func TestTwoCardsAreRefusedWhenOneIsUp(t *testing.T) {
	player := newUser(t, parlortest.Start(t).GRPCAddr).startOnTerminal("1", "play", "memory", "--alone")
	player.expect("Which card")
	player.say("1")
	player.expect("second card")
	player.say("2 3")
	contains(t, player.page("name only the second"), "0 turns")
}

func TestRestartAsksAPersonBeforeItGivesTheGameUp(t *testing.T) {
	ann := newUser(t, parlortest.Start(t).GRPCAddr)
	player := ann.startOnTerminal("1", "play", "c4")
	id := player.expect(idInOutput)
	player.say("restart")
	player.expect("Give this game up")
	player.pressEnter()
	contains(t, player.page(`(?s)The game goes on.*Which column`), id)
	if history := ann.succeeds("", "history", id); strings.Contains(history, "resigned") {
		t.Fatalf("the game was given up:\n%s", history)
	}
	player.say("restart", "y")
	for player.expect(idInOutput) == id {
		t.Log("a page of the old game")
	}
}

func TestNeitherASecondEnterNorTheUpArrowShowsTheOtherFleet(t *testing.T) {
	player := newUser(t, parlortest.Start(t).GRPCAddr).startOnTerminal("1", "play", "battleship", "--name", "Ann", "--name", "Bob", "--fleet", "raft:2")
	player.expect("Pass the screen to Ann")
	player.pressEnter()
	player.expect("Ann, your turn")
	player.press("raft e5\r\r")
	player.expect("Pass the screen to Bob")
	passed := player.read
	player.press("\x1b[A\x15leave\r") // the up arrow, and Ctrl-U to clear the line
	player.expect("parlor resume")
	if after := strings.ToLower(player.String()[passed:]); strings.Contains(after, "bob, your turn") || strings.Contains(after, "raft e5") || strings.Contains(after, "from e5") {
		t.Errorf("after Ann's move the screen showed:\n%s", after)
	}
}
