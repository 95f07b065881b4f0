package engines_test

import (
	"errors"
	"strings"
	"testing"

	"google.golang.org/protobuf/proto"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/engines/battleship"
	"github.com/parlor-games/parlor/engines/blackjack"
	"github.com/parlor-games/parlor/engines/memory"
	battleshipv1 "github.com/parlor-games/parlor/proto/parlor/battleship/v1"
	memoryv1 "github.com/parlor-games/parlor/proto/parlor/memory/v1"
)

func setUp(t *testing.T, game *engines.Game, seats int) engines.Setup {
	t.Helper()
	config, err := game.Configure(nil, engines.Table{HasBot: true})
	if err != nil {
		t.Fatal(err)
	}
	return engines.Setup{Config: config, Seats: seats, Seed: "seed"}
}

func start(t *testing.T, game *engines.Game, seats int) engines.Match {
	t.Helper()
	match, err := game.Start(setUp(t, game, seats))
	if err != nil {
		t.Fatal(err)
	}
	return match
}

func demandRefusal(t *testing.T, err error, reason, text string) {
	t.Helper()
	if refusal, ok := errors.AsType[*engines.Refusal](err); !ok || refusal.Reason != reason || !strings.Contains(err.Error(), text) {
		t.Errorf("got %#v, want %s saying %q", err, reason, text)
	}
}

func TestConfigureFillsACopy(t *testing.T) {
	given := &memoryv1.Config{}
	for _, config := range []proto.Message{nil, (*memoryv1.Config)(nil), given} {
		filled, err := memory.Game.Configure(config, engines.Table{})
		if err != nil || filled.(*memoryv1.Config).GetPairs() != 18 {
			t.Errorf("%#v gives {%v}, %v; want the defaults", config, filled, err)
		}
	}
	if proto.Size(given) != 0 {
		t.Errorf("the caller's config became {%v}", given)
	}
}

func TestAnotherGamesConfigIsRefused(t *testing.T) {
	_, err := memory.Game.Configure(&battleshipv1.Config{}, engines.Table{})
	demandRefusal(t, err, engines.ReasonInvalidConfig, "parlor.battleship.v1.Config is not a config of Memory")
}

func TestTableOfTheWrongSizeIsRefusedWithTheRightOnes(t *testing.T) {
	for _, c := range []struct {
		game  *engines.Game
		seats int
		want  string
	}{
		{blackjack.Game, 2, "Blackjack takes 1 seat, not 2"},
		{battleship.Game, 1, "Battleship takes 2 seats, not 1"},
		{memory.Game, 0, "Memory takes 1 to 6 seats, not 0"},
		{memory.Game, 7, "Memory takes 1 to 6 seats, not 7"},
	} {
		_, err := c.game.Start(setUp(t, c.game, c.seats))
		demandRefusal(t, err, engines.ReasonInvalidConfig, c.want)
	}
}

func TestBotIsFoundAsTypedOrTheChoicesAreListed(t *testing.T) {
	config := setUp(t, memory.Game, 2).Config
	if bot, err := memory.Game.FindBot(config, " Sharp\r\n"); err != nil || bot.Name != "sharp" {
		t.Errorf("got %+v, %v; want sharp", bot, err)
	}
	const want = `Memory has no bot "shark"; its bots are random, forgetful, average, sharp, best`
	if _, err := memory.Game.FindBot(config, "shark"); err == nil || err.Error() != want {
		t.Errorf("got %v, want %s", err, want)
	}
}

func TestDamagedStateIsNotResumed(t *testing.T) {
	_, err := memory.Game.Resume(setUp(t, memory.Game, 2), engines.Snapshot{State: []byte{0xff}})
	if err == nil || !strings.Contains(err.Error(), "the state of Memory") {
		t.Errorf("got %v, want an error that names the game", err)
	}
}
