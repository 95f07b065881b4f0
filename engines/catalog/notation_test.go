package catalog_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"google.golang.org/protobuf/proto"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/engines/catalog"
	"github.com/parlor-games/parlor/internal/plaintext"
	battleshipv1 "github.com/parlor-games/parlor/proto/parlor/battleship/v1"
	blackjackv1 "github.com/parlor-games/parlor/proto/parlor/blackjack/v1"
	minesweeperv1 "github.com/parlor-games/parlor/proto/parlor/minesweeper/v1"
)

func startText(t testing.TB, id string, config proto.Message) (engines.Text, engines.Match) {
	t.Helper()
	game, err := catalog.Find(id)
	if err != nil {
		t.Fatal(err)
	}
	if config, err = game.Configure(config, engines.Table{HasBot: true}); err != nil {
		t.Fatal(err)
	}
	match, err := game.Start(engines.Setup{Config: config, Seats: game.Info().DefaultSeats, Seed: "text"})
	if err != nil {
		t.Fatal(err)
	}
	text, ok := game.Text(config)
	if !ok {
		t.Fatalf("%s has no notation", id)
	}
	return text, match
}

// typed has, for each game, a move and the lines that mean it. No move is a refusal.
var typed = map[string]map[string][]string{
	"blackjack": {
		"hit":       {"h", "HIT", " Hit me! ", "\ufeffhit", `"hit"`, "**Hit**", "[hit]."},
		"stand":     {"s", "stay", "Stand."},
		"double":    {"dd", "double down"},
		"deal":      {"d", "deal"},
		"deal 50":   {"50", "bet $50", "deal 50", "deal50", "deal (50)"},
		"deal 1000": {"deal 1,000", "bet $1,000.", "1,000"},
		"quit":      {"q"},
		"":          {"", "**", "hot", "deal fifty", "deal 5 0", "deal 1,00", "2.5", "hit or stand", "I will hit", "yes", "deal 99999999999"},
	},
	"connect_four": {
		"4":  {"4", " 04 ", "column 4", "Column4", "４", "4.", "\u200b4\u00a0", "`4`", "<4>", "«4»"},
		"12": {"12"},
		"":   {"four", "4 5", "1*2", "(1)(2)", "1,2", "1 drop 2", "4.5", ".4", "-4", "not 4", "99999999999", strings.Repeat("0", 3000) + "4"},
	},
	"memory": {
		"7": {"7", "card 7", "flip card 7."},
		"":  {"7 x", "7 12", "7,12", "7,120", "7 and 12"},
	},
	"minesweeper": {
		"B7":         {"b7", "B 7", "7b", "b-7", "b,7", "u b7", "Uncover B 7", "(B7)", "b07"},
		"F7":         {"f 7"},
		"CA1":        {"ca1"},
		"chord A1":   {"c a1", "chorda1", "1 a c"},
		"AD16":       {"ad16", "a d 16"},
		"flag B7":    {"flag b7", "f b 7", "b7 flag", "flagB7", "**flag** [B7]"},
		"suspect B7": {"? b7", "?b7", "suspected b7", "suspect b7"},
		"clear B7":   {"unflag b7", "b7 unflag", "7b unmark"},
		"flag":       {"f"},
		"":           {"7", "b", "flag 7", "b7 c8", "flag b7 c8", "b 1 2", "flag or clear b7"},
	},
	"battleship": {
		"B7":                  {"b7", "fire at B 7", "7b", "b-7"},
		"H7":                  {"h 7", "7 h"},
		"carrier B7 across":   {"carrier b7", "place carrier B 7 h", "Carrier at b7", "#1 b7", "carrier 7b right"},
		"carrier H7 across":   {"carrier 7 h"},
		"patrol_boat A1 down": {"patrol boat a1 v", "PATROL_BOAT A 1 vertical", "patrol-boat a1 down"},
		"auto":                {"random", "auto place"},

		"carrier A1 down, submarine B1 across": {"carrier a1 down; submarine b1", "carrier a1 v submarine b1 h"},

		"": {"dinghy b7", "carrier b7 sideways", "b7 down", "place", "b1-2", "b7 c8", strings.Repeat("carrier a1 ", 6)},
	},
}

