package cli

import (
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/engines/catalog"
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

// typed has, for each game at its start, lines and the moves that its prompt makes of them.
// How moves are spelt is for the server to say, and is tested with the engines.
var typed = map[string]map[string]string{
	"blackjack":    {"": "deal", "y": "deal", "Yes 50": "deal 50", "n": "quit", "Hit me!": "Hit me!"},
	"connect_four": {"": "", "column 4": "column 4"},
	"memory":       {"card 7": "card 7", "7 12": "7|12", "7,120": "7|120", "7 and 12": "7|12", "7 x": "7 x", "1 2 3": "1 2 3"},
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
			if moves, err := game.complete(scene, line); strings.Join(moves, "|") != want || err != nil {
				t.Errorf("%s took %q as %q, %v; want %q", id, line, moves, err, want)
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

// FuzzPrompts demands that a line makes no more moves than a turn has, and leaves a
// picture that can be drawn.
func FuzzPrompts(f *testing.F) {
	scenes := map[string]*scene{}
	for id, lines := range typed {
		_, scenes[id] = opening(f, id)
		for line := range lines {
			f.Add(line)
		}
	}
	f.Fuzz(func(t *testing.T, line string) {
		for id, scene := range scenes {
			game := gameOf(id)
			if moves, err := game.complete(scene, line); err != nil || len(moves) > 2 {
				t.Errorf("%s took %q as %q, %v", id, line, moves, err)
			}
			if ships, ok := game.(*battleship); ok && ships.preview != nil {
				game.draw(scene) // a preview may lie anywhere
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
		if id := parseID(text); !strings.Contains(text, id) {
			t.Errorf("%q gave the id %q", text, id)
		}
	})
}
