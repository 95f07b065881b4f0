// Package loadlab has the commands of parlor-lab that measure a server.
package loadlab

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/parlor-games/parlor/cmd/internal/load"
	"github.com/parlor-games/parlor/cmd/internal/output"
)

// loadSettings are the flags that `load` shares with its subcommands.
type loadSettings struct {
	parlord load.Parlord
	asJSON  bool
}

// Commands returns the command load, with its subcommands.
func Commands() []*cobra.Command {
	s := new(loadSettings)
	cmd := loadMovesCommand(s)
	cmd.PersistentPreRunE = func(*cobra.Command, []string) error { return s.prepare() }
	flags := cmd.PersistentFlags()
	flags.StringVar(&s.parlord.Program, "parlord", "", "`path` of the server (default: beside this program, or on PATH)")
	flags.StringArrayVar(&s.parlord.Flags, "parlord-flag", nil, "a `flag` to pass on, as in --parlord-flag=--bot-workers=2")
	flags.BoolVar(&s.parlord.Postgres, "postgres", false, "store in a private PostgreSQL, and count its CPU too")
	flags.BoolVar(&s.parlord.StaticWindow, "static-window", false, "fix the gRPC clients' flow-control window, so that they send no pings")
	flags.BoolVar(&s.asJSON, "json", false, "print the report as JSON")
	cmd.AddCommand(
		loadStoredCommand(s), loadPagesCommand(s), loadWatchersCommand(s), loadSpectatorsCommand(s),
		loadFeedsCommand(s), loadDelayCommand(s), loadLongCommand(s), loadBotsCommand(s),
	)
	return []*cobra.Command{cmd}
}

func (s *loadSettings) prepare() error {
	if load.InMemory(os.TempDir()) {
		return fmt.Errorf("%s is in memory, where a sync costs nothing; set TMPDIR to a folder on a disk", os.TempDir())
	}
	// The players share the machine with the server, so spend memory to save CPU.
	debug.SetGCPercent(400)

	candidates := []string{s.parlord.Program}
	if s.parlord.Program == "" {
		self, _ := os.Executable() // without it, PATH remains
		candidates = []string{filepath.Join(filepath.Dir(self), "parlord"), "parlord"}
	}
	for _, candidate := range candidates {
		if program, err := exec.LookPath(candidate); err == nil {
			s.parlord.Program = program
			return nil
		}
	}
	return fmt.Errorf("there is no program %s; run go install ./cmd/parlord, or give its path as --parlord", strings.Join(candidates, " or "))
}

// print writes the report as JSON, or else the rows as a table.
func (s *loadSettings) print(cmd *cobra.Command, report any, rows [][]string) error {
	if s.asJSON {
		return output.WriteJSON(cmd.OutOrStdout(), report)
	}
	return writeLoadTable(cmd.OutOrStdout(), rows)
}

func addWorkloadFlags(cmd *cobra.Command, w *load.Workload) {
	flags := cmd.Flags()
	flags.IntVar(&w.Games, "games", 50, "how many games run at once")
	flags.DurationVar(&w.Pause, "pause", 0, "mean time that a player takes to move")
	flags.DurationVar(&w.WarmUp, "warm-up", 3*time.Second, "time to play before measuring")
	flags.DurationVar(&w.Duration, "duration", 10*time.Second, "time to measure")
	flags.StringVar(&w.Profile, "profile", "", "save the server's CPU profile of the measured time in this `file`")
}

func checkWorkload(w load.Workload) error {
	return errors.Join(
		flagWithin("games", w.Games, 1, 5000),
		flagWithin("pause", w.Pause, 0, 10*time.Second),
		flagWithin("warm-up", w.WarmUp, 0, 10*time.Minute),
		flagWithin("duration", w.Duration, 10*time.Millisecond, 10*time.Minute),
	)
}

func flagWithin[T int | time.Duration](flag string, value, least, most T) error {
	if value < least || value > most {
		return fmt.Errorf("--%s must be from %v to %v", flag, least, most)
	}
	return nil
}

// flagChoices reads a flag's values, in any letter case, without repeats.
func flagChoices[T ~string](flag string, values []string, valid ...T) ([]T, error) {
	var chosen []T
	for _, value := range values {
		choice := T(strings.ToLower(strings.TrimSpace(value)))
		if !slices.Contains(valid, choice) {
			return nil, fmt.Errorf("--%s must be among %v, not %q", flag, valid, value)
		}
		if !slices.Contains(chosen, choice) {
			chosen = append(chosen, choice)
		}
	}
	if len(chosen) == 0 {
		return nil, fmt.Errorf("--%s needs one of %v", flag, valid)
	}
	return chosen, nil
}

