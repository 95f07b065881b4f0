package catalog_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/engines/catalog"
)

// Games share caches, pools and tables between matches, which the race detector checks here.
func TestGoroutinesThatShareAMatchPlayTheSameMoves(t *testing.T) {
	for _, game := range catalog.Games() {
		t.Run(game.Info().ID, func(t *testing.T) {
			config, err := game.Configure(nil, engines.Table{HasBot: true})
			if err != nil {
				t.Fatal(err)
			}
			match, err := game.Start(engines.Setup{Config: config, Seats: game.Info().DefaultSeats, Seed: "shared"})
			if err != nil {
				t.Fatal(err)
			}
			played := make([][]string, 3)
			var players sync.WaitGroup
			for i := range played {
				players.Go(func() {
					askForAHint(t, match)
					played[i] = firstMoves(t, match, 8)
				})
			}
			players.Wait()
			for _, moves := range played[1:] {
				if len(moves) == 0 || !slices.Equal(moves, played[0]) {
					t.Errorf("one goroutine played %q, and another %q", played[0], moves)
				}
			}
		})
	}
}

func askForAHint(t *testing.T, match engines.Match) {
	ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
	defer cancel()
	if _, err := match.Hint(ctx, match.ToAct()[0], nil); err != nil && !errors.Is(err, context.DeadlineExceeded) {
		t.Error(err)
	}
}

// firstMoves lets the bot "best" play every seat, for at most count moves.
func firstMoves(t *testing.T, match engines.Match, count int) (moves []string) {
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	bots := slices.Repeat([]string{"best"}, match.Game().Info().DefaultSeats)
	_, err := match.PlayOut(ctx, bots, func(move engines.Move) {
		if moves = append(moves, fmt.Sprint(move.Action)); len(moves) == count {
			stop()
		}
	})
	if err != nil && !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
	return moves
}
