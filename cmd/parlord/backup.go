package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/parlor-games/parlor/service"
)

func exportCommand() *cobra.Command {
	return backupCommand("export FILE", "Write every session to an archive, or with - to standard output",
		func(cmd *cobra.Command, config service.Config, path string) (err error) {
			var sessions int
			if path == "-" {
				sessions, err = service.Export(cmd.Context(), config, cmd.OutOrStdout())
			} else {
				sessions, err = exportToFile(cmd.Context(), config, path)
			}
			if err == nil {
				cmd.PrintErrf("Sessions exported: %d. The archive holds every token and seed; keep it private.\n", sessions)
			}
			return err
		})
}

func importCommand() *cobra.Command {
	return backupCommand("import FILE", "Add the sessions of an archive, or with - of standard input",
		func(cmd *cobra.Command, config service.Config, path string) error {
			file, done, err := openArchive(path, cmd.InOrStdin())
			if err != nil {
				return err
			}
			defer done()
			n, err := service.Import(cmd.Context(), config, file)
			if err != nil {
				return fmt.Errorf("import %s: %w", path, err)
			}
			cmd.PrintErrf("Sessions added: %d; brought up to date: %d; there already: %d.\n", n.Added, n.Advanced, n.Unchanged)
			if n.Diverged > 0 {
				return fmt.Errorf("sessions left as they are, because the store has other moves for them than the archive: %d", n.Diverged)
			}
			return nil
		})
}

func backupCommand(use, short string, run func(cmd *cobra.Command, config service.Config, path string) error) *cobra.Command {
	var config service.Config
	cmd := &cobra.Command{
		Use:   use,
		Short: short,
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) != 1 {
				return fmt.Errorf("name one file: %s", cmd.UseLine())
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			// The store reports a fatal write through the logger.
			if config.Logger, err = newLogger("warn", "auto"); err != nil {
				return err
			}
			return run(cmd, config, args[0])
		},
	}
	storeFlag(cmd.Flags(), &config.Store)
	return cmd
}

// exportToFile replaces the file at path only with a whole archive that is on
// disk, so that a failed export cannot cost the previous backup.
func exportToFile(ctx context.Context, config service.Config, path string) (int, error) {
	previous, _ := os.Stat(path)
	if previous != nil && !previous.Mode().IsRegular() {
		return 0, fmt.Errorf("%s is not a regular file; name one, or - for standard output", path)
	}
	file, err := os.CreateTemp(filepath.Dir(path), filepath.Base(path)+".*.partial")
	if err != nil {
		return 0, fmt.Errorf("cannot write %s: %w", path, err)
	}
	defer os.Remove(file.Name())
	sessions, err := service.Export(ctx, config, file)
	if err := errors.Join(err, file.Sync(), file.Close()); err != nil {
		return 0, err
	}
	if sessions == 0 && previous != nil {
		return 0, fmt.Errorf("the store has no sessions, so %s is left as it is; check --store, or name a new file", path)
	}
	return sessions, os.Rename(file.Name(), path)
}

// openArchive copies standard input to a file, because an import reads it twice.
func openArchive(path string, stdin io.Reader) (file *os.File, done func(), err error) {
	if path != "-" {
		file, err = os.Open(path)
		return file, func() { file.Close() }, err
	}
	if file, err = os.CreateTemp("", "parlor-import-*"); err != nil {
		return nil, nil, err
	}
	done = func() {
		file.Close()
		os.Remove(file.Name())
	}
	if _, err = io.Copy(file, stdin); err == nil {
		_, err = file.Seek(0, io.SeekStart)
	}
	if err != nil {
		done()
	}
	return file, done, err
}
