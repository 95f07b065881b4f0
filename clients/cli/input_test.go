package cli

import (
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"
	"google.golang.org/protobuf/proto"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/engines/catalog"
	"github.com/parlor-games/parlor/internal/plaintext"
	"github.com/parlor-games/parlor/internal/wire"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

// opening returns a game as seat 1 sees it at the start.
func opening(t testing.TB, id string) (game, *scene) {
	engine, err := catalog.Find(id)
	if err != nil {
		t.Fatal(err)
	}
	config, _ := engine.Configure(nil, engines.Table{})
	match, _ := engine.Start(engines.Setup{Config: config, Seats: engine.Info().DefaultSeats})
	game, _ := findGame(id)
	return game, &scene{seat: 1, Session: &parlorv1.Session{
		Config: wire.Wrap[*parlorv1.Config](id, config), View: wire.Wrap[*parlorv1.View](id, match.View(1)),
	}}
}

// typed has, for each game, a move and the lines that mean it. No move is a refusal.
var typed = map[string]map[string][]string{
	"blackjack": {
		"hit":       {"h", "HIT", " Hit me! ", "\ufeffhit", `"hit"`},
		"stand":     {"s", "stay", "Stand."},
		"deal":      {"", "d", "y", "deal"},
		"deal 50":   {"50", "bet $50", "deal 50"},
		"deal 1000": {"deal 1,000", "bet $1,000.", "1,000"},
		"quit":      {"n", "q"},
		"":          {"hot", "deal fifty", "deal 1,00", "2.5"},
	},
	"connect_four": {
		"4": {"4", " 04 ", "column 4", "４", "4.", "\u200b4\u00a0"},
		"":  {"four", "4 5", "4.5", "99999999999"},
	},
	"memory": {
		"7":      {"7", "card 7"},
		"7, 12":  {"7 12", "7,12", "7 and 12", "7\t12"},
		"7, 120": {"7,120"},
		"":       {"7 x", "1 2 3"},
	},
	"minesweeper": {
		"B7":         {"b7", "B 7", "7b", "b-7", "b,7", "u b7", "Uncover B 7"},
		"F7":         {"f 7"},
		"AD16":       {"ad16"},
		"flag B7":    {"flag b7", "f b 7", "b7 flag"},
		"suspect B7": {"? b7"},
		"flag":       {"f"},
		"":           {"7", "b", "flag 7", "b7 c8", "flag b7 c8"},
	},
	"battleship": {
		"carrier B7 across":   {"b7", "place B 7", "b7 h", "Carrier at b7"},
		"carrier H7 across":   {"h 7", "7 h"},
		"carrier P7 across":   {"p 7"},
		"patrol_boat A1 down": {"patrol boat a1 v", "PATROL_BOAT A 1 vertical"},
		"auto":                {"random", "auto place"},
		"":                    {"dinghy b7", "b7 sideways", "place", "preview"},
	},
}

func TestMovesAreTakenAsPeopleTypeThem(t *testing.T) {
	for id, moves := range typed {
		for want, lines := range moves {
			for _, line := range lines {
				game, scene := opening(t, id)
				actions, err := game.parse(scene, words(line))
				var got []string
				for _, action := range actions {
					got = append(got, game.spell(action))
				}
				if strings.Join(got, ", ") != want || (err != nil) != (want == "") {
					t.Errorf("%s took %q as %q, %v; want %q", id, line, got, err, want)
				}
			}
		}
	}
}

func TestLinesAreReadAsAnySystemSavesThem(t *testing.T) {
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("b7\r\nflag c8\r\n")
	for _, input := range []string{"b7\nflag c8", "\ufeffb7\r\nflag c8\r\n\x1a", "b7\rflag c8\r", utf16} {
		var got []string
		for scanner := scanLines(strings.NewReader(input)); scanner.Scan(); {
			if said := words(scanner.Text()); len(said) > 0 {
				got = append(got, strings.Join(said, " "))
			}
		}
		if !slices.Equal(got, []string{"b7", "flag c8"}) {
			t.Errorf("%q was read as %q", input, got)
		}
	}
}

func TestTimesAreTakenAsPeopleTypeThem(t *testing.T) {
	for text, want := range map[string]time.Duration{"30": 30 * time.Second, "0.5S": time.Second / 2, "1m 30s": 90 * time.Second, "2d": 48 * time.Hour} {
		if got, err := parseDuration(text); got != want || err != nil {
			t.Errorf("%q was taken as %v, %v", text, got, err)
		}
	}
}

func TestSessionIsFoundInAnyLinkToIt(t *testing.T) {
	for _, text := range []string{
		"abc2", " abc2\r", "<https://example.com/sessions/abc2/>", "https://example.com/sessions/abc2?ref=chat",
		"localhost:8080/v1/sessions/abc2:watch?access_token=secret",
	} {
		if id := parseID(text); id != "abc2" {
			t.Errorf("%q gave the id %q", text, id)
		}
	}
}

func TestNearCertaintyIsNotShownAsCertainty(t *testing.T) {
	for share, want := range map[float64]string{0: "0.0%", 0.0001: "0.1%", 0.5: "50.0%", 0.9999: "99.9%", 1: "100.0%"} {
		if got := percent(share); got != want {
			t.Errorf("%v is shown as %s, want %s", share, got, want)
		}
	}
}

// FuzzMoves demands that a line is refused harmlessly, or gives actions that are
// the same when spelt out and typed again.
func FuzzMoves(f *testing.F) {
	scenes := map[string]*scene{}
	for id, moves := range typed {
		_, scenes[id] = opening(f, id)
		for _, lines := range moves {
			for _, line := range lines {
				f.Add(line)
			}
		}
	}
	f.Fuzz(func(t *testing.T, line string) {
		for id, scene := range scenes {
			game, _ := findGame(id)
			actions, err := game.parse(scene, words(line))
			if err != nil && strings.ContainsFunc(err.Error(), plaintext.IsControl) {
				t.Errorf("%s refused %q with %q", id, line, err)
			}
			if ships, ok := game.(*battleship); ok && ships.preview != nil {
				game.draw(scene) // a preview may lie anywhere
			}
			for _, action := range actions {
				again, err := game.parse(scene, words(game.spell(action)))
				if err != nil || len(again) != 1 || !proto.Equal(again[0], action) {
					t.Errorf("%s took %q as %v, but its spelling %q as %v, %v", id, line, action, game.spell(action), again, err)
				}
			}
		}
	})
}

// FuzzSettings demands that what a parser accepts is within its own promises.
func FuzzSettings(f *testing.F) {
	for _, text := range []string{"owl:add=1-2,div=1.1", "cruiser:3, patrol boat 2", "1m 30s", "ad16", "https://example.com/#/abc/", "../x"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if _, mind, err := parseMind(text); err == nil {
			for name, field := range ranges(mind) {
				if (*field).GetMin() < 0 || (*field).GetMax() < 0 {
					t.Errorf("%q gave %s the range %v", text, name, *field)
				}
			}
		}
		if fleet, err := parseFleet(text); err == nil && len(fleet) != strings.Count(text, ",")+1 {
			t.Errorf("%q gave the fleet %v", text, fleet)
		}
		if duration, err := parseDuration(text); err == nil {
			if again, err := parseDuration(duration.String()); again != duration {
				t.Errorf("%q gave %v, which gave %v, %v", text, duration, again, err)
			}
		}
		if cell, ok := parseAddress(words(text)); ok {
			if again, _ := parseAddress(words(cell.String())); again != cell {
				t.Errorf("%q gave %v, which gave %v", text, cell, again)
			}
		}
		if id := parseID(text); !strings.Contains(text, id) {
			t.Errorf("%q gave the id %q", text, id)
		}
	})
}
