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
	location = strings.TrimSpace(location)
	scheme, _, isURL := strings.Cut(location, "://")
	switch {
	case isURL && (scheme == "postgres" || scheme == "postgresql"):
		return postgres.Open(ctx, location, log)
	case isURL || location == "" || strings.HasPrefix(location, "postgres:") || strings.Contains(location, "host="):
		return nil, errors.New("the store must be a folder, or a URL that starts with postgres://")
	default:
		return pebble.Open(location, log)
	}
}
