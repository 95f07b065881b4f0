package games

import (
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/parlor-games/parlor/clients/cli/internal/draw"
	"github.com/parlor-games/parlor/clients/cli/internal/style"
	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/engines/catalog"
	"github.com/parlor-games/parlor/internal/wire"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

// opening returns a game as seat 1 sees it at the start.
func opening(t testing.TB, id string) (Game, *draw.Scene) {
	engine, err := catalog.Find(id)
	if err != nil {
		t.Fatal(err)
	}
	config, _ := engine.Configure(nil, engines.Table{})
	match, _ := engine.Start(engines.Setup{Config: config, Seats: engine.Info().DefaultSeats})
	return Of(id), &draw.Scene{Seat: 1, Board: wire.Board(match.Board(1), 1), Session: &parlorv1.Session{
		Config: wire.Wrap[*parlorv1.Config](id, config), View: wire.Wrap[*parlorv1.View](id, match.View(1)),
	}}
}

// typed has, for each game at its start, lines and the moves that its prompt makes of them.
// How moves are spelt is for the server to say, and is tested with the engines.
var typed = map[string]map[string]string{
	"blackjack": {"": "deal", "y": "deal", "Yes 50": "deal 50", "n": "quit", "Hit me!": "Hit me!"},
	"memory":    {"card 7": "card 7", "7 12": "7|12", "7,120": "7|120", "7 and 12": "7|12", "7 x": "7 x", "1 2 3": "1 2 3"},
	"battleship": {
		"b7": "#1 B7 across", "place B 7": "#1 B7 across", "b7 down": "#1 B7 down", "Carrier at b7": "#1 B7 across",
		"7 h": "#1 H7 across", "p 7": "#1 P7 across", "p 7 v": "#1 P7 down", "PATROL_BOAT A 1 vertical": "#5 A1 down",
		"p b7": "", "try patrol boat b7 v": "", "rotate": "", "down": "", "": "",
		"auto place": "auto place", "dinghy b7": "dinghy b7", "b7 sideways": "b7 sideways", "place": "place",
	},
}

func TestPromptsFillInWhatALineLeavesOut(t *testing.T) {
	for id, lines := range typed {
		for line, want := range lines {
			game, scene := opening(t, id)
			if moves, err := game.Complete(scene, line); strings.Join(moves, "|") != want || err != nil {
				t.Errorf("%s took %q as %q, %v; want %q", id, line, moves, err, want)
			}
		}
	}
}

// FuzzPrompts demands that a line makes no more moves than a turn has, and leaves a
// picture that can be drawn.
func FuzzPrompts(f *testing.F) {
	scenes := map[string]*draw.Scene{}
	for id, lines := range typed {
		_, scenes[id] = opening(f, id)
		for line := range lines {
			f.Add(line)
		}
	}
	f.Fuzz(func(t *testing.T, line string) {
		for id, scene := range scenes {
			game := Of(id)
			if moves, err := game.Complete(scene, line); err != nil || len(moves) > 2 {
				t.Errorf("%s took %q as %q, %v", id, line, moves, err)
			}
			game.Retouch(scene) // a preview may lie anywhere
			draw.Board(scene)
		}
	})
}

func TestEverySettingOfEveryGameHasAFlag(t *testing.T) {
	for _, engine := range catalog.Games() {
		game, ok := Find(engine.Info().ID)
		if !ok {
			t.Logf("%s is not offered by the command line", engine.Info().ID)
			continue
		}
		cmd := &cobra.Command{}
		game.AddSettings(cmd)
		var check func(protoreflect.FieldDescriptors)
		check = func(fields protoreflect.FieldDescriptors) {
			for i := range fields.Len() {
				switch field := fields.Get(i); {
				case cmd.Flag(style.Dashed(field.Name())) != nil, cmd.Flag(strings.TrimSuffix(style.Dashed(field.Name()), "s")) != nil:
				case field.Name() == "delays":
					check(field.Message().Fields())
				default:
					t.Errorf("%s has no flag", field.FullName())
				}
			}
		}
		check(engine.NewConfig().ProtoReflect().Descriptor().Fields())
	}
}
