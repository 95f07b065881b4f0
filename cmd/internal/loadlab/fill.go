package loadlab

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/parlor-games/parlor/cmd/internal/load"
	"github.com/parlor-games/parlor/cmd/internal/output"
)

// stores are the settings of a command that compares a small store with a large one.
type stores struct {
	parlord                    load.Parlord
	sessions, baseline, rounds int
	keep                       string
}

func (s *stores) addFlags(cmd *cobra.Command, rounds int) {
	flags := cmd.Flags()
	flags.IntVar(&s.sessions, "sessions", 1_000_000, "sessions in the large store")
	flags.IntVar(&s.baseline, "baseline", 1000, "sessions in the small store")
	flags.IntVar(&s.rounds, "rounds", rounds, "how often to measure each, in turn")
	flags.StringVar(&s.keep, "keep", "", "keep the large store under this `folder`, or reuse the one that is there")
}

func (s *stores) check() error {
	if s.parlord.Postgres {
		return errors.New("this measures Pebble only; leave out --postgres")
	}
	return errors.Join(
		flagWithin("sessions", s.sessions, 1, 20_000_000),
		flagWithin("baseline", s.baseline, 1, 1_000_000),
		flagWithin("rounds", s.rounds, 1, 100),
	)
}

// withLargeStore calls use with the large store, and a scratch folder on the same disk.
func (s *stores) withLargeStore(cmd *cobra.Command, use func(large load.Filled, scratch string) error) error {
	if s.keep != "" {
		if err := os.MkdirAll(s.keep, 0o755); err != nil {
			return err
		}
	}
	scratch, err := os.MkdirTemp(s.keep, "parlor-load-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	if load.InMemory(scratch) {
		return fmt.Errorf("%s is in memory, where a sync costs nothing; --keep a folder on a disk", s.keep)
	}

	large := load.Filled{Dir: filepath.Join(cmp.Or(s.keep, scratch), "sessions-"+strconv.Itoa(s.sessions)), Sessions: s.sessions}
	bar := output.StartProgress(cmd.ErrOrStderr(), s.sessions, "sessions")
	err = s.parlord.Fill(cmd.Context(), large, bar.Add)
	if bar.Clear(); err != nil {
		return err
	}
	return use(large, scratch)
}

// fillSmallStore makes a new one in the scratch folder.
func (s *stores) fillSmallStore(ctx context.Context, scratch string) (small load.Filled, err error) {
	small.Sessions = s.baseline
	if small.Dir, err = os.MkdirTemp(scratch, "small-"); err != nil {
		return small, err
	}
	return small, s.parlord.Fill(ctx, small, func(int) {})
}
