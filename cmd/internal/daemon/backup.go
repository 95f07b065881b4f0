package daemon

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"
	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"

	"github.com/parlor-games/parlor/service"
)

func exportCommand() *cobra.Command {
	var salvage bool
	cmd := backupCommand("export FILE", "Write every session to an archive, or with - to standard output",
		func(cmd *cobra.Command, config service.Config, path string) error {
			var found service.Salvaged
			export := func(config service.Config, w io.Writer) (sessions int, err error) {
				if !salvage {
					return service.Export(cmd.Context(), config, w)
				}
				found, err = service.Salvage(cmd.Context(), config, w)
				return found.Saved, err
			}
			var sessions int
			var err error
			if path == "-" {
				sessions, err = export(config, cmd.OutOrStdout())
			} else if _, absent := os.Stat(path); salvage && absent == nil {
				err = fmt.Errorf("%s exists, and may hold more than a salvage will; name a new file", path)
			} else {
				sessions, err = exportToFile(config, path, export)
			}
			if err != nil {
				return err
			}
			cmd.PrintErrf("Sessions exported: %d. The archive holds every token and seed; keep it private.\n", sessions)
			return reportDamage(cmd, found)
		})
	cmd.Flags().BoolVar(&salvage, "salvage", false, "save what can be read of a damaged folder, and list the rest")
	return cmd
}

// reportDamage fails if a salvage found damage, so that no script mistakes it for a full backup.
func reportDamage(cmd *cobra.Command, found service.Salvaged) error {
	if len(found.Damage) == 0 && len(found.Lost) == 0 && !found.PlayerSecretLost {
		return nil
	}
	for _, damage := range found.Damage {
		cmd.PrintErrln("Damaged:", damage)
	}
	for _, id := range found.Lost {
		cmd.PrintErrln("Lost: session", id)
	}
	if found.PlayerSecretLost {
		cmd.PrintErrln("Lost: a stored player secret. Players whose tokens it signed need new ones, and such guests lose their seats. " +
			"Seats' tokens, and those signed with --player-secret, still work.")
	}
	return fmt.Errorf("the folder is damaged; sessions known to be lost: %d, and the newest moves may be too. Import the archive into a new folder", len(found.Lost))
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
			if n.PlayerSecretDiffers {
				cmd.PrintErrln("The store now accepts the tokens of the archive's players, as well as those of its own.")
			}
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
			// The store reports a migration, and a fatal write, through the logger.
			if config.Logger, err = newLogger("info", "auto"); err != nil {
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
func exportToFile(config service.Config, path string, export func(service.Config, io.Writer) (int, error)) (int, error) {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target // or the link itself would be replaced
	}
	if err := service.CheckArchivePath(path); err != nil {
		return 0, err
	}
	previous, _ := os.Stat(path)
	dir, name := filepath.Split(path)
	file, err := os.CreateTemp(cmp.Or(dir, "."), name+".*.partial")
	if err != nil {
		return 0, fmt.Errorf("cannot write %s: %w", path, err)
	}
	defer os.Remove(file.Name())
	// A fatal log entry ends the process without running deferred calls.
	config.Logger = config.Logger.WithOptions(zap.Hooks(func(entry zapcore.Entry) error {
		if entry.Level == zap.FatalLevel {
			return os.Remove(file.Name())
		}
		return nil
	}))
	sessions, err := export(config, file)
	if err := errors.Join(err, file.Sync(), file.Close()); err != nil {
		return 0, err
	}
	if sessions == 0 && previous != nil {
		return 0, fmt.Errorf("the store has no sessions, so %s is left as it is; check --store, or name a new file", path)
	}
	return sessions, os.Rename(file.Name(), path)
}

// openArchive copies standard input to a file, because an import reads it twice, or
// to memory where there is no temporary folder to write to, as in a read-only container.
func openArchive(path string, stdin io.Reader) (archive io.ReadSeeker, done func(), err error) {
	if path != "-" {
		file, err := os.Open(path)
		return file, func() { file.Close() }, err
	}
	file, err := os.CreateTemp("", "parlor-import-*")
	if err != nil {
		all, err := io.ReadAll(stdin)
		return bytes.NewReader(all), func() {}, err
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
