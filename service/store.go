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

// openStore never quotes a location that is not a folder: it may hold a password.
func openStore(ctx context.Context, location string, log *zap.Logger) (store.Store, error) {
	switch {
	case isFolder(location):
		return pebble.Open(location, log)
	case strings.HasPrefix(location, "postgres://") || strings.HasPrefix(location, "postgresql://"):
		return postgres.Open(ctx, location, log)
	default:
		return nil, errors.New("the store must be a folder, or a URL that starts with postgres://")
	}
}

// isFolder keeps a mistyped database address from becoming a folder of that name.
func isFolder(location string) bool {
	return location != "" && !strings.Contains(location, "://") && !strings.HasPrefix(location, "postgres:") && !strings.Contains(location, "host=")
}
