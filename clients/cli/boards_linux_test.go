package cli

import (
	"strings"
	"testing"

	"github.com/parlor-games/parlor/service"
	"github.com/parlor-games/parlor/tests/kit/parlortest"
	"github.com/parlor-games/parlor/tests/kit/testgames"
)

func withCards(config *service.Config) { config.Games = append(config.Games, testgames.Cards()) }

func TestAddedGameIsDrawnFromItsBoardAndToldFromItsStory(t *testing.T) {
	output := newUser(t, parlortest.Start(t, withCards).GRPCAddr).succeeds("play 7s\nroll\nroll\n", "play", "cards", "--seed", "1", "--bot", "random")
	contains(t, output, "random · Hand", "│░░░│░░░│░░░│░░░░░│", "Deck · 24", "│ 1 │", "You · Hand", "│7  │3  │4  │8    │", "│♠  │♠  │♦  │♦    │",
		"Pick one, two or three cards, or roll.", "Moves such as: roll, play 7s, toss 7s",
		"You laid down 7♠.", "The game is over when", "You drew the", "You reached 7 points.", "Play again?")
}

func TestPassingTheScreenHidesWhatWasWhisperedToTheOther(t *testing.T) {
	player := newUser(t, parlortest.Start(t, withCards).GRPCAddr).startOnTerminal("1", "play", "cards", "--seed", "1", "--name", "Ann", "--name", "Bob")
	player.expect("Pass the screen to Ann")
	player.pressEnter()
	player.expect("Ann, your turn")
	player.say("play 7s")
	passed := player.read
	contains(t, player.page("Pass the screen to Bob"), "Ann reached 7 points")
	player.pressEnter()
	contains(t, player.page("Bob, your turn"), "Ann · Hand", "░░░│░░░", "Bob · Hand")
	if shown := player.String()[passed:]; strings.Contains(shown, "Ann drew") {
		t.Errorf("Bob could read Ann's card:\n%s", shown)
	}
}
