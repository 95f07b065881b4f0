package cli

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	memoryv1 "github.com/parlor-games/parlor/proto/parlor/memory/v1"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

type memory struct{}

func (memory) about() about {
	return about{
		id: "memory", title: "Memory", nicknames: []string{"pairs", "concentration"}, unit: "pair",
		examples: []string{"--pairs 8 --alone", "--bot sharp --bot forgetful", "--mind owl:add=2-4,div=1.1 --bot owl"},
		moves:    [][]string{{"7", "turn card 7"}, {"7 12", "turn both cards"}},
	}
}

func (memory) settings(cmd *cobra.Command) *parlorv1.Config {
	config := &memoryv1.Config{Delays: &memoryv1.Delays{}, Minds: map[string]*memoryv1.Mind{}}
	addSettings(cmd, config, [][2]string{{"pairs", "the `number` of pairs (default 18)"}})
	cmd.Flags().Func("mind", "make a bot for --bot, as `name:add=1-2,mult=2,...`; see parlor diagram", func(text string) error {
		name, mind, err := parseMind(text)
		if err != nil {
			return err
		}
		if config.Minds[name] != nil {
			return fmt.Errorf("there is a mind %q already", name)
		}
		config.Minds[name] = mind
		return nil
	})
	addSettings(cmd, config.Delays, [][2]string{
		{"second_card", "the `time` between a bot's two cards (default 0.6s)"},
		{"reveal", "the `time` that two cards stay open (default 1.2s)"},
		{"result_row", "the `time` between the rows of the result (default 0.3s)"},
	})
	return &parlorv1.Config{Game: &parlorv1.Config_Memory{Memory: config}}
}

func (memory) draw(s *scene) string {
	view, delays := s.GetView().GetMemory(), s.GetConfig().GetMemory().GetDelays()
	reveal := delays.GetReveal().AsDuration()
	// A transcript cannot close cards later, so it shows them until the next is turned.
	open := map[int32]int32{}
	if view.GetUpCard() == 0 && (!s.live || !s.past(reveal)) {
		for _, card := range view.GetLastTurn().GetCards() {
			open[card.GetCard()] = card.GetFace()
		}
	}

	var rows []string
	number := int32(0)
	for cards := range slices.Chunk(view.GetCards(), max(1, int(view.GetColumns()))) {
		var row []string
		for _, card := range cards {
			number++
			switch face := max(open[number], card.GetFace()); {
			case open[number] != 0, number == view.GetUpCard() && !s.over():
				row = append(row, hue(face).Reverse(true).Bold(true).Render(fmt.Sprintf("<%s>", centred(faceText(face)))))
			case s.over():
				row = append(row, hue(face).Render(" "+centred(faceText(face))+" "))
			case card.GetTakenBy() != 0:
				row = append(row, faint.Render("  ·  "))
			default:
				row = append(row, blue.Render("[")+centred(strconv.Itoa(int(number)))+blue.Render("]"))
			}
		}
		rows = append(rows, strings.Join(row, " "))
	}
	board := stack(rows...)
	if len(rows) <= 6 && !s.over() {
		board = paragraphs(rows...)
	}

	var scores [][]string
	for i, pairs := range view.GetPairs() {
		seat, pointer := int32(i+1), "  "
		if slices.Contains(s.GetToAct(), seat) {
			pointer = bold.Render("› ")
		}
		row := []string{pointer + s.name(seat), count(pairs, "pair")}
		if at(s.GetSeats(), seat).GetResigned() {
			row = append(row, faint.Render("resigned"))
		}
		scores = append(scores, row)
	}
	picture := beside(board, paragraphs(align(scores), faint.Render("  "+count(view.GetTurns(), "turn"))))
	if !s.over() {
		return picture
	}

	var hauls []string
	for i := range view.GetPairs() {
		if !s.live || s.past(reveal+time.Duration(i)*delays.GetResultRow().AsDuration()) {
			hauls = append(hauls, wrap(s.name(int32(i+1))+": "+haul(view, int32(i+1)), pageWidth-2))
		}
	}
	return paragraphs(picture, stack(hauls...))
}

// haul draws the pairs that a seat took.
func haul(view *memoryv1.View, seat int32) string {
	var pairs []string
	for _, card := range view.GetCards() {
		pair := hue(card.GetFace()).Render("<" + faceText(card.GetFace()) + ">")
		if card.GetTakenBy() == seat && !slices.Contains(pairs, pair) {
			pairs = append(pairs, pair)
		}
	}
	if len(pairs) == 0 {
		return faint.Render("no cards")
	}
	return strings.Join(pairs, " ")
}

// faceText is letters, which cannot be taken for the number of a card.
func faceText(face int32) string { return letters(int(face)) }

// centred pads text to three characters.
func centred(text string) string { return fmt.Sprintf("%-3s", fmt.Sprintf("%2s", text)) }

func (memory) ask(s *scene) string {
	if s.GetView().GetMemory().GetUpCard() != 0 {
		return "And the second card?"
	}
	return "Which card?"
}

func (memory) restyle(s *scene, news string) string {
	if s.live && strings.Contains(news, " turned card ") {
		return "" // news stays on the screen, so it would give away cards that the player must remember
	}
	return news
}

// complete makes two moves of a line that names both cards of a turn.
func (memory) complete(s *scene, line string) ([]string, error) {
	cards := without(splitAtCommas(words(line)), "turn", "flip", "card", "cards", "and")
	if len(cards) != 2 || slices.ContainsFunc(cards, func(card string) bool { _, ok := parseNumber(card); return !ok }) {
		return asTyped(line), nil
	}
	if s.live && s.GetView().GetMemory().GetUpCard() != 0 {
		return nil, errors.New("one card is up already, so name only the second") // the other would begin the next turn
	}
	return cards, nil
}

func (memory) worth(s *scene, value float64) string {
	if len(s.GetSeats()) == 1 {
		return fmt.Sprintf("%.2f turns to go", -value)
	}
	return fmt.Sprintf("%+.2f pairs", value)
}
