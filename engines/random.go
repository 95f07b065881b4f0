package engines

import (
	"context"
	"math/rand/v2"
	"slices"

	"google.golang.org/protobuf/proto"
)

// RandomPlayer is a game whose states cost much more to store than its moves to play, and that
// can play a whole game without storing them. [Rules] may implement it.
type RandomPlayer[C, S proto.Message] interface {
	// PlayRandomly returns the state in which [Match.PlayOut] would end with [RandomBot] in every seat.
	PlayRandomly(ctx context.Context, config C, state S, game RandomGame) (S, error)
}

// RandomGame is what a [RandomPlayer] needs besides the state.
type RandomGame struct {
	Chance Chance
	// BotLuck returns the Rand of a seat's [Turn] after a number of moves.
	BotLuck func(seat Seat, moves int) *rand.Rand
	// Moved is to be called after each move.
	Moved func(seat Seat)
}

// PlayRandomly plays the same game as [Match.PlayOut] with [RandomBot] in every seat. It tells
// only who made each move, which lets some games play much faster.
func (m Match) PlayRandomly(ctx context.Context, moved func(Seat)) (Match, error) {
	player, ok := m.game.rules.randomPlayer()
	if !ok || m.Over() || len(m.resigned) > 0 {
		return m.PlayOut(ctx, slices.Repeat([]string{RandomBot}, m.seats), func(move Move) { moved(move.Seat) })
	}
	end := m
	state, err := player.PlayRandomly(ctx, m.config, m.state, RandomGame{Chance: m.chance, BotLuck: m.botLuck, Moved: func(seat Seat) {
		end.moves++
		moved(seat)
	}})
	if err != nil {
		return m, err
	}
	end.state, end.toAct = state, nil
	return end, nil
}

func (e erased[C, S, A, V, E]) randomPlayer() (RandomPlayer[message, message], bool) {
	typed, ok := e.rules.(RandomPlayer[C, S])
	return erasedRandomPlayer[C, S]{typed}, ok
}

type erasedRandomPlayer[C, S proto.Message] struct{ typed RandomPlayer[C, S] }

func (e erasedRandomPlayer[C, S]) PlayRandomly(ctx context.Context, config, state message, game RandomGame) (message, error) {
	return e.typed.PlayRandomly(ctx, config.(C), state.(S), game)
}
