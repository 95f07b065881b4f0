package enginetest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/engines/custom"
	customv1 "github.com/parlor-games/parlor/proto/parlor/custom/v1"
)

type (
	customSuite = Suite[*structpb.Struct, *customv1.State, *structpb.Struct]
	customCase  = Case[*structpb.Struct]
)

// Custom runs the suite on a game from [custom.Define], or on one with chance in which
// everyone knows the same. It plays with the fewest and the most seats, under the default
// config and each of configs, which are values of the game's own type. Its golden
// playthrough is testdata/ID.txt.
func Custom(t *testing.T, game *engines.Game, configs ...any) {
	t.Helper()
	runCustom(t, game, configs, func(t *testing.T, s customSuite, c customCase) { s.checkSecrets(t, c) })
}

// CustomWithSecrets is [Custom] for a game from [custom.DefineWithSecrets].
//
// Disguise changes a state by redrawing all that a seat, or with 0 a spectator, may not
// know. The suite checks that this viewer then has the same view, and that the story of a
// move tells it nothing that its views before and after do not show.
func CustomWithSecrets[A, V any, S custom.SecretState[A, V]](t *testing.T, game *engines.Game, disguise func(state S, seat int, random *rand.Rand), configs ...any) {
	t.Helper()
	runCustom(t, game, configs, func(t *testing.T, s customSuite, c customCase) {
		if err := findLeak(s.Game, s.games(t, c), disguise); err != nil {
			t.Fatal(err)
		}
	})
}

func runCustom(t *testing.T, game *engines.Game, configs []any, checkSecrets func(*testing.T, customSuite, customCase)) {
	t.Helper()
	s, info := customSuite{Game: game, Arbitrary: arbitraryMove}, game.Info()
	for _, config := range append([]any{struct{}{}}, configs...) {
		data, err := json.Marshal(config)
		object := new(structpb.Struct)
		if err != nil || protojson.Unmarshal(data, object) != nil {
			t.Fatalf("%v is not a config", config)
		}
		for _, seats := range slices.Compact([]int{info.MinSeats, info.MaxSeats}) {
			name := fmt.Sprintf("%d seats %s", seats, data)
			s.Cases = append(s.Cases, customCase{Name: name, Config: object, Seats: seats, StartShowsLuck: !info.PerfectInformation})
		}
	}

	t.Run("DescribesItself", s.checkInfo)
	for _, c := range s.Cases {
		t.Run(c.Name, func(t *testing.T) {
			// A fault of the game panics in what follows, and would hide this check's plainer report.
			if !t.Run("RandomPlayEndsAndReplays", func(t *testing.T) { s.checkReplay(t, c) }) {
				return
			}
			t.Run("RefusalChangesNothing", func(t *testing.T) { s.checkRefusals(t, c) })
			t.Run("StateSurvivesStoring", func(t *testing.T) { s.checkStoring(t, c) })
			t.Run("KeepsSecrets", func(t *testing.T) { checkSecrets(t, s, c) })
			t.Run("EndsEarlyAtAnyMove", func(t *testing.T) { s.checkEarlyEnd(t, c) })
			t.Run("BotsFinishReproducibly", func(t *testing.T) { s.checkBots(t, c) })
			t.Run("HintsAreLegal", func(t *testing.T) { s.checkHints(t, c) })
			t.Run("PlaysByText", func(t *testing.T) { s.checkText(t, c) })
			t.Run("PlaysByBoard", func(t *testing.T) { s.checkBoards(t, c) })
		})
	}
	t.Run("GoldenPlaythrough", func(t *testing.T) { checkCustomGolden(t, s) })
}

// checkCustomGolden names its file by the game, since one package may have several.
func checkCustomGolden(t *testing.T, s customSuite) {
	game, info := s.start(t, s.Cases[0], "golden", engines.Table{}), s.Game.Info()
	text := s.textOf(t, game)
	var page strings.Builder
	fmt.Fprintf(&page, "rules version %d\nconfig %s\n", info.RulesVersion, compact(t, game.setup.Config))
	end, err := game.start.PlayOut(t.Context(), slices.Repeat([]string{engines.RandomBot}, game.setup.Seats), func(move engines.Move) {
		view := move.After.View(move.Seat)
		fmt.Fprintf(&page, "\nseat %d> %s\n%s\n", move.Seat, text.Format(move.Action), eventTexts(move))
		fmt.Fprintf(&page, "%s\nsees %s\n", text.Board(view, move.Seat), compact(t, view))
	})
	if err != nil {
		t.Fatal(err)
	}
	fmt.Fprintf(&page, "\nstandings %v\n", end.Standings())
	compareGolden(t, info.ID+".txt", page.String(), "If a rule or the state's JSON changed, raise the game's Version; then")
}

