package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"github.com/parlor-games/parlor/internal/load"
)

// storedRun compares a small store with a large one.
type storedRun struct {
	parlord                    load.Parlord
	workload                   load.Workload
	sessions, baseline, rounds int
	idle                       time.Duration
	keep                       string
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
			if err := r.check(); err != nil {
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
	flags := cmd.Flags()
	flags.IntVar(&r.sessions, "sessions", 1_000_000, "sessions in the large store")
	flags.IntVar(&r.baseline, "baseline", 1000, "sessions in the small store")
	flags.DurationVar(&r.idle, "idle", 10*time.Second, "time to leave each server alone after its start")
	flags.IntVar(&r.rounds, "rounds", 1, "how often to measure each, in turn")
	flags.StringVar(&r.keep, "keep", "", "keep the large store under this `folder`, or reuse the one that is there")
	return cmd
}

func (r *storedRun) check() error {
	if r.parlord.Postgres {
		return errors.New("this measures Pebble only; leave out --postgres")
	}
	return errors.Join(
		checkWorkload(r.workload),
		flagWithin("sessions", r.sessions, 1, 20_000_000),
		flagWithin("baseline", r.baseline, 1, 1_000_000),
		flagWithin("idle", r.idle, 10*time.Millisecond, 10*time.Minute),
		flagWithin("rounds", r.rounds, 1, 100),
	)
}

func (r *storedRun) run(cmd *cobra.Command) (small, large storedSize, err error) {
	ctx := cmd.Context()
	small.Sessions, large.Sessions = r.baseline, r.sessions
	// Both stores are on one disk.
	if r.keep != "" {
		if err := os.MkdirAll(r.keep, 0o755); err != nil {
			return small, large, err
		}
	}
	scratch, err := os.MkdirTemp(r.keep, "parlor-load-")
	if err != nil {
		return small, large, err
	}
	defer os.RemoveAll(scratch)
	if load.InMemory(scratch) {
		return small, large, fmt.Errorf("%s is in memory, where a sync costs nothing; --keep a folder on a disk", r.keep)
	}

	largeDir := filepath.Join(cmp.Or(r.keep, scratch), "sessions-"+strconv.Itoa(r.sessions))
	bar := startProgress(cmd.ErrOrStderr(), r.sessions, "sessions")
	err = r.parlord.Fill(ctx, largeDir, r.sessions, bar.add)
	bar.clear()

	measure := func(size *storedSize, dir string) error {
		w := r.workload
		w.Profile = profileOf(w.Profile, strconv.Itoa(size.Sessions))
		result, err := r.parlord.Stored(ctx, dir, r.idle, w)
		size.Rounds = append(size.Rounds, result)
		return err
	}
	for round := 0; round < r.rounds && err == nil; round++ {
		smallDir := filepath.Join(scratch, strconv.Itoa(round))
		if err = r.parlord.Fill(ctx, smallDir, r.baseline, func(int) {}); err == nil {
			err = measure(&small, smallDir)
		}
		if err == nil {
			err = measure(&large, largeDir)
		}
	}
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
