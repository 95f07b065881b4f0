package main

import (
	"fmt"
	"testing"

	"google.golang.org/protobuf/proto"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/engines/enginetest"
)

func TestSuite(t *testing.T) { enginetest.Custom(t, game) }

// The bot plays one of the moves that its hint values highest, so this tries all of those,
// against every reply.
func TestBestNeverLoses(t *testing.T) {
	config, err := game.Configure(nil, engines.Table{})
	if err != nil {
		t.Fatal(err)
	}
	start, err := game.Start(engines.Setup{Config: config, Seats: 2})
	if err != nil {
		t.Fatal(err)
	}
	for _, bot := range []engines.Seat{1, 2} {
		seen := map[string]bool{}
		var explore func(engines.Match)
		explore = func(match engines.Match) {
			position := fmt.Sprint(match.View(bot))
			if seen[position] {
				return
			}
			seen[position] = true
			if match.Over() {
				if match.Standings()[bot-1].Result == engines.Loss {
					t.Fatalf("best lost in seat %d: %s", bot, position)
				}
				return
			}
			seat := match.ToAct()[0]
			actions := match.Actions(seat)
			if seat == bot {
				actions = choicesOfBest(t, match, seat)
			}
			for _, action := range actions {
				next, _, err := match.Act(seat, action)
				if err != nil {
					t.Fatal(err)
				}
				explore(next)
			}
		}
		explore(start)
		t.Logf("seat %d: %d positions", bot, len(seen))
	}
}

// choicesOfBest returns the bot's own move, and all that are as good.
func choicesOfBest(t *testing.T, match engines.Match, seat engines.Seat) []proto.Message {
	played, _, err := match.Think(t.Context(), engines.BotSeat{Seat: seat, Bot: "best"})
	if err != nil {
		t.Fatal(err)
	}
	hint, err := match.Hint(t.Context(), seat, nil)
	if err != nil || !hint.Exact {
		t.Fatalf("got the hint %v, %v; want an exact one", hint, err)
	}
	choices := []proto.Message{played}
	for _, option := range hint.Options {
		if option.Value == hint.Options[0].Value {
			choices = append(choices, option.Action)
		}
	}
	return choices
}
