package postgres

import (
	"testing"

	"go.uber.org/zap"

	"github.com/parlor-games/parlor/internal/pgtest"
	"github.com/parlor-games/parlor/service/internal/store"
	"github.com/parlor-games/parlor/service/internal/store/storetest"
)

func TestConformance(t *testing.T) {
	t.Parallel()
	server := pgtest.Start(t)
	storetest.Run(t, func(t *testing.T) func() (store.Store, error) {
		url := server.NewDatabase(t)
		return func() (store.Store, error) { return Open(t.Context(), url, zap.NewNop()) }
	})
}
