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

// openStore never quotes a location that is not a folder: it may hold a password.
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

// isFolder keeps a mistyped database address from becoming a folder of that name.
func isFolder(location string) bool {
	if location == "" || strings.Contains(strings.ToLower(location), inMemory) && !strings.ContainsAny(location, `/\`) {
		return false
	}
	return !strings.Contains(location, "://") && !strings.HasPrefix(location, "postgres:") && !strings.Contains(location, "host=")
}