func TestMovesAreTakenAsPeopleTypeThem(t *testing.T) {
	for id, moves := range typed {
		text, _ := startText(t, id, nil)
		for want, lines := range moves {
			for _, line := range lines {
				action, err := text.Parse(line)
				if got := text.Format(action); got != want || (err != nil) != (want == "") {
					t.Errorf("%s took %.50q as %q, %v; want %q", id, line, got, err, want)
				}
			}
		}
	}
}

func TestShipOfAnyNameCanBePlaced(t *testing.T) {
	config := &battleshipv1.Config{}
	for _, name := range []string{"***", "sea dog", "seadog", "#1", "U-2", "U-21", "down", "a", "Ærø (II).", "fire"} {
		config.Fleet = append(config.Fleet, &battleshipv1.Ship{Name: name, Length: 1})
	}
	text, _ := startText(t, "battleship", config)
	var all []*battleshipv1.Placement
	for _, ship := range config.Fleet {
		one := &battleshipv1.Placement{Name: ship.Name, Cell: "B7"}
		all = append(all, one)
		for _, ships := range [][]*battleshipv1.Placement{{one}, all} {
			action := &battleshipv1.Action{Kind: &battleshipv1.Action_Place{Place: &battleshipv1.Place{Ships: ships}}}
			if read, err := text.Parse(text.Format(action)); err != nil || !proto.Equal(read, action) {
				t.Errorf("%q is read as {%v}, %v", text.Format(action), read, err)
			}
		}
	}
}

// The server adds its own lines, such as whose turn it is, to stay under 2 KB.
func TestTextOfADefaultGameIsSmallAndASCII(t *testing.T) {
	const most = 2048 - 300
	tables := []struct {
		id     string
		config proto.Message
	}{
		{id: "battleship"}, {id: "blackjack"}, {id: "connect_four"}, {id: "memory"}, {id: "minesweeper"},
		{"minesweeper", &minesweeperv1.Config{Mode: minesweeperv1.Config_EXPERT}},
		{"blackjack", &blackjackv1.Config{Rules: blackjackv1.Config_CASINO}},
	}
	for _, table := range tables {
		text, match := startText(t, table.id, table.config)
		seats, longest := match.Game().Info().DefaultSeats, ""
		_, err := match.PlayOut(t.Context(), slices.Repeat([]string{engines.RandomBot}, seats), func(move engines.Move) {
			var events []proto.Message
			for _, event := range move.Effect.Events {
				events = append(events, event.Payload)
			}
			if all := text.Rules(seats) + text.Syntax() + text.Board(move.After.View(move.Seat), move.Seat) + text.Story(events...); len(all) > len(longest) {
				longest = all
			}
		})
		if err != nil {
			t.Fatal(err)
		}
		t.Log(table.id, len(longest))
		if len(longest) > most || strings.ContainsFunc(longest, func(r rune) bool { return r > '~' }) {
			t.Errorf("%s takes %d bytes, of at most %d in ASCII:\n%s", table.id, len(longest), most, longest)
		}
	}
}

// FuzzMoves demands that text is refused with the syntax, or is a move that is
// the same when written and read again, and that the rules take or refuse.
func FuzzMoves(f *testing.F) {
	texts, matches := map[string]engines.Text{}, map[string]engines.Match{}
	for id, moves := range typed {
		texts[id], matches[id] = startText(f, id, nil)
		for _, lines := range moves {
			for _, line := range lines {
				f.Add(line)
			}
		}
	}
	f.Fuzz(func(t *testing.T, line string) {
		for id, text := range texts {
			action, err := text.Parse(line)
			if err != nil {
				refusal, ok := errors.AsType[*engines.Refusal](err)
				if !ok || refusal.Reason != engines.ReasonInvalidAction || !strings.HasSuffix(refusal.Message, text.Syntax()) ||
					strings.ContainsFunc(refusal.Message, plaintext.IsControl) {
					t.Errorf("%s refused %q with %q", id, line, err)
				}
				continue
			}
			if again, err := text.Parse(text.Format(action)); err != nil || !proto.Equal(again, action) {
				t.Errorf("%s took %q as {%v}, but %q as {%v}, %v", id, line, action, text.Format(action), again, err)
			}
			if _, _, err := matches[id].Act(1, action); err != nil {
				if _, ok := errors.AsType[*engines.Refusal](err); !ok {
					t.Errorf("%s failed on %q: %v", id, line, err)
				}
			}
		}
	})
}