// eventTexts gives the events that the mover sees as they are stored. Unlike their story, they
// change only with the game's rules.
func eventTexts(move engines.Move) string {
	var texts []string
	for _, event := range visible(move.Effect.Events, move.Seat) {
		if text := event.Payload.(*structpb.Struct).Fields["text"].GetStringValue(); text != "" {
			texts = append(texts, text)
		}
	}
	return strings.Join(texts, " ")
}

// arbitraryMove makes up a number, a cell or a word.
func arbitraryMove(_ *structpb.Struct, random *rand.Rand) *structpb.Struct {
	number := random.IntN(14) - 1
	move := pick(random, []string{fmt.Sprint(number), fmt.Sprintf("%c%d", 'a'+random.IntN(9), number), "99999999999999999999", "pass", "?", ""})
	return &structpb.Struct{Fields: map[string]*structpb.Value{"move": structpb.NewStringValue(move)}}
}

// findLeak disguises every move of the games for every viewer.
func findLeak[A, V any, S custom.SecretState[A, V]](game *engines.Game, games []record, disguise func(S, int, *rand.Rand)) error {
	random, disguised := engines.NewChance("").Stream("secrets"), false
	for _, played := range games {
		for i, move := range played.moves {
			for _, viewer := range played.viewers() {
				twin, differs, err := disguiseMatch(game, played, i, viewer, func(state S) { disguise(state, int(viewer), random) })
				if err == nil {
					err = compareStories(twin, move, viewer, pick(random, played.before(i).Actions(move.Seat)))
				}
				if err != nil {
					return fmt.Errorf("seed %q, move %d, viewer %d: %w", played.setup.Seed, i+1, viewer, err)
				}
				disguised = disguised || differs
			}
		}
	}
	if !disguised {
		return fmt.Errorf("the disguise of %s changed no state, so nothing was checked", game.Info().Title)
	}
	return nil
}

// disguiseMatch returns a match before move i that a viewer must be unable to tell from
// the real one, and whether its state differs. It has another seed too. Its stored views
// are still those of the real state.
func disguiseMatch[A, V any, S custom.SecretState[A, V]](game *engines.Game, played record, i int, viewer engines.Seat, disguise func(S)) (twin engines.Match, differs bool, err error) {
	snapshot, err := played.before(i).Snapshot()
	if err != nil {
		return twin, false, err
	}
	var state S
	stored := new(customv1.State)
	if err := proto.Unmarshal(snapshot.State, stored); err != nil {
		return twin, false, err
	}
	if err := json.Unmarshal(stored.Json, &state); err != nil {
		return twin, false, err
	}
	known := func() string {
		view, _ := json.Marshal(state.View(int(viewer), false)) // the game has encoded such a view already
		return fmt.Sprintf("%s, with %v to act and the scores %v", view, state.ToAct(), state.Scores())
	}
	want, original := known(), stored.Json
	if disguise(state); known() != want {
		return twin, false, fmt.Errorf("a disguise shows:\n%s\n%s", want, known())
	}

	if stored.Json, err = json.Marshal(state); err != nil {
		return twin, false, err
	}
	if snapshot.State, err = proto.Marshal(stored); err != nil {
		return twin, false, err
	}
	setup := played.setup
	setup.Seed += " in disguise"
	twin, err = game.Resume(setup, snapshot)
	return twin, !bytes.Equal(stored.Json, original), err
}

// compareStories plays a move in a twin and, unless it is the viewer's own, another action in its
// place. Where the viewer ends up with the real view, it must have been told the real story.
func compareStories(twin engines.Match, move engines.Move, viewer engines.Seat, other proto.Message) error {
	actions := []proto.Message{move.Action}
	if viewer != move.Seat {
		actions = append(actions, other)
	}
	for _, action := range actions {
		after, effect, err := twin.Act(move.Seat, action)
		// A seat with other secrets may have other moves.
		if err == nil && !after.Over() && proto.Equal(after.View(viewer), move.After.View(viewer)) {
			if a, b := visible(move.Effect.Events, viewer), visible(effect.Events, viewer); !sameEvents(a, b) {
				return fmt.Errorf("the story tells what the view does not show; whisper it, or add it to the view:\n%v\n%v", a, b)
			}
		}
	}
	return nil
}
