package service

import (
	"context"
	"errors"
	"strings"

	"go.uber.org/zap"

	"github.com/parlor-games/parlor/service/internal/store"
	"github.com/parlor-games/parlor/service/internal/store/pebble"
	"github.com/parlor-games/parlor/service/internal/store/postgres"
)

// inMemory is the location of a store that lasts until the server stops.
const inMemory = ":memory:"

// openStore opens the store at location. Its errors quote only a folder, since a URL may
// hold a password.
func openStore(ctx context.Context, location string, log *zap.Logger) (store.Store, error) {
	switch {
	case location == inMemory:
		log.Warn("the store is in memory, so every session is lost when the server stops")
		return pebble.OpenMemory(log)
	case isFolder(location):
		return pebble.Open(location, log)
	case strings.HasPrefix(location, "postgres://") || strings.HasPrefix(location, "postgresql://"):
		return postgres.Open(ctx, location, log)
	default:
		return nil, errors.New("the store must be a folder, :memory:, or a URL that starts with postgres://")
	}
}

// isFolder reports whether location names a folder. It rejects what looks like a mistyped
// database address, so that no folder of that name is created.
func isFolder(location string) bool {
	if location == "" || strings.Contains(strings.ToLower(location), inMemory) && !strings.ContainsAny(location, `/\`) {
		return false
	}
	return !strings.Contains(location, "://") && !strings.HasPrefix(location, "postgres:") && !strings.Contains(location, "host=")
}
