package engines

import (
	"context"
	"math/rand/v2"
	"time"

	"google.golang.org/protobuf/proto"
)

type (
	message = proto.Message
	anyTurn = Turn[message, message, message]
	anyBot  = Bot[message, message, message, message]
)

// anyRules is Rules with every optional interface, over messages of any type.
type anyRules interface {
	Rules[message, message, message, message, message]
	Settler[message, message, message]
	HistoryTrimmer[message, message]
	Versioner[message]
	Ranker[message, message]
	Interrupter[message, message]

	guess(config, state message, seat Seat, random *rand.Rand) (message, error)
	randomPlayer() (RandomPlayer[message, message], bool)
	encoding(config message, seats int) (anyEncoding, bool)
	applyQuietly(config, state message, seat Seat, action message, chance Chance) error
	viewReusing(config, state message, viewer Viewer, spare message) message
}

// erased adapts typed rules to anyRules. Its type assertions hold because Game
// and Match check the type of every message that enters from outside.
type erased[C, S, A, V, E proto.Message] struct {
	rules Rules[C, S, A, V, E]
}

func (e erased[C, S, A, V, E]) Info() Info { return e.rules.Info() }

func (e erased[C, S, A, V, E]) Configure(config message, table Table) error {
	return e.rules.Configure(config.(C), table)
}

func (e erased[C, S, A, V, E]) Start(config message, seats int, chance Chance) message {
	return e.rules.Start(config.(C), seats, chance)
}

func (e erased[C, S, A, V, E]) Apply(config, state message, seat Seat, action message, chance Chance) (Effect[message], error) {
	effect, err := e.rules.Apply(config.(C), state.(S), seat, action.(A), chance)
	return eraseEffect(effect), err
}

func eraseEffect[E proto.Message](effect Effect[E]) Effect[message] {
	events := convert(effect.Events, func(event Event[E]) Event[message] {
		return Event[message]{Payload: event.Payload, Only: event.Only}
	})
	return Effect[message]{Events: events, Rearranged: effect.Rearranged, Action: effect.Action}
}

func (e erased[C, S, A, V, E]) ToAct(config, state message) []Seat {
	return e.rules.ToAct(config.(C), state.(S))
}

func (e erased[C, S, A, V, E]) MayAct(config, state message) []Seat {
	if interrupter, ok := e.rules.(Interrupter[C, S]); ok {
		return interrupter.MayAct(config.(C), state.(S))
	}
	return nil
}

func (e erased[C, S, A, V, E]) View(config, state message, viewer Viewer) message {
	return e.rules.View(config.(C), state.(S), viewer)
}

func (e erased[C, S, A, V, E]) Actions(config, view message, seat Seat) []message {
	return convert(e.rules.Actions(config.(C), view.(V), seat), func(action A) message { return action })
}

func (e erased[C, S, A, V, E]) Standings(config, state message) []Standing {
	return e.rules.Standings(config.(C), state.(S))
}

func (e erased[C, S, A, V, E]) Rank(config, state message) (places, teams []int) {
	if ranker, ok := e.rules.(Ranker[C, S]); ok {
		return ranker.Rank(config.(C), state.(S))
	}
	return nil, nil
}

func (e erased[C, S, A, V, E]) Bots(config message) []anyBot {
	return convert(e.rules.Bots(config.(C)), func(bot Bot[C, A, V, E]) anyBot {
		move := func(ctx context.Context, turn anyTurn) (message, []byte, error) {
			return bot.Move(ctx, e.typed(turn))
		}
		return anyBot{Name: bot.Name, Description: bot.Description, Move: move}
	})
}

func (e erased[C, S, A, V, E]) Hint(ctx context.Context, turn anyTurn) (Hint[message], error) {
	hint, err := e.rules.Hint(ctx, e.typed(turn))
	options := convert(hint.Options, func(option Option[A]) Option[message] {
		return Option[message]{Action: option.Action, Value: option.Value}
	})
	return Hint[message]{Options: options, Exact: hint.Exact}, err
}

func (e erased[C, S, A, V, E]) Pause(config, view message) time.Duration {
	return e.rules.Pause(config.(C), view.(V))
}

func (e erased[C, S, A, V, E]) Settle(config, state message) Effect[message] {
	if settler, ok := e.rules.(Settler[C, S, E]); ok {
		return eraseEffect(settler.Settle(config.(C), state.(S)))
	}
	return Effect[message]{}
}

func (e erased[C, S, A, V, E]) HintNeedsEarlier(config message, latest []message) bool {
	trimmer, ok := e.rules.(HistoryTrimmer[C, E])
	return !ok || trimmer.HintNeedsEarlier(config.(C), convert(latest, func(event message) E { return event.(E) }))
}

func (e erased[C, S, A, V, E]) RulesVersion(config message) int {
	if versioner, ok := e.rules.(Versioner[C]); ok {
		return versioner.RulesVersion(config.(C))
	}
	return e.rules.Info().RulesVersion
}

func (erased[C, S, A, V, E]) typed(turn anyTurn) Turn[C, V, E] {
	return Turn[C, V, E]{
		Config:  turn.Config.(C),
		Seat:    turn.Seat,
		View:    turn.View.(V),
		Notes:   turn.Notes,
		Events:  convert(turn.Events, func(event message) E { return event.(E) }),
		MayWait: turn.MayWait,
		Rand:    turn.Rand,
	}
}

func convert[From, To any](items []From, f func(From) To) []To {
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = f(item)
	}
	return converted
}
