package engines_test

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/engines/catalog"
)

// refusalOf plays moves such as "deal, hit" for whichever seat is to act. It tries seeds until
// only the last move is refused, and for the given reason.
func refusalOf(t *testing.T, game *engines.Game, settings, moves, reason string) *engines.Refusal {
	t.Helper()
	setup := setUp(t, game, game.Info().DefaultSeats)
	given := setup.Config.ProtoReflect().New().Interface()
	err := protojson.Unmarshal([]byte(settings), given)
	if err == nil {
		setup.Config, err = game.Configure(given, engines.Table{})
	}
	if err != nil {
		t.Fatal(err)
	}
	text, _ := game.Text(setup.Config)
	script := strings.Split(moves, ", ")
	for seed := range 5000 {
		setup.Seed = fmt.Sprint(seed)
		match, err := game.Start(setup)
		played := 0
		for ; err == nil && played < len(script) && !match.Over(); played++ {
			var action proto.Message
			if action, err = text.Parse(script[played]); err != nil {
				t.Fatal(err)
			}
			match, _, err = match.Act(match.ToAct()[0], action)
		}
		if refusal, ok := errors.AsType[*engines.Refusal](err); ok && played == len(script) && refusal.Reason == reason {
			return refusal
		}
	}
	t.Fatalf("%q is never refused as %s", moves, reason)
	return nil
}

func TestEveryReasonOfEveryGameHasItsValuesAndPlainWords(t *testing.T) {
	const (
		casino  = `{"rules": "CASINO"}`
		oneMine = `{"columns": 5, "rows": 5, "mines": 1}`
	)
	// Each case has a config, moves, a reason and a pattern of the metadata.
	cases := map[string][][4]string{
		"blackjack": {
			{`{}`, "deal, deal", "ROUND_IN_PROGRESS", "legal=hit,stand move=deal"},
			{`{}`, "hit", "NO_ROUND_IN_PROGRESS", "legal=deal,quit move=hit"},
			{`{"minRounds": 2}`, "deal, stand, quit", "TOO_FEW_ROUNDS", "legal=deal minRounds=2 move=quit rounds=1"},
			{`{"rules": "CASINO", "points": 15}`, "deal 16", "NOT_ENOUGH_POINTS", "legal=deal,quit move=deal points=15 stake=16"},
			{`{"rules": "CASINO", "points": 19}`, "deal 10, double", "NOT_ENOUGH_POINTS", "legal=hit,stand move=double points=9 stake=10"},
			{casino, "deal, hit", "INSURANCE_PENDING", "legal=insure,decline move=hit"},
			{casino, "deal, insure", "INSURANCE_NOT_OFFERED", "legal=hit,stand,double(,split)? move=insure"},
			{`{"rules": "CASINO", "resplitAces": true}`, "deal, split, hit", "CANNOT_HIT", "legal=stand,split move=hit"},
			{casino, "deal, hit, double", "CANNOT_DOUBLE", "legal=hit,stand move=double"},
			{casino, "deal, split", "CANNOT_SPLIT", "legal=hit,stand,double move=split"},
			{casino, "deal, surrender", "CANNOT_SURRENDER", "legal=hit,stand,double(,split)? move=surrender"},
		},
		"connect_four": {{`{"opening": "222222"}`, "2", "COLUMN_FULL", "column=2 open=1,3,4,5,6,7"}},
		"memory": {
			{`{"pairs": 3}`, "1, 2, 2", "CARD_TAKEN", "card=2 seat=[12]"},
			{`{}`, "3, 3", "CARD_ALREADY_UP", "card=3"},
		},
		"minesweeper": {
			{`{}`, "flag", "NO_CELL_SELECTED", ""},
			{`{}`, "b3, b3", "CELL_UNCOVERED", "cell=B3"},
			{`{}`, "flag b3, b3", "CELL_MARKED", "cell=B3"},
			{oneMine, "flag a1, flag b3", "TOO_MANY_FLAGS", "cell=B3 mines=1"},
			{`{}`, "chord b3", "CELL_COVERED", "cell=B3"},
			{`{}`, "a1, chord b2", "WRONG_FLAG_COUNT", "cell=B2 flags=0 number=[1-5]"},
			{`{}`, "a1, chord a1", "NOTHING_TO_UNCOVER", "cell=A1"},
		},
		"battleship": {
			{`{}`, "carrier a1, b2", "FLEET_INCOMPLETE", "unplaced=4"},
			{`{}`, "carrier a1, carrier a2", "SHIP_PLACED", "ship=carrier"},
			{`{}`, "carrier j1", "SHIP_OFF_BOARD", "cell=J1 length=5 ship=carrier"},
			{`{}`, "carrier a2, destroyer b1 down", "SHIPS_OVERLAP", "cell=B2 other=carrier ship=destroyer"},
			{`{}`, "auto, auto, b3, b3, b3", "ALREADY_FIRED", "cell=B3"},
		},
	}
	docs, err := os.ReadFile("../docs/api.md")
	if err != nil {
		t.Fatal(err)
	}
	jargon := regexp.MustCompile(`[A-Z_]{3,}|[a-z][A-Z]|seat \d`)
	for _, game := range catalog.Games() {
		covered := map[string]bool{}
		for _, c := range cases[game.Info().ID] {
			refusal := refusalOf(t, game, c[0], c[1], c[2])
			covered[refusal.Reason] = true
			var pairs []string
			for _, key := range slices.Sorted(maps.Keys(refusal.Metadata)) {
				pairs = append(pairs, key+"="+refusal.Metadata[key])
				if !regexp.MustCompile("(`" + refusal.Reason + "`|" + game.Info().Title + ", every reason).*`" + key + "`").Match(docs) {
					t.Errorf("docs/api.md does not list the key %s of %s", key, refusal.Reason)
				}
			}
			if got := strings.Join(pairs, " "); !regexp.MustCompile("^" + c[3] + "$").MatchString(got) {
				t.Errorf("%s has the metadata %q, want %q", refusal.Reason, got, c[3])
			}
			if jargon.MatchString(refusal.Message) {
				t.Errorf("%s is not in a player's words: %s", refusal.Reason, refusal.Message)
			}
		}
		reasons := ownReasons(t, game)
		for i := 1; i < reasons.Len(); i++ {
			if name := string(reasons.Get(i).Name()); !covered[name] {
				t.Errorf("no case has the reason %s of %s", name, game.Info().Title)
			}
		}
	}
}

func ownReasons(t *testing.T, game *engines.Game) protoreflect.EnumValueDescriptors {
	file := setUp(t, game, 1).Config.ProtoReflect().Descriptor().ParentFile()
	return file.Messages().ByName("Refusal").Enums().ByName("Reason").Values()
}
