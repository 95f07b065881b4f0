package memory

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/engines/internal/notation"
	memoryv1 "github.com/parlor-games/parlor/proto/parlor/memory/v1"
)

var _ engines.Notation[*memoryv1.Config, *memoryv1.Action, *memoryv1.View, *memoryv1.Event] = rules{}

func (rules) Explain(config *memoryv1.Config, seats int) string {
	start := fmt.Sprintf("Memory. %d cards lie face down, two of each face. A turn is two moves, each of which turns one card. ", 2*config.GetPairs())
	if seats == 1 {
		return start + "If they are a pair you take them; otherwise both close again. Clear the table in as few turns as you can."
	}
	return start + "If they are a pair you take them and go again; otherwise both close and the next seat plays. The most pairs win."
}

func (rules) Syntax(config *memoryv1.Config) string {
	return fmt.Sprintf("write the number of one card, from 1 to %d, such as 3", 2*config.GetPairs())
}

var movePattern = regexp.MustCompile(`^(?:turn|flip|cards?|and)*(\+?\d+)(?:turn|flip|cards?|and)*$`)

func (rules) Parse(_ *memoryv1.Config, words []string) (*memoryv1.Action, bool) {
	card, ok := notation.Number(movePattern, words)
	return &memoryv1.Action{Card: card}, ok
}

func (rules) Format(_ *memoryv1.Config, action *memoryv1.Action) string {
	return strconv.Itoa(int(action.GetCard()))
}

// Draw labels each card with its number, which is what a move names.
func (rules) Draw(_ *memoryv1.Config, view *memoryv1.View, viewer engines.Seat) string {
	var cards, lines []string
	for i, card := range view.GetCards() {
		text := fmt.Sprintf("%3d=%s", i+1, faceText(card.GetFace()))
		if card.GetTakenBy() != nobody {
			text += fmt.Sprint("/", card.GetTakenBy())
		}
		cards = append(cards, fmt.Sprintf("%-8s", text))
	}
	for row := range slices.Chunk(cards, int(view.GetColumns())) {
		lines = append(lines, strings.TrimRight(strings.Join(row, " "), " "))
	}
	lines = append(lines, "7=? card 7 is face down, 7=C its face is C, 7=C/1 seat 1 took it")

	var scores []string
	for i, pairs := range view.GetPairs() {
		scores = append(scores, fmt.Sprintf("seat %d%s has %d", i+1, notation.If(int(viewer) == i+1, " (you)"), pairs))
	}
	lines = append(lines, fmt.Sprintf("Pairs after %s: %s.", notation.Count(view.GetTurns(), "turn"), strings.Join(scores, ", ")))
	if last := view.GetLastTurn(); last != nil {
		shown := notation.List(last.GetCards(), func(card *memoryv1.OpenCard) string {
			return fmt.Sprintf("%d=%s", card.GetCard(), faceText(card.GetFace()))
		})
		lines = append(lines, fmt.Sprintf("Last turn, by seat %d: %s.", last.GetSeat(), shown))
	}
	if view.GetUpCard() != 0 {
		lines = append(lines, fmt.Sprintf("Card %d is up, as the first of this turn.", view.GetUpCard()))
	}
	return strings.Join(lines, "\n")
}

// faceText is letters, which cannot be taken for the number of a card.
func faceText(face int32) string {
	if face == 0 {
		return "?"
	}
	return notation.Letters(int(face))
}

func (rules) Narrate(_ *memoryv1.Config, event *memoryv1.Event) string {
	both := func(cards []*memoryv1.OpenCard) string {
		return fmt.Sprintf("cards %d and %d", cards[0].GetCard(), cards[1].GetCard())
	}
	switch kind := event.GetKind().(type) {
	case *memoryv1.Event_Turned:
		return fmt.Sprintf("{seat:%d} turned card %d: %s.", kind.Turned.GetSeat(), kind.Turned.GetCard(), faceText(kind.Turned.GetFace()))
	case *memoryv1.Event_Matched:
		return fmt.Sprintf("{seat:%d} took a pair: %s.", kind.Matched.GetSeat(), both(kind.Matched.GetCards()))
	case *memoryv1.Event_Missed:
		return fmt.Sprintf("{seat:%d} found no pair in %s.", kind.Missed.GetSeat(), both(kind.Missed.GetCards()))
	}
	return ""
}
