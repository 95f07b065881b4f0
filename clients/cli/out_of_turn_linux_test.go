package cli

import (
	"math/rand/v2"
	"testing"

	"github.com/parlor-games/parlor/engines/custom"
	"github.com/parlor-games/parlor/service"
	"github.com/parlor-games/parlor/tests/kit/parlortest"
)

// counting is a game in which seat 1 counts, and seat 2 may stop it at any time after 1.
type counting struct {
	Count   int
	Stopped bool
}

type countingView struct{ Seat, Count int }

func (c *counting) ToAct() []int {
	if c.Stopped {
		return nil
	}
	return []int{1}
}

func (c *counting) MayAct() []int {
	if c.Stopped || c.Count == 0 {
		return nil
	}
	return []int{2}
}

func (c *counting) View(seat int, _ bool) countingView { return countingView{seat, c.Count} }
func (c *counting) Scores() []int                      { return []int{0, c.Count} }

func (c *counting) Apply(seat int, _ string, move *custom.Move) {
	if c.Stopped = seat == 2; !c.Stopped {
		c.Count++
	}
	move.Tell("The count is %d.", c.Count)
}

func (v countingView) Actions() []string {
	if v.Seat == 1 {
		return []string{"count"}
	}
	return []string{"stop"}
}

func withCounting(config *service.Config) {
	info := custom.Info{ID: "counting", MinSeats: 2, MaxSeats: 2, Rules: "One counts, and the other says when to stop."}
	config.Games = append(config.Games, custom.DefineWithSecrets(info, func(struct{}, int, *rand.Rand) *counting { return &counting{} }))
}

func TestPromptOffersAMoveOutOfTurn(t *testing.T) {
	server := parlortest.Start(t, withCounting)
	host := newUser(t, server.GRPCAddr).start("play", "counting", "--name", "Ann", "--open")
	guest := newUser(t, server.GRPCAddr).startOnTerminal("1", "join", host.expect(`parlor join (\w+)`))
	host.say("count")
	contains(t, guest.page("Moves: stop"), "Ann to play…", "You may act now, or wait.")
	guest.say("stop")
	guest.expect("You won")
}

func TestModelActsOutOfTurnOnlyInThePositionThatItSaw(t *testing.T) {
	server := parlortest.Start(t, withCounting)
	host := newUser(t, server.GRPCAddr).start("play", "counting", "--open")
	session := `{"session":"` + host.expect(`parlor join (\w+)`) + `"`
	model := newUser(t, server.GRPCAddr).startModel()
	model.call("join_game", session+`}`)

	host.say("count")
	contains(t, model.call("look", session+`,"wait":true}`), "The count is 1", "You may move out of turn")
	host.say("count")
	host.expect("The count is 2")
	contains(t, model.call("move", session+`,"move":"stop"}`), "The move was not played")
	contains(t, model.call("look", session+`,"wait":true}`), "The count is 2")
	contains(t, model.call("move", session+`,"move":"stop"}`), "Call review")
}