func loadMovesCommand(s *loadSettings) *cobra.Command {
	var (
		c        comparison
		paths    []string
		pebble   bool
		baseline string
		floor    string
	)
	cmd := &cobra.Command{
		Use:   "load",
		Short: "Measure what a move costs the server",
		Long: `Measure what a move costs the server.

Pairs of players play Connect Four at random, game after game, and check all that
they receive. A move counts once the opponent has seen it. Each measurement has a
server of its own on loopback, with an empty store under TMPDIR and no rate limit.
With several paths or stores, --profile cpu.pprof writes cpu.play-pebble.pprof and
so on, from the last round. CPU and memory are measured on Linux, and 0 elsewhere.`,
		Example: `  parlor-lab load
  parlor-lab load --path play --profile cpu.pprof
  parlor-lab load --pebble --postgres --colyseus bench/colyseus --floor bin/floor --rounds 5`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			chosen, err := flagChoices("path", paths, load.WebSocket, load.WebSocketJSON, load.Play, load.Act, load.REST, load.Batch)
			if err := errors.Join(err, checkWorkload(c.workload), flagWithin("rounds", c.rounds, 1, 100)); err != nil {
				return err
			}
			if c.colyseus.Dir != "" {
				durable := c.colyseus
				durable.Durable = true
				c.entrants = append(c.entrants,
					&entrant{Name: "colyseus-durable", measure: durable.Moves}, &entrant{Name: "colyseus-memory", measure: c.colyseus.Moves})
			}
			if floor != "" {
				c.entrants = append(c.entrants,
					&entrant{Name: "floor-websocket", measure: load.Floor{Program: floor, Path: load.WebSocket}.Moves},
					&entrant{Name: "floor-grpc", measure: load.Floor{Program: floor, Path: load.Play, StaticWindow: s.parlord.StaticWindow}.Moves})
			}
			if onPebble := s.parlord; pebble || !s.parlord.Postgres {
				onPebble.Postgres = false
				c.enter(onPebble, "pebble", chosen)
			}
			if other := s.parlord; baseline != "" {
				other.Program, other.Postgres = baseline, false
				c.enter(other, "baseline", slices.DeleteFunc(slices.Clone(chosen), func(path load.Path) bool {
					return path == load.Batch || path == load.WebSocket || path == load.WebSocketJSON
				}))
			}
			if s.parlord.Postgres {
				c.enter(s.parlord, "postgres", chosen)
			}
			if err := c.run(cmd.Context(), cmd.ErrOrStderr()); err != nil {
				return err
			}
			return s.print(cmd, c.report(), c.table())
		},
	}
	addWorkloadFlags(cmd, &c.workload)
	flags := cmd.Flags()
	flags.StringSliceVar(&paths, "path", []string{"websocket", "websocket-json", "play", "act", "rest"},
		"`paths` to measure: websocket (with protobuf), websocket-json, play, act (with WatchSession), rest (with Server-Sent Events), batch (1,000 games of one back end, with the feed)")
	flags.StringVar(&baseline, "baseline", "", "also measure the parlord at this `path`, on Pebble, and without batches or WebSockets")
	flags.BoolVar(&pebble, "pebble", false, "with --postgres, measure on Pebble too")
	flags.IntVar(&c.rounds, "rounds", 1, "how often to measure each, in turn; the report has medians and ranges")
	flags.StringVar(&c.colyseus.Dir, "colyseus", "", "also measure Colyseus, durable and in memory, from this `folder` (bench/colyseus)")
	flags.StringVar(&floor, "floor", "", "also measure the bare server at this `path` (built from bench/floor), over a WebSocket and over gRPC")
	flags.StringVar(&c.colyseus.Node, "node", "node", "`path` of Node.js 22 or later, for Colyseus")
	return cmd
}

// comparison measures several servers and paths in turn. The durable Colyseus, if it takes part, is first.
type comparison struct {
	workload load.Workload
	rounds   int
	colyseus load.Colyseus
	entrants []*entrant
	// profiled counts the entrants that have a profile to save.
	profiled int
}

type entrant struct {
	Name   string      `json:"name"`
	Rounds []load.Cost `json:"rounds"`
	// Median has the median of each figure, and CPURatio compares each round with
	// that of the durable Colyseus.
	Median   map[string]float64 `json:"median"`
	CPURatio *spread            `json:"cpuRatio,omitempty"`

	measure func(context.Context, load.Workload) (load.Cost, error)
}

func (c *comparison) enter(parlord load.Parlord, store string, paths []load.Path) {
	for _, path := range paths {
		name := string(path) + "-" + store
		c.profiled++
		c.entrants = append(c.entrants, &entrant{Name: name, measure: func(ctx context.Context, w load.Workload) (load.Cost, error) {
			w.Path = path
			if c.profiled > 1 {
				w.Profile = profileOf(w.Profile, name)
			}
			return parlord.Moves(ctx, w)
		}})
	}
}

// profileOf turns cpu.pprof into cpu.NAME.pprof.
func profileOf(file, name string) string {
	if file == "" {
		return ""
	}
	extension := filepath.Ext(file)
	return strings.TrimSuffix(file, extension) + "." + name + extension
}

func (c *comparison) run(ctx context.Context, progress io.Writer) error {
	for round := range c.rounds {
		for _, e := range c.entrants {
			cost, err := e.measure(ctx, c.workload)
			if err != nil {
				return fmt.Errorf("%s: %w", e.Name, err)
			}
			e.Rounds = append(e.Rounds, cost)
			fmt.Fprintf(progress, "round %d of %d, %s: %.0f moves/s, %.1f µs of CPU a move\n", round+1, c.rounds, e.Name, cost.MovesPerSecond, cost.CPUMicros)
		}
	}
	return nil
}
