package service

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"go.uber.org/zap"

	"github.com/parlor-games/parlor/service/internal/store"
	"github.com/parlor-games/parlor/service/internal/store/pebble"
	"github.com/parlor-games/parlor/service/internal/store/postgres"
)

// inMemory is the location of a store that lasts until the server stops.
const inMemory = ":memory:"

var errNoSuchLocation = errors.New("the store must be a folder, :memory:, or a URL that starts with postgres://")

// openStore opens the store at location. Its errors quote only a folder, since a URL may
// hold a password.
func openStore(ctx context.Context, location string, log *zap.Logger) (store.Store, error) {
	switch {
	case location == inMemory:
		log.Warn("the store is in memory, so every session is lost when the server stops")
		return pebble.OpenMemory(log)
	case isFolder(location):
		return pebble.Open(location, log)
	case isPostgres(location):
		return postgres.Open(ctx, location, log)
	default:
		return nil, errNoSuchLocation
	}
}

// openReadOnly opens a store that exists, and neither creates nor migrates anything.
func openReadOnly(ctx context.Context, location string, log *zap.Logger) (store.Store, error) {
	if isPostgres(location) {
		return postgres.OpenReadOnly(ctx, location, log)
	}
	if err := checkFolder(location); err != nil {
		return nil, err
	}
	return pebble.OpenReadOnly(location, log)
}

// checkFolder fails unless location is a folder that has a store.
func checkFolder(location string) error {
	switch {
	case location == inMemory:
		return errInMemory
	case !isFolder(location):
		return errNoSuchLocation
	case !pebble.Exists(location):
		return fmt.Errorf("there is no store in the folder %q", location)
	}
	return nil
}

func isPostgres(location string) bool {
	return strings.HasPrefix(location, "postgres://") || strings.HasPrefix(location, "postgresql://")
}

// isFolder reports whether location names a folder. It rejects what looks like a mistyped
// database address, so that no folder of that name is created.
func isFolder(location string) bool {
	if location == "" || strings.Contains(strings.ToLower(location), inMemory) && !strings.ContainsAny(location, `/\`) {
		return false
	}
	return !strings.Contains(location, "://") && !strings.HasPrefix(location, "postgres:") && !strings.Contains(location, "host=")
}
