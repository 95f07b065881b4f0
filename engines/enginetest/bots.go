package enginetest

import (
	"context"
	"math"
	"slices"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/parlor-games/parlor/engines"
)

func (s Suite[C, S, A]) checkBots(t tester, c Case[C]) {
	game := s.start(t, c, "bots", engines.Table{HasBot: true})
	bots := s.Game.Bots(game.setup.Config)
	if len(bots) == 0 {
		t.Fatalf("the config has no bot, so nothing was checked")
	}
	for _, bot := range bots {
		var runs [2][]proto.Message
		for i := range runs {
			everySeat := slices.Repeat([]string{bot.Name}, game.setup.Seats)
			_, err := game.start.PlayOut(t.Context(), everySeat, func(move engines.Move) {
				if runs[i] = append(runs[i], move.Action); len(runs[i]) == maxMoves {
					t.Fatalf("%s has not finished after %d moves", bot.Name, maxMoves)
				}
			})
			if err != nil {
				t.Fatalf("%v", err)
			}
		}
		if !slices.EqualFunc(runs[0], runs[1], proto.Equal) {
			t.Errorf("%s plays two different games from one seed", bot.Name)
		}
	}
}

// checkHints asks for hints with an expired context, which is when a hint is most likely
// to come back empty or wrong.
func (s Suite[C, S, A]) checkHints(t tester, c Case[C]) {
	late, cancel := context.WithDeadline(t.Context(), time.Time{})
	defer cancel()

	const hintsPerGame = 8
	game := s.play(t, c, "hints")
	for i := 0; i < len(game.moves); i += 1 + len(game.moves)/hintsPerGame {
		match, seat := game.before(i), game.moves[i].Seat
		hint, err := match.Hint(late, seat, game.eventsBefore(i))
		if err != nil || len(hint.Options) == 0 {
			t.Fatalf("before move %d: got %v, %v; want at least one option", i+1, hint, err)
		}
		latest := game.latestEvents(i)
		short, err := match.Hint(late, seat, latest)
		if err != nil {
			t.Fatalf("before move %d: the hint from the last %d events: %v", i+1, len(latest), err)
		}
		if !sameHint(short, hint) {
			// An estimate may gain from earlier searches, and then it differs when asked again too.
			again, err := match.Hint(late, seat, game.eventsBefore(i))
			if err != nil || sameHint(again, hint) || short.Exact && hint.Exact {
				t.Fatalf("before move %d: the hint from the last %d events is %v; from all it is %v, %v", i+1, len(latest), short, again, err)
			}
		}
		demandLegalOptions(t, match, seat, hint)
	}
}

func demandLegalOptions(t tester, match engines.Match, seat engines.Seat, hint engines.Hint[proto.Message]) {
	t.Helper()
	for _, option := range hint.Options {
		if _, _, err := match.Act(seat, option.Action); err != nil {
			t.Fatalf("at {%v} the hinted {%v} is refused: %v", match.View(seat), option.Action, err)
		}
		if math.IsNaN(option.Value) || math.IsInf(option.Value, 0) {
			t.Fatalf("at {%v} the hinted {%v} is worth %v", match.View(seat), option.Action, option.Value)
		}
	}
}

// latestEvents returns no more of the events before move i than its hint asks for.
func (r record) latestEvents(i int) (events []engines.Event[proto.Message]) {
	for j := i - 1; j >= 0 && r.before(i).HintNeedsEarlier(r.moves[i].Seat, events); j-- {
		events = slices.Concat(r.moves[j].Effect.Events, events)
	}
	return events
}

func sameHint(a, b engines.Hint[proto.Message]) bool {
	return slices.EqualFunc(a.Options, b.Options, func(a, b engines.Option[proto.Message]) bool {
		return a.Value == b.Value && proto.Equal(a.Action, b.Action)
	})
}
