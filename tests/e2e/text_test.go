package e2e

import (
	"bytes"
	"encoding/json"
	"math/rand/v2"
	"net/http"
	"strings"
	"testing"

	"github.com/parlor-games/parlor/tests/kit/parlortest"
)

// The client here has no generated code and knows no rule. It plays every seat.
func TestEveryGameIsFinishedFromSmallTextAlone(t *testing.T) {
	server := parlortest.Start(t)
	call := func(t *testing.T, path, token string, request, response any) {
		t.Helper()
		method, body := http.MethodGet, []byte(nil)
		if request != nil {
			method, body = http.MethodPost, must(json.Marshal(request))
		}
		asked := must(http.NewRequestWithContext(t.Context(), method, server.URL+"/v1/sessions"+path, bytes.NewReader(body)))
		if token != "" {
			asked.Header.Set("Authorization", "Bearer "+token)
		}
		answer, err := http.DefaultClient.Do(asked)
		if err != nil {
			t.Fatal(err)
		}
		defer answer.Body.Close()
		if err := json.NewDecoder(answer.Body).Decode(response); err != nil || answer.StatusCode != http.StatusOK {
			t.Fatalf("%s %s: %s, %v", path, body, answer.Status, err)
		}
	}

	for name, terms := range map[string]string{
		"blackjack":    `{"game": "blackjack", "seed": "text"}`,
		"casino":       `{"config": {"blackjack": {"rules": "CASINO", "minRounds": 10}}, "seed": "text"}`,
		"connect four": `{"game": "connect_four", "seats": [{}, {}]}`,
		"memory":       `{"game": "memory", "seats": [{}, {}], "seed": "text"}`,
		"expert":       `{"config": {"minesweeper": {"mode": "EXPERT"}}, "seed": "text"}`,
		"battleship":   `{"game": "battleship", "seats": [{}, {}], "seed": "text"}`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var created struct {
				Session struct{ ID string }
				Tokens  []struct{ Token string }
			}
			call(t, "", "", json.RawMessage(terms), &created)
			id, random := "/"+created.Session.ID, rand.New(rand.NewPCG(1, 2))

			for seat, idle := 0, 0; ; {
				var text struct {
					Rules, Board, Syntax string
					Story, Moves         []string
				}
				call(t, id+"/text", created.Tokens[seat].Token, nil, &text)
				if all := text.Rules + text.Board + text.Syntax + strings.Join(text.Story, ""); len(all) >= 2000 {
					t.Fatalf("the text takes %d bytes:\n%s", len(all), all)
				}
				switch {
				case len(text.Moves) > 0:
					move := text.Moves[random.IntN(len(text.Moves))]
					call(t, id+":act", created.Tokens[seat].Token, map[string]string{"text": move}, &struct{}{})
					idle = 0
				case strings.Contains(text.Board, "The game is over. "):
					return
				case idle == len(created.Tokens):
					t.Fatalf("no seat has a move, and the game is not over:\n%s", text.Board)
				default:
					seat, idle = (seat+1)%len(created.Tokens), idle+1
				}
			}
		})
	}
}
