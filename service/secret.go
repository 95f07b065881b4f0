package service

import (
	"context"
	"crypto/rand"
	"errors"
	"time"

	"github.com/parlor-games/parlor/service/internal/base/player"
	"github.com/parlor-games/parlor/service/internal/store"
	"github.com/parlor-games/parlor/service/internal/store/archive"
)

// storedSecret returns the secret that all the servers of a store share, and generates it
// if there is none yet.
func storedSecret(ctx context.Context, s store.Store) ([]byte, error) {
	for {
		secret, err := s.Value(ctx, store.PlayerSecret)
		if err != nil || secret != nil {
			return secret, err
		}
		err = s.Swap(ctx, store.PlayerSecret, nil, []byte(rand.Text()+rand.Text()))
		if err != nil && !errors.Is(err, store.ErrConflict) {
			return nil, err
		}
	}
}

// importedSecrets returns the secrets that other stores drew, and that came with their
// archives. They verify tokens but sign none. A server that is given a player secret must
// not accept them, since giving one revokes all that drawn secrets have signed.
func importedSecrets(ctx context.Context, s store.Store) ([][]byte, error) {
	return archive.ImportedSecrets(ctx, s)
}

// followImports makes tokens accept the secrets that are imported while the server runs.
// It polls, so that no caller can cause a read of the store with a forged token.
func followImports(ctx context.Context, s store.Store, tokens *player.Tokens) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(time.Second):
		}
		if imported, err := importedSecrets(ctx, s); err == nil { // the health check reports an outage
			tokens.SetFurther(imported)
		}
	}
}
