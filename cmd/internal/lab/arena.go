package lab

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"
	"google.golang.org/protobuf/proto"

	"github.com/parlor-games/parlor/cmd/internal/output"
	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/engines/script"
	"github.com/parlor-games/parlor/internal/cputime"
)

// ArenaCommand returns the arena, which knows the given games beside the five.
func ArenaCommand(added ...*engines.Game) *cobra.Command {
	var (
		a       = arena{added: slices.Clip(added), games: 1000}
		config  string
		workers int
		asJSON  bool
	)
	cmd := &cobra.Command{
		Use:   "arena GAME BOT [BOT...]",
		Short: "Play bots against each other, without a server",
		Long: `Play bots against each other, without a server.

The bots sit in the order given, and the game's default bot takes any other seat
that the game needs. The same arguments always give the same games, on any
number of cores. Ctrl-C reports the games played so far.`,
		Example: `  parlor-lab arena connect-four hard medium --rotate
  parlor-lab arena battleship best hunter --review --games 200
  parlor-lab arena minesweeper best --config '{"mode": "EXPERT"}' --games 200
  parlor-lab arena memory best sharp average --json`,
		ValidArgsFunction: a.complete,
		RunE: func(cmd *cobra.Command, args []string) error {
			pool := script.NewPool(max(1, workers) * scriptBytesPerWorker)
			defer pool.Close()
			if err := a.loadScripts(pool); err != nil {
				return err
			}
			if err := a.setUp(args, config); err != nil {
				return err
			}
			bar := output.StartProgress(cmd.ErrOrStderr(), a.games, "games")
			tallies := make([]arenaTally, len(a.bots))
			err := runInOrder(cmd.Context(), workers, a.games, a.play, func(showings []showing) {
				for i, s := range showings {
					tallies[i].add(s)
				}
				bar.Add(1)
			})
			bar.Clear()
			if err != nil && !errors.Is(err, context.Canceled) {
				return err
			}
			return errors.Join(a.report(cmd.OutOrStdout(), tallies, asJSON), err)
		},
	}
	if len(added) > 0 {
		cmd.Example = fmt.Sprintf("  arena %s best random --rotate", added[0].Info().ID)
	}
	flags := cmd.Flags()
	flags.Var(gamesFlag{&a}, "games", "how many games to play; or a folder of games that are scripts. Give it twice for both")
	flags.StringVar(&a.seed, "seed", "arena", "any text; game N is played with the seed SEED/N")
	flags.StringVar(&config, "config", "", "the game's config, as `JSON`")
	flags.BoolVar(&a.rotate, "rotate", false, "move every bot on by one seat after each game")
	flags.BoolVar(&a.review, "review", false, "grade every move, and report each bot's regret")
	flags.BoolVar(&asJSON, "json", false, "print the report as JSON")
	addWorkersFlag(cmd, &workers)
	return cmd
}

// arena is a series of games between the same bots.
type arena struct {
	added  []*engines.Game
	game   *engines.Game
	config proto.Message
	bots   []string
	games  int
	seed   string
	rotate bool
	review bool

	// folder has scripts, and scriptErrors says why some of them are not among the added games.
	folder       string
	scriptErrors error
}

// clock returns what times the moves, and its name. An added game thinks on other threads than
// its caller's, so the CPU time of that would miss it.
func (a *arena) clock() (name string, read func() time.Duration) {
	if start := time.Now(); slices.Contains(a.added, a.game) {
		return "wall-clock", func() time.Duration { return time.Since(start) }
	}
	return cputime.Clock, cputime.Thread
}

// showing is how one bot did in one game.
type showing struct {
	engines.Standing
	moveTimes []time.Duration

	// The rest is set by a review.
	grades
	reviewTime time.Duration
	unit       string
}

// play plays game i, counted from 0, and returns the showing of each of a.bots.
func (a *arena) play(ctx context.Context, i int) ([]showing, error) {
	seats, shift := len(a.bots), 0
	if a.rotate {
		shift = i % seats
	}
	seed := fmt.Sprintf("%s/%d", a.seed, i+1)
	start, err := a.game.Start(engines.Setup{Config: a.config, Seats: seats, Seed: seed})
	if err != nil {
		return nil, err
	}

	showings := make([]showing, seats)
	var moves []engines.Move
	_, clock := a.clock()
	before := clock()
	timeMove := func(seat engines.Seat) {
		now, s := clock(), &showings[seat-1]
		s.moveTimes, before = append(s.moveTimes, now-before), now
	}
	var match engines.Match
	if a.review || slices.ContainsFunc(a.bots, func(bot string) bool { return bot != engines.RandomBot }) {
		match, err = start.PlayOut(ctx, rotated(a.bots, shift), func(move engines.Move) {
			if timeMove(move.Seat); a.review {
				moves = append(moves, move)
			}
		})
	} else {
		match, err = start.PlayRandomly(ctx, timeMove)
	}
	if err == nil && a.review {
		err = review(ctx, clock, start, moves, showings)
	}
	if err != nil {
		return nil, fmt.Errorf("game %d: %w", i+1, err)
	}
	for seat, standing := range match.Standings() {
		showings[seat].Standing = standing
	}
	return rotated(showings, seats-shift), nil
}

// rotated moves every item on by shift places, around the end.
func rotated[T any](items []T, shift int) []T {
	cut := len(items) - shift
	return slices.Concat(items[cut:], items[:cut])
}
