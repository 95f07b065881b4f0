package service

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	"go.uber.org/zap"

	"github.com/parlor-games/parlor/service/internal/archive"
	"github.com/parlor-games/parlor/service/internal/store/pebble"
)

var errInMemory = errors.New("a store in memory belongs to one running server, so it has no export or import; name a folder or a PostgreSQL URL")

// Export writes every session of the store that config names to w, and returns
// how many. The archive holds every token and seed, and the stored player
// secret. A PostgreSQL store may be in use meanwhile; a folder may not.
func Export(ctx context.Context, config Config, w io.Writer) (sessions int, err error) {
	if err := checkSource(config.Store); err != nil {
		return 0, err
	}
	from, err := openStore(ctx, config.Store, cmp.Or(config.Logger, zap.NewNop()))
	if err != nil {
		return 0, err
	}
	sessions, err = archive.Export(ctx, from, w)
	return sessions, errors.Join(err, from.Close())
}

// checkSource refuses a location that has no store, since opening it would create one: a
// mistyped name must not produce an empty backup.
func checkSource(location string) error {
	switch {
	case location == inMemory:
		return errInMemory
	case isFolder(location) && !pebble.Exists(location):
		return fmt.Errorf("there is no store in the folder %q", location)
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
	if err := checkSource(config.Store); err != nil {
		return Salvaged{}, err
	}
	if !isFolder(config.Store) {
		return Salvaged{}, errors.New("only a folder can be salvaged; repair a database with PostgreSQL's own tools")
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
	return Salvaged{Saved: len(ids) - len(lost.Sessions), Lost: lost.Sessions, PlayerSecretLost: lost.PlayerSecret, Damage: from.Damage()}, nil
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
	// PlayerSecretDiffers says that the store kept its own secret for players' tokens, and the
	// archive has another. Tokens signed with the archive's secret do not work here.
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
	summary, err := archive.Import(ctx, into, r)
	return Imported(summary), errors.Join(err, into.Close())
}
