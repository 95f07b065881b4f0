package cli

import (
	"strings"
	"testing"

	"github.com/parlor-games/parlor/clients/cli/internal/wallet"
	"github.com/parlor-games/parlor/service"
	"github.com/parlor-games/parlor/tests/kit/parlortest"
)

func TestEveryGameIsPlayedToTheEndWatchedAndVerified(t *testing.T) {
	server := parlortest.Start(t)
	for name, game := range map[string]struct{ args, ending string }{
		"blackjack":    {"blackjack --max-rounds 5", "began round 5"},
		"casino":       {"blackjack --rules casino --decks 2 --surrender --blackjack-pays 2:1 --max-rounds 5", "with a bet of"},
		"connect four": {"connect-four --opening 4453445533 --bot easy", "made a line"},
		"memory":       {"memory --pairs 4 --second-card 0 --reveal 0s --mind owl:add=1-2,div=1.1 --bot owl --bot best", "took a pair"},
		"minesweeper":  {"minesweeper --no-guess", "more cells"},
		"battleship":   {"battleship --columns 5 --rows 5 --fleet cruiser:3,raft:1 --turns alternate", "sank the cruiser"},
	} {
		t.Run(name, func(t *testing.T) {
			ann := newUser(t, server.GRPCAddr)
			player := ann.start(strings.Fields("play " + game.args + " --seed 1")...)
			id := player.expect(idInOutput)
			spectator := newUser(t, server.GRPCAddr).start("watch", id)
			spectator.expect(id)

			for player.expect(`\(or hint, help\)|Play again\?`) != "Play again?" {
				player.say("hint")
				move := player.expect(`Hint: ([^(\n]+)[(\n]`)
				if move == "quit" { // the wise move at a casino
					move = "bet 10"
				}
				player.say(move)
			}
			player.say("n")

			contains(t, player.wait(), game.ending)
			contains(t, spectator.wait(), game.ending)
			contains(t, ann.succeeds("", "history", id), "The game started", game.ending)
			contains(t, ann.succeeds("", "verify", id), "matches the commitment", "follow from it", "the one saved", "seen here", "chose the seed")
		})
	}
}

func TestTwoPeopleAtOneScreenSeeEveryBoardAndAFullColumnAsksAgain(t *testing.T) {
	ann := newUser(t, parlortest.Start(t).GRPCAddr)
	output := ann.succeeds("1\n1\n1\n1\n1\n2\n2\n3\n3\n4\n5\nno\n", "play", "Connect", "4", "--rows", "4", "--name", "Ann", "--name", "Bob")
	contains(t, output, "Ann, your turn", "Bob, your turn", "olumn 1 is full", "Ann dropped a disc into column 2", `
    1  2  3  4  5  6  7
  │ ○  ·  ·  ·  ·  ·  · │    ● Ann
  │ ●  ·  ·  ·  ·  ·  · │    ○ Bob
  │ ○  ○  ○  ·  ·  ·  · │
  │[●][●][●][●] ·  ·  · │
  ╰─────────────────────╯

Ann won.
Play again?`, "The game is over")
	if boards := strings.Count(output, "╰"); boards != 10 {
		t.Errorf("%d boards were drawn, want the empty one and one for each of 9 discs", boards)
	}
}

func TestInvitedPlayerJoinsAndBothPlayAgain(t *testing.T) {
	server := parlortest.Start(t)
	ann := newUser(t, server.GRPCAddr).start("play", "connect4", "--name", "Ann", "--open", "--listed")
	id := ann.expect(`parlor join (\w+) --server ` + server.GRPCAddr)
	visitor := newUser(t, server.GRPCAddr)
	contains(t, visitor.succeeds("", "lobby", "--game", "Connect Four", "--status", "waiting"), id, "connect-four", "Ann, (open)", "waiting")
	spectator := visitor.start("watch", id, "--follow")
	spectator.expect("Waiting for 1 more player")

	bob := visitor.start("join", "http://example.com/#/"+id, "--name", "Bob")
	ann.say("4", "sure, why not")
	bob.say("resign")
	ann.expect(`(?s)Bob resigned.*You won!.*Waiting for Bob to play again`)
	bob.say("y")
	ann.say("7")
	spectator.expect(`(?s)Ann won.*· \(●\)│`)
	bob.say("leave")
	contains(t, bob.wait(), "You lost; Ann won.", "parlor resume")
}

func TestGameGoesOnAfterLeavingAndAfterARestartOfTheServer(t *testing.T) {
	server := parlortest.Start(t)
	ann := newUser(t, server.GRPCAddr)
	id := findID(ann.succeeds("1\n2\n", "play", "c4", "--name", "Ann", "--name", "Bob"))
	ann.succeeds("resign\n", "play", "mines") // newer, but over

	player := ann.start("resume")
	player.expect(id)
	spectator := ann.start("watch", id)
	spectator.expect(id)
	server.Stop()
	player.say("1", "2", "1", "2", "1", "n")
	server.Restart()
	contains(t, player.wait(), "Ann won.")
	if discs := strings.Count(spectator.wait(), "dropped a disc"); discs != 5 {
		t.Errorf("the spectator was told of %d discs, want 5", discs)
	}
	if output, status := ann.run("", "resume"); status == 0 || !strings.Contains(output, "no unfinished game") {
		t.Errorf("resume with every game over gave status %d and %q", status, output)
	}
}

