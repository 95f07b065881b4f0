package loadlab

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/parlor-games/parlor/cmd/internal/load"
)

func loadFeedsCommand(s *loadSettings) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "feeds",
		Short: "Measure what players, labels and idle feeds add to a move",
		Long: `Measure what players, labels and idle feeds add to a move.

Three servers take turns at the same number of moves. The first has sessions that are
not in the feed. In those of the second, two players send their own tokens, and there
is a label. The third is like the second, with feeds open whose players never play.
Each row is compared with the one above it, round by round.`,
		Example: "  parlor-lab load feeds --path act --baseline older/parlord",
		Args:    cobra.NoArgs,
	}
	turns, flags := load.Turns{}, cmd.Flags()
	flags.IntVar(&turns.Games, "games", 50, "how many games run at once")
	flags.IntVar(&turns.Moves, "moves", 50, "how many moves each table makes in a turn")
	flags.IntVar(&turns.Rounds, "rounds", 9, "how many turns each server has, after one to warm up")
	path := flags.String("path", "play", "`path` to measure: play, or act (with WatchSession)")
	feeds := flags.Int("feeds", 10_000, "how many idle feeds to open")
	baseline := flags.String("baseline", "", "also measure plain sessions on the server at this `path`")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		paths, err := flagChoices("path", []string{*path}, load.Play, load.Act)
		if err := errors.Join(err, flagWithin("feeds", *feeds, 1, 100_000),
			flagWithin("games", turns.Games, 1, 5000), flagWithin("moves", turns.Moves, 1, 10_000), flagWithin("rounds", turns.Rounds, 1, 100)); err != nil {
			return err
		}
		turns.Path = paths[0]
		r, err := s.parlord.Feeds(cmd.Context(), *baseline, *feeds, turns)
		if err != nil {
			return err
		}
		rows := [][]string{append(costHeadings(), "CPU ÷ row above")}
		var above []load.Cost
		add := func(name string, costs []load.Cost) {
			row := costRow(name, costs...)
			if above != nil {
				row = append(row, cpuRatios(costs, above).text("%.2f", true))
			}
			rows, above = append(rows, row), costs
		}
		if *baseline != "" {
			add("baseline", r.Baseline)
		}
		add("plain", r.Plain)
		add("players and a label", r.Players)
		add(fmt.Sprintf("and %d idle feeds", *feeds), r.IdleFeeds)
		return s.print(cmd, r, rows)
	}
	return cmd
}

func loadDelayCommand(s *loadSettings) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "delay",
		Short: "Measure how soon a move reaches a feed on another replica",
		Long: `Measure how soon a move reaches a feed on another replica.

Two replicas share a private PostgreSQL. Players play over Play on one, and the whole
feed is read on the other. Each move is timed from when it is sent, so its commit is
included, until the feed has its session at that version or a later one.`,
		Example: "  parlor-lab load delay --pause 50ms",
		Args:    cobra.NoArgs,
	}
	w := load.Workload{Path: load.Play}
	addWorkloadFlags(cmd, &w)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if err := checkWorkload(w); err != nil {
			return err
		}
		r, err := s.parlord.FeedDelay(cmd.Context(), w)
		if err != nil {
			return err
		}
		return s.print(cmd, r, [][]string{
			costHeadings(), costRow("the players", r.Moves), {},
			{fmt.Sprintf("%d moves reached the feed, in %.1f ms at p50 and %.1f ms at p99.", r.Changes, r.P50Millis, r.P99Millis)},
		})
	}
	return cmd
}
