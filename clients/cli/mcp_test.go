package cli

import (
	"testing"

	"github.com/parlor-games/parlor/tests/kit/parlortest"
)

func TestModelPlaysOverMCPAndKeepsItsSeat(t *testing.T) {
	ann := newUser(t, parlortest.Start(t).GRPCAddr)
	call := func(tool, arguments string) string {
		model := ann.start("mcp")
		model.say(`{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"test","version":"1"}}}`)
		model.expect(`"id":1`)
		model.say(`{"jsonrpc":"2.0","method":"notifications/initialized"}`,
			`{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"`+tool+`","arguments":`+arguments+`}}`)
		answer := model.expect(`"id":2.*\n`)
		model.input.Close()
		model.wait()
		return answer
	}
	id := findID(call("new_game", `{"game":"connect four"}`))
	contains(t, call("move", `{"session":"`+id+`","move":"4"}`), "Seat 1 dropped a disc into column 4", "Legal moves")
	ann.fails([]string{"resume"}, "no unfinished game") // the seat is the model's

	host := newUser(t, ann.server).start("play", "c4", "--open", "--name", "Bob")
	open := `{"session":"` + host.expect(`parlor join (\w+)`) + `"}`
	contains(t, call("join_game", open), "It is your turn")
	contains(t, call("resign", open), "over by resignation")
}
