package loadlab

import (
	"cmp"
	"errors"
	"fmt"
	"runtime"
	"slices"

	"github.com/spf13/cobra"

	"github.com/parlor-games/parlor/cmd/internal/load"
)

// addViaFlag returns a function that reads the flag.
func addViaFlag(cmd *cobra.Command) func() ([]load.Via, error) {
	values := cmd.Flags().StringSlice("via", []string{"grpc-shared", "grpc", "sse", "websocket"},
		"`ways` to watch: grpc-shared (100 to a connection), or grpc, sse or websocket (a connection each)")
	return func() ([]load.Via, error) {
		return flagChoices("via", *values, load.SharedGRPC, load.OwnGRPC, load.SSE, load.Sockets)
	}
}

func loadWatchersCommand(s *loadSettings) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "watchers",
		Short: "Measure the server's memory for each open watcher",
		Long: `Measure the server's memory for each open watcher.

A server starts on stored sessions, and is weighed before and after the watchers
have each had their first frame. "Resident" is the growth of the process, garbage
and the store's cache included. "Live" is that of Go's heap and stacks in use, after
collecting; it counts the untouched part of a buffer too, so it can be the larger.
Neither has the kernel's memory for sockets.`,
		Args: cobra.NoArgs,
	}
	readVia := addViaFlag(cmd)
	watchers := cmd.Flags().Int("watchers", 10_000, "how many streams to open")
	sessions := cmd.Flags().Int("sessions", 0, "how many sessions they watch (default: one each)")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		ways, err := readVia()
		if err := errors.Join(err, flagWithin("watchers", *watchers, 1, 100_000), flagWithin("sessions", *sessions, 0, *watchers)); err != nil {
			return err
		}
		var results []load.WatchersResult
		rows := [][]string{{"", "resident KiB/watcher", "live KiB/watcher"}}
		for _, via := range ways {
			r, err := s.parlord.Watchers(cmd.Context(), via, *watchers, cmp.Or(*sessions, *watchers))
			if err != nil {
				return fmt.Errorf("%s: %w", via, err)
			}
			results = append(results, r)
			rows = append(rows, []string{string(via), fmt.Sprintf("%.1f", r.ResidentBytes/1024), fmt.Sprintf("%.1f", r.LiveBytes/1024)})
		}
		return s.print(cmd, map[string]any{"watchers": *watchers, "results": results}, rows)
	}
	return cmd
}

func loadSpectatorsCommand(s *loadSettings) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "spectators",
		Short: "Measure what a crowd of spectators costs one game",
		Long: `Measure what a crowd of spectators costs one game.

One table plays over Play, with the crowd and without it in turn. Each move waits
until everyone has the last, so it is one frame for each spectator. The crowd's
arrival at a game is not measured. It shares the machine and a process with the
players, so their latency includes some of its reading.`,
		Args: cobra.NoArgs,
	}
	readVia := addViaFlag(cmd)
	spectators := cmd.Flags().Int("spectators", 1000, "how many watch")
	moves := cmd.Flags().Int("moves", 300, "least moves to measure, with them and without")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		ways, err := readVia()
		if err := errors.Join(err, flagWithin("spectators", *spectators, 1, 100_000), flagWithin("moves", *moves, 1, 100_000)); err != nil {
			return err
		}
		var results []load.SpectatorsResult
		rows := [][]string{{"p50 / p99 ms", "players alone", "players watched", "last spectator", "CPU µs/frame"}}
		pair := func(p50, p99 float64) string { return fmt.Sprintf("%.2f / %.2f", p50, p99) }
		for _, via := range ways {
			r, err := s.parlord.Spectators(cmd.Context(), via, *spectators, *moves)
			if err != nil {
				return fmt.Errorf("%s: %w", via, err)
			}
			results = append(results, r)
			rows = append(rows, []string{
				string(via), pair(r.Alone.P50Millis, r.Alone.P99Millis), pair(r.Watched.P50Millis, r.Watched.P99Millis),
				pair(r.EveryoneP50Millis, r.EveryoneP99Millis), fmt.Sprintf("%.1f", r.FrameCPUMicros),
			})
		}
		return s.print(cmd, map[string]any{"spectators": *spectators, "results": results}, rows)
	}
	return cmd
}

func loadLongCommand(s *loadSettings) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "long",
		Short: "Compare a move late in a long session with an early one",
		Long: `Compare a move late in a long session with an early one.

Sessions of Blackjack are played over Play until each has --steps. Then they play
on by a fifth, in ten spells that alternate with the first moves of new sessions, so
that both meet the same store and the same machine.`,
		Args: cobra.NoArgs,
	}
	sessions := cmd.Flags().Int("sessions", 20, "how many are played at once")
	steps := cmd.Flags().Int("steps", 10_000, "the steps after which a move is late")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if err := errors.Join(flagWithin("sessions", *sessions, 1, 1000), flagWithin("steps", *steps, 1, 80_000)); err != nil {
			return err
		}
		r, err := s.parlord.Long(cmd.Context(), *sessions, *steps)
		if err != nil {
			return err
		}
		return s.print(cmd, r, [][]string{
			costHeadings(), costRow("early", r.Early), costRow("late", r.Late),
			{}, {fmt.Sprintf("CPU a move, late ÷ early: %.2f", cpuRatio(r.Late, r.Early))},
		})
	}
	return cmd
}

func loadBotsCommand(s *loadSettings) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "bots",
		Short: "Measure people's games while every bot worker is thinking",
		Long: `Measure people's games while every bot worker is thinking.

People play over Play, first on a quiet server, and then beside games in which it is
always the turn of Connect Four's best bot, on a board too large to solve. The server's
count of turns that wait for a worker is sampled four times a second, and the run
fails if it is ever 0. Last, while callers also keep asking for hints on that board, it
times the reply of a default bot and a hint in Beginner Minesweeper.`,
		Args: cobra.NoArgs,
	}
	w := load.Workload{Path: load.Play}
	addWorkloadFlags(cmd, &w)
	botGames := cmd.Flags().Int("bot-games", 16*runtime.NumCPU(), "how many games wait for a bot")
	askers := cmd.Flags().Int("askers", 60, "how many callers ask for costly hints")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if err := errors.Join(checkWorkload(w), flagWithin("bot-games", *botGames, 1, 10_000), flagWithin("askers", *askers, 0, 10_000)); err != nil {
			return err
		}
		r, err := s.parlord.Bots(cmd.Context(), *botGames, *askers, w)
		if err != nil {
			return err
		}
		shortest := slices.Min(r.QueueLengths)
		if shortest == 0 {
			return errors.New("at times no turn waited for a worker, so one may have been free; raise --bot-games or --warm-up")
		}
		cores := func(c load.Cost) float64 { return c.CPUMicros * c.MovesPerSecond / 1e6 }
		return s.print(cmd, r, [][]string{
			costHeadings(), costRow("quiet", r.Quiet), costRow("thinking", r.Thinking), {},
			{fmt.Sprintf("The bots made %d moves. At least %d turns waited for a worker in each of %d samples.", r.BotMoves, shortest, len(r.QueueLengths))},
			{fmt.Sprintf("The server used %.2f cores when quiet, and %.2f with the bots, whose CPU is in that row.", cores(r.Quiet), cores(r.Thinking))},
			{fmt.Sprintf("At the median a default bot replied in %.1f ms (%.1f when quiet), and a Beginner hint took %.1f ms (%.1f).",
				r.Crowded.BotMillis, r.Cheap.BotMillis, r.Crowded.HintMillis, r.Cheap.HintMillis)},
		})
	}
	return cmd
}
