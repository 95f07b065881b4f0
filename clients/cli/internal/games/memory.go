package games

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/parlor-games/parlor/clients/cli/internal/draw"
	"github.com/parlor-games/parlor/clients/cli/internal/ordinal"
	"github.com/parlor-games/parlor/clients/cli/internal/parse"
	memoryv1 "github.com/parlor-games/parlor/proto/parlor/memory/v1"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

func memory() Game {
	return Game{
		ID: "memory", Title: "Memory", Nicknames: []string{"pairs", "concentration"}, Unit: "pair",
		Examples: []string{"--pairs 8 --alone", "--bot sharp --bot forgetful", "--mind owl:add=2-4,div=1.1 --bot owl"},
		Moves:    [][]string{{"7", "turn card 7"}, {"7 12", "turn both cards"}},
		Settings: [][2]string{
			{"pairs", "the `number` of pairs (default 18)"},
			{"delays.second_card", "the `time` between a bot's two cards (default 0.6s)"},
			{"delays.reveal", "the `time` that two cards stay open (default 1.2s)"},
			{"delays.result_row", "the `time` between the rows of the result (default 0.3s)"},
		},
		List:       List{"mind", "make a bot for --bot, as `name:add=1-2,mult=2,...`; see parlor diagram", addMind},
		SameForAll: true,
		Complete:   bothCards,
		Retouch:    keepDelays,
		// News stays on the screen, so it would give away cards that the player must remember.
		Fleeting: func(event *parlorv1.Event) bool { return event.GetMemory().GetTurned() != nil },
		Worth: func(s *draw.Scene, value float64) string {
			if len(s.GetSeats()) == 1 {
				return fmt.Sprintf("%.2f turns to go", -value)
			}
			return fmt.Sprintf("%+.2f pairs", value)
		},
	}
}

func addMind(config *parlorv1.Config, text string) error {
	name, mind, err := parse.Mind(text)
	if err != nil {
		return err
	}
	if config.GetMemory().GetMinds()[name] != nil {
		return fmt.Errorf("there is a mind %q already", name)
	}
	proto.Merge(config.GetMemory(), &memoryv1.Config{Minds: map[string]*memoryv1.Mind{name: mind}})
	return nil
}

// bothCards makes two moves of a line that names both cards of a turn.
func bothCards(s *draw.Scene, line string) ([]string, error) {
	cards := parse.Without(parse.Words(line), "turn", "flip", "card", "cards", "and")
	if len(cards) != 2 || slices.ContainsFunc(cards, func(card string) bool { _, ok := parse.Number(card); return !ok }) {
		return AsTyped(line), nil
	}
	if s.Live && s.GetView().GetMemory().GetUpCard() != 0 {
		return nil, errors.New("one card is up already, so name only the second") // the other would begin the next turn
	}
	return cards, nil
}

// keepDelays puts the cards of a turn away once their time is up, and shows a result row by row.
// A transcript cannot change later, so there the cards stay open until the next is turned.
func keepDelays(s *draw.Scene) {
	view, delays := s.GetView().GetMemory(), s.GetConfig().GetMemory().GetDelays()
	reveal := delays.GetReveal().AsDuration()
	if !s.Live || view.GetUpCard() != 0 && !s.Over() {
		return
	}
	if s.Over() {
		s.Board.Areas = slices.DeleteFunc(s.Board.Areas, func(area *parlorv1.Area) bool {
			return area.GetSeat() != 0 && !s.Past(reveal+time.Duration(area.GetSeat()-1)*delays.GetResultRow().AsDuration())
		})
	}
	for _, piece := range ordinal.At(s.Board.GetAreas(), 1).GetPieces() {
		switch {
		case !piece.GetMarked() || !s.Past(reveal):
		case s.Over():
			piece.Marked = false
		case view.GetLastTurn().GetMatched():
			piece.Reset()
		default:
			piece.Label, piece.FaceDown = piece.GetId(), true
		}
	}
}
