package service

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"go.uber.org/zap"

	"github.com/parlor-games/parlor/service/internal/referee/session"
	"github.com/parlor-games/parlor/service/internal/store"
	"github.com/parlor-games/parlor/service/internal/store/archive"
	"github.com/parlor-games/parlor/service/internal/store/pebble"
)

var errInMemory = errors.New("a store in memory belongs to one running server, so it has no export or import; name a folder or a PostgreSQL URL")

// Export writes every session of the store that config names to w, and returns
// how many. The archive holds every token and seed, and the stored player
// secrets. Export changes nothing in the store, even one of an older format. A
// PostgreSQL store may be in use meanwhile; a folder may not.
func Export(ctx context.Context, config Config, w io.Writer) (sessions int, err error) {
	from, err := openReadOnly(ctx, config.Store, cmp.Or(config.Logger, zap.NewNop()))
	if err != nil {
		return 0, err
	}
	sessions, err = archive.Export(ctx, from, w)
	return sessions, errors.Join(err, from.Close())
}

// CheckArchivePath fails if writing an archive to the file at path could destroy anything
// but an earlier archive: if it is another kind of file, or lies among a store's own files.
func CheckArchivePath(path string) error {
	if dir, _ := filepath.Split(path); pebble.IsDatabase(cmp.Or(dir, ".")) {
		return fmt.Errorf("%s is inside a store; name a file somewhere else", path)
	}
	info, err := os.Lstat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return err
	case !info.Mode().IsRegular():
		return fmt.Errorf("%s is not a regular file; name one, or - for standard output", path)
	case info.Size() == 0: // as mktemp leaves it
		return nil
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	if !archive.Is(file) {
		return fmt.Errorf("%s exists and is not a Parlor archive, so it is left as it is; name another file", path)
	}
	return nil
}

// Salvaged is what [Salvage] found.
type Salvaged struct {
	// Saved counts the sessions in the archive.
	Saved int
	// Lost has the ids of the sessions that could not be read whole.
	Lost []string
	// PlayerSecretLost says that a stored secret for players' tokens could not be read. The
	// tokens that it signed will not work in the store that imports the archive.
	PlayerSecretLost bool
	// Damage describes damaged files, for people to read. If there are any, a saved
	// session may lack its newest steps, and one that left no trace is not in Lost.
	Damage []string
}

// Salvage is [Export] for a damaged folder: it writes the sessions that can be read
// whole, and reports the rest. It changes nothing in the folder.
func Salvage(ctx context.Context, config Config, w io.Writer) (Salvaged, error) {
	if isPostgres(config.Store) {
		return Salvaged{}, errors.New("only a folder can be salvaged; repair a database with PostgreSQL's own tools")
	}
	if err := checkFolder(config.Store); err != nil {
		return Salvaged{}, err
	}
	from, err := pebble.OpenSalvage(config.Store, cmp.Or(config.Logger, zap.NewNop()))
	if err != nil {
		return Salvaged{}, err
	}
	defer from.Close()
	ids, err := from.IDs()
	if err != nil {
		return Salvaged{}, err
	}
	lost, err := archive.Salvage(ctx, from, ids, w)
	if err != nil {
		return Salvaged{}, err
	}
	found := Salvaged{Saved: len(ids) - len(lost.Sessions), Lost: lost.Sessions, PlayerSecretLost: lost.PlayerSecret, Damage: from.Damage()}
	if lost.Bundles {
		found.Damage = append(found.Damage, "a script's bundle is unreadable; its sessions play again once a new session has used the same script")
	}
	// A damaged log can take the secret without a trace. Format 1 had none to lose.
	if secret, _ := from.Value(ctx, store.PlayerSecret); secret == nil && len(found.Damage) > 0 && from.Format != 1 {
		found.PlayerSecretLost = true
	}
	return found, nil
}

// Imported counts an archive's sessions by what [Import] did with them.
type Imported struct {
	// Added were not in the store.
	Added int
	// Advanced were there at an earlier version, and got the steps that they lacked.
	Advanced int
	// Unchanged were there already, at the same version or a later one.
	Unchanged int
	// Diverged were there with other steps than the archive's, and were left alone.
	Diverged int
	// PlayerSecretDiffers says that the archive brought a secret for players' tokens that is
	// new to the store, and is not the one that it signs with. The store accepts both.
	PlayerSecretDiffers bool
}

// Import adds the sessions of an archive from [Export] to the store that config
// names. It reads the whole archive first, so that a damaged one changes nothing,
// and it never takes a step away, so that it is safe to repeat.
func Import(ctx context.Context, config Config, r io.ReadSeeker) (Imported, error) {
	if config.Store == inMemory {
		return Imported{}, errInMemory
	}
	if err := archive.Check(r); err != nil {
		return Imported{}, err
	}
	if _, err := r.Seek(0, io.SeekStart); err != nil {
		return Imported{}, err
	}
	into, err := openStore(ctx, config.Store, cmp.Or(config.Logger, zap.NewNop()))
	if err != nil {
		return Imported{}, err
	}
	summary, err := archive.Import(ctx, retagging{into}, r)
	return Imported(summary), errors.Join(err, into.Close())
}

// retagging gives each imported session the tags that this build would give it. An archive
// of any version may need that, since an export copies an older store as it is.
type retagging struct{ store.Store }

func (s retagging) Commit(record store.Record, steps ...store.Step) error {
	// A record that cannot be decoded keeps its tags, so that it holds up no other.
	if retagged, err := session.Retag(record); err == nil {
		record = retagged
	}
	return s.Store.Commit(record, steps...)
}
