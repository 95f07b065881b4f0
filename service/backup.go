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

// Export writes every session of the store that config names to w, and returns
// how many. The archive holds every token and seed. A PostgreSQL store may be in
// use meanwhile; a folder may not.
func Export(ctx context.Context, config Config, w io.Writer) (sessions int, err error) {
	// Opening would create it, and a mistyped name must not pass for an empty backup.
	if isFolder(config.Store) && !pebble.Exists(config.Store) {
		return 0, fmt.Errorf("there is no store in the folder %q", config.Store)
	}
	from, err := openStore(ctx, config.Store, cmp.Or(config.Logger, zap.NewNop()))
	if err != nil {
		return 0, err
	}
	sessions, err = archive.Export(ctx, from, w)
	return sessions, errors.Join(err, from.Close())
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
}

// Import adds the sessions of an archive from [Export] to the store that config
// names. It reads the whole archive first, so that a damaged one changes nothing,
// and it never takes a step away, so that it is safe to repeat.
func Import(ctx context.Context, config Config, r io.ReadSeeker) (Imported, error) {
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
