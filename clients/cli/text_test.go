package cli

import (
	"fmt"
	"strings"
	"testing"

	"github.com/parlor-games/parlor/engines/custom"
	"github.com/parlor-games/parlor/service"
	"github.com/parlor-games/parlor/tests/kit/parlortest"
)

// nim is a game that only the server has: whoever takes the last stone wins.
type nim struct {
	Stones int `json:"stones"`
	Turn   int `json:"turn"`
	Winner int `json:"winner"`
}

type nimConfig struct {
	Extra int `json:"extra"`
}

func (n *nim) ToAct() int     { return n.Turn }
func (n *nim) Actions() []int { return []int{1, 2}[:min(2, n.Stones)] }
func (n *nim) Scores() []int  { return [][]int{{0, 0}, {1, 0}, {0, 1}}[n.Winner] }
func (n *nim) String() string { return fmt.Sprintf("%d stones\nare left", n.Stones) }

func (n *nim) Apply(taken int) {
	if n.Stones -= taken; n.Stones == 0 {
		n.Winner, n.Turn = n.Turn, 0
	} else {
		n.Turn = 3 - n.Turn
	}
}

var nimInfo = custom.Info{ID: "last_stone", Title: "Last stone", Rules: "Whoever takes the last stone wins.", Syntax: "write 1 or 2"}

func withNim(config *service.Config) {
	config.Games = append(config.Games, custom.Define(nimInfo, func(config nimConfig, _ int) *nim { return &nim{Stones: 2 + config.Extra, Turn: 1} }))
}

func TestEveryCommandTakesAnAddedGameByTheNameThatPeopleType(t *testing.T) {
	server := parlortest.Start(t, withNim, func(config *service.Config) { config.APIKey = "sesame" })
	teacher := newUser(t, server.GRPCAddr)
	for _, c := range []struct{ command, want string }{
		{"tournament cup --game last-stone --bot best --bot random --games 2", "2 of 2 games played"},
		{`tournament more --game LastStone --bot best --bot random --games 2 --settings {"extra":3}`, "2 of 2 games played"},
		{"standings cup --game last-stone", "best (bot)"},
		{"sessions --label tournament:cup --game last-stone", "best"},
		{"review --label tournament:cup --csv", ",last_stone,"},
	} {
		contains(t, teacher.succeeds("", append(strings.Fields(c.command), "--api-key", "sesame")...), c.want)
	}
}

func TestGameThatDescribesNoBoardShowsItsText(t *testing.T) {
	server := parlortest.Start(t, withNim)
	ann := newUser(t, server.GRPCAddr)
	contains(t, ann.succeeds("", "games"), "parlor play last-stone")
	contains(t, ann.succeeds("help\nhint\nall\n2\n", "play", "Last", "stone"),
		"2 stones\n  are left", "Write 1 or 2.", nimInfo.Rules, "Hint: 2", "You won!")

	host := ann.start("play", "last-stone", "--settings", `{"extra": 2}`, "--name", "Ann", "--open")
	id := host.expect(`parlor join (\w+)`)
	guest := newUser(t, server.GRPCAddr).start("join", id, "--name", "Bob")
	host.say("2", "n")
	host.expect(`(Bob to play)`)
	guest.say("2", "n")
	contains(t, host.wait(), "4 stones", "You played 2.", "2 stones", "You lost; Bob won.")
	contains(t, ann.succeeds("", "history", id), "Ann play", "Bob play", "Bob won.")
}

func TestBoardIsNeverAheadOfTheStory(t *testing.T) {
	ann := newUser(t, parlortest.Start(t, withNim).GRPCAddr)
	// The bot answers at once, often before Ann's move has been shown.
	for range 20 {
		output := ann.succeeds("2\nn\n", "play", "last-stone", "--settings", `{"extra": 2}`, "--bot", "best")
		if before, _, told := strings.Cut(output, "best played 2."); !told || strings.Contains(before, "0 stones") {
			t.Fatalf("the last board should follow the last move:\n%s", output)
		}
	}
}

func TestUndoTakesBackAMoveAndTheBotsAnswer(t *testing.T) {
	ann := newUser(t, parlortest.Start(t).GRPCAddr)
	output := ann.succeeds("undo\n1\n2\n3\nundo\nundo\n7\nresign\nundo\n", "play", "c4", "--name", "Ann", "--bot", "random", "--seed", "1")
	contains(t, output, "You have made no move to take back")
	boards := strings.Split(output, "╰")
	if last := boards[len(boards)-2]; strings.Count(last, "●") != 2 || strings.Count(last, "○") != 2 || !strings.Contains(last, "│ ● ") {
		t.Errorf("the last board should have the first disc of each seat, and the legend:\n%s", output)
	}

	contains(t, ann.succeeds("resign\n", "resume"), "random won")
	output, _ = ann.run("", "resume")
	contains(t, output, "no unfinished game")
}

func TestUndoIsRefusedAgainstAPersonAndWhereItWouldShowSecrets(t *testing.T) {
	ann := newUser(t, parlortest.Start(t).GRPCAddr)
	contains(t, ann.succeeds("1\nundo\n2\n", "play", "c4", "--name", "Ann", "--name", "Bob"), "only against a bot", "Bob dropped")
	contains(t, ann.succeeds("1\nundo\n2\n", "play", "memory", "--alone"), "secrets", "turned card 2")
}

func TestDealWithoutABetRepeatsTheLastAndNotItsDouble(t *testing.T) {
	output := newUser(t, parlortest.Start(t).GRPCAddr).succeeds("40\ndouble\nd\n", "play", "blackjack", "--rules", "casino", "--seed", "1")
	contains(t, output, "doubled the bet to 80", "round 2, with a bet of 40")
}

func TestDeclinedRematchIsToldAndEndsTheTable(t *testing.T) {
	server := parlortest.Start(t)
	ann := newUser(t, server.GRPCAddr).start("play", "c4", "--open")
	bob := newUser(t, server.GRPCAddr).start("join", ann.expect(`parlor join (\w+)`), "--name", "Bob")
	ann.say("resign")
	bob.say("decline")
	bob.wait()
	if _, after, told := strings.Cut(ann.wait(), "Bob declined a rematch."); !told || strings.Contains(after, "Play again?") {
		t.Errorf("the other player saw:\n%s", ann)
	}
}