func TestResumeNotesAGameThatEndedMeanwhile(t *testing.T) {
	ann := newUser(t, parlortest.Start(t).GRPCAddr)
	id := findID(ann.succeeds("", "play", "mines"))
	saved := wallet.In(ann.folder)
	newUser(t, ann.server).succeeds("resign\n", "resume", id, "--token", saved.Tickets(id)[0].Tokens[1])

	output, _ := ann.run("", "resume")
	contains(t, output, "no unfinished game")
	if !saved.Tickets(id)[0].Over {
		t.Error("every resume would ask the server about the game again")
	}
}

func TestClockForfeitsAPlayerWhoSaysNothing(t *testing.T) {
	player := newUser(t, parlortest.Start(t).GRPCAddr).start("play", "c4", "--turn-limit", "0.1")
	player.expect(`(?s)Time ran out for you.*You lost; medium won`)
}

func TestMoveThatTheClockOvertookIsNotPlayedInTheNextPosition(t *testing.T) {
	folder := t.TempDir()
	sameStore := func(c *service.Config) { c.Store = folder }
	server := parlortest.Start(t, sameStore)
	ann := newUser(t, server.GRPCAddr)
	inTime := ann.succeeds("1 2\n", "play", "memory", "--alone", "--turn-limit", "1h", "--on-timeout", "autoplay")
	contains(t, inTime, "card 1", "card 2")

	player := ann.start("play", "memory", "--alone", "--pairs", "64", "--turn-limit", "0.1", "--on-timeout", "autoplay")
	id := player.expect(idInOutput)
	server.Stop()
	player.say("1")
	// An outage alone only renews the deadline. So the clock runs out on a server that the move cannot reach.
	elsewhere := parlortest.Start(t, sameStore)
	newUser(t, elsewhere.GRPCAddr).start("watch", id).expect("Time ran out")
	elsewhere.Stop()
	server.Restart()
	player.expect("look at it again before you act")
	player.say("leave")
	player.wait()
}

func TestBotsAloneAreWatched(t *testing.T) {
	output := newUser(t, parlortest.Start(t).GRPCAddr).succeeds("", "play", "c4", "--bot", "random", "--bot", "random", "--seed", "1")
	contains(t, output, "● random (1)", "○ random (2)", ") won.")
}

func TestBlackjackShowsOneDealerCardUntilTheRoundEnds(t *testing.T) {
	output := newUser(t, parlortest.Start(t).GRPCAddr).succeeds("deal\nstay\nquit\n", "play", "blackjack", "--seed", "1")
	contains(t, output, "Deal or quit?", "░░░", "Hit or stand?", "You stood on", "The dealer turned up", "You left the table.")
	if _, after, _ := strings.Cut(output, "turned up"); strings.Contains(after, "░") {
		t.Errorf("a card is still face down after the round:\n%s", output)
	}
}

func TestMinesweeperSelectsMarksCountsAndRestartsAtAnyTime(t *testing.T) {
	output := newUser(t, parlortest.Start(t).GRPCAddr).succeeds("select B 7\nflag\n? c7\nrestart\n", "play", "minesweeper", "--mode", "Expert")
	contains(t, output, "Y Z A B C D", " 7 ■›■ ■", "B7 is selected", " 7 ■ F ? ■", "98 of 99 mines left · 1 suspected · 0 uncover actions", "99 of 99 mines left")
}

func TestBattleshipPreviewsRotatesAndPlaces(t *testing.T) {
	output := newUser(t, parlortest.Start(t).GRPCAddr).succeeds("preview h1\nrotate\nplace\npatrol boat a 10 across\n", "play", "battleship")
	contains(t, output, " 1 · · · · · · · ! ! !", "carrier does not fit across from H1", " 5 · · · · · · · □ · ·", "carrier fits down from H1",
		" 5 · · · · · · · ■ · ·", "10 ■ ■ · ·", "Where does the battleship go")
}

func TestScriptIsJudgedByItsLastLine(t *testing.T) {
	ann := newUser(t, parlortest.Start(t).GRPCAddr)
	for input, want := range map[string]int{"99\n4\n": 0, "4\n99\n": 1, "4\nfour\n": 1} {
		if output, status := ann.run(input, "play", "c4", "--name", "Ann", "--name", "Bob"); status != want {
			t.Errorf("input %q gave status %d, want %d:\n%s", input, status, want, output)
		}
	}
}
