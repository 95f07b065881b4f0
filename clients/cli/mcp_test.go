package cli

import (
	"fmt"
	"testing"

	"github.com/parlor-games/parlor/tests/kit/parlortest"
)

// startModel starts parlor mcp, and greets it as a client does.
func (u user) startModel() *process {
	model := u.start("mcp")
	model.say(`{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"test","version":"1"}}}`)
	model.expect(`"id":1`)
	model.say(`{"jsonrpc":"2.0","method":"notifications/initialized"}`)
	return model
}

// call returns the answer of a tool.
func (p *process) call(tool, arguments string) string {
	id := fmt.Sprintf(`"id":%d`, p.read) // it differs for each call
	p.say(`{"jsonrpc":"2.0",` + id + `,"method":"tools/call","params":{"name":"` + tool + `","arguments":` + arguments + `}}`)
	return p.expect(id + `.*\n`)
}

func TestModelPlaysOverMCPAndKeepsItsSeat(t *testing.T) {
	ann := newUser(t, parlortest.Start(t).GRPCAddr)
	call := func(tool, arguments string) string {
		model := ann.startModel()
		answer := model.call(tool, arguments)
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
