package cli

import (
	"fmt"
	"regexp"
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

func TestMCPHasPlainSchemasAndTakesArgumentsAsModelsWriteThem(t *testing.T) {
	model := newUser(t, parlortest.Start(t).GRPCAddr).startModel()
	model.say(`{"jsonrpc":"2.0","id":2,"method":"tools/list"}`)
	tools := model.expect(`"id":2.*\n`)
	contains(t, tools, `"required":["session","move"]`, `"type":"array"`, `"items":{"type":"string"}`)
	objects, filled := regexp.MustCompile(`"type":"object"`), regexp.MustCompile(`"type":"object","properties":\{"`)
	if regexp.MustCompile(`"type":(\[|"")|additionalProperties`).MatchString(tools) || len(objects.FindAllString(tools, -1)) != len(filled.FindAllString(tools, -1)) {
		t.Errorf("some provider refuses these schemas: %s", tools)
	}

	id := findID(model.call("new_game", `{"game":"connect_four","seat":"2","opponents":"easy","name":null,"config":null}`))
	contains(t, model.call("move", `{"session":"`+id+`","move":4}`), "Seat 2 dropped a disc into column 4")
	contains(t, model.call("look", `{"session":"`+id+`","wait":"true"}`), "It is your turn")
	for arguments, want := range map[string]string{
		`"config":{"mode":"expert"}`:                 "99 mines",
		`"config":"{\"mode\":\"expert\"}"`:           "99 mines",
		`"config":{"minesweeper":{"mode":"expert"}}`: "99 mines",
		`"config":{"minesweeper":{"mood":1}}`:        "minesweeper.mood: there is no such field",
		`"config":{"mood":1}`:                        "config: mood: there is no such field",
		`"config":{"memory":{}}`:                     "config: memory: there is no such field",
		`"seat":"first"`:                             "seat must be of type integer",
		`"level":1`:                                  "this tool takes config, game, name, opponents, seat",
	} {
		contains(t, model.call("new_game", `{"game":"minesweeper",`+arguments+`}`), want)
	}
	contains(t, model.call("move", `{"session":"`+id+`","move":null}`), "move is missing", `"isError":true`)
}

func TestMCPSaysThatTheServerIsLost(t *testing.T) {
	t.Parallel()
	server := parlortest.Start(t)
	model := newUser(t, server.GRPCAddr).startModel()
	session := `{"session":"` + findID(model.call("new_game", `{"game":"connect_four"}`)) + `","wait":true}`
	server.Stop()
	contains(t, model.call("look", session), "The Parlor server does not answer")
}
