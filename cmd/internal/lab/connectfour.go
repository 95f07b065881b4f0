package lab

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/parlor-games/parlor/cmd/internal/output"
	"github.com/parlor-games/parlor/engines/connectfour"
	"github.com/parlor-games/parlor/engines/connectfour/connectfourlab"
	"github.com/parlor-games/parlor/internal/cputime"
)

func connectFourCommands() []*cobra.Command {
	return []*cobra.Command{bookCommand(), solveCommand()}
}

func bookCommand() *cobra.Command {
	var workers int
	cmd := &cobra.Command{
		Use:   "connect-four-book FILE",
		Short: "Generate Connect Four's opening book",
		Long: `Generate Connect Four's opening book.

It solves every early position. Then it plays the bot "best" in both seats against
every reply, and adds the positions that would take that bot too long.

It appends to FILE whatever FILE lacks, so it resumes after Ctrl-C, and on a
finished book it repeats the check and adds nothing. It needs 2 GiB of memory.`,
		Example: "  parlor-lab connect-four-book engines/connectfour/internal/solver/book.txt",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if workers < 1 {
				return fmt.Errorf("--workers is %d; it must be at least 1", workers)
			}
			file, err := os.OpenFile(args[0], os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o644)
			if err != nil {
				return err
			}
			if err = connectfourlab.ExtendBook(cmd.Context(), file, workers, cmd.OutOrStdout()); err != nil {
				err = fmt.Errorf("%s: %w", args[0], err)
			}
			return errors.Join(err, file.Close())
		},
	}
	addWorkersFlag(cmd, &workers)
	return cmd
}

func solveCommand() *cobra.Command {
	var (
		unaided, asJSON bool
		first, workers  int
	)
	cmd := &cobra.Command{
		Use:   "connect-four-solve FILE [FILE...]",
		Short: "Check Connect Four's solver against known scores",
		Long: `Check Connect Four's solver against known scores.

Each line of a FILE has the moves of a position and its score, such as "4455 18".
The report gives, by file, how many scores were right and what they cost. The
command fails if any was wrong.`,
		Example: "  parlor-lab connect-four-solve --no-book Test_L2_R2",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, paths []string) error {
			if first < 0 {
				return fmt.Errorf("--first is %d; it must not be negative", first)
			}
			var reports []solveReport
			wrong := 0
			for _, path := range paths {
				report, err := checkScores(cmd, path, first, workers, unaided)
				if err != nil {
					return err
				}
				reports, wrong = append(reports, report), wrong+len(report.Wrong)
				if !asJSON {
					report.print(cmd.OutOrStdout())
				}
			}
			var err error
			if asJSON {
				err = output.WriteJSON(cmd.OutOrStdout(), reports)
			}
			if wrong > 0 {
				err = errors.Join(err, fmt.Errorf("the solver disagrees with %d of the scores", wrong))
			}
			return err
		},
	}
	flags := cmd.Flags()
	flags.BoolVar(&unaided, "no-book", false, "use no opening book, and an empty table for each position")
	flags.IntVar(&first, "first", 0, "solve only the first `N` positions of each file")
	flags.BoolVar(&asJSON, "json", false, "print the report as JSON")
	addWorkersFlag(cmd, &workers)
	return cmd
}

// solveReport is how the solver did on one file.
type solveReport struct {
	File      string        `json:"file"`
	Positions int           `json:"positions"`
	Wrong     []wrongScore  `json:"wrong"`
	Nodes     estimate      `json:"nodes"`
	Seconds   estimate      `json:"seconds"`
	Times     timingSummary `json:"times"`
}

type wrongScore struct {
	Moves string `json:"moves"`
	Got   int    `json:"got"`
	Want  int    `json:"want"`
}

func (r solveReport) print(out io.Writer) {
	fmt.Fprintf(out, "%s: %d of %d right\n", r.File, r.Positions-len(r.Wrong), r.Positions)
	fmt.Fprintf(out, "  nodes: mean %.0f ± %.0f\n", r.Nodes.Mean, r.Nodes.Margin)
	fmt.Fprintf(out, "  %s time: mean %s, %s\n", cputime.Clock, formatSeconds(r.Seconds.Mean), r.Times)
	for _, w := range r.Wrong {
		fmt.Fprintf(out, "  %s scores %d, not %d\n", w.Moves, w.Got, w.Want)
	}
}

func checkScores(cmd *cobra.Command, path string, first, workers int, unaided bool) (solveReport, error) {
	positions, err := readScores(path)
	if err != nil {
		return solveReport{}, err
	}
	if first > 0 {
		positions = positions[:min(first, len(positions))]
	}

	type attempt struct {
		scoredPosition
		solution connectfour.Solution
		time     time.Duration
	}
	solve := func(ctx context.Context, i int) (a attempt, err error) {
		a.scoredPosition = positions[i]
		before := cputime.Thread()
		if unaided {
			a.solution, err = connectfourlab.SolveUnaided(ctx, a.moves)
		} else {
			a.solution, err = connectfour.Solve(ctx, a.moves, false)
		}
		a.time = cputime.Thread() - before
		if err != nil {
			return a, fmt.Errorf("%s, line %d: %w", path, a.line, err)
		}
		return a, nil
	}

	report := solveReport{File: path, Positions: len(positions), Wrong: []wrongScore{}}
	var (
		nodes, seconds sample
		times          timings
	)
	bar := output.StartProgress(cmd.ErrOrStderr(), len(positions), "positions")
	defer bar.Clear()
	err = runInOrder(cmd.Context(), workers, len(positions), solve, func(a attempt) {
		if !a.solution.Exact || a.solution.Score != a.score {
			report.Wrong = append(report.Wrong, wrongScore{Moves: a.moves, Got: a.solution.Score, Want: a.score})
		}
		nodes.add(float64(a.solution.Nodes))
		seconds.add(a.time.Seconds())
		times.add(a.time)
		bar.Add(1)
	})
	report.Nodes, report.Seconds, report.Times = nodes.estimate(), seconds.estimate(), times.summary()
	return report, err
}

// scoredPosition is a line of a file of known scores.
type scoredPosition struct {
	line  int
	moves string
	score int
}

func readScores(path string) ([]scoredPosition, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var positions []scoredPosition
	for i, line := range strings.Split(strings.TrimPrefix(string(text), "\uFEFF"), "\n") {
		fields := strings.Fields(line)
		if len(fields) == 0 {
			continue
		}
		score, err := strconv.Atoi(fields[len(fields)-1])
		if err != nil || len(fields) != 2 {
			return nil, fmt.Errorf(`%s, line %d: %.60q is not moves and a score, such as "4455 18"`, path, i+1, line)
		}
		positions = append(positions, scoredPosition{line: i + 1, moves: fields[0], score: score})
	}
	if len(positions) == 0 {
		return nil, fmt.Errorf(`%s has no positions; give one a line, such as "4455 18"`, path)
	}
	return positions, nil
}
