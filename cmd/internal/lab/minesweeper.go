package lab

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"
	"google.golang.org/protobuf/proto"

	"github.com/parlor-games/parlor/cmd/internal/output"
	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/engines/minesweeper"
	"github.com/parlor-games/parlor/internal/cputime"
)

func minesweeperCommands() []*cobra.Command {
	var (
		config, seed   string
		games, workers int
		asJSON         bool
	)
	cmd := &cobra.Command{
		Use:   "minesweeper-hints",
		Short: "Play Minesweeper by its hints, and time them",
		Long: `Play Minesweeper by its hints, and time them.

It asks for a hint before every move. It also counts the guesses, and times the
first uncover, which lays the mines. Ctrl-C reports the games played so far.`,
		Example: `  parlor-lab minesweeper-hints --config '{"mode": "EXPERT"}'
  parlor-lab minesweeper-hints --config '{"mode": "EXPERT", "noGuess": true}'`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if games < 1 {
				return fmt.Errorf("--games is %d; it must be at least 1", games)
			}
			filled, err := parseConfig(minesweeper.Game, config)
			if err != nil {
				return fmt.Errorf("--config: %w", err)
			}
			play := func(ctx context.Context, i int) (sweep, error) {
				return sweepByHints(ctx, filled, fmt.Sprintf("%s/%d", seed, i+1))
			}
			var tally sweepTally
			bar := output.StartProgress(cmd.ErrOrStderr(), games, "games")
			err = runInOrder(cmd.Context(), workers, games, play, func(s sweep) {
				tally.add(s)
				bar.Add(1)
			})
			bar.Clear()
			if err != nil && !errors.Is(err, context.Canceled) {
				return err
			}
			return errors.Join(tally.report(cmd.OutOrStdout(), asJSON), err)
		},
	}
	flags := cmd.Flags()
	flags.IntVar(&games, "games", 1000, "how many games to play")
	flags.StringVar(&seed, "seed", "arena", "any text; game N is played with the seed SEED/N")
	flags.StringVar(&config, "config", "", "the game's config, as `JSON`")
	flags.BoolVar(&asJSON, "json", false, "print the report as JSON")
	addWorkersFlag(cmd, &workers)
	return []*cobra.Command{cmd}
}

// sweep is one game played by hints.
type sweep struct {
	won          bool
	firstUncover time.Duration
	hints        []sweepHint
}

type sweepHint struct {
	took         time.Duration
	guess, exact bool
}

func sweepByHints(ctx context.Context, config proto.Message, seed string) (sweep, error) {
	match, err := minesweeper.Game.Start(engines.Setup{Config: config, Seats: 1, Seed: seed})
	if err != nil {
		return sweep{}, err
	}
	var s sweep
	for !match.Over() {
		asked := cputime.Thread()
		hint, err := match.Hint(ctx, 1, nil) // the view is all that these hints read
		if err = errors.Join(err, ctx.Err()); err != nil {
			return sweep{}, err
		}
		answered, best := cputime.Thread(), hint.Options[0]
		if match, _, err = match.Act(1, best.Action); err != nil {
			return sweep{}, fmt.Errorf("seed %q: the hinted {%v}: %w", seed, best.Action, err)
		}
		if len(s.hints) == 0 {
			s.firstUncover = cputime.Thread() - answered
		}
		s.hints = append(s.hints, sweepHint{took: answered - asked, guess: best.Value < 1, exact: hint.Exact})
	}
	s.won = match.Standings()[0].Result == engines.Win
	return s, nil
}

type sweepTally struct {
	wins, inexact                 int
	firstUncovers, hints, guesses timings
}

func (t *sweepTally) add(s sweep) {
	if s.won {
		t.wins++
	}
	t.firstUncovers.add(s.firstUncover)
	for _, hint := range s.hints {
		t.hints.add(hint.took)
		if hint.guess {
			t.guesses.add(hint.took)
		}
		if !hint.exact {
			t.inexact++
		}
	}
}

// sweepReport is what --json prints.
type sweepReport struct {
	Games               int           `json:"games"`
	Wins                rate          `json:"wins"`
	Hints               int           `json:"hints"`
	Guesses             int           `json:"guesses"`
	Inexact             int           `json:"inexact"`
	Clock               string        `json:"clock"`
	HintSeconds         timingSummary `json:"hintSeconds"`
	GuessSeconds        timingSummary `json:"guessSeconds"`
	FirstUncoverSeconds timingSummary `json:"firstUncoverSeconds"`
}

func (t *sweepTally) report(out io.Writer, asJSON bool) error {
	games := t.firstUncovers.count
	r := sweepReport{
		Games: games, Wins: rateOf(t.wins, games),
		Hints: t.hints.count, Guesses: t.guesses.count, Inexact: t.inexact, Clock: cputime.Clock,
		HintSeconds: t.hints.summary(), GuessSeconds: t.guesses.summary(), FirstUncoverSeconds: t.firstUncovers.summary(),
	}
	if asJSON {
		return output.WriteJSON(out, r)
	}
	_, err := fmt.Fprintf(out, `games           %d
wins            %v
hints           %d, of which %d guesses and %d not exact
a hint          %v
a guess         %v
first uncover   %v

Times are %s time.
`, r.Games, r.Wins, r.Hints, r.Guesses, r.Inexact, r.HintSeconds, r.GuessSeconds, r.FirstUncoverSeconds, r.Clock)
	return err
}
