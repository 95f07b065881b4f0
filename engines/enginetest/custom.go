package enginetest

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/engines/custom"
	"github.com/parlor-games/parlor/internal/announcement"
	"github.com/parlor-games/parlor/internal/plaintext"
	customv1 "github.com/parlor-games/parlor/proto/parlor/custom/v1"
)

type (
	customSuite = Suite[*structpb.Struct, *customv1.State, *structpb.Struct]
	customCase  = Case[*structpb.Struct]
)

// Custom runs [Check] on an added game, and compares one game with its golden playthrough,
// testdata/ID.txt. A game with secrets must have the method Guess, or use [CustomWithSecrets].
func Custom(t *testing.T, game *engines.Game, configs ...any) {
	t.Helper()
	runCustom(t, newAudit(t, game), configs)
}

// CustomWithSecrets is [Custom] for a game from [custom.DefineWithSecrets] without Guess.
//
// Disguise changes a state by redrawing all that a seat, or with 0 a spectator, may not
// know. The suite checks that this viewer then has the same view, and that the story of a
// move tells it nothing that its views before and after do not show.
func CustomWithSecrets[A, V any, S custom.SecretState[A, V]](t *testing.T, game *engines.Game, disguise func(state S, seat int, random *rand.Rand), configs ...any) {
	t.Helper()
	a := newAudit(t, game)
	a.disguise = disguiserOf[A, V](disguise)
	runCustom(t, a, configs)
}

func runCustom(t *testing.T, a *audit, configs []any) {
	t.Helper()
	if a.run(configs) {
		t.Run("GoldenPlaythrough", func(t *testing.T) { checkCustomGolden(t, a.customSuite) })
	}
}

// checkCustomGolden names its file by the game, since one package may have several.
func checkCustomGolden(t *testing.T, s customSuite) {
	game, info := s.start(t, s.Cases[0], "golden", engines.Table{}), s.Game.Info()
	text := s.textOf(t, game)
	var page strings.Builder
	fmt.Fprintf(&page, "rules version %d\nconfig %s\n", info.RulesVersion, compact(t, game.setup.Config))
	end, err := game.start.PlayOut(t.Context(), slices.Repeat([]string{engines.RandomBot}, game.setup.Seats), func(move engines.Move) {
		view := move.After.View(move.Seat)
		fmt.Fprintf(&page, "\nseat %d> %s\n%s\n", move.Seat, plaintext.Move(text.Format(move.Action)), eventTexts(move))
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
		if text := announcement.Plain(event.Payload.(*structpb.Struct)).Fields["text"].GetStringValue(); text != "" {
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
