package loadlab

import (
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/parlor-games/parlor/cmd/internal/load"
)

func loadPagesCommand(s *loadSettings) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "pages",
		Short: "Compare a player's or a label's first page among many sessions and among few",
		Long: `Compare a player's or a label's first page among many sessions and among few.

The Pebble stores are those of "load stored". Each player and each label has 20
sessions, spread over the whole store. One caller asks for the page of one drawn at
random, again and again, and the two servers take turns.`,
		Example: "  parlor-lab load pages --keep /var/tmp/parlor-stores",
		Args:    cobra.NoArgs,
	}
	var sizes stores
	sizes.addFlags(cmd, 9)
	duration := cmd.Flags().Duration("duration", time.Second, "time to measure in each turn")
	active := cmd.Flags().Int("active", 0, "ask only for this many players and labels, so that their sessions stay in the store's cache (default: all)")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		sizes.parlord = s.parlord
		if err := errors.Join(sizes.check(), flagWithin("active", *active, 0, 1_000_000), flagWithin("duration", *duration, 10*time.Millisecond, 10*time.Minute)); err != nil {
			return err
		}
		if min(sizes.sessions, sizes.baseline) < load.PageSize {
			return fmt.Errorf("--sessions and --baseline must be at least a page, which is %d", load.PageSize)
		}
		return sizes.withLargeStore(cmd, func(large load.Filled, scratch string) error {
			small, err := sizes.fillSmallStore(cmd.Context(), scratch)
			if err != nil {
				return err
			}
			r, err := s.parlord.Pages(cmd.Context(), small, large, *active, sizes.rounds, *duration)
			if err != nil {
				return err
			}
			return s.print(cmd, map[string]any{"small": r[0], "large": r[1]}, [][]string{
				{"CPU µs a page", fmt.Sprint(small.Sessions, " sessions"), fmt.Sprint(large.Sessions, " sessions"), "large ÷ small"},
				pagesRow("a player's", r[0].ByPlayer, r[1].ByPlayer),
				pagesRow("a label's", r[0].ByLabel, r[1].ByLabel),
			})
		})
	}
	return cmd
}

func pagesRow(name string, small, large []load.Cost) []string {
	cpu := func(rounds []load.Cost) string {
		return spreadOf(len(rounds), func(i int) float64 { return rounds[i].CPUMicros }).text("%.0f", true)
	}
	return []string{name, cpu(small), cpu(large), cpuRatios(large, small).text("%.2f", true)}
}
