package enginetest

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode"

	"google.golang.org/protobuf/proto"

	"github.com/parlor-games/parlor/engines"
)

func (s Suite[C, S, A]) textOf(t tester, game record) engines.Text {
	t.Helper()
	text, ok := s.Game.Text(game.setup.Config)
	if !ok {
		t.Skip("the game has no notation")
	}
	return text
}

// checkText checks that moves survive writing and reading, that a board holds all
// that its view does, and that text tells no more than views and events.
func (s Suite[C, S, A]) checkText(t tester, c Case[C]) {
	random := engines.NewChance(c.Name).Stream("text")
	for _, game := range s.games(t, c)[:2] {
		for i := range game.moves {
			demandListedSurvive(t, s.textOf(t, game), game.before(i).Actions(game.moves[i].Seat))
			s.checkTextAt(t, game, i, random)
		}
	}
}

func (s Suite[C, S, A]) checkTextAt(t tester, game record, i int, random *rand.Rand) {
	text, before, move := s.textOf(t, game), game.before(i), game.moves[i]
	demandSameMove(t, text, before, move)
	for _, viewer := range game.viewers() {
		told := tell(text, viewer, move.After, move.Effect)
		if strings.ContainsFunc(told, func(r rune) bool { return r != '\n' && !unicode.IsPrint(r) }) {
			t.Fatalf("the text has a character that does not print: %q", told)
		}
		a, b := before.View(viewer), move.After.View(viewer)
		if !move.After.Over() && !proto.Equal(a, b) && text.Board(a, viewer) == text.Board(b, viewer) {
			t.Fatalf("two views are drawn alike:\n%v\n%v", a, b)
		}
		if s.Disguise == nil || move.After.Over() {
			continue
		}
		twin, action := s.twinOf(t, game, i, viewer, random)
		after, effect, err := twin.Act(move.Seat, action)
		if err != nil {
			t.Fatalf("the twin of move %d is refused: %v", i+1, err)
		}
		if twinTold := tell(text, viewer, after, effect); twinTold != told {
			t.Fatalf("viewer %d can tell the texts apart:\n%s\n%s", viewer, told, twinTold)
		}
	}
}

// tell gives the story of a move and the board after it, as a viewer reads them.
func tell(text engines.Text, viewer engines.Seat, after engines.Match, effect engines.Effect[proto.Message]) string {
	return story(text, viewer, effect) + "\n" + text.Board(after.View(viewer), viewer)
}

func story(text engines.Text, viewer engines.Seat, effect engines.Effect[proto.Message]) string {
	var payloads []proto.Message
	for _, event := range visible(effect.Events, viewer) {
		payloads = append(payloads, event.Payload)
	}
	return text.Story(payloads...)
}

func demandListedSurvive(t tester, text engines.Text, listed []proto.Message) {
	t.Helper()
	for i, action := range listed {
		written := text.Format(action)
		spellings := []string{written}
		if i == 0 {
			spellings = append(spellings, strings.ToUpper(written), " **"+written+"**.\n", `["`+strings.ReplaceAll(written, " ", "  ")+`"]`)
		}
		for _, spelling := range spellings {
			if read, err := text.Parse(spelling); err != nil || !proto.Equal(read, action) {
				t.Fatalf("{%v} is written %q, which is read as {%v}, %v", action, spelling, read, err)
			}
		}
	}
}

// demandSameMove covers actions that are not listed, and may be spelt in unusual ways.
func demandSameMove(t tester, text engines.Text, before engines.Match, move engines.Move) {
	t.Helper()
	written := text.Format(move.Action)
	read, err := text.Parse(written)
	if err != nil {
		t.Fatalf("{%v} is written %q, which is refused: %v", move.Action, written, err)
	}
	if _, effect, err := before.Act(move.Seat, read); err != nil || !sameEvents(effect.Events, move.Effect.Events) {
		t.Fatalf("{%v} is written %q, which plays another move: {%v}, %v", move.Action, written, read, err)
	}
	if told := story(text, move.Seat, move.Effect); told == "" || strings.Contains(told, "\n") {
		t.Fatalf("the story of %q is not one line: %q", written, told)
	}
}

// checkGoldenText keeps the game of the golden playthrough as its seats read it.
func (s Suite[C, S, A]) checkGoldenText(t *testing.T) {
	game := s.start(t, s.Cases[0], "golden", engines.Table{HasBot: true})
	text := s.textOf(t, game)
	var page strings.Builder
	fmt.Fprintf(&page, "%s\n\n%s\n\n%s\n", text.Rules(game.setup.Seats), text.Syntax(), text.Board(game.start.View(1), 1))
	_, err := game.start.PlayOut(t.Context(), slices.Repeat([]string{engines.RandomBot}, game.setup.Seats), func(move engines.Move) {
		fmt.Fprintf(&page, "\nseat %d> %s\n%s\n", move.Seat, text.Format(move.Action), tell(text, move.Seat, move.After, move.Effect))
	})
	if err != nil {
		t.Fatal(err)
	}
	compareGolden(t, "text.txt", page.String(), "If the new wording is meant,")
}
