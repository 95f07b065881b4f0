package loadlab

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"github.com/parlor-games/parlor/cmd/internal/load"
)

// storedRun compares a small store with a large one.
type storedRun struct {
	stores
	workload load.Workload
	idle     time.Duration
}

// storedSize has the rounds on a store of one size.
type storedSize struct {
	Sessions int                 `json:"sessions"`
	Rounds   []load.StoredResult `json:"rounds"`
}

func loadStoredCommand(s *loadSettings) *cobra.Command {
	var r storedRun
	cmd := &cobra.Command{
		Use:   "stored",
		Short: "Compare a server that has many stored sessions with one that has few",
		Long: `Compare a server that has many stored sessions with one that has few.

Each Pebble store is filled through the API with running games. A new server then
starts on it, with the files in the system's cache, sits idle, and plays new games
over Play. Those games stay in the store, so the small one is filled anew each round.`,
		Example: "  parlor-lab load stored --keep /var/tmp/parlor-stores --rounds 3",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			r.parlord, r.workload.Path = s.parlord, load.Play
			if err := errors.Join(r.check(), checkWorkload(r.workload), flagWithin("idle", r.idle, 10*time.Millisecond, 10*time.Minute)); err != nil {
				return err
			}
			small, large, err := r.run(cmd)
			if err != nil {
				return err
			}
			report := map[string]any{"small": small, "large": large, "cpuRatio": large.cpuOver(small)}
			return s.print(cmd, report, storedTable(small, large))
		},
	}
	addWorkloadFlags(cmd, &r.workload)
	r.addFlags(cmd, 1)
	cmd.Flags().DurationVar(&r.idle, "idle", 10*time.Second, "time to leave each server alone after its start")
	return cmd
}

func (r *storedRun) run(cmd *cobra.Command) (small, large storedSize, err error) {
	ctx := cmd.Context()
	small.Sessions, large.Sessions = r.baseline, r.sessions
	measure := func(size *storedSize, dir string) error {
		w := r.workload
		w.Profile = profileOf(w.Profile, strconv.Itoa(size.Sessions))
		result, err := r.parlord.Stored(ctx, dir, r.idle, w)
		size.Rounds = append(size.Rounds, result)
		return err
	}
	err = r.withLargeStore(cmd, func(full load.Filled, scratch string) error {
		for range r.rounds {
			few, err := r.fillSmallStore(ctx, scratch)
			if err == nil {
				err = measure(&small, few.Dir)
			}
			if err == nil {
				err = measure(&large, full.Dir)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
	return small, large, err
}

// cpuOver compares the cost of a move with that in the same round on another store.
func (s storedSize) cpuOver(base storedSize) spread {
	return spreadOf(len(s.Rounds), func(i int) float64 { return cpuRatio(s.Rounds[i].Cost, base.Rounds[i].Cost) })
}

func storedTable(small, large storedSize) [][]string {
	resting, playing := [][]string{{"", "start s", "idle CPU %", "idle MiB"}}, [][]string{costHeadings()}
	for _, size := range []storedSize{small, large} {
		name, rounds := fmt.Sprint(size.Sessions, " sessions"), size.Rounds
		resting = append(resting, []string{
			name,
			spreadOf(len(rounds), func(i int) float64 { return rounds[i].StartSeconds }).text("%.3f", true),
			spreadOf(len(rounds), func(i int) float64 { return rounds[i].IdleCPUPercent }).text("%.1f", true),
			spreadOf(len(rounds), func(i int) float64 { return rounds[i].IdleBytes / mebibyte }).text("%.0f", true),
		})
		var costs []load.Cost
		for _, round := range rounds {
			costs = append(costs, round.Cost)
		}
		playing = append(playing, costRow(name, costs...))
	}
	verdict := "CPU a move, large ÷ small: " + large.cpuOver(small).text("%.2f", true)
	return slices.Concat(resting, [][]string{{}}, playing, [][]string{{}, {verdict}})
}
